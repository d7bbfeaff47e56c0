//! Source text that is safe to quote in a diagnostic.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use planscope_plan::{ImportFormat, Plan};
use planscope_syntax::hcl::{self, Body, ExprKind};
use planscope_syntax::json::{self, Kind, Node};
use planscope_syntax::{Diagnostic, FileId, Source, Span};

const SECRET_ARGUMENTS: [&str; 2] = ["sensitive", "ephemeral"];

/// The files that a plan's diagnostics point into, with each possible secret starred out.
///
/// An error often means that a value never got its sensitive mark, so this goes by the text alone.
/// Every byte keeps its offset.
pub struct Excerpts {
    files: BTreeMap<FileId, Excerpt>,
    diagnostics: Vec<Diagnostic>,
}

struct Excerpt {
    text: String,
    /// The span and the header of each top-level block.
    blocks: Vec<(Span, Span)>,
}

impl Excerpts {
    pub fn new(plan: &Plan) -> Self {
        let spans = plan.diagnostics.iter().flat_map(|diagnostic| {
            diagnostic.span.into_iter().chain(diagnostic.labels.iter().map(|label| label.span))
        });
        let mut cited: BTreeSet<FileId> = spans.map(|span| span.file).collect();
        cited.retain(|&file| !holds_values(plan, file));
        let variables = OnceCell::new();
        let excerpt = |file, source: &Source| {
            if let Some(stack) = &plan.stack {
                let hidden = stack.secrets.iter().filter(|span| span.file == file).map(|span| span.range());
                return Excerpt {
                    text: starred(source.text(), covers(source, hidden.collect())),
                    blocks: Vec::new(),
                };
            }
            if is_configuration(source) {
                return configuration_excerpt(file, source);
            }
            let text = match variables.get_or_init(|| Variables::declared_in(plan)) {
                _ if is_state(source) => starred(source.text(), |_| true),
                variables if variables.any_secret && !is_template(source) => {
                    variables.starred_values(file, source)
                }
                _ => source.text().into(),
            };
            Excerpt { text, blocks: Vec::new() }
        };
        let files = cited.into_iter().filter_map(|file| Some((file, excerpt(file, plan.sources.get(file)?))));
        let mut excerpts = Self { files: files.collect(), diagnostics: Vec::new() };
        excerpts.diagnostics = plan.diagnostics.iter().map(|it| excerpts.without_echo(plan, it)).collect();
        excerpts
    }

    /// The plan's diagnostics, none of which repeats in its words what its excerpt hides.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn text(&self, file: FileId) -> Option<&str> {
        self.files.get(&file).map(|excerpt| &*excerpt.text)
    }

    /// The header of the top-level block around `span`, such as `resource "a" "b"`.
    pub(crate) fn enclosing_block(&self, span: Span) -> Option<&str> {
        let excerpt = self.files.get(&span.file)?;
        let started = excerpt.blocks.partition_point(|(whole, _)| whole.start <= span.start);
        let (_, header) = excerpt.blocks[..started].last().filter(|(whole, _)| whole.contains(span))?;
        excerpt.text.get(header.range())
    }

    /// A message about a stray word quotes it, and the word may be a secret that lacks its quotes.
    fn without_echo(&self, plan: &Plan, diagnostic: &Diagnostic) -> Diagnostic {
        let mut safe = diagnostic.clone();
        let Some(span) = diagnostic.span.filter(|span| !holds_values(plan, span.file)) else { return safe };
        let written = plan.sources.text(span);
        if self.text(span.file).and_then(|text| text.get(span.range())) == Some(written) {
            return safe;
        }
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        // Shorter words give little away, and would hit the message's own.
        let secrets: BTreeSet<&str> =
            written.split(|it| !is_word(it)).filter(|word| word.len() > 3).collect();
        for message in [&mut safe.summary, &mut safe.detail].into_iter().chain(&mut safe.hint) {
            let pieces = message.split_inclusive(|it| !is_word(it)).map(|piece| {
                let word = piece.trim_end_matches(|it| !is_word(it));
                if secrets.contains(word) { piece.replace(word, "***") } else { piece.to_owned() }
            });
            *message = pieces.collect::<String>().into();
        }
        safe
    }
}

/// A plan in JSON or a state has its secrets in the clear, often on one endless line, so it is never quoted.
fn holds_values(plan: &Plan, file: FileId) -> bool {
    let is_json = |format| matches!(format, ImportFormat::PlanJson | ImportFormat::State);
    plan.imported.as_ref().is_some_and(|imported| imported.file == file && is_json(imported.format))
}

fn has_extension(source: &Source, extensions: &[&str]) -> bool {
    let path = source.path.to_lowercase();
    extensions.iter().any(|extension| path.ends_with(extension))
}

fn is_configuration(source: &Source) -> bool {
    has_extension(source, planscope_protocol::CONFIGURATION_ENDINGS)
}

fn is_template(source: &Source) -> bool {
    has_extension(source, &[".tftpl", ".tpl", ".tmpl"])
}

fn is_state(source: &Source) -> bool {
    has_extension(source, &[".tfstate"])
        || source.text().contains("\"instances\"") && source.text().contains("\"resources\"")
}

fn mentions_secrets(source: &Source) -> bool {
    SECRET_ARGUMENTS.iter().any(|word| source.text().contains(word))
}

/// A configuration file without the defaults of its secret variables.
fn configuration_excerpt(file: FileId, source: &Source) -> Excerpt {
    let outline = Outline::of(file, source);
    let secret = outline.variables.iter().filter(|variable| variable.is_secret);
    let mut hidden: Vec<Range<usize>> =
        secret.filter_map(|variable| variable.default).map(Span::range).collect();
    if outline.is_broken && mentions_secrets(source) {
        // A broken default is missing from the tree, and may have taken `sensitive` with it.
        hidden.extend(source.text().match_indices("default").map(|(offset, word)| {
            let start = offset + word.len();
            start..source.text()[start..].find('\n').map_or(source.text().len(), |length| start + length)
        }));
    }
    Excerpt { text: starred(source.text(), covers(source, hidden)), blocks: outline.blocks }
}

/// What the configuration says of its variables, whichever module declares them.
struct Variables {
    /// Whether each is secret, by name.
    secrecy: BTreeMap<String, bool>,
    any_secret: bool,
}

impl Variables {
    fn declared_in(plan: &Plan) -> Self {
        let mut all = Self { secrecy: BTreeMap::new(), any_secret: false };
        for (file, source) in plan.sources.iter().filter(|(_, source)| is_configuration(source)) {
            let outline = Outline::of(file, source);
            let is_doubtful = outline.is_broken && mentions_secrets(source);
            all.any_secret |= is_doubtful;
            for variable in outline.variables {
                all.any_secret |= variable.is_secret;
                *all.secrecy.entry(variable.name).or_default() |= variable.is_secret || is_doubtful;
            }
        }
        all
    }

    /// A file of values, starred out but for the names and what is given to a variable that is no secret.
    fn starred_values(&self, file: FileId, source: &Source) -> String {
        let text = source.text();
        let shown = |name: &str, name_span: Span, value: Span| match self.secrecy.get(name) {
            Some(false) => name_span.to(value).range(),
            _ => name_span.range(),
        };
        let mut kept: Vec<Range<usize>> = match json::parse(text, file) {
            Ok(root) => {
                members(&root).map(|(name, value)| shown(&name.value, name.span, value.span)).collect()
            }
            Err(_) => {
                let (body, errors) = hcl::parse_body(text, file);
                // After an error, a value may have swallowed the next line or be a piece of a secret.
                let attributes = body.attributes.iter().filter(|_| errors.is_empty());
                attributes.map(|it| shown(&it.name.text, it.name.span, it.expr.span)).collect()
            }
        };
        kept.extend(self.leading_names(text));
        let is_kept = covers(source, kept);
        starred(text, |offset| !is_kept(offset))
    }

    /// Each variable's name that starts a line, which can be found even where nothing parses.
    fn leading_names<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut line_end = 0;
        text.split_inclusive('\n').filter_map(move |line| {
            line_end += line.len();
            let rest = line.trim_start_matches([' ', '\t', '"']);
            let name = rest
                .split([' ', '\t', '"', '=', ':'])
                .next()
                .filter(|name| self.secrecy.contains_key(*name))?;
            Some(line_end - rest.len()..line_end - rest.len() + name.len())
        })
    }
}

/// The little that excerpts need to know of a configuration file.
#[derive(Default)]
struct Outline {
    blocks: Vec<(Span, Span)>,
    variables: Vec<Variable>,
    is_broken: bool,
}

struct Variable {
    name: String,
    is_secret: bool,
    default: Option<Span>,
}

impl Outline {
    fn of(file: FileId, source: &Source) -> Self {
        if !has_extension(source, &[".json"]) {
            let (body, errors) = hcl::parse_body(source.text(), file);
            let blocks = body.blocks.iter().map(|block| (block.span, block.header)).collect();
            return Self { blocks, variables: native_variables(&body), is_broken: !errors.is_empty() };
        }
        match json::parse(source.text(), file) {
            Ok(root) => Self { variables: json_variables(&root), ..Self::default() },
            Err(_) => Self { is_broken: true, ..Self::default() },
        }
    }
}

fn native_variables(body: &Body) -> Vec<Variable> {
    let variable = |block: &hcl::Block| {
        let mut flags = SECRET_ARGUMENTS.iter().filter_map(|name| block.body.attribute(name));
        Some(Variable {
            name: block.labels.first()?.text.to_string(),
            is_secret: flags.any(|flag| flag.expr.kind != ExprKind::Bool(false)),
            default: block.body.attribute("default").map(|default| default.expr.span),
        })
    };
    body.blocks_of("variable").filter_map(variable).collect()
}

fn json_variables(root: &Node) -> Vec<Variable> {
    let declarations =
        members(root).filter(|(kind, _)| kind.value == "variable").flat_map(|(_, all)| members(all));
    declarations
        .map(|(name, body)| Variable {
            name: name.value.to_string(),
            is_secret: members(body).any(|(name, flag)| {
                SECRET_ARGUMENTS.contains(&name.value.as_str()) && flag.kind != Kind::Bool(false)
            }),
            default: members(body).find(|(name, _)| name.value == "default").map(|(_, default)| default.span),
        })
        .collect()
}

/// The members of an object, or of each object in an array, which is how JSON repeats blocks.
fn members(node: &Node) -> impl Iterator<Item = &(json::Text, Node)> {
    let nodes = if let Kind::Array(nodes) = &node.kind { nodes } else { std::slice::from_ref(node) };
    nodes
        .iter()
        .flat_map(|node| if let Kind::Object(members) = &node.kind { members.as_slice() } else { &[] })
}

/// A test of whether an offset lies in one of `ranges`.
fn covers(source: &Source, ranges: Vec<Range<usize>>) -> impl Fn(usize) -> bool {
    let mut covered = vec![false; source.text().len()];
    ranges.into_iter().for_each(|range| covered.get_mut(range).unwrap_or_default().fill(true));
    move |offset| covered[offset]
}

/// Layout and punctuation stay, since a syntax error is about them.
fn starred(text: &str, is_hidden: impl Fn(usize) -> bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        if is_hidden(offset) && !character.is_whitespace() && !"\"{}[],=:".contains(character) {
            safe.extend(std::iter::repeat_n('*', character.len_utf8()));
        } else {
            safe.push(character);
        }
    }
    safe
}
