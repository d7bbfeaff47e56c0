use std::sync::Arc;

use ecow::EcoString;
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::Diagnostic;
use planscope_value::{AssumptionId, Marks, Origin, Value};
use serde_json::Value as Json;

use crate::model::TypeModel;
use crate::pack::{Fallback, TypeFacts, TypeKind};
use crate::schema::{Field, Schema};
use crate::special::{self, Approximation, AttributeValues, SpecialCases, StoredResult, builtin};
use crate::stand_in::StandIns;
use crate::values::{get, with};
use crate::{
    Assume, DataFiles, InstanceRequest, Mismatch, Planned, ReadResult, foreign, plan, schemaless, upgrade,
};

/// A resource, data source, ephemeral resource or action type, with or without a schema.
pub struct ResourceType {
    pub kind: TypeKind,
    pub name: EcoString,
    model: Option<TypeModel>,
    special: &'static dyn SpecialCases,
}

impl ResourceType {
    pub fn schemaless(kind: TypeKind, name: &str) -> Arc<Self> {
        Arc::new(Self { kind, name: name.into(), model: None, special: &special::NoCases })
    }

    pub(crate) fn new(kind: TypeKind, name: &str, facts: TypeFacts) -> Option<Self> {
        let model = Some(TypeModel::new(name, facts)?);
        Some(Self { kind, name: name.into(), model, special: special::of(name) })
    }

    pub fn schema(&self) -> Option<&Arc<Schema>> {
        self.model.as_ref().map(|model| &model.schema)
    }

    pub fn schema_version(&self) -> u32 {
        self.model.as_ref().map_or(0, |model| model.schema_version)
    }

    /// Plans a create, or a change to `prior`. If the result asks for a replacement, call this again with no prior.
    pub fn plan(&self, request: &InstanceRequest<'_>, prior: Option<&Value>) -> Planned {
        let prior = prior.filter(|prior| !prior.is_null());
        match &self.model {
            Some(model) => plan::plan(model, self.special, request, prior),
            None => {
                let planned = schemaless::plan(request, prior);
                Planned { value: self.conceal_without_schema(&planned.value), ..planned }
            }
        }
    }

    /// A plausible object that applying `planned` could give. `generation` counts how often the instance was
    /// replaced.
    pub fn simulate_apply(
        &self,
        request: &InstanceRequest<'_>,
        planned: &Value,
        generation: u32,
        assumption: AssumptionId,
    ) -> Value {
        let address = request.address;
        let Some(model) = &self.model else {
            return schemaless::simulate_apply(address, planned, generation, assumption);
        };
        let stand_ins =
            StandIns { model, kind: self.kind, address, request, seed: address, generation, assumption };
        let applied = self.applied(&stand_ins, planned);
        let foreign = foreign::arguments(&model.schema, planned);
        if foreign.is_empty() { applied } else { with(&applied, foreign) }
    }

    /// Reads a data source or opens an ephemeral resource whose configuration is wholly known.
    ///
    /// The result is computed if possible. Otherwise it is `stored`, if that was read with the same arguments, or
    /// else it is approximated or made up.
    pub fn read(
        &self,
        request: &InstanceRequest<'_>,
        files: &dyn DataFiles,
        stored: Option<&Value>,
        assume: Assume<'_>,
    ) -> Result<ReadResult, Diagnostic> {
        let Some(model) = &self.model else {
            let read = schemaless::read(request, stored, assume);
            return Ok(ReadResult { value: self.conceal_without_schema(&read.value), ..read });
        };
        let finish = |value: &Value, exact| ReadResult::new(model.marked(value, request.config), exact);
        let derived = |values: AttributeValues, marks: Marks| {
            let marks = marks.union(&request.config.deep_marks().through_provider());
            with(request.config, values.into_iter().map(|(name, value)| (name, value.with_marks(&marks))))
        };
        if let Some(computed) = self.special.read(model, request, files)? {
            return Ok(finish(&derived(computed, Marks::NONE), true));
        }
        if let Some(stored) = stored.filter(|stored| schemaless::is_written_in(request.config, stored)) {
            match self.special.check_stored(request, files, stored) {
                StoredResult::Holds => return Ok(finish(stored, true)),
                StoredResult::Unchecked(path) => {
                    return Ok(ReadResult { unchecked: Some(path), ..finish(stored, true) });
                }
                StoredResult::Outdated => {}
            }
        }
        if let Some(Approximation { values, written }) = self.special.approximate(request, files) {
            let marks = Marks::approximation(&self.name).union(&Marks::assuming(assume()));
            return Ok(ReadResult { written, ..finish(&derived(values, marks), false) });
        }
        // The seed leaves out the address, so that the same query gets the same answer and moving it changes
        // nothing. It leaves out unset arguments too, since another version of the provider has others.
        let seed = &format!("{} {}", self.name, without_unset(request.config.to_json()));
        let (kind, address) = (self.kind, request.address);
        let stand_ins = StandIns { model, kind, address, request, seed, generation: 0, assumption: assume() };
        let mut unread = self.deferred_read(request);
        if kind == TypeKind::DataSource && builtin::type_name(kind) != Some(&self.name) {
            unread = stand_ins.unset_as_unknown(&model.schema, &unread);
        }
        Ok(finish(&self.applied(&stand_ins, &self.special.before_stand_ins(model, request, unread)), false))
    }

    /// Replaces every unknown in `planned` with a stand-in, and marks the sensitive attributes.
    fn applied(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        stand_ins.model.schema.mark_sensitive(&stand_ins.fill(&self.special.apply(stand_ins, planned)))
    }

    /// Whether the stand-in for this argument, when the argument is left out, can be trusted in a comparison with a
    /// written value. That is so if it is the cloud's fixed default, or a name that the provider generates.
    pub fn fills_predictably(&self, name: &str) -> bool {
        self.model.as_ref().is_some_and(|model| model.fills_predictably(name))
    }

    /// Whether the provider may act on local files in a way that is not planned.
    pub fn may_read_unseen_files(&self) -> bool {
        self.special.may_read_unseen_files(self.kind, &self.name)
    }

    /// The name of the argument that holds a path, if this data source reads a file of the workspace.
    pub fn file_argument(&self) -> Option<&'static str> {
        self.special.file_argument()
    }

    /// The planned value of a data source whose read is deferred until apply.
    pub fn deferred_read(&self, request: &InstanceRequest<'_>) -> Value {
        match &self.model {
            Some(model) => {
                model.marked(&unread(&model.schema, request.config, request.address), request.config)
            }
            None => self.plan(request, None).value,
        }
    }

    /// Converts the untyped `attributes` of a state file's object to this type. Whatever does not fit the schema is
    /// left out, since the state may be from another version of the provider.
    pub fn read_state(&self, attributes: &Value) -> Value {
        match &self.model {
            Some(model) => model.schema.mark_sensitive(&upgrade::convert(&model.schema, attributes)),
            None => self.conceal_without_schema(attributes),
        }
    }

    /// Marks the secrets in an object that comes from a file which may not mark them itself.
    pub fn mark_secrets(&self, object: &Value) -> Value {
        self.schema()
            .map_or_else(|| self.conceal_without_schema(object), |schema| schema.mark_sensitive(object))
    }

    /// Conceals attributes by their names, since no schema says which are sensitive. The marks then spread as a
    /// schema's would.
    fn conceal_without_schema(&self, object: &Value) -> Value {
        concealed_by_name(object, NameContext::of_type(&self.name))
    }

    pub fn mismatch(&self, attributes: &Value) -> Mismatch {
        self.schema().map(|schema| upgrade::mismatch(schema, attributes)).unwrap_or_default()
    }

    /// Converts an object that another version applied in simulation. `config` is what it was applied from, and is
    /// needed only if that holds stand-ins.
    pub fn read_simulated(&self, object: &Value, config: Option<&Value>) -> Value {
        let (object, config) = (self.read_state(object), config.unwrap_or(const { &Value::NULL }));
        self.schema()
            .map_or_else(|| object.clone(), |schema| upgrade::without_made_up(schema, &object, config))
    }

    /// An object from [`Self::read_state`] that another version stored, as a refresh by this one would leave it.
    pub fn refreshed(
        &self,
        request: &InstanceRequest<'_>,
        stored: &Value,
        unrecorded: &[EcoString],
    ) -> Value {
        let Some(model) = &self.model else { return stored.clone() };
        let defaults = self.plan(request, Some(stored)).value;
        upgrade::refreshed(model, request, stored, (unrecorded, &defaults))
    }

    /// Whether the defaults of its arguments are known.
    pub fn has_defaults(&self) -> bool {
        let is_known = |field: &Field| field.behaviour.fallback != Fallback::NotMeasured;
        self.schema().is_some_and(|schema| schema.fields.iter().all(is_known))
    }

    /// Adds to `prior` the values of those arguments of `config` that the schema lacks. They are taken from
    /// `recorded`, the whole object in the state file.
    pub fn recall_foreign(&self, prior: &Value, recorded: &Value, config: &Value) -> Value {
        self.schema().map_or_else(|| prior.clone(), |schema| foreign::recall(schema, prior, recorded, config))
    }

    /// The object that an `import` block finds for `id`. Attributes that only the cloud knows are assumed to match
    /// the configuration, which may be null.
    pub fn import(
        &self,
        request: &InstanceRequest<'_>,
        id: &str,
        assume: Assume<'_>,
    ) -> Result<Value, Diagnostic> {
        let Some(model) = &self.model else { return Ok(schemaless::import(request, id, assume())) };
        if let Some(found) = self.special.import(model, id)? {
            return Ok(model.schema.mark_sensitive(&with(&model.schema.empty_object(), found)));
        }
        let empty = model.schema.empty_object();
        let config = if request.config.is_null() { &empty } else { request.config };
        let planned = self.plan(&InstanceRequest { config, ..*request }, None).value;
        let planned = with(&planned, model.schema.field("id").map(|_| ("id", id.into())));
        Ok(self.simulate_apply(request, &planned, 0, assume()))
    }

    /// Converts an object of `source_type` to this type, for a `moved` block across types.
    pub fn move_from(&self, source_type: &str, source: &Value) -> Result<Value, Diagnostic> {
        let Some(model) = &self.model else { return Ok(source.clone()) };
        let moved = self.special.move_from(model, source_type, source).ok_or_else(|| {
            let detail =
                format!("The provider cannot turn an object of {source_type} into one of {}.", self.name);
            Diagnostic::error("Unsupported move across resource types", detail)
                .with_hint("Use a removed block for the old resource and an import block for the new one.")
        })?;
        Ok(with(&model.schema.empty_object(), moved))
    }
}

/// The configuration with an unknown for each computed attribute that it leaves out.
fn unread(schema: &Schema, config: &Value, address: &str) -> Value {
    if config.as_attributes().is_none() {
        return config.clone();
    }
    schema.object(|field| match (get(config, &field.name), &field.nested) {
        (value, _) if value.is_null() && field.presence.is_computed() => {
            Value::unknown(field.ty.clone(), Origin::new(address, field.name.clone()))
        }
        (value, _) if value.is_null() => field.absent(),
        (value, Some(nested)) => nested.map_objects(value, |object| unread(&nested.schema, object, address)),
        (value, None) => value.clone(),
    })
}

fn without_unset(json: Json) -> Json {
    match json {
        Json::Object(entries) => {
            let set = entries
                .into_iter()
                .filter(|(_, it)| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()));
            set.map(|(name, value)| (name, without_unset(value))).collect()
        }
        Json::Array(items) => items.into_iter().map(without_unset).collect(),
        _ => json,
    }
}
