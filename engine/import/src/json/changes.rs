//! The entries of `resource_changes`, `resource_drift`, `deferred_changes`, `output_changes` and
//! `action_invocations`.

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_plan::{
    Action, Change, ChangeReason, Deferred, Doubt, Import, Invocation, LifecycleTrigger, MayReplace,
    OnFailure, OutputChange, StatedReason, TriggerEvent,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_terraform::GivenChange;
use planscope_value::Value;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::JsonReader;
use super::values::{MaskedJson, path};
use crate::entry::{action_address, block_names, instance_address, parse_entry};
use crate::raw::{self, JsonResult, JsonStr};

#[derive(Deserialize)]
struct ResourceChangeJson<'a> {
    #[serde(borrow)]
    address: JsonStr<'a>,
    previous_address: Option<JsonStr<'a>>,
    provider_name: Option<JsonStr<'a>>,
    deposed: Option<JsonStr<'a>>,
    change: ChangeBody<'a>,
    action_reason: Option<JsonStr<'a>>,
    planscope: Option<ChangeExtension<'a>>,
}

#[derive(Deserialize)]
struct ChangeBody<'a> {
    #[serde(borrow)]
    actions: Vec<JsonStr<'a>>,
    before: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    after_unknown: Option<&'a RawValue>,
    before_sensitive: Option<&'a RawValue>,
    after_sensitive: Option<&'a RawValue>,
    replace_paths: Option<Vec<Vec<&'a RawValue>>>,
    importing: Option<Importing<'a>>,
    generated_config: Option<String>,
}

#[derive(Deserialize)]
struct Importing<'a> {
    id: Option<EcoString>,
    #[serde(borrow)]
    identity: Option<&'a RawValue>,
}

/// The `planscope` member of a change, in plan JSON that planscope wrote.
#[derive(Deserialize, Default)]
#[serde(default)]
struct ChangeExtension<'a> {
    #[serde(borrow)]
    may_replace: Vec<MayReplaceJson<'a>>,
    no_schema: bool,
    unknown_instance_count: bool,
}

#[derive(Deserialize)]
struct MayReplaceJson<'a> {
    #[serde(borrow)]
    path: Vec<&'a RawValue>,
    doubt: JsonStr<'a>,
}

#[derive(Deserialize)]
struct DeferredChange<'a> {
    reason: Option<EcoString>,
    #[serde(borrow)]
    resource_change: &'a RawValue,
}

#[derive(Deserialize)]
struct ActionInvocation<'a> {
    #[serde(borrow)]
    address: JsonStr<'a>,
    provider_name: Option<EcoString>,
    config_values: Option<&'a RawValue>,
    config_unknown: Option<&'a RawValue>,
    config_sensitive: Option<&'a RawValue>,
    lifecycle_action_trigger: Option<TriggerJson<'a>>,
}

#[derive(Deserialize)]
struct TriggerJson<'a> {
    #[serde(borrow)]
    triggering_resource_address: JsonStr<'a>,
    action_trigger_event: JsonStr<'a>,
    #[serde(default)]
    action_trigger_block_index: usize,
    #[serde(default)]
    actions_list_index: usize,
    #[serde(default)]
    on_failure: JsonStr<'a>,
}

impl<'a> ChangeBody<'a> {
    fn sides(&self) -> [MaskedJson<'a>; 2] {
        [
            MaskedJson { value: self.before, unknown: None, sensitive: self.before_sensitive },
            MaskedJson { value: self.after, unknown: self.after_unknown, sensitive: self.after_sensitive },
        ]
    }

    fn words(&self) -> Vec<&str> {
        self.actions.iter().map(|word| &**word).collect()
    }

    fn action(&self) -> Action {
        Action::from_json_names(&self.words())
    }
}

impl<'a> JsonReader<'a> {
    pub(super) fn resource_change(&mut self, raw: &'a RawValue) -> JsonResult<GivenChange> {
        let (written, span) = raw::entry::<ResourceChangeJson>(self.input, raw)?;
        let mut entry = parse_entry(&written.address, written.change.action(), span)?;
        self.fill(&mut entry.change, written);
        Ok(entry)
    }

    pub(super) fn deferred_change(&mut self, raw: &'a RawValue) -> JsonResult<Deferred> {
        let (DeferredChange { reason, resource_change }, span) = raw::entry(self.input, raw)?;
        let written: ResourceChangeJson = raw::read(self.input, resource_change.get())?;
        let known_keys = written.address.replace("[*]", "");
        let mut change = parse_entry(&known_keys, written.change.action(), span)?.change;
        change.address = change.address.spelled(&written.address);
        self.fill(&mut change, written);
        Ok(Deferred { change, reason: reason.unwrap_or_else(|| "unknown".into()) })
    }

    fn fill(&mut self, change: &mut Change, written: ResourceChangeJson<'a>) {
        let body = written.change;
        [change.before, change.after] =
            body.sides().map(|side| self.values.read(side, change.address.text()));
        change.provider = self.values.name(written.provider_name.unwrap_or_default());
        self.name_blocks(change);
        change.deposed = written.deposed.filter(|key| !key.is_empty()).map(|key| (*key).into());
        let previous = written.previous_address.filter(|previous| *previous != written.address);
        change.previous_address = previous.and_then(|text| instance_address(&text));
        change.reason = match change.action {
            Action::Unknown => {
                Some(ChangeReason::Stated(StatedReason::UnfamiliarAction(body.words().join(", ").into())))
            }
            _ => written.action_reason.and_then(|word| ChangeReason::from_name(&word)),
        };
        change.replace_paths = body.replace_paths.iter().flatten().map(|steps| path(steps)).collect();
        change.importing = body.importing.map(|Importing { id, identity }| {
            let named = identity.and_then(raw::parse::<serde_json::Value>).filter(|_| id.is_none());
            let identity = named.as_ref().map(Value::from_json);
            let id = id.or(named.map(|it| eco_format!("{it}"))).unwrap_or_default();
            Import { id, identity, generated_config: body.generated_config }
        });
        if let Some(extension) = written.planscope {
            let doubt =
                |it: &MayReplaceJson| MayReplace { path: path(&it.path), doubt: Doubt::from_name(&it.doubt) };
            change.may_replace = extension.may_replace.iter().map(doubt).collect();
            (change.has_schema, change.is_ghost) = (!extension.no_schema, extension.unknown_instance_count);
        }
    }

    pub(super) fn name_blocks(&mut self, change: &mut Change) {
        // The built-in types such as `terraform_data` take arbitrary values, and have no nested blocks.
        if !change.address.type_name().starts_with("terraform_") {
            let names = block_names([&change.before, &change.after]);
            change.block_names =
                self.block_names.entry(names).or_insert_with_key(|it| Arc::from(&it[..])).clone();
        }
    }

    /// `is_sensitive` comes from elsewhere in the file, because releases before 0.15 do not mark the change itself.
    pub(super) fn output_change(
        &mut self,
        name: &str,
        raw: &'a RawValue,
        is_sensitive: bool,
    ) -> JsonResult<OutputChange> {
        let (body, span) = raw::entry::<ChangeBody>(self.input, raw)?;
        let sides = body.sides().map(|side| self.values.read(side, &eco_format!("output.{name}")));
        let sensitive = is_sensitive || sides.iter().any(|side| side.holds_sensitive());
        let sides = sides.map(|side| if sensitive { side.sensitive() } else { side });
        Ok(OutputChange { sensitive, ..OutputChange::new(name.into(), body.action(), sides, Some(span)) })
    }

    pub(super) fn invocation(&mut self, raw: &'a RawValue) -> JsonResult<Invocation> {
        let (written, span) = raw::entry::<ActionInvocation>(self.input, raw)?;
        let action = action_address(&written.address).map_err(|error| error.at(span))?;
        let config = MaskedJson {
            value: written.config_values,
            unknown: written.config_unknown,
            sensitive: written.config_sensitive,
        };
        Ok(Invocation {
            config: self.values.read(config, action.text()),
            trigger: written.lifecycle_action_trigger.and_then(|it| self.trigger(&it, span)),
            provider: written.provider_name.unwrap_or_default(),
            action,
            span,
        })
    }

    fn trigger(&mut self, written: &TriggerJson<'a>, span: Span) -> Option<LifecycleTrigger> {
        let resource = instance_address(&written.triggering_resource_address);
        let Some((resource, event)) = resource.zip(TriggerEvent::from_name(&written.action_trigger_event))
        else {
            let detail = eco_format!(
                "{} triggers an action on \"{}\", which planscope does not know. It is shown with no trigger.",
                &*written.triggering_resource_address,
                &*written.action_trigger_event
            );
            self.warnings.push(Diagnostic::warning("Unknown event", detail).at(span));
            return None;
        };
        Some(LifecycleTrigger {
            resource,
            event,
            block_index: written.action_trigger_block_index,
            list_index: written.actions_list_index,
            on_failure: OnFailure::from_name(&written.on_failure),
        })
    }
}
