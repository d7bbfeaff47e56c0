//! Converts numbers to and from decimal text.

use std::fmt;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::Number;
use crate::number::{FULL_PRECISION, Float, MAX_BINARY_EXPONENT, Repr};

/// The magnitude of a finite number: `0.digits` times ten to the power `point`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decimal {
    /// The digits, without leading or trailing zeros. Empty for zero.
    digits: String,
    point: isize,
}

/// How many digits of a number to keep. Ties round to even.
#[derive(Debug, Clone, Copy)]
pub enum Digits {
    /// The fewest digits that still parse back to the same number.
    Shortest,
    Significant(usize),
    AfterPoint(usize),
}

impl Number {
    /// Parses `12`, `-1.5`, `.5`, `1e3`, `1p3` (times two to a power) or `Inf`. `None` if `text` is not a number or
    /// is out of range.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(small) = text.parse().ok().filter(|&small| small != 0 || !text.starts_with('-')) {
            return Some(Self(Repr::Small(small, FULL_PRECISION as u16)));
        }
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf") {
            return Some(Self::infinity(negative));
        }
        if let Some((mantissa, power)) =
            unsigned.split_once(['p', 'P']).filter(|(mantissa, _)| !mantissa.contains(['e', 'E', '+', '-']))
        {
            let scaled = Self::from_float(
                Self::parse(mantissa)?.float()? << isize::from(power.parse::<i16>().ok()?),
                FULL_PRECISION,
            )?;
            return Some(if negative { scaled.negate() } else { scaled });
        }
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let limit = MAX_BINARY_EXPONENT as usize;
        if digits.is_empty() || digits.len() > limit || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let significand = IBig::from_str_radix(&digits, 10).ok()?;
        let scale = usize::try_from(exponent.unsigned_abs()).ok().filter(|&scale| scale <= limit)?;
        let scale = IBig::from(10).pow(scale);
        let float = if exponent >= 0 {
            Float::from(significand * scale)
        } else {
            let context = dashu_float::Context::new(FULL_PRECISION);
            context.div(Float::from(significand).repr(), Float::from(scale).repr()).ok()?.value()
        };
        Self::from_float(float, FULL_PRECISION).map(|number| if negative { number.negate() } else { number })
    }

    /// The decimal digits of the magnitude. `None` for an infinity.
    pub fn decimal(&self, keep: Digits) -> Option<Decimal> {
        let (significand, exponent) = self.float()?.into_repr().into_parts();
        let significand = significand.unsigned_abs();
        let exact = Decimal::exact(&significand, exponent);
        Some(match keep {
            Digits::Significant(count) => exact.rounded(count as isize),
            Digits::AfterPoint(count) => exact.rounded(exact.point + count as isize),
            Digits::Shortest if significand.is_zero() => exact,
            Digits::Shortest => {
                // Any decimal within half a unit in the last place parses back to this number.
                let shift = (self.precision() + 1).saturating_sub(significand.bit_len()).max(1);
                let (scaled, exponent) = (significand << shift, exponent - shift as isize);
                let lower = Decimal::exact(&(&scaled - 1u8), exponent);
                let upper = Decimal::exact(&(&scaled + 1u8), exponent);
                exact.shortest_between(&lower, &upper, !scaled.bit(1))
            }
        })
    }

    /// Formats the number as Go's `%g` does. It uses an exponent if that is below -4, or at least the number of
    /// significant digits (6 if none is given).
    pub fn to_general(&self, significant: Option<usize>) -> String {
        let keep = significant.map_or(Digits::Shortest, |count| Digits::Significant(count.max(1)));
        let Some(decimal) = self.decimal(keep) else { return self.to_string() };
        let threshold = significant.map_or(6, |count| count.max(1)) as isize;
        let text = match decimal.exponent() {
            exponent if exponent < -4 || exponent >= threshold => decimal.scientific(None),
            _ => decimal.plain(None),
        };
        if self.has_minus_sign() { format!("-{text}") } else { text }
    }
}

/// Prints the shortest form without an exponent, as conversion to a string does.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Repr::Small(small, 64..) = self.0 {
            return write!(f, "{small}");
        }
        let minus = if self.has_minus_sign() { "-" } else { "" };
        match self.decimal(Digits::Shortest) {
            Some(decimal) => write!(f, "{minus}{}", decimal.plain(None)),
            None => f.write_str(if self.is_negative() { "-Inf" } else { "+Inf" }),
        }
    }
}

impl Decimal {
    fn new(digits: &str, point: isize) -> Self {
        let digits = digits.trim_end_matches('0');
        Self { digits: digits.to_owned(), point: if digits.is_empty() { 0 } else { point } }
    }

    fn exact(significand: &UBig, exponent: isize) -> Self {
        let places = exponent.unsigned_abs();
        let whole =
            if exponent >= 0 { significand << places } else { significand * UBig::from(5u8).pow(places) };
        let digits = whole.to_string();
        Self::new(&digits, digits.len() as isize + exponent.min(0))
    }

    fn truncated(&self, count: usize) -> Self {
        Self::new(self.digits.get(..count).unwrap_or(&self.digits), self.point)
    }

    /// Keeps the first `count` digits and adds one to the last of them.
    fn raised(&self, count: usize) -> Self {
        let mut digits = self.digits.get(..count).unwrap_or(&self.digits).trim_end_matches('9').to_owned();
        match digits.pop() {
            Some(last) => {
                Self { digits: format!("{digits}{}", char::from(last as u8 + 1)), point: self.point }
            }
            None => Self { digits: "1".into(), point: self.point + 1 },
        }
    }

    fn rounded(&self, count: isize) -> Self {
        let Ok(count) = usize::try_from(count) else { return Self::new("", 0) };
        let Some((kept, dropped)) = self.digits.split_at_checked(count) else { return self.clone() };
        let is_odd = kept.bytes().last().is_some_and(|digit| digit % 2 == 1);
        if dropped > "5" || (dropped == "5" && is_odd) { self.raised(count) } else { self.truncated(count) }
    }

    fn shortest_between(&self, lower: &Self, upper: &Self, inclusive: bool) -> Self {
        let below = |a: &Self, b: &Self| (a.point, &a.digits) < (b.point, &b.digits) || (inclusive && a == b);
        let candidate =
            |count| match (below(lower, &self.truncated(count)), below(&self.raised(count), upper)) {
                (true, true) => Some(self.rounded(count as isize)),
                (true, false) => Some(self.truncated(count)),
                (false, true) => Some(self.raised(count)),
                (false, false) => None,
            };
        (1..self.digits.len()).find_map(candidate).unwrap_or_else(|| self.clone())
    }

    /// The power of ten of the first digit.
    fn exponent(&self) -> isize {
        if self.digits.is_empty() { 0 } else { self.point - 1 }
    }

    /// Formats as `123.45`, with `places` digits after the point, or all of them if `None`.
    pub fn plain(&self, places: Option<usize>) -> String {
        let stored = |index: isize| self.digits.as_bytes().get(usize::try_from(index).ok()?);
        let digit = |index| stored(index).map_or('0', |&digit| char::from(digit));
        let places = places.map_or(self.digits.len() as isize - self.point, |places| places as isize);
        let mut text: String = (self.point.min(1) - 1..self.point).map(digit).collect();
        if places > 0 {
            text.push('.');
            text.extend((self.point..self.point + places).map(digit));
        }
        text
    }

    /// Formats as `1.2345e+02`, with `places` digits after the point, or all of them if `None`.
    pub fn scientific(&self, places: Option<usize>) -> String {
        format!("{}e{:+03}", Self::new(&self.digits, 1).plain(places), self.exponent())
    }
}
