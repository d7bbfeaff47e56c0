//! Timestamps in RFC 3339 form, and durations such as `1h30m`.

use ecow::eco_format;
use jiff::SignedDuration;
use jiff::civil::DateTime;
use planscope_value::NOW;

use super::arguments::{Args, Outcome, bad_argument, bad_call};
use super::cost::Cost;
use super::signature::Shape::{Num, Str};
use super::signature::{Function, Param, function};
use crate::text::take_quoted;

const TIMESTAMP: Param = Str.named("timestamp");

pub(super) const FUNCTIONS: &[Function] = &[
    function("formatdate", &[Str.named("spec"), TIMESTAMP], Str, formatdate).costing(Cost::Scans),
    function("plantimestamp", &[], Str, |args| {
        Ok(args.assume(NOW, eco_format!("The time of the plan is taken to be {NOW}.")))
    })
    .reading_scope(),
    function("timeadd", &[TIMESTAMP, Str.named("duration")], Str, timeadd),
    function("timecmp", &[TIMESTAMP, TIMESTAMP], Num, timecmp),
    function("timestamp", &[], Str, |args| Ok(args.at_apply(NOW))).reading_scope(),
];

pub(super) struct Timestamp {
    pub(super) local: DateTime,
    /// Minutes east of UTC.
    pub(super) offset: i32,
}

impl Timestamp {
    fn parse(text: &str) -> Option<Self> {
        let (head, tail) = text.split_at_checked(19)?;
        let [year, month, day, hour, minute, second] = numbers(head, "0000-00-00T00:00:00")?[..] else {
            return None;
        };
        let (fraction, zone) = tail.split_at(tail.find(['Z', '+', '-'])?);
        let nanoseconds = match fraction.strip_prefix('.') {
            None if fraction.is_empty() => 0,
            Some(digits) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("{digits:0<9.9}").parse().ok()?
            }
            _ => return None,
        };
        let offset = match (zone, numbers(&zone[1..], "00:00").as_deref()) {
            ("Z", _) => 0,
            (_, Some(&[hours @ ..24, minutes @ ..60])) if !zone.starts_with('Z') => {
                i32::from(hours * 60 + minutes)
            }
            _ => return None,
        };
        let local =
            DateTime::new(year, month as i8, day as i8, hour as i8, minute as i8, second as i8, nanoseconds)
                .ok()?;
        Some(Self { local, offset: if zone.starts_with('-') { -offset } else { offset } })
    }

    fn offset_text(&self, separator: &str) -> String {
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs());
        format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
    }

    /// The text for `count` copies of `letter` in a `formatdate` spec, such as `YYYY`.
    fn field(&self, letter: char, count: usize) -> Option<String> {
        let time = self.local;
        let number = |value: i8| (count <= 2).then(|| format!("{value:0count$}"));
        let name =
            |name: &str| (count <= 4).then(|| name[..if count == 3 { 3 } else { name.len() }].to_owned());
        match (letter, count) {
            ('Y', 2) => Some(format!("{:02}", time.year() % 100)),
            ('Y', 4) => Some(format!("{:04}", time.year())),
            ('M', 3..) => name(MONTHS[time.month() as usize - 1]),
            ('M', _) => number(time.month()),
            ('D', _) => number(time.day()),
            ('E', 3..) => name(DAYS[time.weekday().to_monday_zero_offset() as usize]),
            ('h', _) => number(time.hour()),
            ('H', _) => number((time.hour() + 11) % 12 + 1),
            ('A', 2) => Some(if time.hour() < 12 { "AM" } else { "PM" }.into()),
            ('a', 2) => self.field('A', 2).map(|half| half.to_lowercase()),
            ('m', _) => number(time.minute()),
            ('s', _) => number(time.second()),
            ('Z', 1) if self.offset == 0 => Some("Z".into()),
            ('Z', 3) if self.offset == 0 => Some("UTC".into()),
            ('Z', 1 | 5) => Some(self.offset_text(":")),
            ('Z', 3 | 4) => Some(self.offset_text("")),
            _ => None,
        }
    }

    /// Formats the timestamp, dropping fractions of a second.
    pub(super) fn to_rfc3339(&self) -> String {
        self.format("YYYY-MM-DD'T'hh:mm:ssZ").unwrap_or_default()
    }

    fn format(&self, mut spec: &str) -> Outcome<String> {
        let mut text = String::new();
        while let Some(first) = spec.chars().next() {
            if first == '\'' {
                text += &quoted(&mut spec).ok_or_else(|| bad_argument(0, "a ' is never closed"))?;
                continue;
            }
            let (run, rest) = spec.split_at(spec.len() - spec.trim_start_matches(first).len());
            let field =
                if first.is_ascii_alphabetic() { self.field(first, run.len()) } else { Some(run.into()) };
            text += &field.ok_or_else(|| {
                bad_argument(0, eco_format!("\"{run}\" is no field such as YYYY, MM, DD, hh or mm; put plain letters in single quotes"))
            })?;
            spec = rest;
        }
        Ok(text)
    }
}

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const DAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// The numbers in `text`, if it matches `form`, in which each `0` stands for any digit.
fn numbers(text: &str, form: &str) -> Option<Vec<i16>> {
    let fits =
        |(actual, wanted): (u8, u8)| if wanted == b'0' { actual.is_ascii_digit() } else { actual == wanted };
    (text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits))
        .then(|| text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect())
}

/// Takes literal text in single quotes from the start of `spec`. Two quotes stand for one.
fn quoted(spec: &mut &str) -> Option<String> {
    if let Some(rest) = spec.strip_prefix("''") {
        *spec = rest;
        return Some("'".into());
    }
    take_quoted(spec, '\'')
}

pub(super) fn timestamp(args: &Args, index: usize) -> Outcome<Timestamp> {
    let wanted = "a valid RFC 3339 timestamp, such as 2030-01-31T09:00:00Z";
    Timestamp::parse(args.str(index)).ok_or_else(|| args.is_not(index, wanted))
}

fn formatdate(args: &Args) -> Outcome {
    Ok(timestamp(args, 1)?.format(args.str(0))?.into())
}

fn timecmp(args: &Args) -> Outcome {
    let (a, b) = (timestamp(args, 0)?, timestamp(args, 1)?);
    Ok((a.local.duration_since(b.local).cmp(&SignedDuration::from_mins((a.offset - b.offset).into())) as i32)
        .into())
}

fn timeadd(args: &Args) -> Outcome {
    let start = timestamp(args, 0)?;
    let wanted = "a duration such as 1h30m, in ns, us, ms, s, m or h and under 292 years";
    let nanoseconds = duration(args.str(1)).ok_or_else(|| args.is_not(1, wanted))?;
    let local = start.local.checked_add(SignedDuration::from_nanos(nanoseconds));
    let local = local.map_err(|_| bad_call("the result is after the year 9999"))?;
    Ok(Timestamp { local, ..start }.to_rfc3339().into())
}

/// Parses a duration such as `1h30m` to nanoseconds.
pub fn duration(text: &str) -> Option<i64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    let mut total: i64 = 0;
    if rest == "0" {
        return Some(0);
    }
    loop {
        let (amount, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let unit: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
        let fraction = &fraction[..fraction.len().min(18)];
        let scaled = format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(unit.into())?;
        total = total.checked_add((scaled / 10i128.pow(fraction.len() as u32)).try_into().ok()?)?;
        if after.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
        rest = after;
    }
}
