//! Handles different spellings of one value, which providers either ignore or normalise.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_eval::duration;
use planscope_value::{Value, View, escape_as_go, hex};
use serde_json::{Map, Value as Json};
use sha1::{Digest, Sha1};

use super::links;
use crate::pack::{Spelling, Tidy};
use crate::units::quantity;

const PROTOCOLS: [(&str, &str); 5] =
    [("all", "-1"), ("1", "icmp"), ("6", "tcp"), ("17", "udp"), ("58", "icmpv6")];

/// `wanted`, with the prior spelling of each string in it that the provider takes for the same.
///
/// A simulated prior object has what Before wrote, and not what the API made of that. Unless `is_recorded`, either
/// spelling may so be the shorter one.
pub(super) fn as_stored(ignored: &[Spelling], prior: &Value, wanted: &Value, is_recorded: bool) -> Value {
    if ignored.is_empty() || prior == wanted {
        return wanted.clone();
    }
    let is_respelling = |stored: &&Value, wanted: &Value| {
        stored.as_str().zip(wanted.as_str()).is_some_and(|(stored, wanted)| {
            let is_one_image =
                || ignored.contains(&Spelling::ImageFamily) && links::are_one_family(stored, wanted);
            are_same(ignored, stored, wanted)
                || !is_recorded && (are_same(&reversible(ignored), wanted, stored) || is_one_image())
        })
    };
    let stored_for = |step, element: &Value| match prior.view() {
        View::Set(all) if all.contains(element) => None,
        View::Set(all) => all.iter().find(|stored| is_respelling(stored, element)),
        _ => prior.at(&[step]).filter(|stored| is_respelling(stored, element)),
    };
    match is_respelling(&prior, wanted) {
        true => prior.clone(),
        false => {
            wanted.map_children(&mut |step, element| stored_for(step, element).unwrap_or(element).clone())
        }
    }
}

/// The value with each string in it tidied.
pub(super) fn tidy(tidies: &[Tidy], value: &Value) -> Value {
    match value.as_str() {
        _ if tidies.is_empty() => value.clone(),
        Some(text) => {
            let tidied = tidies.iter().fold(text.to_owned(), |text, tidy| tidy.apply(&text));
            Value::string(tidied).with_marks(value.marks())
        }
        None => value.map_children(&mut |_, element| tidy(tidies, element)),
    }
}

/// The spellings that hold both ways. A family's image may have been an older one than the image that is now named.
fn reversible(ignored: &[Spelling]) -> Vec<Spelling> {
    ignored.iter().copied().filter(|spelling| *spelling != Spelling::ImageFamily).collect()
}

fn are_same(ignored: &[Spelling], stored: &str, written: &str) -> bool {
    let [stored, written] = &[stored, written]
        .map(|text| ignored.iter().fold(text.to_owned(), |text, spelling| canonical(*spelling, text)));
    stored == written || ignored.iter().any(|spelling| is_other_form(*spelling, stored, written))
}

/// The form that is equal for all spellings of one value, if the spelling has such a form.
fn canonical(spelling: Spelling, text: String) -> String {
    match spelling {
        Spelling::Case => Tidy::Lowercase.apply(&text),
        Spelling::OuterSpace => Tidy::OuterSpace.apply(&text),
        Spelling::TrailingDot => Tidy::TrailingDot.apply(&text),
        Spelling::Protocol => Tidy::Protocol.apply(&text),
        Spelling::Location => Tidy::Location.apply(&text),
        Spelling::IpAddress => text.parse::<std::net::IpAddr>().map_or(text, |address| address.to_string()),
        Spelling::OauthScope => links::scope_name(&text).into(),
        Spelling::Json => Tidy::Json.apply(&text),
        Spelling::Policy if matches!(text.trim(), "" | "{}") => String::new(),
        Spelling::Policy => rewrite_json(&text, |json| canonical_policy("", json)),
        Spelling::ContainerDefinitions => {
            rewrite_json(&text, |json| canonical_containers(tidy_containers(json)))
        }
        _ => text,
    }
}

/// Compares by a spelling that has no canonical form.
fn is_other_form(spelling: Spelling, stored: &str, written: &str) -> bool {
    match spelling {
        Spelling::NameOfLink => links::last_segment(stored) == written,
        Spelling::RelativeLink => links::have_one_id(stored, written),
        Spelling::LastSegment => links::last_segment(stored) == links::last_segment(written),
        Spelling::ProjectNumber => links::differ_by_project_number(stored, written),
        Spelling::ImageFamily => links::names_image(stored, written),
        Spelling::PortRange => stored.split_once('-') == Some((written, written)),
        Spelling::Duration => duration(stored).is_some_and(|it| Some(it) == duration(written)),
        Spelling::Quantity => quantity(stored).is_some_and(|it| Some(it) == quantity(written)),
        _ => false,
    }
}

impl Tidy {
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Lowercase => text.to_lowercase(),
            Self::Uppercase => text.to_uppercase(),
            Self::OuterSpace => text.trim().into(),
            Self::TrailingDot => {
                text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(text).into()
            }
            Self::Json => rewrite_json(text, |json| json),
            Self::Policy => version_first(text).unwrap_or_else(|| rewrite_json(text, |json| json)),
            Self::ContainerDefinitions => rewrite_json(text, tidy_containers),
            Self::Protocol => {
                let lower = text.to_lowercase();
                PROTOCOLS.iter().find(|(alias, _)| *alias == lower).map_or(lower, |(_, name)| (*name).into())
            }
            Self::Location => text.to_lowercase().replace(' ', ""),
            Self::Sha1 => hex(&Sha1::digest(BASE64_STANDARD.decode(text).unwrap_or_else(|_| text.into()))),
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
