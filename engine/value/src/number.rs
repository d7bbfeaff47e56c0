use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use dashu_int::IBig;
use dashu_int::ops::BitTest;

pub(crate) type Float = FBig<HalfEven, 2>;

/// A binary floating-point number with the precision that the real tools use: 512 bits when parsed from text, 64
/// when made from an integer, and 53 when made from an `f64`. A result has the precision of its widest operand.
#[derive(Clone)]
pub struct Number(pub(crate) Repr);

#[derive(Clone)]
pub(crate) enum Repr {
    /// Any whole number that fits in an `i64`, with its precision in bits.
    Small(i64, u16),
    /// Equal to zero, but it prints with its sign.
    NegativeZero,
    Big(Arc<Float>),
    Infinite {
        negative: bool,
    },
}

pub(crate) const FULL_PRECISION: usize = 512;

/// Magnitudes beyond two to this power are refused, since they would take too long to print.
pub(crate) const MAX_BINARY_EXPONENT: isize = 40_000;

impl Number {
    /// `None` for NaN.
    pub fn from_f64(value: f64) -> Option<Self> {
        if value.is_infinite() {
            return Some(Self::infinity(value < 0.0));
        }
        Self::from_float(Float::try_from(value).ok()?, 53)
    }

    pub(crate) fn infinity(negative: bool) -> Self {
        Self(Repr::Infinite { negative })
    }

    /// `None` if the magnitude is out of range.
    pub(crate) fn from_float(float: Float, precision: usize) -> Option<Self> {
        let float = float.with_precision(0).value().with_precision(precision).value();
        let (significand, exponent) = (float.repr().significand(), float.repr().exponent());
        if significand.is_zero() {
            return Some(Self(Repr::Small(0, precision as u16)));
        }
        let magnitude = exponent + significand.bit_len() as isize;
        let small =
            (exponent >= 0 && magnitude <= 64).then(|| i64::try_from(significand << exponent as usize));
        match small {
            Some(Ok(small)) => Some(Self(Repr::Small(small, precision as u16))),
            _ => (magnitude.abs() <= MAX_BINARY_EXPONENT).then(|| Self(Repr::Big(Arc::new(float)))),
        }
    }

    /// A whole number from the values of its digits, most significant first.
    pub fn from_digits(digits: &[u8], base: u32, negative: bool) -> Option<Self> {
        if digits.len() > MAX_BINARY_EXPONENT as usize {
            return None;
        }
        let whole = digits.iter().fold(IBig::ZERO, |sum, &digit| sum * base + digit);
        let precision = whole.bit_len().max(64);
        Self::from_float(Float::from(if negative { -whole } else { whole }), precision)
    }

    /// The digits of a whole number in a base from 2 to 36, with a sign if negative.
    pub fn to_radix(&self, base: u8) -> Option<String> {
        let whole = self.is_whole().then(|| self.float())??.to_int().value();
        Some(whole.in_radix(base.clamp(2, 36)).to_string())
    }

    pub(crate) fn precision(&self) -> usize {
        match &self.0 {
            Repr::Small(_, precision) => usize::from(*precision),
            Repr::NegativeZero => FULL_PRECISION,
            Repr::Big(float) => float.precision(),
            Repr::Infinite { .. } => 53,
        }
    }

    /// The number's share of [`Value::weight`](crate::Value::weight). It is 0 for a small whole number, and
    /// otherwise about the bytes needed to store and print it.
    pub fn weight(&self) -> u64 {
        let Repr::Big(float) = &self.0 else { return 0 };
        let magnitude = float.repr().exponent() + float.repr().significand().bit_len() as isize;
        64 + magnitude.unsigned_abs() as u64 / 3
    }

    /// `None` for an infinity.
    pub(crate) fn float(&self) -> Option<Float> {
        match &self.0 {
            Repr::Small(small, _) => Some(Float::from(*small)),
            Repr::NegativeZero => Some(Float::ZERO),
            Repr::Big(float) => Some(Float::clone(float)),
            Repr::Infinite { .. } => None,
        }
    }

    /// The number, if it is whole and fits in an `i64`.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small, _) => Some(small),
            Repr::NegativeZero => Some(0),
            _ => None,
        }
    }

    /// The number, if it is whole and fits in a `usize`.
    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(small, _) => *small as f64,
            Repr::NegativeZero => -0.0,
            Repr::Big(float) => float.to_f64().value(),
            Repr::Infinite { negative: true } => f64::NEG_INFINITY,
            Repr::Infinite { negative: false } => f64::INFINITY,
        }
    }

    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Repr::Small(..) | Repr::NegativeZero => true,
            Repr::Big(float) => float.repr().exponent() >= 0,
            Repr::Infinite { .. } => false,
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self.0, Repr::Infinite { .. })
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    pub fn is_negative(&self) -> bool {
        self.compare(&0.into()).is_lt()
    }

    /// Whether the number is negative or is `-0`.
    pub fn has_minus_sign(&self) -> bool {
        matches!(self.0, Repr::NegativeZero) || self.is_negative()
    }

    /// Compares the exact values. `==` is looser: it also holds for numbers that print the same.
    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |number: &Self| match number.0 {
            Repr::Infinite { negative } => 1 - 2 * i8::from(negative),
            _ => 0,
        };
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => rank(self).cmp(&rank(other)).then_with(|| self.float().cmp(&other.float())),
        }
    }
}

/// Arithmetic. `None` means that the result is not a number or is out of range.
impl Number {
    pub fn negate(&self) -> Self {
        match &self.0 {
            Repr::Infinite { negative } => Self::infinity(!negative),
            Repr::Small(0, _) => Self(Repr::NegativeZero),
            Repr::NegativeZero => Self(Repr::Small(0, FULL_PRECISION as u16)),
            Repr::Small(small, precision) if *small != i64::MIN => Self(Repr::Small(-small, *precision)),
            _ => self.map_float(|float| -float),
        }
    }

    pub fn abs(&self) -> Self {
        if self.has_minus_sign() { self.negate() } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        self.map_float(|float| float.floor())
    }

    pub fn ceil(&self) -> Self {
        self.map_float(|float| float.ceil())
    }

    fn map_float(&self, change: fn(Float) -> Float) -> Self {
        let changed = self.float().and_then(|float| Self::from_float(change(float), self.precision()));
        changed.unwrap_or_else(|| self.clone())
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.combine(other, i64::checked_add, |a, b| a + b, |a, b| a + b)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(other, i64::checked_sub, |a, b| a - b, |a, b| a - b)
    }

    /// Multiplies without rounding, unless the product needs more than the full precision.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let widened = self.with_precision(FULL_PRECISION)?;
        let product =
            widened.combine(other, i64::checked_mul, |a, b| a * b, |a, b| a * b)?.signed_by(self, other);
        let precision = self.precision().max(other.precision());
        if precision == FULL_PRECISION {
            return Some(product);
        }
        let needed = product.float().map_or(0, |float| float.repr().significand().bit_len());
        product.with_precision(precision.max(needed))
    }

    pub fn divided_by(&self, other: &Self) -> Option<Self> {
        if other.is_zero() {
            return (!self.is_zero()).then(|| Self::infinity(self.is_negative() != other.has_minus_sign()));
        }
        let exact = |a: i64, b: i64| a.checked_div(b).filter(|quotient| quotient * b == a);
        Some(self.combine(other, exact, |a, b| a / b, |a, b| a / b)?.signed_by(self, other))
    }

    /// Gives a zero product or quotient the sign that its operands `a` and `b` imply.
    fn signed_by(self, a: &Self, b: &Self) -> Self {
        if self.is_zero() && a.has_minus_sign() != b.has_minus_sign() {
            Self(Repr::NegativeZero)
        } else {
            self
        }
    }

    /// The remainder has the sign of `self`, and `x % 0` is `x`.
    pub fn modulo(&self, other: &Self) -> Option<Self> {
        if self.is_infinite() || other.is_infinite() {
            return None;
        }
        if other.is_zero() {
            return Some(self.clone());
        }
        if let (Some(a), Some(b)) = (self.to_i64(), other.to_i64()) {
            return Some(Self(Repr::Small(a.wrapping_rem(b), self.precision() as u16)));
        }
        let quotient = self.divided_by(other)?;
        let whole = if quotient.is_negative() { quotient.ceil() } else { quotient.floor() };
        self.minus(&other.times(&whole)?)
    }

    fn with_precision(&self, precision: usize) -> Option<Self> {
        match self.0 {
            Repr::Small(small, _) => Some(Self(Repr::Small(small, precision as u16))),
            Repr::Big(_) => Self::from_float(self.float()?, precision),
            Repr::NegativeZero | Repr::Infinite { .. } => Some(self.clone()),
        }
    }

    fn combine(
        &self,
        other: &Self,
        small: fn(i64, i64) -> Option<i64>,
        big: fn(Float, Float) -> Float,
        infinite: fn(f64, f64) -> f64,
    ) -> Option<Self> {
        let precision = self.precision().max(other.precision());
        if let Some(result) = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| small(a, b)) {
            return Some(Self(Repr::Small(result, precision as u16)));
        }
        let widen = |number: &Self| Some(number.float()?.with_precision(precision).value());
        match (widen(self), widen(other)) {
            (Some(a), Some(b)) => Self::from_float(big(a, b), precision),
            _ => {
                // When the other operand is infinite, only the sign of a finite one matters.
                let sign = |number: &Self| f64::from(number.compare(&0.into()) as i8);
                let stand_in =
                    |number: &Self| if number.is_infinite() { number.to_f64() } else { sign(number) };
                Self::from_f64(infinite(stand_in(self), stand_in(other)))
            }
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        if self.is_whole() || other.is_whole() || self.precision() == other.precision() {
            self.compare(other).is_eq()
        } else {
            self.to_string() == other.to_string()
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self(Repr::Small(value, 64))
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<u32> for Number {
    fn from(value: u32) -> Self {
        i64::from(value).into()
    }
}

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        let big = || Self(Repr::Big(Arc::new(Float::from(value).with_precision(64).value())));
        i64::try_from(value).map_or_else(|_| big(), Self::from)
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Self {
        (value as u64).into()
    }
}
