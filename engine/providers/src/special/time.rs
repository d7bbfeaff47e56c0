use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Span};
use planscope_syntax::Diagnostic;
use planscope_value::{NOW, Type, Value};

use super::{AttributeValues, Lookup, SpecialCases, bad_import_id, require_one_of};
use crate::model::TypeModel;
use crate::pack::Presence;
use crate::planning::{FieldChange, Planning};
use crate::schema::Field;
use crate::stand_in::StandIns;
use crate::values::{get, text, with};

const OFFSETS: [&str; 6] =
    ["offset_years", "offset_months", "offset_days", "offset_hours", "offset_minutes", "offset_seconds"];
const ROTATIONS: [&str; 6] = [
    "rotation_years",
    "rotation_months",
    "rotation_days",
    "rotation_hours",
    "rotation_minutes",
    "rotation_rfc3339",
];

pub(super) struct Time;

impl SpecialCases for Time {
    fn validate(&self, planning: &Planning<'_>) -> Option<Diagnostic> {
        let config = planning.request.config;
        let is_malformed = |name: &&str| {
            text(config, name).is_some_and(|text| Moment::parse(text).is_none())
                && !get(config, name).is_provisional()
        };
        if let Some(name) = ["base_rfc3339", "rfc3339", "rotation_rfc3339"].into_iter().find(is_malformed) {
            return Some(Diagnostic::error("Invalid timestamp", format!("{name} must have the form {NOW}.")));
        }
        match planning.model.name.as_str() {
            "time_offset" => require_one_of(config, &OFFSETS, true),
            "time_rotating" => require_one_of(config, &ROTATIONS, true),
            "time_sleep" => require_one_of(config, &["create_duration", "destroy_duration"], true),
            _ => None,
        }
    }

    /// Only `time_static` knows its parts, such as `year`, when its creation is planned. A change to its triggers
    /// gives it a new time.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let (request, schema) = (planning.request, &planning.model.schema);
        let changes = match planning.prior {
            _ if planning.model.name != "time_static" => None,
            None => derive(planning.model, &planned),
            Some(prior) if get(prior, "triggers") == get(&planned, "triggers") => None,
            Some(_) => (schema.field("rfc3339").filter(|_| get(request.config, "rfc3339").is_null()))
                .map(|field| vec![("rfc3339", request.unknown(field, "rfc3339"))]),
        };
        with(&planned, changes.unwrap_or_default())
    }

    /// Recomputes the derived attributes after a change of offset or rotation, counting from the old base time.
    fn adjust_update(&self, planning: &Planning<'_>, changes: &[FieldChange<'_>], planned: Value) -> Value {
        let is_amount =
            |change: &FieldChange<'_>| OFFSETS.iter().chain(&ROTATIONS).any(|name| *name == change.dotted);
        if !changes.iter().any(is_amount) {
            return planned;
        }
        let is_derived = |field: &&Field| {
            let is_base = field.name.ends_with("rfc3339") && field.presence == Presence::OptionalComputed;
            field.is_computed()
                && get(planning.request.config, &field.name).is_null()
                && (!is_base || field.name == "rotation_rfc3339")
        };
        let derived = planning.model.schema.fields.iter().filter(is_derived);
        let open = with(&planned, derived.map(|field| planning.unknown(field)));
        with(&open, derive(planning.model, &open).unwrap_or_default())
    }

    /// Makes up the base time. Each generation is a day later, so that a replacement gives a new value.
    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        let base = match stand_ins.model.name.as_str() {
            "time_offset" => "base_rfc3339",
            "time_sleep" => "id",
            _ => "rfc3339",
        };
        let now = Moment::parse(NOW).and_then(|now| now.plus(0, i64::from(stand_ins.generation) * 86_400));
        let based =
            stand_ins.fill_unknowns(planned, now.map(|now| (base, now.text().into())).into_iter().collect());
        let marks = get(&based, base).marks().through_provider();
        let derived = derive(stand_ins.model, &based).unwrap_or_default().into_iter();
        let open = derived.filter(|(name, _)| !get(&based, name).is_known());
        with(&based, open.map(|(name, value)| (name, value.with_marks(&marks))))
    }

    fn import(&self, model: &TypeModel, id: &str) -> Lookup {
        let parts: Vec<_> = id.split(',').collect();
        let (names, form): (Vec<_>, _) = match (model.name.as_str(), parts.len()) {
            ("time_sleep", _) => {
                (vec!["create_duration", "destroy_duration"], "CREATE_DURATION,DESTROY_DURATION")
            }
            ("time_offset", _) => {
                ([&["base_rfc3339"], &OFFSETS[..]].concat(), "BASE,YEARS,MONTHS,DAYS,HOURS,MINUTES,SECONDS")
            }
            ("time_rotating", 2) => (vec!["rfc3339", "rotation_rfc3339"], "BASE,ROTATION"),
            ("time_rotating", _) => {
                ([&["rfc3339"], &ROTATIONS[..5]].concat(), "BASE,YEARS,MONTHS,DAYS,HOURS,MINUTES")
            }
            _ => (vec!["rfc3339"], "a timestamp"),
        };
        let value = |part: &str| part.parse::<i64>().map_or_else(|_| part.into(), Value::from);
        let given = names.iter().zip(&parts).filter(|(_, part)| !part.is_empty());
        let mut found: AttributeValues = given.map(|(name, part)| (*name, value(part))).collect();
        let derived = match model.name.as_str() {
            "time_sleep" => Some(vec![("id", NOW.into())]),
            _ => derive(model, &Value::object(found.clone())),
        };
        found.extend(
            derived.filter(|_| names.len() == parts.len()).ok_or_else(|| bad_import_id(model, form))?,
        );
        found.push(("triggers", Value::map(Type::String, planscope_value::Attributes::new())));
        Ok(Some(found))
    }
}

/// The attributes that follow from the base time. `None` while anything that they depend on is unknown.
fn derive(model: &TypeModel, object: &Value) -> Option<AttributeValues> {
    let amount = |name| if get(object, name).is_null() { Some(0) } else { get(object, name).as_i64() };
    let is_offset = model.name == "time_offset";
    let base = Moment::parse(text(object, if is_offset { "base_rfc3339" } else { "rfc3339" })?)?;
    let mut found = vec![("id", base.text().into())];
    let moment = match model.name.as_str() {
        "time_offset" => {
            let [years, months, days, hours, minutes, seconds] = OFFSETS.map(amount);
            let moment = base.plus(0, span_seconds(days?, hours?, minutes?)?)?.plus(months?, seconds?)?;
            let moment = moment.plus(years?.checked_mul(12)?, 0)?;
            found.push(("rfc3339", moment.text().into()));
            moment
        }
        "time_rotating" => {
            let [years, months, days, hours, minutes, _] = ROTATIONS.map(amount);
            let counted = || {
                let months = years?.checked_mul(12)?.checked_add(months?)?;
                base.plus(months, span_seconds(days?, hours?, minutes?)?)
            };
            let moment = text(object, "rotation_rfc3339").and_then(Moment::parse).or_else(counted)?;
            found.push(("rotation_rfc3339", moment.text().into()));
            moment
        }
        _ => base,
    };
    found.extend(moment.parts()?);
    Some(found)
}

fn span_seconds(days: i64, hours: i64, minutes: i64) -> Option<i64> {
    days.checked_mul(24)?.checked_add(hours)?.checked_mul(60)?.checked_add(minutes)?.checked_mul(60)
}

#[derive(Clone, Copy)]
struct Moment {
    local: DateTime,
    offset: Offset,
}

impl Moment {
    fn parse(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text).ok()?;
        Some(Self { local: pieces.date().to_datetime(pieces.time()?), offset: pieces.to_numeric_offset()? })
    }

    /// Adds months and seconds. As in Go, a day that the new month lacks overflows into the next month.
    fn plus(self, months: i64, seconds: i64) -> Option<Self> {
        let month = self.local.first_of_month().checked_add(Span::new().try_months(months).ok()?).ok()?;
        let seconds = seconds.checked_add(i64::from(self.local.day() - 1) * 86_400)?;
        Some(Self { local: month.checked_add(SignedDuration::from_secs(seconds)).ok()?, ..self })
    }

    fn text(self) -> String {
        let minutes = self.offset.seconds().abs() / 60;
        let sign = if self.offset.is_negative() { '-' } else { '+' };
        let zone =
            if minutes == 0 { "Z".into() } else { format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60) };
        format!("{:.0}{zone}", self.local)
    }

    fn parts(self) -> Option<AttributeValues> {
        let at = self.local;
        Some(vec![
            ("month", i64::from(at.month()).into()),
            ("day", i64::from(at.day()).into()),
            ("hour", i64::from(at.hour()).into()),
            ("minute", i64::from(at.minute()).into()),
            ("second", i64::from(at.second()).into()),
            ("year", i64::from(at.year()).into()),
            ("unix", self.offset.to_timestamp(at).ok()?.as_second().into()),
        ])
    }
}
