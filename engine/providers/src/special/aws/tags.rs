//! Plans `tags_all`: a resource's tags on top of the provider's `default_tags`, without the ignored ones.

use planscope_value::{Attributes, Type, Value};

use crate::planning::Planning;
use crate::values::{follow, get, is_zero, with};

pub(super) fn plan(planning: &Planning<'_>, planned: Value) -> Value {
    let (Some(field), Some(own)) = (planning.model.schema.field("tags_all"), planned.get("tags")) else {
        return planned;
    };
    let provider = planning.request.provider_config;
    let defaults = follow(provider, "default_tags.tags");
    let unknown = || with(&planned, [planning.unknown(field)]);
    if !own.is_wholly_known() || !defaults.is_wholly_known() {
        return unknown();
    }
    let entries = [defaults, own].into_iter().filter_map(Value::as_attributes).flatten();
    let secrecy = defaults.marks().only_secrecy().union(&own.marks().only_secrecy());
    let all: Attributes = (entries.filter(|(key, value)| !value.is_null() && !is_ignored(provider, key)))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    if planning.model.legacy {
        // The older SDK reads an empty map or an empty value as "to be computed".
        let has_blank =
            own.children().any(|(_, value)| value.as_str() == Some("")) && all.values().all(is_zero);
        match planning.prior {
            None if all.is_empty() || has_blank => return unknown(),
            Some(prior) if all.is_empty() && is_zero(get(prior, "tags")) => return planned,
            _ => {}
        }
    }
    with(&planned, [("tags_all", Value::map(Type::String, all).with_marks(&secrecy).through_provider())])
}

/// Fills a `tags_all` that [`plan`] left unknown because the tags are blank.
pub(super) fn apply(planned: &Value) -> Value {
    let own = get(planned, "tags").as_attributes().into_iter().flatten();
    let blank: Attributes =
        own.filter(|(_, it)| it.as_str() == Some("")).map(|(key, it)| (key.clone(), it.clone())).collect();
    if blank.is_empty() || get(planned, "tags_all").is_known() {
        return planned.clone();
    }
    with(planned, [("tags_all", Value::map(Type::String, blank).through_provider())])
}

fn is_ignored(provider: &Value, key: &str) -> bool {
    let listed =
        |name| follow(provider, name).as_elements().unwrap_or_default().iter().filter_map(Value::as_str);
    listed("ignore_tags.keys").any(|ignored| ignored == key)
        || listed("ignore_tags.key_prefixes").any(|prefix| key.starts_with(prefix))
}
