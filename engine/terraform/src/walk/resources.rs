//! The steps that managed, data and ephemeral resources share: expanding the block, decoding its arguments,
//! and recording a change.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_address::{AbsInstance, ResourceMode};
use planscope_config::Resource;
use planscope_plan::{Action, Address, Change, Import, Item, SourceBlock};
use planscope_providers::manifest::Fit;
use planscope_providers::{InstanceRequest, ResourceType};
use planscope_syntax::hcl::Body;
use planscope_syntax::{Diagnostic, Side, Span};
use planscope_value::{Marks, PathStep, Type, Value};

use super::conditions::ConditionKind;
use super::deferral::AwaitedChanges;
use super::repeats::Repeat;
use super::scope::EvalSite;
use super::values::InstanceId;
use super::{Walk, unknown};
use crate::declarations::DeclarationId;
use crate::decode::{DecodeRules, block_names, decode};
use crate::outcome::{PlannedChange, source_block};
use crate::prior::PriorObject;
use crate::types::versions::excused;

/// What all instances of one resource block have in common.
pub(super) struct ResourceBlock<'a> {
    pub(super) id: DeclarationId,
    pub(super) resource: &'a Resource,
    pub(super) resource_type: Arc<ResourceType>,
    fit: Fit,
    provider: EcoString,
    pub(super) block_names: Arc<[EcoString]>,
    pub(super) source: Arc<SourceBlock>,
    pub(super) awaited: AwaitedChanges,
    pub(super) imports: Imports,
}

pub(super) type Imports = BTreeMap<AbsInstance, PendingImport>;

/// What an `import` block says about one instance.
pub(super) struct PendingImport {
    pub(super) import: Import,
    pub(super) header: Span,
    pub(super) target: Span,
}

/// The resource instance that is being planned.
pub(super) struct ResourceInstance<'a> {
    pub(super) block: &'a ResourceBlock<'a>,
    pub(super) module: InstanceId,
    pub(super) repeat: &'a Repeat,
    /// The marks of the block's own `count` or `for_each`.
    pub(super) expansion_marks: &'a Marks,
    pub(super) address: AbsInstance,
    /// The same address as the plan holds it.
    pub(super) plan_address: Address,
}

impl ResourceInstance<'_> {
    pub(super) fn place(&self) -> EvalSite<'_> {
        EvalSite::repeated(self.module, self.repeat)
    }

    pub(super) fn request<'a>(
        &'a self,
        config: &'a Value,
        provider_config: &'a Value,
    ) -> InstanceRequest<'a> {
        InstanceRequest { address: &self.plan_address, config, provider_config, is_prior_recorded: false }
    }
}

impl Walk<'_> {
    pub(super) fn resource(&mut self, id: DeclarationId, resource: &Resource, modules: &[InstanceId]) {
        let source = &resource.provider.source;
        let fit = self.types.fit(source);
        let resource_type = self.types.of_block(source, &resource.address).unwrap_or_else(|error| {
            self.report(excused(error.at(resource.header), fit));
            self.types.of_object(source, &resource.address)
        });
        let is_managed = resource.address.mode == ResourceMode::Managed;
        let block = ResourceBlock {
            id,
            resource,
            fit,
            provider: eco_format!("{source}"),
            block_names: block_names(resource_type.schema(), Some(&resource.body)),
            resource_type,
            source: Arc::new(source_block(resource)),
            awaited: if is_managed || modules.is_empty() { Default::default() } else { self.awaited(id) },
            imports: if is_managed { self.imports_into(id) } else { Imports::default() },
        };
        for &module in modules {
            let expansion = self.expand(module, &resource.repetition, resource.header);
            let mut values = Vec::with_capacity(expansion.repeats.len());
            for repeat in expansion.repeats.iter() {
                values.push(self.instance(&block, module, repeat, &expansion.marks));
                if self.is_refused() {
                    return;
                }
            }
            let address = self.values[module].plan_address.child(Item::Resource(resource.address.clone()));
            let whole = self.with_spared(expansion.combine(values, &address), module, resource);
            self.values.set(module, id, whole);
            self.values.set_expansion(module, id, expansion);
        }
        self.check_import_targets(&block);
        self.remove_leftovers(&block);
    }

    /// Plans one instance, and returns the value that references to it see.
    fn instance(
        &mut self,
        block: &ResourceBlock<'_>,
        module: InstanceId,
        repeat: &Repeat,
        expansion_marks: &Marks,
    ) -> Value {
        let resource = block.resource;
        let address = AbsInstance {
            module: self.values[module].address.clone(),
            resource: resource.address.clone(),
            key: repeat.key.clone(),
        };
        let item = Item::Resource(address.resource.clone());
        let plan_address = self.values[module].plan_address.instance(item, address.key.clone());
        let subject = ResourceInstance { block, module, repeat, expansion_marks, plan_address, address };
        if !self.request.filter.admits_in_block(&subject.address) {
            self.skipped.push(subject.address.clone());
            return self.take_prior_value(&subject);
        }
        let (lifecycle, address, place) = (&resource.lifecycle, &subject.plan_address, subject.place());
        self.test(block.id, address, &lifecycle.preconditions, ConditionKind::Precondition, place);
        let held = self.budget.held();
        let config = self.config_of(&subject);
        if self.budget.check_room(config.footprint(), resource.header).is_err() || self.is_refused() {
            return Value::NULL;
        }
        let value = match resource.address.mode {
            ResourceMode::Managed => self.managed(&subject, config),
            _ => self.data(&subject, config),
        };
        self.pay_for_instance(&subject, &value, held);
        let value = match value.as_attributes().filter(|_| block.fit != Fit::Whole && value.rest().is_none())
        {
            // The provider may have attributes that the schema lacks.
            Some(attributes) => {
                let assumption = self.assumptions.assume_provider(&resource.provider.source);
                let rest = Value::placeholder(address.text().clone(), assumption);
                Value::open_object(attributes.clone(), rest).with_marks(value.marks())
            }
            None => value,
        };
        let value = open_blocks(&value, &block.block_names);
        let place = place.with_self(&value);
        self.test(block.id, address, &lifecycle.postconditions, ConditionKind::Postcondition, place);
        value
    }

    /// The value that references see of an instance that is not planned.
    pub(super) fn take_prior_value(&mut self, subject: &ResourceInstance<'_>) -> Value {
        let prior = self.prior.take(&subject.address);
        prior.map_or_else(|| unknown(Type::Dynamic, &subject.plan_address), |object| object.value)
    }

    /// Decodes a body, and returns its arguments or the first error in them.
    pub(super) fn decode(
        &self,
        body: &Body,
        header: Span,
        rules: DecodeRules<'_>,
        place: EvalSite<'_>,
    ) -> Result<Value, Diagnostic> {
        let (value, diagnostics) =
            decode(body, header, rules, &self.scope(place), &self.values.expanded_blocks);
        diagnostics.into_iter().find(Diagnostic::is_error).map_or(Ok(value), Err)
    }

    /// The instance's arguments. One that has an error is reported and left unknown, so the instance is still drawn.
    fn config_of(&mut self, subject: &ResourceInstance<'_>) -> Value {
        let ResourceBlock { id, resource, resource_type, .. } = subject.block;
        let rules = self.resource_rules(*id, resource, resource_type);
        let (config, diagnostics) = decode(
            &resource.body,
            resource.header,
            rules,
            &self.scope(subject.place()),
            &self.values.expanded_blocks,
        );
        self.report_for(subject, diagnostics);
        config
    }

    pub(super) fn resource_rules<'r>(
        &self,
        id: DeclarationId,
        resource: &Resource,
        resource_type: &'r ResourceType,
    ) -> DecodeRules<'r> {
        let fit = match self.may_be_from_older_version(id) {
            true => Fit::OtherMajor,
            false => self.types.fit(&resource.provider.source),
        };
        DecodeRules {
            schema: resource_type.schema(),
            is_stored: resource.address.mode != ResourceMode::Ephemeral,
            fit,
            keeps_foreign: fit != Fit::Whole && resource.address.mode == ResourceMode::Managed,
        }
    }

    /// Whether the resource is in a remote module of Before, and no lock file says which provider applied that. An old
    /// version of a module often allows every later provider, although only those of its own time accept it.
    fn may_be_from_older_version(&self, id: DeclarationId) -> bool {
        let configuration = self.declarations.configuration;
        configuration.side == Side::Before
            && configuration.locked_providers.is_empty()
            && configuration.outwards(self.declarations[id].module).any(|module| module.origin.is_some())
    }

    pub(super) fn report_for(
        &mut self,
        subject: &ResourceInstance<'_>,
        diagnostics: impl IntoIterator<Item = Diagnostic>,
    ) {
        for diagnostic in diagnostics {
            let span = diagnostic.span.or(Some(subject.block.resource.header));
            let address = Some(subject.plan_address.text().clone());
            self.report(Diagnostic { address, span, ..diagnostic });
        }
    }

    /// Starts the change for an instance that the configuration has. Its action is a no-op until the caller sets it.
    pub(super) fn planned_instance(
        &self,
        subject: &ResourceInstance<'_>,
        prior: Option<&PriorObject>,
        config: &Value,
    ) -> PlannedChange {
        let block = subject.block;
        let (address, provider) = (subject.plan_address.clone(), block.provider.clone());
        let change = Change {
            block: Some(block.source.clone()),
            is_ghost: subject.repeat.is_ghost,
            assumptions: self.rests_on(config.deep_marks().union(&subject.repeat.marks), block),
            ..blank_change(address, provider, &block.resource_type, Some(&block.block_names), prior)
        };
        PlannedChange {
            change,
            address: subject.address.clone(),
            declaration: Some(block.id),
            provider: self.declarations[block.id].provider(),
            vertex: prior.map_or(self.generation.vertex(block.id), |object| object.vertex),
            destroys_late: self.creates_first[block.id.index()].is_some(),
            late_span: self.creates_first[block.id.index()],
        }
    }

    fn rests_on(&self, mut marks: Marks, block: &ResourceBlock<'_>) -> Vec<planscope_value::AssumptionId> {
        let (source, ty) = (&block.resource.provider.source, &block.resource_type);
        let is_guessed = match ty.schema() {
            Some(_) => block.resource.address.mode == ResourceMode::Managed && !ty.has_defaults(),
            // A type that a whole pack lacks is an error, which rests on nothing.
            None => {
                self.types.fit(source) != Fit::Whole
                    || self.types.of_block(source, &block.resource.address).is_ok()
            }
        };
        if is_guessed {
            marks.add(&Marks::assuming(self.assumptions.assume_provider(source)));
        }
        marks.assumptions().to_vec()
    }

    /// Starts the change for an object that the configuration has no instance for. Its action is a no-op
    /// until the caller sets it.
    pub(super) fn planned_removal(
        &self,
        object: &PriorObject,
        id: Option<DeclarationId>,
        source: Option<Arc<SourceBlock>>,
    ) -> PlannedChange {
        let resource_type = self.types.of_object(&object.provider.source, &object.address.resource);
        let provider = eco_format!("{}", object.provider.source);
        let mut change = blank_change((&object.address).into(), provider, &resource_type, None, Some(object));
        change.block = source.or_else(|| object.source.clone());
        PlannedChange {
            change,
            address: object.address.clone(),
            declaration: id,
            provider: id
                .and_then(|id| self.declarations[id].provider())
                .or_else(|| self.declarations.find_provider(&object.provider)),
            vertex: object.vertex,
            destroys_late: object.create_before_destroy || object.deposed.is_some(),
            late_span: object.create_before_destroy_span,
        }
    }

    pub(super) fn add_change(&mut self, planned: PlannedChange) {
        self.check_prevent_destroy(&planned);
        self.changes.add(planned);
    }
}

/// Makes the nested blocks of an object without a schema answer for attributes that were not written, as the
/// object does.
fn open_blocks(object: &Value, names: &[EcoString]) -> Value {
    let Some(rest) = object.rest().filter(|_| !names.is_empty()) else { return object.clone() };
    object.transform(&mut |path, part| match path.first().and_then(PathStep::name) {
        Some(name) if names.contains(name) => Some(open_elements(part, rest.attribute(name)?)),
        Some(_) => Some(part.clone()),
        None => None,
    })
}

pub(super) fn open_elements(blocks: &Value, rest: Value) -> Value {
    if blocks.as_elements().is_none() {
        return blocks.clone();
    }
    blocks.map_children(&mut |_, block| {
        let Some(attributes) = block.as_attributes() else { return block.clone() };
        let nested = |(name, value): (&EcoString, &Value)| (name.clone(), open_elements(value, rest.clone()));
        Value::open_object(attributes.iter().map(nested), rest.clone()).with_marks(block.marks())
    })
}

pub(super) fn blank_change(
    address: Address,
    provider: EcoString,
    resource_type: &ResourceType,
    known_block_names: Option<&Arc<[EcoString]>>,
    prior: Option<&PriorObject>,
) -> Change {
    let before = prior.map_or(Value::NULL, |object| object.value.clone());
    Change {
        deposed: prior.and_then(|object| object.deposed.clone()),
        previous_address: prior
            .and_then(|object| object.previous_address.as_ref())
            .map(Address::from)
            .filter(|previous| *previous != address),
        provider,
        after: before.clone(),
        before,
        block_names: known_block_names.cloned().unwrap_or_else(|| block_names(resource_type.schema(), None)),
        has_schema: resource_type.schema().is_some(),
        ..Change::new(address, Action::NoOp)
    }
}
