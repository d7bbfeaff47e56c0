//! What the names in an expression stand for during the walk.

use planscope_config::ModuleId;
use planscope_config::address::{InstanceKey, Reference, Subject};
use planscope_eval::{Assumed, Flavor, Phase, Scope, WORKING_DIRECTORY, evaluate};
use planscope_plan::AssumptionKind;
use planscope_syntax::hcl::{Expr, Traversal};
use planscope_syntax::{Diagnostic, Files};
use planscope_value::{AssumptionId, Type, Value};

use super::expansion::Repeat;
use super::values::InstanceId;
use super::variables::declared_marks;
use super::{Walk, unknown};
use crate::declarations::{DeclarationId, Kind, Name, subject_in};

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// `None` to test an expression for no instance in particular, with every input unknown.
    pub(super) instance: Option<InstanceId>,
    /// Used only when there is no instance.
    module: ModuleId,
    repeat: Option<&'a Repeat>,
    itself: Option<&'a Value>,
}

impl<'a> Place<'a> {
    pub(super) fn module(instance: InstanceId) -> Self {
        Self { instance: Some(instance), ..Self::anywhere_in(ModuleId::ROOT) }
    }

    pub(super) fn repeated(instance: InstanceId, repeat: &'a Repeat) -> Self {
        Self { repeat: Some(repeat), ..Self::module(instance) }
    }

    pub(super) fn anywhere_in(module: ModuleId) -> Self {
        Self { instance: None, module, repeat: None, itself: None }
    }

    pub(super) fn with_self(self, itself: &'a Value) -> Self {
        Self { itself: Some(itself), ..self }
    }
}

pub(super) struct WalkScope<'a> {
    walk: &'a Walk<'a>,
    place: Place<'a>,
}

impl Walk<'_> {
    pub(super) fn scope<'a>(&'a self, place: Place<'a>) -> WalkScope<'a> {
        WalkScope { walk: self, place }
    }

    pub(super) fn evaluate(&self, expr: &Expr, place: Place<'_>) -> Result<Value, Diagnostic> {
        evaluate(expr, &self.scope(place))
    }
}

impl Scope for WalkScope<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let subject = subject_in(self.flavor(), Reference::parse(traversal)?.subject);
        Ok(match subject {
            Subject::Variable(name) => (self.declared(Name::Variable(name)), 1),
            Subject::Local(name) => (self.declared(Name::Local(name)), 1),
            Subject::Resource { resource, .. } => {
                let has_keyword = traversal.root.text != resource.type_name
                    || traversal.root.text == resource.mode.keyword();
                (self.declared(Name::Resource(resource)), 1 + usize::from(has_keyword))
            }
            Subject::Module { name, key, output } => {
                match output.and_then(|output| self.output(&name, &key, &output)) {
                    Some(value) => (value, 2 + usize::from(!key.is_none())),
                    None => (self.declared(Name::Module(name)), 1),
                }
            }
            Subject::Count(_) => (self.key(Type::Number, "count.index"), 1),
            Subject::Each(name) if name == "key" => (self.key(Type::String, "each.key"), 1),
            Subject::Each(_) => {
                let value = self.place.repeat.and_then(|repeat| repeat.each_value.clone());
                (value.unwrap_or_else(|| unknown(Type::Dynamic, "each.value")), 1)
            }
            Subject::Path(name) => (self.path(&name), 1),
            Subject::Terraform(name) | Subject::Tofu(name) if name == "applying" => {
                (Value::bool(self.walk.is_simulation()).ephemeral(), 1)
            }
            Subject::Terraform(_) | Subject::Tofu(_) => {
                (self.walk.options.workspace.as_deref().unwrap_or("default").into(), 1)
            }
            Subject::Itself | Subject::Action { .. } => {
                (self.place.itself.cloned().unwrap_or_else(|| unknown(Type::Dynamic, "self")), 0)
            }
        })
    }

    fn flavor(&self) -> Flavor {
        self.walk.flavor()
    }

    fn files(&self) -> &dyn Files {
        self.walk.files
    }

    fn phase(&self) -> Phase {
        self.walk.phase
    }

    fn assume(&self, assumed: Assumed) -> AssumptionId {
        self.walk.assumptions.note(&assumed.subject, AssumptionKind::Function, Some(assumed.span))
    }
}

impl WalkScope<'_> {
    fn module(&self) -> ModuleId {
        self.place.instance.map_or(self.place.module, |instance| self.walk.values[instance].module)
    }

    /// A declaration's value, which is unknown if it has failed or was not planned.
    fn declared(&self, name: Name) -> Value {
        let Some(id) = self.walk.declarations.find(self.module(), name) else {
            return unknown(Type::Dynamic, "");
        };
        let value = self.place.instance.and_then(|instance| self.walk.values.get(instance, id));
        value.cloned().unwrap_or_else(|| self.undetermined(id))
    }

    fn undetermined(&self, id: DeclarationId) -> Value {
        let declaration = &self.walk.declarations[id];
        match declaration.kind {
            Kind::Variable { variable, .. } => {
                unknown(variable.constraint.ty.without_optional(), &declaration.address)
                    .with_marks(&declared_marks(variable))
            }
            // A reference to an instance that a module call lacks does not wait for the module's end.
            Kind::ModuleEnd { child, .. } => {
                let start = self.place.instance.zip(self.walk.declarations.start_of(child));
                let instance = unknown(Type::Dynamic, &declaration.address);
                match start.and_then(|(parent, start)| self.walk.values.expansion(parent, start)) {
                    Some(expansion) => {
                        expansion.combine(vec![instance; expansion.repeats.len()], &declaration.address)
                    }
                    None => instance,
                }
            }
            _ => unknown(Type::Dynamic, &declaration.address),
        }
    }

    /// One output of one module instance. The rest of the module may not be planned yet, so this must not
    /// go through the value of the whole.
    fn output(&self, call: &ecow::EcoString, key: &InstanceKey, output: &ecow::EcoString) -> Option<Value> {
        let values = &self.walk.values;
        let parent = self.place.instance?;
        let start = self.walk.declarations.find(self.module(), Name::ModuleStart(call.clone()))?;
        let expansion = values
            .expansion(parent, start)
            .filter(|expansion| expansion.shape != super::expansion::Shape::Undecided)?;
        let value = self.walk.output_value(values.child(parent, call, key)?, output)?;
        Some(value.with_marks(&expansion.marks))
    }

    fn key(&self, ty: Type, name: &str) -> Value {
        match self.place.repeat.map(|repeat| (&repeat.key, &repeat.marks)) {
            Some((InstanceKey::Int(index), _)) => Value::from(*index),
            Some((InstanceKey::String(key), marks)) => Value::from(key.clone()).with_marks(marks),
            _ => unknown(ty, name),
        }
    }

    fn path(&self, name: &str) -> Value {
        let folder = &self.walk.declarations.configuration[self.module()].folder;
        match name {
            "module" if !folder.is_empty() => folder.clone().into(),
            // The engine does not know where its files lie, but file functions take this for the root.
            "cwd" => Value::from(WORKING_DIRECTORY).assuming(self.walk.assumptions.note(
                "path.cwd",
                AssumptionKind::Function,
                None,
            )),
            _ => ".".into(),
        }
    }
}
