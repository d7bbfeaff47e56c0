use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use planscope_value::{Number, Value};

use crate::functions::arguments::{Args, Outcome};
use crate::functions::signature::Shape::{Any, Num, Str};
use crate::functions::signature::{Function, function};
use crate::functions::time::{DAYS, MONTHS, Timestamp, duration, timestamp};

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

pub(crate) const FUNCTIONS: &[Function] = &[
    function("provider::time::duration_parse", &[Str.named("duration")], Any, duration_parse),
    function("provider::time::rfc3339_parse", &[Str.named("timestamp")], Any, |args| {
        let Timestamp { local, offset } = timestamp(args, 0)?;
        let seconds = local.duration_since(EPOCH).as_nanos().div_euclid(1_000_000_000) as i64;
        Ok(parts(local, ("unix", (seconds - 60 * i64::from(offset)).into())))
    }),
    function("provider::time::unix_timestamp_parse", &[Num.named("unix_timestamp")], Any, |args| {
        let local =
            EPOCH.checked_add(SignedDuration::from_secs(args.whole(0)?)).ok().filter(|it| it.year() >= 0);
        let local = local.ok_or_else(|| args.is_not(0, "a time in the years 0 to 9999"))?;
        Ok(parts(local, ("rfc3339", Timestamp { local, offset: 0 }.to_rfc3339().into())))
    }),
];

fn parts(time: DateTime, other_form: (&str, Value)) -> Value {
    let (week, weekday) = (time.iso_week_date(), time.weekday());
    let numbers: [(&str, i16); 10] = [
        ("year", time.year()),
        ("year_day", time.day_of_year()),
        ("month", time.month().into()),
        ("day", time.day().into()),
        ("weekday", weekday.to_sunday_zero_offset().into()),
        ("hour", time.hour().into()),
        ("minute", time.minute().into()),
        ("second", time.second().into()),
        ("iso_year", week.year()),
        ("iso_week", week.week().into()),
    ];
    let names = [
        ("month_name", MONTHS[time.month() as usize - 1].into()),
        ("weekday_name", DAYS[weekday.to_monday_zero_offset() as usize].into()),
    ];
    let numbers = numbers.map(|(name, number)| (name, i64::from(number).into()));
    Value::object(numbers.into_iter().chain(names).chain([other_form]))
}

fn duration_parse(args: &Args) -> Outcome {
    let nanoseconds = duration(args.str(0)).ok_or_else(|| args.is_not(0, "a duration such as 1h30m"))?;
    // The provider computes in 64 bits, and rounds the whole units and the rest apart.
    let fraction = |unit: i64| {
        let amount = (nanoseconds / unit) as f64 + (nanoseconds % unit) as f64 / unit as f64;
        Number::from_f64(amount).map_or(Value::NULL, Value::from)
    };
    Ok(Value::object([
        ("hours", fraction(3_600_000_000_000)),
        ("minutes", fraction(60_000_000_000)),
        ("seconds", fraction(1_000_000_000)),
        ("milliseconds", (nanoseconds / 1_000_000).into()),
        ("microseconds", (nanoseconds / 1_000).into()),
        ("nanoseconds", nanoseconds.into()),
    ]))
}
