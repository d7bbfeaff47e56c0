//! The data source `google_iam_policy`.

use std::collections::BTreeMap;

use itertools::Itertools;
use planscope_value::{Value, escape_as_go};
use serde_json::{Value as Json, json};

use crate::special::AttributeValues;
use crate::special::sdk_set::in_sdk_order;
use crate::values::{follow, get};

pub(super) fn read(config: &Value) -> AttributeValues {
    // Bindings of one role and condition become one. They are listed by role, and then by condition.
    let mut bindings: BTreeMap<[&str; 4], Vec<&str>> = BTreeMap::new();
    for binding in get(config, "binding").as_elements().unwrap_or_default() {
        let key = ["role", "condition.expression", "condition.title", "condition.description"];
        bindings
            .entry(key.map(|path| string(binding, path)))
            .or_default()
            .extend(strings(binding, "members"));
    }
    let binding = |([role, expression, title, description], members): ([&str; 4], Vec<&str>)| {
        let condition = json!({ "description": description, "expression": expression, "title": title });
        json!({ "condition": condition, "members": members.into_iter().sorted().collect_vec(), "role": role })
    };
    let log = |log: &Value| json!({ "exemptedMembers": strings(log, "exempted_members"), "logType": string(log, "log_type") });
    let audit = |audit: &Value| {
        let logs = in_sdk_order(get(audit, "audit_log_configs")).into_iter().map(log).collect_vec();
        json!({ "auditLogConfigs": logs, "service": string(audit, "service") })
    };
    let policy = json!({
        "auditConfigs": in_sdk_order(get(config, "audit_config")).into_iter().map(audit).collect_vec(),
        "bindings": bindings.into_iter().map(binding).collect_vec(),
    });
    let text = escape_as_go(without_blanks(policy).unwrap_or_else(|| json!({})).to_string());
    vec![("id", crc32fast::hash(text.as_bytes()).to_string().into()), ("policy_data", text.into())]
}

fn string<'a>(object: &'a Value, dotted: &str) -> &'a str {
    follow(object, dotted).as_str().unwrap_or_default()
}

fn strings<'a>(object: &'a Value, name: &str) -> Vec<&'a str> {
    in_sdk_order(get(object, name)).into_iter().filter_map(Value::as_str).collect()
}

fn without_blanks(json: Json) -> Option<Json> {
    let kept: Json = match json {
        Json::Array(items) => items.into_iter().filter_map(without_blanks).collect(),
        Json::Object(entries) => {
            entries.into_iter().filter_map(|(key, it)| Some((key, without_blanks(it)?))).collect()
        }
        _ => json,
    };
    Some(kept).filter(|it| *it != "" && *it != json!([]) && *it != json!({}))
}
