//! Separates a template's literal text from its interpolations.

use std::ops::Range;

use super::range_of;

/// The ranges of the literal text between a template's `${…}` and `%{…}`, trimmed of white space.
pub(crate) fn literal_stretches(template: &str) -> impl Iterator<Item = Range<usize>> {
    let mut rest = template;
    let stretches = std::iter::from_fn(move || {
        let bytes = Some(rest.as_bytes()).filter(|bytes| !bytes.is_empty())?;
        let opens = |&at: &usize| {
            matches!(bytes[at..], [b'$' | b'%', b'{', ..]) && (at == 0 || bytes[at - 1] != bytes[at])
        };
        let (stretch, sequence) = rest.split_at((0..bytes.len()).find(opens).unwrap_or(bytes.len()));
        rest = &sequence[sequence_length(sequence).unwrap_or(sequence.len())..];
        Some(stretch.trim())
    });
    stretches.filter(|stretch| !stretch.is_empty()).map(|stretch| range_of(template, stretch))
}

/// The length of the `${…}` with which `text` starts. `None` if it is never closed.
pub(super) fn sequence_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closing = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    });
    Some(closing? + 1)
}
