//! `ignore_changes`: the configuration, with the ignored parts taken from the prior object.

use ecow::EcoString;
use planscope_config::{IgnoreChanges, Resource};
use planscope_syntax::Span;
use planscope_syntax::hcl::{StepKind, Traversal};
use planscope_value::{Step, Type, Value, View};

/// Without a schema every map is an object, so `by_schema` says whether types can be trusted.
pub(super) fn restore(config: &Value, prior: &Value, paths: &[Traversal], by_schema: bool) -> Value {
    paths.iter().fold(config.clone(), |config, traversal| restore_path(config, prior, traversal, by_schema))
}

fn restore_path(config: Value, prior: &Value, traversal: &Traversal, by_schema: bool) -> Value {
    let steps = traversal.steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) => Step::Attribute(name.clone()),
        StepKind::String(key) => Step::Key(key.clone()),
        StepKind::Number(index) => index.parse().map_or_else(|_| Step::Key(index.clone()), Step::Index),
    });
    let path: Vec<Step> = [Step::Attribute(traversal.root.text.clone())].into_iter().chain(steps).collect();
    let Some((last, parent)) = path.split_last() else { return config };
    let (Some(old), Some(new)) = (prior.at(parent), config.at(parent)) else { return config };

    // One key of a map can be ignored even if only one side has it.
    let is_map =
        |value: &Value| matches!(value.ty(), Type::Map(_)) || (!by_schema && value.ty().is_mapping());
    if by_schema && is_map(new) && matches!(last, Step::Attribute(_)) {
        // The real tools take `map.key` for an attribute, which a map does not have.
        return config;
    }
    if let Some(key) = last.name().filter(|_| is_map(new) && new.is_known()) {
        let mut entries = new.as_attributes().cloned().unwrap_or_default();
        match old.get(key) {
            Some(entry) => entries.insert(key.clone(), entry.clone()),
            None => entries.remove(key),
        };
        let restored = match (new.ty(), new.view()) {
            (_, View::Null) if entries.is_empty() => new.clone(),
            (Type::Map(element), _) => Value::map((*element).clone(), entries),
            _ => Value::object(entries),
        };
        return config.update_at(parent, &mut |new| restored.clone().with_marks(new.marks()));
    }
    // The real tools read `object["name"]` as all of an object or an unknown map.
    let whole = if matches!(last, Step::Key(_)) { parent } else { &path };
    match prior.at(whole) {
        Some(old) => config.update_at(whole, &mut |_| old.clone()),
        None => config,
    }
}

/// The arguments and blocks whose edits `ignore_changes` keeps from an existing object.
pub(super) fn ignored_spans(resource: &Resource) -> Vec<Span> {
    let names: Vec<&EcoString> =
        match resource.lifecycle.ignore_changes.as_ref().map(|setting| &setting.value) {
            None => return Vec::new(),
            Some(IgnoreChanges::All) => return vec![resource.body.span],
            Some(IgnoreChanges::Paths(paths)) => {
                paths.iter().filter(|it| it.steps.is_empty()).map(|it| &it.root.text).collect()
            }
        };
    let arguments = crate::outcome::source_block(resource).arguments;
    arguments.into_iter().filter(|(name, _)| names.contains(&name)).map(|(_, span)| span).collect()
}
