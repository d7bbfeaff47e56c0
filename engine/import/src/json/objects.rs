//! The objects of a state as `show -json` writes it, alone or as a plan's `prior_state`.

use std::collections::BTreeMap;

use planscope_address::{AbsInstance, InstanceKey, ModuleInstance, Resource};
use planscope_plan::{Action, OutputChange};
use planscope_syntax::Span;
use planscope_terraform::GivenChange;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::JsonReader;
use super::values::MaskedJson;
use crate::InputFile;
use crate::entry::{new_entry, resource_mode, unchanged_output};
use crate::raw::{self, JsonResult, JsonStr};

#[derive(Deserialize, Default)]
pub(super) struct StateValues<'a> {
    #[serde(borrow)]
    pub(super) outputs: Option<BTreeMap<JsonStr<'a>, OutputJson<'a>>>,
    root_module: Option<StateModule<'a>>,
}

#[derive(Deserialize)]
pub(super) struct OutputJson<'a> {
    #[serde(default)]
    pub(super) sensitive: bool,
    #[serde(borrow)]
    pub(super) value: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct StateModule<'a> {
    #[serde(borrow)]
    address: Option<JsonStr<'a>>,
    resources: Option<Vec<&'a RawValue>>,
    child_modules: Option<Vec<StateModule<'a>>>,
}

/// The `address` field is not read, because Terraform 0.12 omits the module and the key from it.
#[derive(Deserialize)]
pub(super) struct StateObject<'a> {
    #[serde(borrow)]
    mode: JsonStr<'a>,
    r#type: JsonStr<'a>,
    name: JsonStr<'a>,
    index: Option<&'a RawValue>,
    provider_name: Option<JsonStr<'a>>,
    values: Option<&'a RawValue>,
    sensitive_values: Option<&'a RawValue>,
    pub(super) depends_on: Option<&'a RawValue>,
    pub(super) deposed_key: Option<JsonStr<'a>>,
    #[serde(default)]
    pub(super) tainted: bool,
}

impl<'a> StateValues<'a> {
    pub(super) fn each_object(
        &self,
        input: InputFile<'a>,
        mut visit: impl FnMut(AbsInstance, StateObject<'a>, Span),
    ) -> JsonResult<()> {
        let mut pending = Vec::from_iter(&self.root_module);
        while let Some(module) = pending.pop() {
            pending.extend(module.child_modules.iter().flatten());
            let instance: ModuleInstance = module.address.as_deref().unwrap_or_default().parse()?;
            for raw in module.resources.iter().flatten() {
                let (object, span) = raw::entry::<StateObject>(input, raw)?;
                let resource = Resource::new(resource_mode(&object.mode), &*object.r#type, &*object.name);
                let key = object.index.and_then(|index| {
                    let name = raw::parse(index).map(InstanceKey::String);
                    name.or_else(|| raw::parse(index).map(InstanceKey::Int))
                });
                let address =
                    AbsInstance { module: instance.clone(), resource, key: key.unwrap_or_default() };
                visit(address, object, span);
            }
        }
        Ok(())
    }
}

impl<'a> JsonReader<'a> {
    /// Represents a state object as a no-op change.
    pub(super) fn unchanged(
        &mut self,
        address: AbsInstance,
        object: StateObject<'a>,
        span: Span,
    ) -> GivenChange {
        let mut entry = new_entry(address, Action::NoOp, span);
        let change = &mut entry.change;
        let written = MaskedJson { value: object.values, unknown: None, sensitive: object.sensitive_values };
        change.before = self.values.read(written, change.address.text());
        change.after = change.before.clone();
        change.provider = self.values.name(object.provider_name.unwrap_or_default());
        change.deposed = object.deposed_key.map(|key| (*key).into());
        self.name_blocks(change);
        entry.dependencies = Some(self.dependencies.list(object.depends_on));
        entry
    }

    pub(super) fn unchanged_output(&mut self, name: &str, output: &OutputJson<'a>) -> OutputChange {
        let sensitive = output.sensitive;
        let written =
            MaskedJson { value: output.value, unknown: None, sensitive: sensitive.then_some(RawValue::TRUE) };
        let value = self.values.read(written, &name.into());
        let span = output.value.map(|raw| self.input.span(raw.get()));
        unchanged_output(name.into(), value, sensitive, span)
    }
}
