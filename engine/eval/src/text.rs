//! Text handling that matches the real tools: grapheme clusters, case and quoting.

use planscope_value::{Origin, Refinements, Type, Value};
use unicode_segmentation::UnicodeSegmentation;

/// Characters that never combine with what follows them.
const DELIMITERS: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";

/// What the language counts as the characters of a string: the grapheme clusters of Unicode 15.0.
pub(crate) fn graphemes(text: &str) -> impl Iterator<Item = &str> {
    // Later versions of Unicode join Indic consonants across a virama, so such clusters are split again.
    let starts_anew = |&(_, c): &(usize, char)| {
        ('\u{900}'..='\u{d7f}').contains(&c) && format!("a{c}").graphemes(true).count() == 2
    };
    text.graphemes(true).flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let end = rest.char_indices().skip(1).find(starts_anew).map_or(rest.len(), |(start, _)| start);
            let cluster;
            (cluster, rest) = rest.split_at(end);
            (!cluster.is_empty()).then_some(cluster)
        })
    })
}

/// The upper-case form of a character, if that is a single character. So `ß` stays as it is.
pub(crate) fn upper(character: char) -> char {
    let mut capital = character.to_uppercase();
    if capital.len() == 1 { capital.next().unwrap_or(character) } else { character }
}

pub(crate) fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// An unknown string whose prefix is `known`. The last character is dropped if the unknown rest might combine with
/// it.
pub(crate) fn unknown_after(known: &str, origin: Origin) -> Value {
    let prefix = match known.grapheme_indices(true).next_back() {
        Some((start, last)) if last.len() > 1 || !DELIMITERS.contains(last) => &known[..start],
        _ => known,
    };
    Value::refined(Type::String, origin, Refinements { prefix: prefix.into(), ..Refinements::not_null() })
}

/// Takes text between two `quote`s from the start of `rest`. Inside, a doubled quote stands for one.
pub(crate) fn take_quoted(rest: &mut &str, quote: char) -> Option<String> {
    let mut pieces = Vec::new();
    while let Some(inside) = rest.strip_prefix(quote) {
        let (piece, after) = inside.split_once(quote)?;
        pieces.push(piece);
        *rest = after;
    }
    Some(pieces.join(&quote.to_string()))
}
