use std::sync::Arc;

use ecow::EcoString;
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::{Diagnostic, Files};
use planscope_value::{AssumptionId, Origin, Value, View};
use serde_json::Value as Json;

use crate::model::TypeModel;
use crate::pack::{TypeFacts, TypeKind};
use crate::schema::Schema;
use crate::special::{self, SpecialCases, builtin};
use crate::stand_in::StandIns;
use crate::values::{get, with};
use crate::{Assume, InstanceRequest, Planned, ReadResult, foreign, plan, schemaless};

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
        address: &str,
        planned: &Value,
        generation: u32,
        assumption: AssumptionId,
    ) -> Value {
        let Some(model) = &self.model else {
            return schemaless::simulate_apply(address, planned, generation, assumption);
        };
        let stand_ins = StandIns { model, kind: self.kind, address, seed: address, generation, assumption };
        let applied = self.applied(&stand_ins, planned);
        let foreign = foreign::arguments(&model.schema, planned);
        if foreign.is_empty() { applied } else { with(&applied, foreign) }
    }

    /// Reads a data source or opens an ephemeral resource whose configuration is wholly known.
    ///
    /// The result is computed if possible. Otherwise it is `stored`, if that was read with the same arguments, or
    /// else it is made up.
    pub fn read(
        &self,
        request: &InstanceRequest<'_>,
        files: &dyn Files,
        stored: Option<&Value>,
        assume: Assume<'_>,
    ) -> Result<ReadResult, Diagnostic> {
        let Some(model) = &self.model else {
            let read = schemaless::read(request, stored, assume);
            return Ok(ReadResult { value: self.conceal_without_schema(&read.value), ..read });
        };
        let finish =
            |value: &Value, exact| Ok(ReadResult { value: model.marked(value, request.config), exact });
        if let Some(computed) = self.special.read(model, request, files)? {
            let with_inputs = computed.into_iter().map(|(name, value)| {
                (name, value.with_marks(&request.config.deep_marks().through_provider()))
            });
            return finish(&with(request.config, with_inputs), true);
        }
        if let Some(stored) = stored.filter(|stored| schemaless::is_written_in(request.config, stored)) {
            return finish(stored, true);
        }
        // The seed leaves out the address, so that the same query gets the same answer and moving it changes
        // nothing.
        let seed = &format!("{} {}", self.name, request.config.to_json());
        let (kind, address) = (self.kind, request.address);
        let stand_ins = StandIns { model, kind, address, seed, generation: 0, assumption: assume() };
        let mut unread = self.deferred_read(request);
        if kind == TypeKind::DataSource && builtin::type_name(kind) != Some(&self.name) {
            unread = stand_ins.unset_as_unknown(&model.schema, &unread);
        }
        finish(&self.applied(&stand_ins, &self.special.before_stand_ins(model, request, unread)), false)
    }

    /// Replaces every unknown in `planned` with a stand-in, and marks the sensitive attributes.
    fn applied(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        stand_ins.model.schema.mark_sensitive(&stand_ins.fill(&self.special.apply(stand_ins, planned)))
    }

    /// Whether the stand-in for this argument, when the argument is left out, can be trusted in a comparison with a
    /// written value. That is so if it is the cloud's fixed default, or a name that the provider generates.
    pub fn fills_predictably(&self, name: &str) -> bool {
        self.model.as_ref().is_some_and(|model| {
            let is_fixed = |template: &Json| template.as_str().is_none_or(|text| !text.contains('{'));
            model.schema.field(&format!("{name}_prefix")).is_some()
                || model.stand_ins.iter().any(|(known, template)| known == name && is_fixed(template))
        })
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
            Some(model) => model.schema.mark_sensitive(&stored_object(&model.schema, attributes)),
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

    /// Whether a state file's object was written by another major version of the provider than the pack's. A minor
    /// version only adds attributes, so it cannot both lack known attributes and have unknown ones.
    pub fn is_of_other_version(&self, schema_version: u64, attributes: &Value) -> bool {
        self.model.as_ref().is_some_and(|model| {
            let mut names = attributes.as_attributes().into_iter().flat_map(|stored| stored.keys());
            schema_version != u64::from(model.schema_version)
                || (names.any(|name| model.schema.field(name).is_none())
                    && model.schema.fields.iter().any(|field| attributes.get(&field.name).is_none()))
        })
    }

    /// The attributes of the schema that a state file's object does not have, not even as null.
    pub fn unrecorded(&self, attributes: &Value) -> Vec<EcoString> {
        let fields = self.schema().into_iter().flat_map(|schema| &schema.fields);
        fields.filter(|field| attributes.get(&field.name).is_none()).map(|field| field.name.clone()).collect()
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
        Ok(self.simulate_apply(request.address, &planned, 0, assume()))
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

fn stored_object(schema: &Schema, object: &Value) -> Value {
    schema.object(|field| {
        let stored = get(object, &field.name);
        let whole = || stored.stored_as(&field.ty).ok().filter(|value| !value.is_null());
        let Some(nested) = &field.nested else { return whole().unwrap_or_else(|| field.absent()) };
        let object = |stored| stored_object(&nested.schema, stored);
        let element = nested.schema.ty.clone();
        match (stored.view(), nested.nesting) {
            (View::Tuple(objects), crate::Nesting::List) => Value::list(element, objects.iter().map(object)),
            (View::Tuple(objects), crate::Nesting::Set) => Value::set(element, objects.iter().map(object)),
            (View::Object(_), _) if nested.is_single() => object(stored),
            _ => whole().unwrap_or_else(|| field.absent()),
        }
    })
}
