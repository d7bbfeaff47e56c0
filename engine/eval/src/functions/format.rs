//! `format` and `formatlist`.

use ecow::{EcoString, eco_format};
use planscope_value::{Digits, Number, Type, Value, View, convert};

use super::arguments::{Args, Outcome, bad_argument, check_length};
use super::json;
use super::signature::Shape::{Any, List, Sequence, Str};
use super::signature::{Function, function};
use crate::budget::BYTES_PER_STEP;
use crate::expression::origin_among;
use crate::text::{graphemes, unknown_after};

pub(super) const FUNCTIONS: &[Function] = &[
    function("format", &[Str.named("spec")], Str, format).variadic(Any.named("value").or_anything()),
    function("formatlist", &[Str.named("spec")], List(&Str), formatlist)
        .variadic(Sequence.named("value").or_anything()),
];

fn format(args: &Args) -> Outcome {
    if args.are_wholly_known() {
        return render(args.str(0), &args[1..]);
    }
    let literal_start = args.str(0).split_once('%').map_or("", |(start, _)| start);
    Ok(unknown_after(literal_start, origin_among(args.iter())))
}

fn formatlist(args: &Args) -> Outcome {
    let mut length = None;
    for (index, value) in args.iter().enumerate().skip(1) {
        let own = value.as_elements().filter(|_| value.has_known_length()).map(<[Value]>::len);
        if let Some((own, earlier)) = own.zip(length).filter(|(own, earlier)| own != earlier) {
            let reason = eco_format!("its length is {own}, but that of an earlier list is {earlier}");
            return Err(bad_argument(index, reason));
        }
        length = length.or(own);
    }
    let is_set_with_unknowns = |value: &Value| value.is_known() && !value.has_known_length();
    if args.iter().any(|value| value.may_become_sequence() || is_set_with_unknowns(value)) {
        return Ok(args.unknown(Type::list(Type::String)));
    }
    let mut total = 0;
    let line = |row: usize| {
        args.spend(args.len() as u64 + args[0].weight() / BYTES_PER_STEP)?;
        let cell = |value: &Value| value.as_elements().map_or(value, |list| &list[row]).clone();
        let values: Vec<Value> = args[1..].iter().map(cell).collect();
        if !values.iter().all(Value::is_wholly_known) {
            return Ok(Value::unknown(Type::String, origin_among(&values)).refine_not_null());
        }
        let line = render(args.str(0), &values)?;
        total += line.as_str().map_or(0, str::len);
        check_length(total).map(|()| line)
    };
    Ok(Value::list(Type::String, (0..length.unwrap_or(1)).map(line).collect::<Outcome<Vec<_>>>()?))
}

fn render(mut spec: &str, values: &[Value]) -> Outcome {
    let (mut text, mut next, mut used) = (String::new(), 0, 0);
    while let Some((literal, rest)) = spec.split_once('%') {
        text.push_str(literal);
        if let Some(rest) = rest.strip_prefix('%') {
            text.push('%');
            spec = rest;
            continue;
        }
        let (verb, after) = Verb::parse(rest).ok_or_else(|| {
            bad_argument(0, "a % must start a verb such as %s, %d or %[2]s; write %% for a percent sign")
        })?;
        let written = &rest[..rest.len() - after.len()];
        let index = verb.position.map_or(next, |position| position - 1);
        let value = values.get(index).ok_or_else(|| {
            let (wanted, given) = (index + 1, values.len());
            bad_argument(0, eco_format!("%{written} needs value {wanted}, but the call gives {given}"))
        })?;
        check_length(text.len().saturating_add(verb.width).saturating_add(verb.precision.unwrap_or(0)))?;
        text += &verb
            .apply(value)
            .map_err(|reason| bad_argument(index + 1, eco_format!("for %{written}, {reason}")))?;
        (spec, next, used) = (after, index + 1, used.max(index + 1));
    }
    if used < values.len() {
        return Err(bad_argument(used + 1, "no verb in the spec uses it"));
    }
    Ok((text + spec).into())
}

/// One verb of a format string: `%`, flags, width, `.precision`, `[position]` and a letter.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Which value to format, counted from 1.
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Parses the verb after a `%`, and returns it with the rest of the text.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let take = |text: &'a str, allowed: &str| {
            text.split_at(text.len() - text.trim_start_matches(|c| allowed.contains(c)).len())
        };
        let number = |text: &'a str| {
            let (digits, rest) = take(text, "0123456789");
            (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) }, rest)
        };
        let (flags, rest) = take(text, "0#-+ ");
        let (width, rest) = number(rest);
        let (precision, rest) =
            rest.strip_prefix('.').map(number).map_or((None, rest), |(digits, rest)| (Some(digits), rest));
        let (position, rest) = match rest.strip_prefix('[').map(number) {
            Some((0, _)) => return None,
            Some((position, rest)) => (Some(position), rest.strip_prefix(']')?),
            None => (None, rest),
        };
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        Some((Self { flags, width, precision, position, letter }, &rest[1..]))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply(&self, value: &Value) -> Result<String, EcoString> {
        let ty = match self.letter {
            'v' => Type::Dynamic,
            't' => Type::Bool,
            's' | 'q' => Type::String,
            'b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f' | 'g' | 'G' => Type::Number,
            _ => return Err("there is no such verb".into()),
        };
        let value = convert(value, &ty).map_err(|error| eco_format!("{error}"))?;
        match (self.letter, value.view()) {
            ('v', View::String(text)) if !self.has('#') => Ok(self.padded(text)),
            ('v', View::Number(number)) if !self.has('#') => Ok(self.padded(&number.to_general(None))),
            ('v', _) => Ok(self.padded(&json::encode(&value)?)),
            (_, View::Bool(truth)) => Ok(truth.to_string()),
            (_, View::String(text)) => Ok(self.string(text)),
            ('b' | 'd' | 'o' | 'x' | 'X', View::Number(number)) => self.integer(number),
            (_, View::Number(number)) => Ok(self.float(number)),
            _ => Err("it must not be null".into()),
        }
    }

    fn padded(&self, text: &str) -> String {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(graphemes(text).count()) };
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        if self.has('-') { format!("{text}{padding}") } else { format!("{padding}{text}") }
    }

    fn string(&self, text: &str) -> String {
        let text: String = match self.precision {
            Some(count @ 1..) => graphemes(text).take(count).collect(),
            _ => text.into(),
        };
        self.padded(&if self.letter == 'q' { json::quote(&text) } else { text })
    }

    fn integer(&self, number: &Number) -> Result<String, EcoString> {
        let (base, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'x' | 'X' => (16, "0x"),
            _ => (10, ""),
        };
        let digits = number.abs().to_radix(base).ok_or("it must be a whole number")?;
        if self.precision == Some(0) && number.is_zero() {
            return Ok(String::new());
        }
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        let lead = self.sign(number.is_negative()).to_owned() + if self.has('#') { prefix } else { "" };
        Ok(self.padded_number(&lead, &(zeros + &digits), self.precision.is_none() && !self.has('-')))
    }

    fn float(&self, number: &Number) -> String {
        let places = self.precision.unwrap_or(6);
        let digits = match self.letter {
            'f' => number.decimal(Digits::AfterPoint(places)).map(|decimal| decimal.plain(Some(places))),
            'e' | 'E' => number
                .decimal(Digits::Significant(places + 1))
                .map(|decimal| decimal.scientific(Some(places))),
            _ => (!number.is_infinite()).then(|| number.abs().to_general(self.precision)),
        };
        match digits {
            Some(digits) => self.padded_number(self.sign(number.has_minus_sign()), &digits, true),
            None => Self { letter: 'f', ..*self }.padded_number("", &number.to_string(), false),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has('+'), "+"), (self.has(' '), " ")]
            .into_iter()
            .find(|(applies, _)| *applies)
            .map_or("", |(_, sign)| sign)
    }

    /// Pads a number to the verb's width. Zeros go between `lead` (the sign and base prefix) and the digits.
    fn padded_number(&self, lead: &str, digits: &str, may_use_zeros: bool) -> String {
        let missing = self.width.saturating_sub(lead.len() + digits.len());
        let text = match (self.has('-'), self.has('0') && may_use_zeros) {
            (true, false) => format!("{lead}{digits}{}", " ".repeat(missing)),
            (_, true) => format!("{lead}{}{digits}", "0".repeat(missing)),
            (false, false) => format!("{}{lead}{digits}", " ".repeat(missing)),
        };
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }
}
