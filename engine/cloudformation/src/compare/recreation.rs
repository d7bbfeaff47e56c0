//! Whether a change to a property needs a new resource.

use ecow::EcoString;
use planscope_plan::Recreation;
use planscope_value::{Path, PathStep, Value};

use crate::schemas::{ResourceSchema, is_custom};

#[derive(Clone, Copy)]
pub(super) struct ReplacementRules<'a> {
    pub(super) type_name: &'a str,
    pub(super) schema: Option<&'a ResourceSchema>,
}

impl ReplacementRules<'_> {
    /// Whether this change to `property` needs a new resource, and the path that decides it. A
    /// rule on the whole property applies even if the values are equal, because callers ask only about what may
    /// change.
    pub(super) fn recreation(self, property: &EcoString, values: OldAndNew<'_>) -> (Recreation, Path) {
        let whole = Path::attribute(property);
        let Some(schema) = self.schema else { return (Recreation::Conditionally, whole) };
        let first_hit = |pointers| {
            below(property, pointers).find_map(|pointer| match pointer.is_empty() {
                true => Some(whole.clone()),
                false => difference(values, &pointer, &whole, &|a, b| a != b),
            })
        };
        let always = first_hit(&schema.create_only).map(|path| (Recreation::Always, path));
        let conditional = || first_hit(&schema.conditional).map(|path| (Recreation::Conditionally, path));
        // A custom resource's code replaces it by answering with a new physical id.
        let otherwise = if is_custom(self.type_name) { Recreation::Conditionally } else { Recreation::Never };
        always.or_else(conditional).unwrap_or((otherwise, whole))
    }

    /// Whether `differs` holds for a part of `property` that cannot change without a replacement.
    pub(super) fn any_create_only_part(
        self,
        property: &str,
        values: OldAndNew<'_>,
        differs: Differs<'_>,
    ) -> bool {
        let mut pointers = self.schema.into_iter().flat_map(|schema| below(property, &schema.create_only));
        pointers.any(|pointer| difference(values, &pointer, &Path::default(), differs).is_some())
    }
}

/// The pointers that lead into `property`, each as its steps after that.
fn below<'a>(property: &str, pointers: &'a [EcoString]) -> impl Iterator<Item = Vec<&'a str>> {
    let pointers = pointers.iter().map(|pointer| pointer.split('/'));
    pointers.filter_map(move |mut steps| (steps.next()? == property).then(|| steps.collect()))
}

type OldAndNew<'a> = [Option<&'a Value>; 2];
type Differs<'a> = &'a dyn Fn(Option<&Value>, Option<&Value>) -> bool;

/// The first path under `pointer` at which the two values differ, or may differ.
fn difference(values: OldAndNew<'_>, pointer: &[&str], path: &Path, differs: Differs<'_>) -> Option<Path> {
    let [before, after] = values;
    let is_unknown = after.is_some_and(|value| !value.is_known());
    let Some((&step, rest)) = pointer.split_first().filter(|_| !is_unknown) else {
        return (is_unknown || differs(before, after)).then(|| path.clone());
    };
    let [old, new] = values.map(|side| side.and_then(Value::as_elements));
    if old.is_none() && new.is_none() {
        let members = values.map(|side| side?.get(step));
        return difference(members, rest, &path.join(PathStep::Attribute(step.into())), differs);
    }
    // Some schemas omit the `*` for the items of a list.
    let rest = if step == "*" { rest } else { pointer };
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    (0..old.len().max(new.len())).find_map(|index| {
        difference([old.get(index), new.get(index)], rest, &path.join(PathStep::Index(index)), differs)
    })
}
