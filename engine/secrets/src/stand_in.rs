//! The stand-ins that replace secrets in a shared workspace, such as `RedactedSecret01`.

use planscope_value::Value;

const TEXT: &str = "RedactedSecret";
/// The prefix of the stand-in for a number, which must be a number too. A real number is unlikely to start like
/// this.
const DIGITS: &str = "9900990";
const MIN_NUMBER: i64 = 990_099_000;

/// The stand-in with this serial number. `secret` only decides whether it is numeric.
pub(crate) fn stand_in(number: u64, secret: &str) -> String {
    format!("{}{number:02}", if is_number(secret) { DIGITS } else { TEXT })
}

/// The serial numbers of the stand-ins that a text holds.
pub(crate) fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    let rests = [TEXT, DIGITS].into_iter().flat_map(|prefix| text.split(prefix).skip(1));
    rests.filter_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
    })
}

pub(crate) fn is_stand_in(text: &str) -> bool {
    [TEXT, DIGITS].iter().any(|prefix| text.strip_prefix(prefix).is_some_and(is_number))
}

/// Whether the string holds a stand-in. If so, no rule about the real text, such as a validation, can be checked.
pub fn has_stand_in(text: &str) -> bool {
    let is_numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    text.len() > DIGITS.len()
        && (text.contains(TEXT) && text.split(TEXT).skip(1).any(is_numbered) || is_stand_in(text))
}

/// A quick test of whether a file may hold a stand-in, as text or as a number.
pub fn mentions_stand_in(text: &str) -> bool {
    [TEXT, DIGITS].iter().any(|prefix| text.contains(prefix))
}

/// Whether any part of the value holds a stand-in.
pub fn holds_stand_in(value: &Value) -> bool {
    value.as_str().is_some_and(has_stand_in)
        || value.as_i64().is_some_and(|number| number >= MIN_NUMBER && is_stand_in(&number.to_string()))
        || value.children().any(|(_, part)| holds_stand_in(part))
}

pub(crate) fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && text.parse::<f64>().is_ok()
}
