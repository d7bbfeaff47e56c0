use planscope_value::{Origin, Refinements, Type, Value};
use unicode_segmentation::UnicodeSegmentation;

/// Characters that never combine with what follows them.
const DELIMITERS: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";

/// An unknown string that starts with `known`, less a last character that the rest might combine with.
pub(crate) fn unknown_after(known: &str, origin: Origin) -> Value {
    let prefix = match known.grapheme_indices(true).next_back() {
        Some((start, last)) if last.len() > 1 || !DELIMITERS.contains(last) => &known[..start],
        _ => known,
    };
    Value::refined(Type::String, origin, Refinements { prefix: prefix.into(), ..Refinements::not_null() })
}
