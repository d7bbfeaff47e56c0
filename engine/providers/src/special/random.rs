use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use planscope_syntax::Diagnostic;
use planscope_value::{Number, Type, Value, hex};

use super::{AttributeValues, Lookup, SpecialCases, bad_import_id, cannot_import};
use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::stand_in::StandIns;
use crate::stand_in::rng::{DIGITS, LOWER, SeededRng, UPPER};
use crate::values::{get, text, with};

/// A stand-in is cut short at this length, so that a typo cannot fill the memory.
const MAX_LENGTH: i64 = 4096;
const SPECIAL: &str = "!@#$%&*()-_=+[]{}<>:?";
const MINIMUMS: [&str; 4] = ["min_upper", "min_lower", "min_numeric", "min_special"];
const ADJECTIVES: [&str; 12] =
    ["able", "brave", "calm", "eager", "fair", "glad", "keen", "merry", "neat", "quick", "sunny", "wise"];
const ANIMALS: [&str; 12] = [
    "bison", "crane", "finch", "gecko", "heron", "koala", "lemur", "moose", "otter", "panda", "robin",
    "tapir",
];

pub(super) struct Random;

impl SpecialCases for Random {
    fn validate(&self, planning: &Planning<'_>) -> Option<Diagnostic> {
        let number = |name| get(planning.request.config, name).as_i64();
        let least = MINIMUMS.into_iter().filter_map(number).fold(0, i64::saturating_add);
        let is_short = planning.model.name != "random_pet" && number("length")? < least.max(1);
        let detail = "length must be at least 1, and at least the sum of the min_ arguments.";
        is_short.then(|| Diagnostic::error("Invalid length", detail))
    }

    /// `number` is the legacy name of `numeric`, and setting either sets both.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let names = ["numeric", "number"];
        match names.iter().map(|name| get(planning.request.config, name)).find(|value| !value.is_null()) {
            Some(value) => with(&planned, names.map(|name| (name, value.clone()))),
            None => planned,
        }
    }

    /// Neither a new keeper that is null nor a change of `override_special` from `""` to null forces a replacement.
    fn verdict(&self, _: &Planning<'_>, change: &FieldChange<'_>, _: &Value) -> Option<Verdict> {
        let (before, after) = (&change.before, &change.after);
        let is_harmless = match change.dotted.as_str() {
            "keepers" => {
                before.children().all(|(key, _)| after.at(&[key]).is_some())
                    && after.children().all(|(key, value)| value == before.at(&[key]).unwrap_or(&Value::NULL))
                    && after.is_known()
            }
            "override_special" => !after.is_known() || (before.as_str() == Some("") && after.is_null()),
            _ => false,
        };
        is_harmless.then_some(Verdict::Update)
    }

    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        let mut rng = stand_ins.rng("result");
        let length = |name| get(planned, name).as_i64().unwrap_or(0).clamp(0, MAX_LENGTH) as usize;
        let mut bytes = |name| (0..length(name)).map(|_| rng.below(256) as u8).collect::<Vec<_>>();
        let values = match stand_ins.model.name.as_str() {
            "random_id" => id(text(planned, "prefix").unwrap_or_default(), &bytes("byte_length")),
            "random_bytes" => encodings(&bytes("length")),
            "random_uuid7" => result(rng.uuid(7)),
            "random_uuid" | "random_uuid4" => result(rng.uuid(4)),
            "random_string" => result(rng.text(&alphabet(planned), length("length"))),
            "random_password" => password(rng.text(&alphabet(planned), length("length"))),
            "random_pet" => vec![("id", pet(planned, length("length"), &mut rng).into())],
            "random_integer" => {
                let [min, max] = ["min", "max"].map(|name| get(planned, name).as_i64().unwrap_or(0));
                integer(min.saturating_add_unsigned(rng.below(max.abs_diff(min).saturating_add(1))))
            }
            "random_shuffle" => {
                let input = get(planned, "input").as_elements().unwrap_or_default();
                let count =
                    if get(planned, "result_count").is_null() { input.len() } else { length("result_count") };
                let picked = input.iter().cycle().skip(rng.below(input.len() as u64) as usize).take(count);
                let secrecy = get(planned, "input").marks().only_secrecy();
                let result = Value::list(Type::String, picked.cloned()).with_marks(&secrecy);
                vec![("id", "-".into()), ("result", result.through_provider())]
            }
            _ => Vec::new(),
        };
        stand_ins.fill_unknowns(planned, values)
    }

    fn import(&self, model: &TypeModel, given: &str) -> Lookup {
        let (found, form) = match model.name.as_str() {
            "random_id" => (import_id(given), "URL-safe base64, after an optional prefix and a comma"),
            "random_bytes" => (BASE64_STANDARD.decode(given).ok().map(|bytes| encodings(&bytes)), "base64"),
            "random_integer" => (import_integer(given), "RESULT,MIN,MAX or RESULT,MIN,MAX,SEED"),
            "random_string" => (Some(with_defaults(model, given, result(given.into()))), ""),
            "random_password" => (Some(with_defaults(model, given, password(given.into()))), ""),
            "random_uuid" | "random_uuid4" | "random_uuid7" => {
                let is_uuid = given.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                    && given.chars().all(|letter| letter == '-' || letter.is_ascii_hexdigit());
                (is_uuid.then(|| result(given.to_lowercase())), "a UUID")
            }
            _ => return Err(cannot_import(model)),
        };
        found.map(Some).ok_or_else(|| bad_import_id(model, form))
    }
}

fn result(text: String) -> AttributeValues {
    vec![("id", text.as_str().into()), ("result", text.into())]
}

fn integer(value: i64) -> AttributeValues {
    vec![("id", value.to_string().into()), ("result", value.into())]
}

fn password(text: String) -> AttributeValues {
    let hash = format!("$2a$10${}", SeededRng::new(&text).text(LOWER, 53));
    vec![("id", "none".into()), ("bcrypt_hash", hash.into()), ("result", text.into())]
}

fn encodings(bytes: &[u8]) -> AttributeValues {
    vec![
        ("length", bytes.len().into()),
        ("base64", BASE64_STANDARD.encode(bytes).into()),
        ("hex", hex(bytes).into()),
    ]
}

fn id(prefix: &str, bytes: &[u8]) -> AttributeValues {
    let url = BASE64_URL_SAFE_NO_PAD.encode(bytes);
    let decimal = Number::from_digits(bytes, 256, false).and_then(|number| number.to_radix(10));
    let prefixed = |text: &str| Value::from(format!("{prefix}{text}"));
    vec![
        ("byte_length", bytes.len().into()),
        ("b64_std", prefixed(&BASE64_STANDARD.encode(bytes))),
        ("b64_url", prefixed(&url)),
        ("hex", prefixed(&hex(bytes))),
        ("dec", prefixed(&decimal.unwrap_or_default())),
        ("id", url.into()),
    ]
}

fn alphabet(planned: &Value) -> String {
    let special = text(planned, "override_special").unwrap_or(SPECIAL);
    let classes = [("upper", UPPER), ("lower", LOWER), ("numeric", DIGITS), ("special", special)];
    let wanted = classes.into_iter().filter(|(name, _)| get(planned, name).as_bool() != Some(false));
    wanted.map(|(_, letters)| letters).collect()
}

/// Makes up a pet name. It ends in a few random letters, so that no two instances or generations share it.
fn pet(planned: &Value, length: usize, rng: &mut SeededRng) -> String {
    let mut pick = |words: [&'static str; 12]| words[rng.below(12) as usize];
    let mut words: Vec<_> = text(planned, "prefix").into_iter().collect();
    words.extend((1..length).map(|_| pick(ADJECTIVES)));
    words.push(pick(ANIMALS));
    words.join(get(planned, "separator").as_str().unwrap_or("-")) + &rng.text(LOWER, 3)
}

fn import_id(given: &str) -> Option<AttributeValues> {
    let (prefix, encoded) = given.rsplit_once(',').unwrap_or(("", given));
    let mut found = id(prefix, &BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?);
    found.extend((!prefix.is_empty()).then(|| ("prefix", prefix.into())));
    Some(found)
}

fn import_integer(given: &str) -> Option<AttributeValues> {
    let parts: Vec<_> = given.split(',').collect();
    let ([value, min, max] | [value, min, max, _]) = parts[..] else { return None };
    let mut found = integer(value.parse().ok()?);
    found.extend([("min", min.parse::<i64>().ok()?.into()), ("max", max.parse::<i64>().ok()?.into())]);
    found.extend(parts.get(3).map(|seed| ("seed", (*seed).into())));
    Some(found)
}

fn with_defaults(model: &TypeModel, given: &str, mut found: AttributeValues) -> AttributeValues {
    let names = ["lower", "upper", "number", "numeric", "special"].into_iter().chain(MINIMUMS);
    found.extend(names.filter_map(|name| Some((name, model.schema.field(name)?.default.clone()?))));
    found.push(("length", given.len().into()));
    found
}
