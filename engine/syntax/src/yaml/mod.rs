//! Parses YAML into the same tree as JSON, with spans.
//!
//! Unquoted scalars follow YAML 1.1, so `yes` and `off` are booleans. A number that is not valid JSON, such as
//! `0755`, stays a string and is listed among the [`Features`].

mod realign;
mod scalar;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Tag};

pub use self::realign::Realigned;
use self::scalar::{integer, typed};
pub use self::tree::Tree;
use crate::json::{Kind, Node, Text};
use crate::{Diagnostic, FileId, MAX_NESTING, Span, grouped};

/// The maximum number of nodes that anchors and aliases may copy in one file.
const MAX_COPIED_NODES: usize = 200_000;
/// Towards that limit, a scalar counts as one more node for every this many bytes.
const NODE_BYTES: usize = 256;

/// A feature of YAML 1.1 that some tools do not support.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Feature {
    Alias,
    Merge,
    /// One of the tags `binary`, `omap`, `pairs`, `set` and `timestamp`.
    Tag(EcoString),
    /// An integer in a form that JSON lacks, such as `0x1F`, with its value.
    Integer(i128),
}

pub type Features = BTreeMap<Span, Feature>;

type LongForm<'a> = &'a dyn Fn(&str) -> EcoString;

/// The key that a CloudFormation tag is short for: `Fn::Sub` for `!Sub`, but `Ref` for `!Ref`.
pub fn intrinsic_key(tag: &str) -> EcoString {
    if matches!(tag, "Ref" | "Condition") { tag.into() } else { eco_format!("Fn::{tag}") }
}

/// Parses a file of one document, and stops at the first error. An empty file is null.
///
/// A node with a local tag, `!Name value`, becomes the object `{ long_form("Name"): value }`.
pub fn parse(text: &str, file: FileId, long_form: LongForm<'_>) -> Result<Node, Diagnostic> {
    parse_with_features(text, file, long_form).map(|(root, _)| root)
}

pub fn parse_with_features(
    text: &str,
    file: FileId,
    long_form: LongForm<'_>,
) -> Result<(Node, Features), Diagnostic> {
    build(text, text, &|offset| offset, file, long_form).or_else(|error| {
        let realigned = Realigned::of(text).ok_or(error)?;
        build(text, &realigned.text, &|offset| realigned.origin(offset), file, long_form)
    })
}

/// Parses `body`, which is `text` or a realigned copy of it. `origin` maps offsets in `body` to offsets in `text`.
fn build(
    text: &str,
    body: &str,
    origin: &dyn Fn(usize) -> usize,
    file: FileId,
    long_form: LongForm<'_>,
) -> Result<(Node, Features), Diagnostic> {
    // The parser counts characters, and spans count bytes.
    let offsets: Vec<usize> = match body.is_ascii() {
        true => Vec::new(),
        false => body.char_indices().map(|(offset, _)| offset).collect(),
    };
    let locate = |index: usize| {
        let offset = if offsets.is_empty() { Some(index) } else { offsets.get(index).copied() };
        origin(offset.map_or(body.len(), |offset| offset.min(body.len())))
    };
    let mut builder = Builder {
        text,
        long_form,
        tree: Tree::default(),
        copied: 0,
        previous_end: origin(0),
        features: Features::new(),
    };
    for event in Parser::new_from_str(body) {
        let (event, place) =
            event.map_err(|error| invalid(&error, text, file, locate(error.marker().index())))?;
        let start = locate(place.start.index());
        builder.take(event, Span::new(file, start, locate(place.end.index()).max(start)))?;
    }
    let empty = Node { kind: Kind::Null, span: Span::new(file, 0, 0) };
    Ok((builder.tree.root.map_or(empty, |root| root.node), builder.features))
}

fn invalid(error: &ScanError, text: &str, file: FileId, offset: usize) -> Diagnostic {
    // The parser looks ahead, so it hits its own limit of 255 brackets before ours.
    if error.info() == "recursion limit exceeded" {
        return too_deep(Span::new(file, offset, offset));
    }
    let (before, rest) = text.split_at_checked(offset).unwrap_or((text, ""));
    let line = &text[before.rfind('\n').map_or(0, |end| end + 1)..];
    let hint = if line.trim_start_matches(' ').starts_with('\t') {
        "YAML is indented with spaces, never tabs."
    } else if rest.starts_with('!')
        && before.split_whitespace().last().is_some_and(|word| word.starts_with('!'))
    {
        "A value takes only one tag. Write the outer one as a key, as in \"Fn::Base64: !Sub …\"."
    } else {
        "Check the indentation here and on the line above, and quote text that holds \": \" or starts with a symbol."
    };
    let length = rest.chars().next().map_or(0, char::len_utf8);
    let span = Span::new(file, offset, offset + length);
    problem(eco_format!("The parser stopped here: {}.", error.info()), span).with_hint(hint)
}

fn problem(detail: impl Into<EcoString>, span: Span) -> Diagnostic {
    Diagnostic::error("Invalid YAML", detail).at(span)
}

struct Builder<'a> {
    text: &'a str,
    long_form: LongForm<'a>,
    features: Features,
    tree: Tree<Measured, Collection>,
    copied: usize,
    /// The end of the previous event. A node's tag lies between this offset and the node's content.
    previous_end: usize,
}

/// A sequence or mapping that is still open.
struct Collection {
    start: Span,
    anchor: usize,
    tag: Option<Text>,
    is_mapping: bool,
}

#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    depth: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Diagnostic> {
        let is_mapping = matches!(event, Event::MappingStart(..));
        let span = match &event {
            Event::SequenceStart(anchor, tag)
            | Event::MappingStart(anchor, tag)
            | Event::Scalar(_, _, anchor, tag) => {
                let content = self.content(span, usize::from(*anchor != 0) + usize::from(tag.is_some()));
                let name =
                    tag.as_deref().filter(|tag| tag.is_yaml_core_schema()).map(|tag| tag.suffix.as_str());
                if let Some(name @ ("binary" | "omap" | "pairs" | "set" | "timestamp")) = name {
                    self.features.insert(span, Feature::Tag(name.into()));
                }
                content
            }
            _ => span,
        };
        match event {
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                check_depth(self.tree.open.len() + 1, span)?;
                let tag = self.local_tag(tag.as_deref(), span);
                self.tree.open.push((Collection { start: span, anchor, tag, is_mapping }, Vec::new()));
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(span)?,
            Event::Scalar(value, style, anchor, tag) => {
                self.scalar(&value, style, anchor, tag.as_deref(), span)?
            }
            Event::Alias(anchor) => {
                let found = self.tree.aliased(anchor).cloned();
                let mut copy = found.ok_or_else(|| problem("This alias is inside its own anchor.", span))?;
                self.count_copy(copy.size, span)?;
                copy.node.span = span;
                self.features.insert(span, Feature::Alias);
                self.finish(copy, 0, None)?;
            }
            _ => return Ok(()),
        }
        self.previous_end = span.end as usize;
        Ok(())
    }

    /// Narrows an event's span to its content, by skipping `count` leading tags and anchors and any comments.
    fn content(&self, span: Span, count: usize) -> Span {
        let mut rest = self.text.get(span.range()).unwrap_or_default();
        for _ in 0..count {
            rest = rest.trim_start_matches(|it: char| !it.is_whitespace()).trim_start();
            while rest.starts_with('#') {
                rest = rest.trim_start_matches(|it| it != '\n').trim_start();
            }
        }
        Span { start: span.end - rest.len() as u32, ..span }
    }

    fn scalar(
        &mut self,
        value: &str,
        style: ScalarStyle,
        anchor: usize,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let local = self.local_tag(tag, span);
        let written = self.text.get(span.range()).unwrap_or_default();
        let mut span = Span { end: span.start + written.trim_end().len() as u32, ..span };
        let is_plain = style == ScalarStyle::Plain;
        // For a value that was left out, the parser gives the span of whatever follows it.
        let is_absent = is_plain && (value.is_empty() || (value == "~" && written != "~"));
        if is_absent {
            let end = local.as_ref().map_or(self.previous_end, |tag| tag.span.end as usize);
            span = Span::new(span.file, end, end);
        }
        let value = if is_absent { "" } else { value };
        let is_key =
            self.tree.open.last().is_some_and(|(open, items)| open.is_mapping && items.len() % 2 == 0);
        let is_text = !is_plain || is_key || local.is_some() || tag.is_some_and(|tag| tag.suffix == "str");
        let kind = (!is_text).then(|| typed(value)).flatten();
        if is_key && value == "<<" {
            self.features.insert(span, Feature::Merge);
        } else if !is_text && kind.is_none() {
            self.features.extend(integer(value).map(|value| (span, Feature::Integer(value))));
        }
        let kind = kind.unwrap_or_else(|| Kind::String(Text::new(value, span)));
        let size = 1 + value.len() / NODE_BYTES;
        self.finish(Measured { node: Node { kind, span }, size, depth: 1 }, anchor, local)
    }

    fn close(&mut self, end: Span) -> Result<(), Diagnostic> {
        let Some((Collection { start, anchor, tag, is_mapping }, items)) = self.tree.open.pop() else {
            return Ok(());
        };
        let size = items.iter().map(|item| item.size).sum::<usize>() + 1;
        let depth = items.iter().map(|item| item.depth).max().unwrap_or(0) + 1;
        let is_flow = |span: Span, brackets| {
            self.text.get(span.start as usize..).is_some_and(|it| it.starts_with(brackets))
        };
        let last = match is_flow(start, ['[', '{']) && is_flow(end, [']', '}']) {
            true => Span { end: end.start + 1, ..end },
            false => items.last().map_or(start, |item| item.node.span),
        };
        let span = Span { end: start.start, ..start }.to(last);
        let nodes = items.into_iter().map(|item| item.node);
        let kind = if is_mapping { Kind::Object(members(nodes)?) } else { Kind::Array(nodes.collect()) };
        self.finish(Measured { node: Node { kind, span }, size, depth }, anchor, tag)
    }

    fn finish(&mut self, mut item: Measured, anchor: usize, tag: Option<Text>) -> Result<(), Diagnostic> {
        if let Some(tag) = tag {
            let span = tag.span.to(item.node.span);
            let node = Node { kind: Kind::Object(vec![(tag, item.node)]), span };
            item = Measured { node, size: item.size + 1, depth: item.depth + 1 };
        }
        let span = item.node.span;
        check_depth(item.depth, span)?;
        if anchor != 0 {
            self.count_copy(item.size, span)?;
        }
        if self.tree.open.is_empty() && item.node.kind == Kind::Null {
            // An empty document, as after a closing "---", does not count.
            return Ok(());
        }
        if self.tree.root.is_some() && self.tree.open.is_empty() {
            let error = problem("A second document starts here, and only one is allowed.", span);
            return Err(error.with_hint("Remove the \"---\" above it, or what comes before that."));
        }
        self.tree.add(item, anchor);
        Ok(())
    }

    fn count_copy(&mut self, size: usize, span: Span) -> Result<(), Diagnostic> {
        self.copied += size;
        if self.copied <= MAX_COPIED_NODES {
            return Ok(());
        }
        let most = grouped(MAX_COPIED_NODES as u64);
        let detail = eco_format!("Anchors and aliases may copy at most {most} values in one file.");
        let error = Diagnostic::error("YAML aliases expand too far", detail).at(span);
        Err(error.with_hint("Use fewer aliases inside anchors."))
    }

    fn local_tag(&self, tag: Option<&Tag>, node: Span) -> Option<Text> {
        let name = &tag.filter(|tag| tag.handle == "!" && !tag.suffix.is_empty())?.suffix;
        let gap = self.text.get(self.previous_end..node.start as usize).unwrap_or_default();
        let start = gap.rfind(&format!("!{name}")).map(|offset| self.previous_end + offset);
        let span = start.map_or(node, |start| Span::new(node.file, start, start + name.len() + 1));
        Some(Text::new((self.long_form)(name), span))
    }
}

fn check_depth(depth: usize, span: Span) -> Result<(), Diagnostic> {
    if depth > MAX_NESTING { Err(too_deep(span)) } else { Ok(()) }
}

fn too_deep(span: Span) -> Diagnostic {
    problem(eco_format!("Lists and mappings may go at most {MAX_NESTING} levels deep."), span)
        .with_hint("Look for brackets that are never closed.")
}

/// Pairs a mapping's keys with their values. A `<<` key merges in those members of other mappings that this one
/// lacks.
fn members(mut nodes: impl Iterator<Item = Node>) -> Result<Vec<(Text, Node)>, Diagnostic> {
    let (mut own, mut merged) = (Vec::new(), Vec::new());
    while let Some((key, value)) = nodes.next().zip(nodes.next()) {
        let Kind::String(name) = key.kind else {
            return Err(problem("A key must be plain text.", key.span)
                .with_hint("Text that starts with \"{\" or \"[\" needs quotes."));
        };
        match (name.value == "<<", value.kind) {
            (true, Kind::Array(mappings)) => merged.extend(mappings),
            (true, kind) => merged.push(Node { kind, span: value.span }),
            (false, kind) => own.push((name, Node { kind, span: value.span })),
        }
    }
    let mut taken: BTreeSet<EcoString> = own.iter().map(|(name, _)| name.value.clone()).collect();
    for mapping in merged {
        let Kind::Object(members) = mapping.kind else {
            return Err(problem("Only a mapping can be merged with \"<<\".", mapping.span));
        };
        own.extend(members.into_iter().filter(|(name, _)| taken.insert(name.value.clone())));
    }
    Ok(own)
}
