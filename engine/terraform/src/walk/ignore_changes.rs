//! Applies `ignore_changes`, by copying the ignored parts of the prior object into the arguments.

use ecow::EcoString;
use planscope_config::{IgnoreChanges, Resource};
use planscope_syntax::Span;
use planscope_syntax::hcl::{StepKind, Traversal};
use planscope_value::{PathStep, Type, Value, View};

/// Returns `config` with the parts at `paths` taken from `prior`. `by_schema` says whether types can be
/// trusted: without a schema, every map is an object.
pub(super) fn restore(config: &Value, prior: &Value, paths: &[Traversal], by_schema: bool) -> Value {
    paths.iter().fold(config.clone(), |config, traversal| restore_path(config, prior, traversal, by_schema))
}

fn restore_path(config: Value, prior: &Value, traversal: &Traversal, by_schema: bool) -> Value {
    let steps = traversal.steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) => PathStep::Attribute(name.clone()),
        StepKind::String(key) => PathStep::Key(key.clone()),
        StepKind::Number(index) => {
            index.parse().map_or_else(|_| PathStep::Key(index.clone()), PathStep::Index)
        }
    });
    let path: Vec<PathStep> =
        [PathStep::Attribute(traversal.root.text.clone())].into_iter().chain(steps).collect();
    let Some((last, parent)) = path.split_last() else { return config };
    let (Some(old), Some(new)) = (prior.at(parent), config.at(parent)) else { return config };

    // One key of a map can be ignored even if only one side has it.
    let is_map =
        |value: &Value| matches!(value.ty(), Type::Map(_)) || (!by_schema && value.ty().is_mapping());
    if by_schema && is_map(new) && matches!(last, PathStep::Attribute(_)) {
        // The real tools read `map.key` as an attribute, which a map does not have, so nothing is ignored.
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
    // If `x` is an object or an unknown map, the real tools read `x["name"]` as ignoring all of `x`.
    let whole = if matches!(last, PathStep::Key(_)) { parent } else { &path };
    match prior.at(whole) {
        Some(old) => config.update_at(whole, &mut |_| old.clone()),
        None => config,
    }
}

/// The spans of the arguments and blocks that `ignore_changes` ignores as a whole.
pub(super) fn ignored_spans(resource: &Resource) -> Vec<Span> {
    let names: Vec<&EcoString> = match &resource.lifecycle.ignore_changes {
        None => return Vec::new(),
        Some(IgnoreChanges::All) => return vec![resource.body.span],
        Some(IgnoreChanges::Paths(paths)) => {
            paths.iter().filter(|it| it.steps.is_empty()).map(|it| &it.root.text).collect()
        }
    };
    let arguments = crate::outcome::source_block(resource).arguments;
    arguments.into_iter().filter(|(name, _)| names.contains(&name)).map(|(_, span)| span).collect()
}
