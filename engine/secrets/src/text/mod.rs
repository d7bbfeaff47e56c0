//! Finds secrets inside any text. The text need not parse, so it may be a template or half a document.

mod commands;
mod encoded;
mod entries;
mod quoted;
mod shapes;
mod template;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

pub(crate) use encoded::encoded_texts;
pub(crate) use template::literal_stretches;

use crate::cause::{SecretCause, SecretReason};
use crate::rules::{has_random_part, is_trivial};

/// The text that is shown in place of a secret that the real tools would not mask.
pub const HIDDEN: &str = "(likely secret)";

/// How many levels of nested text are searched, as for a script in Base64 in JSON in a string.
const MAX_DEPTH: usize = 4;

pub(crate) struct TextMatch {
    pub(crate) range: Range<usize>,
    pub(crate) cause: SecretCause,
}

impl TextMatch {
    /// A match for a secret that is known by its shape. `what` names that shape for the user.
    fn shaped(range: Range<usize>, what: &str) -> Self {
        Self { range, cause: SecretCause::new(SecretReason::Shaped, what) }
    }
}

/// The text with [`HIDDEN`] in place of each secret. The number of lines stays the same.
pub fn masked_text(text: &str) -> Cow<'_, str> {
    replace_ranges(text, find(text).into_iter().map(|found| (found.range, HIDDEN)), true)
}

/// `text` with each range replaced. Ranges that overlap get one replacement, that of the first and longest.
/// With `keeps_lines`, the line breaks inside a range stay, so that later lines keep their numbers.
pub(crate) fn replace_ranges<'t, 'r>(
    text: &'t str,
    replacements: impl Iterator<Item = (Range<usize>, &'r str)>,
    keeps_lines: bool,
) -> Cow<'t, str> {
    let mut replacements: Vec<_> = replacements.collect();
    replacements.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in replacements {
        if let Some(kept) = text.get(done..range.start) {
            result.extend([kept, replacement]);
        }
        let removed = text.get(done.max(range.start)..range.end).filter(|_| keeps_lines);
        result.extend(removed.unwrap_or_default().matches('\n'));
        done = done.max(range.end);
    }
    if done == 0 { text.into() } else { (result + &text[done..]).into() }
}

/// The secrets in `text`, sorted by position and with no overlaps.
pub(crate) fn find(text: &str) -> Vec<TextMatch> {
    search(text, 0)
}

/// Like [`find`], for the inside of a double-quoted string whose escapes are not yet resolved.
pub(crate) fn find_in_quoted(written: &str) -> Vec<TextMatch> {
    quoted::search_unescaped(written, |text| search(text, 0))
}

fn search(text: &str, depth: usize) -> Vec<TextMatch> {
    let has_structure = text.contains(['=', ':', ' ', '<', '\n']);
    if depth > MAX_DEPTH || !has_structure && text.len() < shapes::MIN_TOKEN_LENGTH {
        return Vec::new();
    }
    let mut all = shapes::find(text);
    let encoded = encoded_texts(text).filter(|(_, decoded)| !search(decoded, depth + 1).is_empty());
    all.extend(encoded.map(|(range, _)| TextMatch::shaped(range, "secret in Base64")));
    if has_structure {
        all.extend(commands::find(text));
        all.extend(entries::find(text, &|inner| search(inner, depth + 1)));
    }
    all.sort_by_key(|found| (found.range.start, Reverse(found.range.end)));
    let mut kept: Vec<_> = all.into_iter().flat_map(|found| without_interpolations(text, found)).collect();
    kept.dedup_by(|later, earlier| absorb(&mut earlier.range, &later.range));
    kept
}

/// Extends `earlier` over `later` if they overlap, and returns whether they do.
pub(crate) fn absorb(earlier: &mut Range<usize>, later: &Range<usize>) -> bool {
    let overlaps = later.start < earlier.end;
    if overlaps {
        earlier.end = earlier.end.max(later.end);
    }
    overlaps
}

/// Narrows a match that has interpolations to the literal parts that look random, since the template fills in the
/// rest.
fn without_interpolations(text: &str, found: TextMatch) -> Vec<TextMatch> {
    let (value, start) = (&text[found.range.clone()], found.range.start);
    if !value.contains("${") {
        return if is_trivial(value) || value == HIDDEN { Vec::new() } else { vec![found] };
    }
    // In a shell's `${NAME:-fallback}`, only the fallback is literal text.
    if let Some((_, fallback)) =
        value.strip_suffix('}').and_then(|it| it.split_once(":-")).filter(|it| !it.1.contains('$'))
    {
        return without_interpolations(text, TextMatch { range: range_of(text, fallback), ..found });
    }
    let stretches = literal_stretches(value).filter(|it| has_random_part(&value[it.clone()]));
    let stretches = stretches.filter(|it| !is_trivial(&value[it.clone()]));
    stretches
        .map(|it| TextMatch { range: start + it.start..start + it.end, cause: found.cause.clone() })
        .collect()
}

/// The first `length` bytes of the text, or fewer if that would split a character.
fn start_of(text: &str, length: usize) -> &str {
    (0..=length.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The range of `part` within `text`. `part` must be a slice of `text`.
pub(crate) fn range_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
