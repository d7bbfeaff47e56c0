//! Handles different spellings of one value, which providers either ignore or normalise.

use planscope_value::{Value, escape_as_go};
use serde_json::{Map, Value as Json};

use crate::pack::{Spelling, Tidy};

const PROTOCOLS: [(&str, &str); 5] =
    [("all", "-1"), ("1", "icmp"), ("6", "tcp"), ("17", "udp"), ("58", "icmpv6")];

pub(super) fn is_respelling(ignored: &[Spelling], prior: &Value, wanted: &Value) -> bool {
    let (Some(prior), Some(wanted)) = (prior.as_str(), wanted.as_str()) else { return false };
    let canonical =
        |text: &str| ignored.iter().fold(text.to_owned(), |text, spelling| canonical(*spelling, &text));
    !ignored.is_empty() && canonical(prior) == canonical(wanted)
}

pub(super) fn tidy(tidies: &[Tidy], value: &Value) -> Value {
    match value.as_str() {
        Some(text) if !tidies.is_empty() => {
            let tidied = tidies.iter().fold(text.to_owned(), |text, tidy| tidy_text(*tidy, &text));
            Value::string(tidied).with_marks(value.marks())
        }
        _ => value.clone(),
    }
}

/// A canonical form that is equal for all spellings of one value.
fn canonical(spelling: Spelling, text: &str) -> String {
    match spelling {
        Spelling::Case => tidy_text(Tidy::Lowercase, text),
        Spelling::OuterSpace => tidy_text(Tidy::OuterSpace, text),
        Spelling::TrailingDot => tidy_text(Tidy::TrailingDot, text),
        Spelling::Protocol => tidy_text(Tidy::Protocol, text),
        Spelling::Json => tidy_text(Tidy::Json, text),
        Spelling::Policy if matches!(text.trim(), "" | "{}") => String::new(),
        Spelling::Policy => rewrite_json(text, |json| canonical_policy("", json)),
        Spelling::ContainerDefinitions => {
            rewrite_json(text, |json| canonical_containers(tidy_containers(json)))
        }
    }
}

fn tidy_text(tidy: Tidy, text: &str) -> String {
    match tidy {
        Tidy::Lowercase => text.to_lowercase(),
        Tidy::Uppercase => text.to_uppercase(),
        Tidy::OuterSpace => text.trim().into(),
        Tidy::TrailingDot => text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(text).into(),
        Tidy::Json => rewrite_json(text, |json| json),
        Tidy::Policy => version_first(text).unwrap_or_else(|| rewrite_json(text, |json| json)),
        Tidy::ContainerDefinitions => rewrite_json(text, tidy_containers),
        Tidy::Protocol => {
            let lower = text.to_lowercase();
            PROTOCOLS.iter().find(|(alias, _)| *alias == lower).map_or(lower, |(_, name)| (*name).into())
        }
    }
}

/// Applies `rewrite` to JSON text and makes it compact. Text that is not JSON stays as it is.
fn rewrite_json(text: &str, rewrite: impl FnOnce(Json) -> Json) -> String {
    serde_json::from_str(text).map_or_else(|_| text.into(), |json| compact(rewrite(json)))
}

fn compact(mut json: Json) -> String {
    json.sort_all_objects();
    escape_as_go(json.to_string())
}

fn version_first(text: &str) -> Option<String> {
    let mut policy: Map<String, Json> = serde_json::from_str(text).ok()?;
    let version = policy.remove("Version").filter(|_| !policy.is_empty())?;
    Some(format!("{{\"Version\":{version},{}", compact(policy.into()).strip_prefix('{')?))
}

/// The canonical form of an IAM policy. Lists are sorted, a list of one becomes its element, and an account's root
/// user becomes the account id.
fn canonical_policy(key: &str, json: Json) -> Json {
    match json {
        Json::Array(items) => {
            let mut items: Vec<_> = items.into_iter().map(|item| canonical_policy(key, item)).collect();
            items.sort_by_cached_key(|item| compact(item.clone()));
            if items.len() == 1 { items.remove(0) } else { items.into() }
        }
        Json::Object(entries) => (entries.into_iter())
            .map(|(key, value)| (key.clone(), canonical_policy(&key, value)))
            .filter(|(_, value)| !is_blank(value))
            .collect(),
        Json::String(text) if key == "Effect" => text.to_lowercase().into(),
        Json::String(text) if key == "AWS" => {
            let account = text.strip_suffix(":root").and_then(|arn| arn.rsplit(':').next());
            account.unwrap_or(&text).into()
        }
        Json::Bool(_) | Json::Number(_) => json.to_string().into(),
        Json::String(_) | Json::Null => json,
    }
}

fn tidy_containers(json: Json) -> Json {
    let by_name = |items: &mut Vec<Json>| items.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    let Json::Array(mut containers) = without(json, &Json::is_null) else { return Json::Null };
    by_name(&mut containers);
    for container in &mut containers {
        for key in ["environment", "secrets"] {
            container.get_mut(key).and_then(Json::as_array_mut).map(by_name);
        }
    }
    containers.into()
}

/// The canonical form of container definitions, without the defaults that ECS fills in by itself.
fn canonical_containers(mut containers: Json) -> Json {
    for container in containers.as_array_mut().into_iter().flatten().filter_map(Json::as_object_mut) {
        container.entry("essential").or_insert(true.into());
        let mappings = container.get_mut("portMappings").and_then(Json::as_array_mut);
        for mapping in mappings.into_iter().flatten().filter_map(Json::as_object_mut) {
            let port = mapping.get("containerPort").cloned();
            mapping.retain(|key, value| {
                !(key == "protocol" && value == "tcp" || key == "hostPort" && port.as_ref() == Some(value))
            });
        }
    }
    without(containers, &|value| is_blank(value) || value == 0)
}

fn without(json: Json, is_dropped: &dyn Fn(&Json) -> bool) -> Json {
    match json {
        Json::Array(items) => items.into_iter().map(|item| without(item, is_dropped)).collect(),
        Json::Object(entries) => (entries.into_iter())
            .map(|(key, value)| (key, without(value, is_dropped)))
            .filter(|(_, value)| !is_dropped(value))
            .collect(),
        _ => json,
    }
}

fn is_blank(json: &Json) -> bool {
    json.is_null()
        || json == ""
        || json.as_array().is_some_and(Vec::is_empty)
        || json.as_object().is_some_and(Map::is_empty)
}
