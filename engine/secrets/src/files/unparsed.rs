//! Handles files with a syntax error. A stray quote can turn a secret into an identifier, so their trees cannot be
//! trusted.

use std::ops::Range;

use ecow::EcoString;
use planscope_syntax::{join_path, split_path};
use rustc_hash::FxHashSet;

use super::input::{InputRole, Parsed, ScanInput};
use super::notes::{CopyScope, InputNotes, Occurrence};
use crate::cause::{SecretCause, SecretReason};
use crate::rules::{NameContext, has_random_part};
use crate::text::{self, range_of};

/// Every word in the broken configuration files, with the file's folder. Any of them may name a variable that the
/// file uses as a secret.
pub(super) fn words<'a>(texts: &[Parsed<'a>]) -> FxHashSet<(EcoString, &'a str)> {
    let broken = texts.iter().filter(|text| text.is_broken && text.input.role == InputRole::Configuration);
    let of_file = |ScanInput { name, content, .. }: ScanInput<'a>| {
        let folder = EcoString::from(join_path("", split_path(name).0));
        content.split(|c: char| !is_in_name(c)).map(move |word| (folder.clone(), word))
    };
    broken.flat_map(|text| of_file(text.input)).collect()
}

/// Finds the likely secrets, to be starred in an excerpt. Each is taken to run to the end of its line, since its
/// real end is not known.
pub(super) fn scan(input: &ScanInput<'_>, notes: &mut InputNotes) {
    let content = input.content;
    notes.add_found(content, 0, text::find(content));
    // A syntax error in a `default` may have swallowed the `sensitive = true` below it.
    let doubts_defaults = ["sensitive", "ephemeral", "NoEcho"].iter().any(|word| content.contains(word));
    notes.occurrences.retain(|occurrence| occurrence.cause.reason != SecretReason::Unparsed);
    notes.occurrences.sort_by_key(|occurrence| occurrence.range.start);
    let (mut found, mut lines) = (notes.occurrences.iter().peekable(), Vec::new());
    for line in content.lines() {
        let end = range_of(content, line).end;
        let first = found.peek().map(|it| it.range.start).filter(|start| *start < end);
        while found.next_if(|it| it.range.start < end).is_some() {}
        let is_default = |name: &str| doubts_defaults && name.eq_ignore_ascii_case("default");
        let named =
            leading_name(line).filter(|name| NameContext::of_name(name).is_secret() || is_default(name));
        let default =
            line.find("default").filter(|_| doubts_defaults).map(|at| &line[at..at + "default".len()]);
        let after_name = named.or(default).map(|name| range_of(content, name).end);
        lines.extend([first, after_name].into_iter().flatten().min().map(|start| start..end));
    }
    // The error may hide that a value ends up in a secret, so every word that looks random counts.
    lines.extend(values(content).filter(|word| has_random_part(&content[word.clone()])));
    for range in lines {
        let cause = SecretCause::new(SecretReason::Named, input.name);
        notes.occurrences.push(Occurrence::bare(range.clone(), &content[range], cause, CopyScope::None));
    }
}

/// The range of every word that may be a value: all but punctuation, the name that starts a line, and block
/// headers.
pub(super) fn values(content: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = content.lines().filter(|line| !is_block_head(line));
    let rests = lines.map(|line| leading_name(line).map_or(line, |name| &line[range_of(line, name).end..]));
    let words = rests.flat_map(|rest| rest.split(is_layout)).filter(|word| !word.is_empty());
    words.map(|word| range_of(content, word))
}

/// Whether the character is white space or structural punctuation. Those stay visible, because syntax errors are
/// about them.
pub(super) fn is_layout(c: char) -> bool {
    c.is_whitespace() || "\"{}[],=:".contains(c)
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The `name` in a line such as `name = …`, `"name": …` or `- name: …`. Base64 padding and `user:password` do not
/// count.
fn leading_name(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t', '-', '{', '"']);
    let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
    let is_key = after.starts_with("\":") || after.starts_with(": ") || after.trim_end() == ":";
    let value = after.trim_start_matches(['"', ' ', '\t']).strip_prefix('=');
    let is_set = value.is_some_and(|value| after.starts_with(' ') || value.starts_with([' ', '"', '[', '{']));
    (!name.is_empty() && (is_key || is_set)).then_some(name)
}

/// Whether the line opens a block, as `resource "a" "b" {` does.
fn is_block_head(line: &str) -> bool {
    let Some(head) = line.trim().strip_suffix('{') else { return false };
    let mut words = head.split_whitespace();
    let is_name = |word: &str| word.chars().all(is_in_name);
    let is_label =
        |word: &str| word.strip_prefix('"').and_then(|it| it.strip_suffix('"')).is_some_and(is_name);
    words.next().is_some_and(|kind| is_name(kind) && !kind.contains(char::is_uppercase))
        && words.all(is_label)
}
