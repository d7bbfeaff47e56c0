//! The entries of `resource_changes`, `output_changes` and `action_invocations`.

use planscope_plan::{Change, ChangeReason, Import, Invocation, OutputChange, Plan};
use planscope_value::Value;
use serde::Serialize;

use super::values::{Known, Mask, MaskKind, PathJson};
use super::{Caveats, EmptyObject};
use crate::names::{self, Key};

#[derive(Serialize)]
pub(super) struct ResourceChange<'a> {
    address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_address: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    module_address: &'a str,
    mode: &'static str,
    r#type: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<Key<'a>>,
    provider_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<&'a str>,
    change: Body<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action_reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planscope: Option<Caveats<'a>>,
}

#[derive(Serialize)]
struct Body<'a> {
    actions: &'static [&'static str],
    before: Known<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Known<'a>>,
    after_unknown: UnknownParts<'a>,
    before_sensitive: Mask<'a>,
    after_sensitive: Mask<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replace_paths: Vec<PathJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    importing: Option<Importing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generated_config: Option<&'a str>,
}

/// A mask, or what the real tools write in its place when nothing is unknown.
#[derive(Serialize)]
#[serde(untagged)]
enum UnknownParts<'a> {
    Mask(Mask<'a>),
    Empty(EmptyObject),
    Whole(bool),
}

fn unknown_parts<'a>(value: &'a Value, otherwise: UnknownParts<'a>) -> UnknownParts<'a> {
    if value.is_wholly_known() { otherwise } else { UnknownParts::Mask(Mask(MaskKind::Unknown, value)) }
}

#[derive(Serialize)]
pub(crate) struct Importing<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Known<'a>>,
}

impl<'a> Importing<'a> {
    /// The log's form of an `import` block, which has no identity.
    pub(crate) fn in_log(import: &'a Import) -> Self {
        Self { id: if import.identity.is_some() { "" } else { &import.id }, identity: None }
    }

    fn new(import: &'a Import) -> Self {
        Self { identity: import.identity.as_ref().map(Known), ..Self::in_log(import) }
    }
}

impl<'a> ResourceChange<'a> {
    pub(super) fn new(plan: &'a Plan, change: &'a Change) -> Self {
        let address = &change.address;
        let after = super::state::kept_after(change);
        Self {
            address,
            previous_address: change.previous_address.as_ref().map(|address| address.as_str()),
            module_address: address.module(),
            mode: address.mode().as_str(),
            r#type: address.type_name(),
            name: address.name(),
            index: Key::of(address),
            provider_name: &change.provider,
            deposed: change.deposed.as_deref(),
            change: Body {
                actions: change.action.json_names(plan.tool()),
                before: Known(&change.before),
                after: after.is_known().then_some(Known(after)),
                after_unknown: unknown_parts(after, UnknownParts::Empty(EmptyObject {})),
                before_sensitive: Mask(MaskKind::Sensitive, &change.before),
                after_sensitive: Mask(MaskKind::Sensitive, after),
                replace_paths: change.replace_paths.iter().map(PathJson).collect(),
                importing: change.importing.as_ref().map(Importing::new),
                generated_config: change
                    .importing
                    .as_ref()
                    .and_then(|import| import.generated_config.as_deref()),
            },
            action_reason: names::stated_reason(change).map(ChangeReason::json_name),
            planscope: Caveats::with_masks(plan, change),
        }
    }
}

#[derive(Serialize)]
pub(super) struct OutputChangeEntry<'a> {
    actions: &'static [&'static str],
    before: Known<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Known<'a>>,
    after_unknown: UnknownParts<'a>,
    before_sensitive: bool,
    after_sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    planscope: Option<Caveats<'a>>,
}

impl<'a> OutputChangeEntry<'a> {
    pub(super) fn new(plan: &'a Plan, output: &'a OutputChange) -> Self {
        Self {
            actions: output.action.json_names(plan.tool()),
            before: Known(&output.before),
            after: output.after.is_known().then_some(Known(&output.after)),
            after_unknown: unknown_parts(&output.after, UnknownParts::Whole(false)),
            before_sensitive: output.sensitive,
            after_sensitive: output.sensitive,
            planscope: Caveats::of_values(plan, &output.before, &output.after),
        }
    }
}

#[derive(Serialize)]
pub(super) struct ActionInvocation<'a> {
    address: &'a str,
    r#type: &'a str,
    name: &'a str,
    config_values: Known<'a>,
    config_sensitive: Mask<'a>,
    config_unknown: Mask<'a>,
    provider_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifecycle_action_trigger: Option<Trigger<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invoke_action_trigger: Option<EmptyObject>,
}

#[derive(Serialize)]
struct Trigger<'a> {
    triggering_resource_address: &'a str,
    action_trigger_event: &'static str,
    action_trigger_block_index: usize,
    actions_list_index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_failure: Option<&'static str>,
}

impl<'a> From<&'a Invocation> for ActionInvocation<'a> {
    fn from(invocation: &'a Invocation) -> Self {
        Self {
            address: invocation.action.text(),
            r#type: invocation.action.type_name(),
            name: invocation.action.name(),
            config_values: Known(&invocation.config),
            config_sensitive: Mask(MaskKind::Sensitive, &invocation.config),
            config_unknown: Mask(MaskKind::Unknown, &invocation.config),
            provider_name: &invocation.provider,
            lifecycle_action_trigger: invocation.trigger.as_ref().map(|trigger| Trigger {
                triggering_resource_address: trigger.resource.text(),
                action_trigger_event: trigger.event.name(),
                action_trigger_block_index: trigger.block_index,
                actions_list_index: trigger.list_index,
                on_failure: trigger.on_failure.name(),
            }),
            invoke_action_trigger: invocation.trigger.is_none().then_some(EmptyObject {}),
        }
    }
}
