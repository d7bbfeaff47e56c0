//! Reads unquoted scalars by the rules of YAML 1.1.

use crate::FileId;
use crate::json::{self, Kind};

/// The null, bool or number that a scalar stands for. `None` for a string, and for a number that is not valid JSON.
pub(super) fn typed(value: &str) -> Option<Kind> {
    match value {
        "" | "~" | "null" | "Null" | "NULL" => Some(Kind::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Kind::Bool(true)),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Kind::Bool(false)),
        _ if value.starts_with(|first: char| first == '-' || first.is_ascii_digit()) => {
            json::parse(value, FileId::NONE).ok().map(|number| number.kind)
        }
        _ => None,
    }
}

/// Parses an integer in any form of YAML 1.1, such as `0755`, `0x1F`, `0b11`, `1_000`, `+1` or `1:30`.
pub(super) fn integer(value: &str) -> Option<i128> {
    let unsigned = value.strip_prefix(['-', '+']).unwrap_or(value);
    let in_base = |digits: &str, base: u32| {
        let mut digits = digits.chars().filter(|&it| it != '_').peekable();
        digits.peek()?;
        digits.try_fold(0_i128, |sum, digit| {
            sum.checked_mul(base.into())?.checked_add(digit.to_digit(base)?.into())
        })
    };
    let magnitude = match unsigned.as_bytes() {
        [b'0', b'x', ..] => in_base(&unsigned[2..], 16),
        [b'0', b'b', ..] => in_base(&unsigned[2..], 2),
        [b'0', ..] => in_base(unsigned, 8),
        [b'1'..=b'9', ..] => {
            let mut parts = unsigned.split(':');
            let first = in_base(parts.next()?, 10)?;
            parts.try_fold(first, |sum, part| {
                let sixtieths = in_base(part, 10).filter(|&it| it < 60 && part.len() <= 2)?;
                sum.checked_mul(60)?.checked_add(sixtieths)
            })
        }
        _ => None,
    }?;
    Some(if value.starts_with('-') { -magnitude } else { magnitude })
}
