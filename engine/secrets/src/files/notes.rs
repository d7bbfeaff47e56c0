//! What a scan collects about one input.

use std::ops::Range;

use ecow::EcoString;

use crate::cause::{SecretCause, SecretReason};
use crate::rules::{is_ordinary, is_trivial};
use crate::text;

/// One place where a secret is written.
#[derive(Clone)]
pub(super) struct Occurrence {
    pub(super) range: Range<usize>,
    /// The secret, with its escapes resolved.
    pub(super) value: EcoString,
    /// Whether the stand-in needs quotes around it.
    pub(super) is_quoted: bool,
    pub(super) cause: SecretCause,
    pub(super) copies: CopyScope,
}

/// Where other copies of an occurrence's value must be hidden too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CopyScope {
    /// Nowhere, because the value is only a piece of a template, or a guess about this one place.
    None,
    /// In states, plans and logs, but in other files only if the value does not look like a name. A name, such as a
    /// user name, is often stored with a secret.
    IfUnusual,
    Anywhere,
}

/// The secrets and strings that were found in one input so far.
#[derive(Default)]
pub(super) struct InputNotes {
    pub(super) occurrences: Vec<Occurrence>,
    /// The range of each string and comment. A plain string also has its value.
    pub(super) strings: Vec<(Range<usize>, Option<EcoString>)>,
    pub(super) is_unparsed: bool,
}

impl InputNotes {
    /// Adds the matches of a text search that began at the offset `start` of `content`.
    pub(super) fn add_found(&mut self, content: &str, start: usize, found: Vec<text::TextMatch>) {
        self.occurrences.extend(found.into_iter().map(|text::TextMatch { range, cause }| {
            let range = start + range.start..start + range.end;
            Occurrence::bare(range.clone(), &content[range], cause, CopyScope::Anywhere)
        }));
    }

    /// Records a string and searches it for secrets. `range` includes the quotes.
    pub(super) fn add_string(&mut self, content: &str, range: Range<usize>, value: Option<EcoString>) {
        let Some(written) = content.get(range.clone()) else { return };
        match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) => self.add_found(content, range.start + 1, text::find_in_quoted(inner)),
            None => self.add_found(content, range.start, text::find(written)),
        }
        self.strings.push((range, value));
    }

    /// Searches the comments for secrets, and returns them. A comment starts with one of `marks` outside any
    /// string.
    pub(super) fn add_comments<'a>(&mut self, content: &'a str, marks: &[&str]) -> Vec<&'a str> {
        self.strings.sort_by_key(|(range, _)| range.start);
        let (mut comments, mut done) = (Vec::new(), 0);
        let end = content.len()..content.len();
        for string in self.strings.iter().map(|(range, _)| range).chain([&end]) {
            let gap = content.get(done..string.start).unwrap_or_default();
            let start = marks.iter().filter_map(|mark| gap.find(mark)).min();
            comments.extend(start.into_iter().flat_map(|start| comments_in(&gap[start..], marks)));
            done = done.max(string.end);
        }
        for comment in &comments {
            let range = text::range_of(content, comment);
            self.add_found(content, range.start, text::find(comment));
            self.strings.push((range, None));
        }
        self.strings.sort_by_key(|(range, _)| range.start);
        comments
    }

    /// Treats the `"old"` of each commented-out `name = "old"` as a secret, since nothing says whether that
    /// variable was sensitive.
    pub(super) fn add_former_values(&mut self, content: &str, comment: &str) {
        for (name, rest) in comment.lines().filter_map(|line| line.split_once('=')) {
            let Some(value) = rest.split('"').nth(1).filter(|it| !is_ordinary(it) && !is_trivial(it)) else {
                continue;
            };
            let name = name.split_whitespace().last().unwrap_or_default().trim_start_matches(['#', '/']);
            let cause = SecretCause::new(SecretReason::Undeclared, name);
            let occurrence = Occurrence::of_string(content, text::range_of(content, value), value, &cause);
            self.occurrences.push(Occurrence { copies: CopyScope::None, ..occurrence });
        }
    }
}

/// The comments in a stretch of code that holds no strings. Comments on neighbouring lines are joined.
fn comments_in<'a>(code: &'a str, marks: &[&str]) -> Vec<&'a str> {
    let (mut comments, mut at) = (Vec::<Range<usize>>::new(), 0);
    while at < code.len() {
        let rest = &code.as_bytes()[at..];
        let Some(mark) = marks.iter().find(|mark| rest.starts_with(mark.as_bytes())) else {
            at += 1;
            continue;
        };
        let end =
            code[at..].find(if *mark == "/*" { "*/" } else { "\n" }).map_or(code.len(), |length| at + length);
        match comments.last_mut() {
            Some(last) if code[last.end..at].trim().is_empty() => last.end = end,
            _ => comments.push(at..end),
        }
        at = end.max(at + 1);
    }
    comments.into_iter().map(|range| &code[range]).collect()
}

impl Occurrence {
    /// An occurrence that is replaced as it stands, with no quotes added.
    pub(super) fn bare(
        range: Range<usize>,
        value: impl Into<EcoString>,
        cause: SecretCause,
        copies: CopyScope,
    ) -> Self {
        Self { range, value: value.into(), is_quoted: false, cause, copies }
    }

    /// An occurrence that covers a whole string. `range` includes any quotes.
    pub(super) fn of_string(
        content: &str,
        range: Range<usize>,
        value: impl Into<EcoString>,
        cause: &SecretCause,
    ) -> Self {
        let value = value.into();
        // The span of a YAML block runs up to the next key, so its trailing white space is cut off.
        let written = content.get(range.clone()).unwrap_or_default().trim_end();
        let is_quoted = written != value.trim_end();
        let range = range.start..range.start + written.len();
        let is_certain = matches!(cause.reason, SecretReason::Declared | SecretReason::Marked);
        let copies = if is_certain { CopyScope::Anywhere } else { CopyScope::IfUnusual };
        Self { range, value, is_quoted, cause: cause.clone(), copies }
    }
}

/// Sorts the occurrences by position, and joins those that overlap.
pub(super) fn outermost(content: &str, mut occurrences: Vec<Occurrence>) -> Vec<Occurrence> {
    occurrences.retain(|it| content.get(it.range.clone()).is_some());
    occurrences.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end), it.cause.reason));
    occurrences.dedup_by(|later, earlier| text::absorb(&mut earlier.range, &later.range));
    occurrences
}
