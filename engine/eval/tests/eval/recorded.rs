//! Answers recorded from OpenTofu 1.11 and Terraform 1.15 for model-written expressions, except those that later
//! releases answer otherwise.
//!
//! Each line has `expr`, perhaps `flavor`, and either `rejected` or `value`, with `type` if wholly known.

use planscope_eval::Flavor;
use planscope_value::Value;
use serde_json::Value as Json;

use crate::world::World;

fn spelled(value: &Value) -> Json {
    match (value.as_elements(), value.as_attributes()) {
        (Some(elements), _) => elements.iter().map(spelled).collect(),
        (_, Some(entries)) => entries.iter().map(|(name, entry)| (name.as_str(), spelled(entry))).collect(),
        _ if value.is_known() => value.to_json(),
        _ => "<unknown>".into(),
    }
}

fn agrees(line: &str) -> Option<bool> {
    let case: Json = serde_json::from_str(line).ok()?;
    let mut world = World::new();
    if case["flavor"] == "terraform" {
        world.flavor = Flavor::Terraform;
    }
    let Ok(value) = world.evaluate(case["expr"].as_str()?) else { return Some(case["rejected"] == true) };

    Some(
        *case.get("value")? == spelled(&value)
            && case.get("type").is_none_or(|ty| *ty == value.ty().to_json()),
    )
}

macro_rules! recordings {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let cases = include_str!(concat!("recorded/", stringify!($name), ".jsonl"));
            let wrong: Vec<&str> = cases.lines().filter(|line| agrees(line) != Some(true)).collect();
            assert!(!cases.is_empty() && wrong.is_empty(), "{}", wrong.join("\n"));
        }
    )*};
}

recordings!(
    collections,
    conversions,
    encodings,
    files,
    language,
    networks,
    numbers,
    sensitivity,
    strings,
    times
);
