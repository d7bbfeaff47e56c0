//! What a shared workspace has in the place of a secret.

use planscope_value::Value;

const TEXT: &str = "RedactedSecret";
/// A number needs a stand-in that is a number too. No real one is likely to start like this.
const DIGITS: &str = "9900990";
const LEAST_NUMBER: i64 = 990_099_000;

/// The stand-in for the secret of this number. `secret` only decides its form.
pub(crate) fn stand_in(number: u64, secret: &str) -> String {
    format!("{}{number:02}", if is_number(secret) { DIGITS } else { TEXT })
}

/// The numbers of the stand-ins in a text.
pub(crate) fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    let rests = [TEXT, DIGITS].into_iter().flat_map(|prefix| text.split(prefix).skip(1));
    rests.filter_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
    })
}

pub(crate) fn is_stand_in(text: &str) -> bool {
    [TEXT, DIGITS].iter().any(|prefix| text.strip_prefix(prefix).is_some_and(is_number))
}

/// Whether a secret was taken out of the text. No rule about the real text can then be checked.
pub fn has_stand_in(text: &str) -> bool {
    let is_numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    text.len() > DIGITS.len()
        && (text.contains(TEXT) && text.split(TEXT).skip(1).any(is_numbered) || is_stand_in(text))
}

/// Whether a whole file may have a stand-in, as text or as a number.
pub fn mentions_stand_in(text: &str) -> bool {
    [TEXT, DIGITS].iter().any(|prefix| text.contains(prefix))
}

/// Whether a secret was taken out of any part of the value.
pub fn holds_stand_in(value: &Value) -> bool {
    value.as_str().is_some_and(has_stand_in)
        || value.as_i64().is_some_and(|number| number >= LEAST_NUMBER && is_stand_in(&number.to_string()))
        || value.children().any(|(_, part)| holds_stand_in(part))
}

pub(crate) fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && text.parse::<f64>().is_ok()
}
