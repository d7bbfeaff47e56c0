//! The objects of a state as `show -json` writes it, alone or as a plan's `prior_state`.

use std::collections::BTreeMap;

use planscope_config::address::{AbsInstance, InstanceKey, Mode, ModuleInstance, Resource};
use planscope_plan::{Action, OutputChange};
use planscope_syntax::{Diagnostic, Span};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Reader;
use super::raw::{self, Text};
use super::values::Written;
use crate::Input;
use crate::draft::Entry;

#[derive(Deserialize, Default)]
pub(super) struct StateValues<'a> {
    #[serde(borrow)]
    pub(super) outputs: Option<BTreeMap<Text<'a>, Output<'a>>>,
    root_module: Option<Module<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Output<'a> {
    #[serde(default)]
    pub(super) sensitive: bool,
    #[serde(borrow)]
    pub(super) value: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Module<'a> {
    #[serde(borrow)]
    address: Option<Text<'a>>,
    resources: Option<Vec<&'a RawValue>>,
    child_modules: Option<Vec<Module<'a>>>,
}

/// Its `address` is not used, as Terraform 0.12 leaves the module and the key out of that.
#[derive(Deserialize)]
pub(super) struct Object<'a> {
    #[serde(borrow)]
    mode: Text<'a>,
    r#type: Text<'a>,
    name: Text<'a>,
    index: Option<&'a RawValue>,
    provider_name: Option<Text<'a>>,
    values: Option<&'a RawValue>,
    sensitive_values: Option<&'a RawValue>,
    pub(super) depends_on: Option<&'a RawValue>,
    pub(super) deposed_key: Option<Text<'a>>,
    #[serde(default)]
    pub(super) tainted: bool,
}

impl<'a> StateValues<'a> {
    pub(super) fn each_object(
        &self,
        input: Input<'a>,
        mut visit: impl FnMut(AbsInstance, Object<'a>, Span),
    ) -> Result<(), Diagnostic> {
        let mut pending = Vec::from_iter(&self.root_module);
        while let Some(module) = pending.pop() {
            pending.extend(module.child_modules.iter().flatten());
            let instance: ModuleInstance = module.address.as_deref().unwrap_or_default().parse()?;
            for raw in module.resources.iter().flatten() {
                let object: Object = raw::read(input, raw.get())?;
                let mode =
                    [Mode::Data, Mode::Ephemeral].into_iter().find(|mode| mode.as_str() == &*object.mode);
                let resource = Resource::new(mode.unwrap_or(Mode::Managed), &*object.r#type, &*object.name);
                let key = object.index.and_then(|index| {
                    let name = raw::parse(index).map(InstanceKey::String);
                    name.or_else(|| raw::parse(index).map(InstanceKey::Int))
                });
                let address =
                    AbsInstance { module: instance.clone(), resource, key: key.unwrap_or_default() };
                visit(address, object, input.span(raw.get()));
            }
        }
        Ok(())
    }
}

impl<'a> Reader<'a> {
    /// The object as a change that does nothing.
    pub(super) fn unchanged(&mut self, address: AbsInstance, object: Object<'a>, span: Span) -> Entry {
        let mut entry = Entry::at(address, Action::NoOp, span);
        let change = &mut entry.change;
        let written = Written { value: object.values, unknown: None, sensitive: object.sensitive_values };
        change.before = self.values.read(written, &change.address.text);
        change.after = change.before.clone();
        change.provider = self.values.name(object.provider_name.unwrap_or_default());
        change.deposed = object.deposed_key.map(|key| (*key).into());
        self.name_blocks(change);
        entry.dependencies = Some(self.recorded.list(object.depends_on));
        entry
    }

    pub(super) fn unchanged_output(&mut self, name: &str, output: &Output<'a>) -> OutputChange {
        let sensitive = output.sensitive;
        let written =
            Written { value: output.value, unknown: None, sensitive: sensitive.then_some(RawValue::TRUE) };
        let value = self.values.read(written, &name.into());
        let span = output.value.map(|raw| self.input.span(raw.get()));
        OutputChange {
            name: name.into(),
            action: Action::NoOp,
            before: value.clone(),
            after: value,
            sensitive,
            span,
            stated_diff: None,
        }
    }
}
