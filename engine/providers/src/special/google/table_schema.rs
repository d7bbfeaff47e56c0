//! Compares two schemas of a BigQuery table. Columns are matched by name, so their order does not matter.

use planscope_value::Value;
use serde_json::Value as Json;

use crate::pack::Verdict;

/// Each type with its other name.
const SYNONYMS: [(&str, &str); 4] =
    [("INT64", "INTEGER"), ("FLOAT64", "FLOAT"), ("BOOL", "BOOLEAN"), ("STRUCT", "RECORD")];

/// A column can be added, or become optional. A top-level one can be dropped too, but not together with an addition,
/// which would look like a rename.
pub(super) fn verdict(before: &Value, after: &Value, can_drop: bool) -> Option<Verdict> {
    let parse = |value: &Value| serde_json::from_str::<Json>(value.as_str()?).ok();
    let (old, new) = (parse(before)?, parse(after)?);
    Some(if is_same(&old, &new) {
        Verdict::Ignored
    } else if can_change(&old, &new, can_drop) {
        Verdict::Update
    } else {
        Verdict::Replace
    })
}

fn is_same(old: &Json, new: &Json) -> bool {
    let is_same_column = |old: &Json, new: &Json| {
        let mut keys = [old, new].into_iter().filter_map(Json::as_object).flat_map(|column| column.keys());
        keys.all(|key| match key.as_str() {
            "type" => kind(old) == kind(new),
            "mode" => mode(old) == mode(new),
            "fields" => is_same(&old[key], &new[key]),
            "description" => old[key].as_str().unwrap_or_default() == new[key].as_str().unwrap_or_default(),
            _ => old[key] == new[key],
        })
    };
    columns(old).len() == columns(new).len()
        && columns(old).iter().all(|old| namesake(new, old).is_some_and(|new| is_same_column(old, new)))
}

fn can_change(old: &Json, new: &Json, can_drop: bool) -> bool {
    let can_stay = |old: &Json| match namesake(new, old) {
        Some(new) => {
            let keeps_mode =
                mode(old) == mode(new) || (mode(old), mode(new)) == ("REQUIRED".into(), "NULLABLE".into());
            kind(old) == kind(new) && keeps_mode && can_change(&old["fields"], &new["fields"], false)
        }
        None => can_drop,
    };
    let drops = columns(old).iter().any(|column| namesake(new, column).is_none());
    let mut added = columns(new).iter().filter(|column| namesake(old, column).is_none());
    columns(old).iter().all(can_stay) && added.all(|column| !drops && mode(column) != "REQUIRED")
}

fn columns(schema: &Json) -> &[Json] {
    schema.as_array().map_or(&[], Vec::as_slice)
}

fn namesake<'a>(schema: &'a Json, column: &Json) -> Option<&'a Json> {
    columns(schema).iter().find(|other| other["name"] == column["name"])
}

fn kind(column: &Json) -> String {
    let name = column["type"].as_str().unwrap_or_default().to_uppercase();
    SYNONYMS.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| (*usual).into())
}

fn mode(column: &Json) -> String {
    column["mode"].as_str().filter(|mode| !mode.is_empty()).unwrap_or("NULLABLE").to_uppercase()
}
