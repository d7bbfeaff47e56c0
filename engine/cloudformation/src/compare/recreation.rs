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
    /// Whether changing `property` from `before` to `after` needs a new resource, and the path that decides it. A
    /// rule on the whole property applies even if the values are equal, because callers ask only about what may
    /// change.
    pub(super) fn recreation(
        self,
        property: &EcoString,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> (Recreation, Path) {
        let whole = Path::attribute(property);
        let Some(schema) = self.schema else { return (Recreation::Conditionally, whole) };
        let first_hit = |pointers: &[EcoString]| {
            pointers.iter().find_map(|pointer| {
                let steps: Vec<&str> = pointer.split('/').collect();
                let rest = steps.strip_prefix(&[property.as_str()])?;
                if rest.is_empty() {
                    Some(whole.clone())
                } else {
                    difference(before, after, rest, &whole, &|a, b| a != b)
                }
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
        property: &EcoString,
        before: Option<&Value>,
        after: Option<&Value>,
        differs: Differs<'_>,
    ) -> bool {
        self.schema.iter().flat_map(|schema| &schema.create_only).any(|pointer| {
            let steps: Vec<&str> = pointer.split('/').collect();
            let rest = steps.strip_prefix(&[property.as_str()]);
            rest.is_some_and(|rest| difference(before, after, rest, &Path::default(), differs).is_some())
        })
    }
}

type Differs<'a> = &'a dyn Fn(Option<&Value>, Option<&Value>) -> bool;

/// The first path under `pointer` at which the two values differ, or may differ.
fn difference(
    before: Option<&Value>,
    after: Option<&Value>,
    pointer: &[&str],
    path: &Path,
    differs: Differs<'_>,
) -> Option<Path> {
    let is_unknown = after.is_some_and(|value| !value.is_known());
    let Some((&step, rest)) = pointer.split_first().filter(|_| !is_unknown) else {
        return (is_unknown || differs(before, after)).then(|| path.clone());
    };
    let [old, new] = [before, after].map(|side| side.and_then(Value::as_elements));
    if old.is_none() && new.is_none() {
        let [old, new] = [before, after].map(|side| side?.get(step));
        return difference(old, new, rest, &path.join(PathStep::Attribute(step.into())), differs);
    }
    // Some schemas omit the `*` for the items of a list.
    let rest = if step == "*" { rest } else { pointer };
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    (0..old.len().max(new.len())).find_map(|index| {
        difference(old.get(index), new.get(index), rest, &path.join(PathStep::Index(index)), differs)
    })
}
