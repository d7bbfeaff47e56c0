//! Handles objects that were stored by another version of the provider than the pack's.

use ecow::EcoString;
use planscope_plan::{Doubt, MayReplace};
use planscope_providers::InstanceRequest;
use planscope_value::{Path, Value};

use super::resources::ResourceInstance;
use crate::prior::PriorObject;

/// The stored object with defaults for the arguments that its version of the provider did not have, as the
/// provider's own state upgrade would add them.
pub(super) fn upgraded(
    subject: &ResourceInstance<'_>,
    object: &PriorObject,
    stored: &Value,
    request: InstanceRequest<'_>,
) -> Value {
    let Some(mut attributes) = stored.as_attributes().cloned() else { return stored.clone() };
    let proposed = subject.block.resource_type.plan(&request, Some(stored)).value;
    let is_unset = |name: &&EcoString| request.config.get(name).is_none_or(Value::is_null);
    for name in object.unrecorded.iter().filter(is_unset) {
        if let Some(default) =
            proposed.get(name).filter(|value| value.is_wholly_known() && value.size().is_none())
        {
            attributes.insert(name.clone(), default.clone());
        }
    }
    Value::object(attributes).with_marks(stored.marks())
}

/// Marks each edited argument as "may replace". The pack's version updates it in place, but the other version may not.
pub(super) fn doubt_other_edits(before: &Value, after: &Value, config: &Value, doubts: &mut Vec<MayReplace>) {
    for (step, value) in after.children() {
        let path = Path(vec![step]);
        let is_the_users = config.at(&path).is_some_and(|written| !written.is_null()) || value.is_null();
        let is_listed = || doubts.iter().any(|doubt| doubt.path.starts_with(&path));
        if is_the_users && before.at(&path) != Some(value) && !is_listed() {
            doubts.push(MayReplace { path, doubt: Doubt::OtherVersion });
        }
    }
}
