use std::cmp::Ordering;

use planscope_value::{Number, Type, Value};

use super::arguments::{Args, Outcome, bad_argument, bad_call};
use super::signature::Shape::{Any, Num};
use super::signature::{Function, Param, function};

const NUMBER: Param = Num.named("number");

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[NUMBER], Num, |args| Ok(args.number(0).abs().into())),
    function("ceil", &[NUMBER], Num, |args| Ok(args.number(0).ceil().into())),
    function("floor", &[NUMBER], Num, |args| Ok(args.number(0).floor().into())),
    function("log", &[NUMBER, Num.named("base")], Num, |args| {
        in_64_bits(args, |number, base| number.ln() / base.ln())
    }),
    function("max", &[NUMBER], Num, |args| Ok(extreme(args, Ordering::Greater))).variadic(NUMBER),
    function("min", &[NUMBER], Num, |args| Ok(extreme(args, Ordering::Less))).variadic(NUMBER),
    function("parseint", &[Any.named("string"), Num.named("base")], Num, parseint)
        .typed(|args| require_string(args).map(|()| Type::Number)),
    function("pow", &[NUMBER, Num.named("power")], Num, |args| in_64_bits(args, power)),
    function("signum", &[NUMBER], Num, |args| Ok(args.whole(0)?.signum().into())),
];

fn in_64_bits(args: &Args, calculate: fn(f64, f64) -> f64) -> Outcome {
    let float = |index| match (args.number(index), args.number(index).to_f64()) {
        (number, float) if float.is_infinite() && !number.is_infinite() => {
            Err(bad_argument(index, "it is too large"))
        }
        (_, float) => Ok(float),
    };
    Number::from_f64(calculate(float(0)?, float(1)?))
        .map(Value::from)
        .ok_or_else(|| bad_call("the result is not a real number"))
}

/// Computes a power by repeated squaring, which rounds as the real tools do. `powf` often differs in the last
/// digits.
fn power(base: f64, exponent: f64) -> f64 {
    let reference = base.powf(exponent);
    if !reference.is_normal() || exponent.abs() == 0.5 || exponent.abs() > f64::from(u32::MAX) {
        return reference;
    }
    let whole = (exponent.abs() - 0.5).ceil();
    let fraction = exponent.abs() - whole;
    let mut product = if fraction == 0.0 { 1.0 } else { (fraction * base.ln()).exp() };
    let (mut square, mut bits) = (base, whole as u64);
    while bits > 0 {
        product *= if bits % 2 == 1 { square } else { 1.0 };
        (square, bits) = (square * square, bits / 2);
    }
    Some(if exponent < 0.0 { product.recip() } else { product })
        .filter(|result| result.is_normal())
        .unwrap_or(reference)
}

fn extreme(args: &Args, side: Ordering) -> Value {
    let better = |best: Number, next: Number| if next.compare(&best) == side { next } else { best };
    (1..args.len()).map(|index| args.number(index)).fold(args.number(0), better).into()
}

fn require_string(args: &Args) -> Outcome<()> {
    if args[0].ty() == Type::String { Ok(()) } else { Err(args.wrong_type(0, "a string")) }
}

fn parseint(args: &Args) -> Outcome {
    require_string(args)?;
    let text = args.str(0);
    let base = u8::try_from(args.whole(1)?).ok().filter(|base| (2..=62).contains(base));
    let base = base.ok_or_else(|| bad_argument(1, "it must be from 2 to 62"))?;
    // Upper-case letters are separate digits only in bases above 36.
    let digit = |byte: u8| match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'z' => Some(byte - b'a' + 10),
        b'A'..=b'Z' => Some(byte - b'A' + if base > 36 { 36 } else { 10 }),
        _ => None,
    };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let digits: Option<Vec<u8>> =
        unsigned.bytes().map(|byte| digit(byte).filter(|&digit| digit < base)).collect();
    (digits.filter(|digits| !digits.is_empty()))
        .and_then(|digits| Number::from_digits(&digits, base.into(), text.starts_with('-')))
        .map(Value::from)
        .ok_or_else(|| args.is_not(0, &format!("a whole number in base {base}")))
}
