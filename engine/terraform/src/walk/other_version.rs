//! Handles objects that were stored by another version of the provider than the pack's.

use planscope_plan::{Doubt, MayReplace};
use planscope_providers::InstanceRequest;
use planscope_value::{Path, Value};

use super::Walk;
use super::resources::ResourceInstance;
use crate::prior::{OtherVersion, PriorObject};

/// The stored object as the provider's own state upgrade and a refresh would leave it.
pub(super) fn upgraded(
    subject: &ResourceInstance<'_>,
    other: &OtherVersion,
    stored: &Value,
    request: InstanceRequest<'_>,
) -> Value {
    let resource_type = &subject.block.resource_type;
    let recalled = other.recorded.as_ref().map(|it| resource_type.recall_foreign(stored, it, request.config));
    resource_type.refreshed(&request, recalled.as_ref().unwrap_or(stored), &other.unrecorded)
}

impl Walk<'_> {
    /// The value for references, with a stand-in for each computed attribute that only a refresh would add.
    pub(super) fn with_added_attributes(
        &self,
        subject: &ResourceInstance<'_>,
        prior: Option<&PriorObject>,
        value: Value,
    ) -> Value {
        let schema = subject.block.resource_type.schema();
        let is_computed = |name| schema.and_then(|it| it.attributes.get(name)).is_some_and(|it| it.computed);
        let added = prior.into_iter().flat_map(PriorObject::added_by_upgrade);
        let open = added.filter(|name| is_computed(*name) && value.get(name).is_some_and(Value::is_null));
        open.fold(value.clone(), |object, name| {
            let assumption = self.assumptions.assume_provider(&subject.block.resource.provider.source);
            let stand_in = Value::placeholder(format!("{}.{name}", subject.plan_address), assumption);
            object.update_at(&Path::attribute(name.clone()), &mut |_| stand_in.clone())
        })
    }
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
