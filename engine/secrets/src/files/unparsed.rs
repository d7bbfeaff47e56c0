//! Files with a syntax error. A stray quote can turn a secret into a name, so no tree of one can be trusted.

use std::ops::Range;

use ecow::EcoString;
use planscope_syntax::{join_path, split_path};
use rustc_hash::FxHashSet;

use super::input::{Input, Parsed, Role};
use super::notes::{Copies, Finding, Form, Notes};
use crate::cause::{Cause, Reason};
use crate::rules::{Context, has_random_part};
use crate::text::{self, range_of};

/// Every word of the broken configuration files, after its folder. Any may name a variable that is secret there.
pub(super) fn words<'a>(texts: &[Parsed<'a>]) -> FxHashSet<(EcoString, &'a str)> {
    let broken = texts.iter().filter(|text| text.is_broken && text.input.role == Role::Configuration);
    let of_file = |Input { name, content, .. }: Input<'a>| {
        let folder = EcoString::from(join_path("", split_path(name).0));
        content.split(|c: char| !is_in_name(c)).map(move |word| (folder.clone(), word))
    };
    broken.flat_map(|text| of_file(text.input)).collect()
}

/// Finds the likely secrets, for an excerpt. Each reaches to the end of its line, since its own end is lost.
pub(super) fn survey(input: &Input<'_>, notes: &mut Notes) {
    let content = input.content;
    notes.add_found(content, 0, text::find(content));
    // A broken default may have taken the `sensitive` below it along.
    let doubts_defaults = ["sensitive", "ephemeral", "NoEcho"].iter().any(|word| content.contains(word));
    notes.findings.retain(|finding| finding.cause.reason != Reason::Unparsed);
    notes.findings.sort_by_key(|finding| finding.range.start);
    let (mut found, mut lines) = (notes.findings.iter().peekable(), Vec::new());
    for line in content.lines() {
        let end = range_of(content, line).end;
        let first = found.peek().map(|it| it.range.start).filter(|start| *start < end);
        while found.next_if(|it| it.range.start < end).is_some() {}
        let is_default = |name: &str| doubts_defaults && name.eq_ignore_ascii_case("default");
        let named = leading_name(line).filter(|name| Context::of_name(name).is_secret() || is_default(name));
        let default =
            line.find("default").filter(|_| doubts_defaults).map(|at| &line[at..at + "default".len()]);
        let after_name = named.or(default).map(|name| range_of(content, name).end);
        lines.extend([first, after_name].into_iter().flatten().min().map(|start| start..end));
    }
    // The error may have cut the way from a secret's place to its text.
    lines.extend(values(content).filter(|word| has_random_part(&content[word.clone()])));
    notes.findings.extend(lines.into_iter().map(|range| Finding {
        value: content[range.clone()].into(),
        range,
        form: Form::Bare,
        cause: Cause::new(Reason::Named, input.name),
        copies: Copies::None,
    }));
}

/// Every word that may be a value. That leaves the punctuation, the name that starts a line, and the heads of blocks.
pub(super) fn values(content: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = content.lines().filter(|line| !is_block_head(line));
    let rests = lines.map(|line| leading_name(line).map_or(line, |name| &line[range_of(line, name).end..]));
    let words = rests.flat_map(|rest| rest.split(is_layout)).filter(|word| !word.is_empty());
    words.map(|word| range_of(content, word))
}

/// A syntax error is about these, so they stay.
pub(super) fn is_layout(c: char) -> bool {
    c.is_whitespace() || "\"{}[],=:".contains(c)
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The `name` of `name = …`, `"name": …` and `- name: …`. The padding of Base64 and `user:password` have none.
fn leading_name(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t', '-', '{', '"', '\u{feff}']);
    let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
    let is_key = after.starts_with("\":") || after.starts_with(": ") || after.trim_end() == ":";
    let value = after.trim_start_matches(['"', ' ', '\t']).strip_prefix('=');
    let is_set = value.is_some_and(|value| after.starts_with(' ') || value.starts_with([' ', '"', '[', '{']));
    (!name.is_empty() && (is_key || is_set)).then_some(name)
}

/// The like of `resource "a" "b" {`.
fn is_block_head(line: &str) -> bool {
    let Some(head) = line.trim().strip_suffix('{') else { return false };
    let mut words = head.split_whitespace();
    let is_name = |word: &str| word.chars().all(is_in_name);
    let is_label =
        |word: &str| word.strip_prefix('"').and_then(|it| it.strip_suffix('"')).is_some_and(is_name);
    words.next().is_some_and(|kind| is_name(kind) && !kind.contains(char::is_uppercase))
        && words.all(is_label)
}
