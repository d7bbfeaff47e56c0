//! Resolves the names in an expression, such as `var.x` or `each.key`, to the values that the walk has computed.

use ecow::EcoString;
use planscope_address::{InstanceKey, Item, Reference, Subject};
use planscope_config::{ModuleId, Variable};
use planscope_eval::{AbsentFile, Assumed, Budget, Flavor, Phase, Scope, WORKING_DIRECTORY, evaluate};
use planscope_plan::AssumptionKind;
use planscope_providers::manifest;
use planscope_syntax::hcl::{Expr, Traversal};
use planscope_syntax::{Diagnostic, FileReads, FileUse, Files, Side, Span, WithheldFiles, split_path};
use planscope_value::{AssumptionId, Marks, Origin, Type, Value};

use super::hashes::senders_result;
use super::redactions::SecretStandIns;
use super::repeats::{Expansion, ExpansionKind, Repeat};
use super::values::{InstanceId, Values};
use super::{Walk, WalkContext, unknown};
use crate::Options;
use crate::assumptions::Assumptions;
use crate::assumptions::absent_files::{self, FileRequester};
use crate::declarations::{CALLER, Declaration, DeclarationId, Declarations, Kind, subject_in};

// The origins of the unknowns that stand for these names where a block has no instance.
const COUNT_INDEX: &str = "count.index";
const EACH_KEY: &str = "each.key";
const EACH_VALUE: &str = "each.value";

/// Whether an unknown stands for a name that has no value here, and not for something that an apply decides.
pub(super) fn is_unbound_name(origin: &Origin) -> bool {
    ["", COUNT_INDEX, EACH_KEY, EACH_VALUE].contains(&origin.address.as_str())
}

/// Where an expression is evaluated: in which module instance, and for which instance of its block.
#[derive(Clone, Copy)]
pub(super) struct EvalSite<'a> {
    /// `None` to check an expression for no instance in particular, with every input unknown.
    pub(super) instance: Option<InstanceId>,
    /// The module that the expression is in. It is read only when `instance` is `None`.
    module: ModuleId,
    pub(super) repeat: Option<&'a Repeat>,
    itself: Option<&'a Value>,
    /// In an action's arguments, the object of the resource that triggers it.
    caller: Option<&'a Value>,
}

impl<'a> EvalSite<'a> {
    pub(super) fn module(instance: InstanceId) -> Self {
        Self { instance: Some(instance), ..Self::anywhere_in(ModuleId::ROOT) }
    }

    pub(super) fn repeated(instance: InstanceId, repeat: impl Into<Option<&'a Repeat>>) -> Self {
        Self { repeat: repeat.into(), ..Self::module(instance) }
    }

    pub(super) fn anywhere_in(module: ModuleId) -> Self {
        Self { instance: None, module, repeat: None, itself: None, caller: None }
    }

    pub(super) fn with_caller(self, caller: &'a Value) -> Self {
        Self { caller: Some(caller), ..self }
    }

    pub(super) fn with_self(self, itself: &'a Value) -> Self {
        Self { itself: Some(itself), ..self }
    }
}

/// Everything that an expression can read, during the walk or after it.
#[derive(Clone, Copy)]
pub(super) struct EvalContext<'a> {
    pub(super) declarations: &'a Declarations<'a>,
    pub(super) values: &'a Values,
    pub(super) files: &'a dyn Files,
    pub(super) before_files: Option<&'a dyn Files>,
    pub(super) options: &'a Options,
    pub(super) reads: &'a FileReads,
    /// `None` after the walk.
    pub(super) redacted: Option<&'a SecretStandIns<'a>>,
    pub(super) assumptions: &'a Assumptions,
    pub(super) phase: Phase,
    pub(super) budget: &'a Budget,
}

impl<'a> EvalContext<'a> {
    pub(super) fn scope(self, place: EvalSite<'a>) -> WalkScope<'a> {
        WalkScope { world: self, place }
    }

    fn side(&self) -> Side {
        self.declarations.configuration.side
    }

    /// The instances of a module call in one instance of the calling module. `None` if they are not decided.
    pub(super) fn call_expansion(&self, parent: InstanceId, call: &EcoString) -> Option<&'a Expansion> {
        let id = self.declarations.find(self.values[parent].module, Item::Module(call.clone()))?;
        self.expansion(parent, id).filter(|expansion| expansion.shape != ExpansionKind::Undecided)
    }

    /// The instances of a resource or a module call.
    pub(super) fn expansion(&self, instance: InstanceId, id: DeclarationId) -> Option<&'a Expansion> {
        self.values.expansion(instance, self.declarations.expanded_by(id))
    }

    /// The value of a module instance's output. `None` if the module has no such output.
    pub(super) fn output_value(&self, instance: InstanceId, name: &EcoString) -> Option<Value> {
        let id = self.declarations.find(self.values[instance].module, Item::Output(name.clone()))?;
        let value = self.values.get(instance, id).cloned();
        Some(value.unwrap_or_else(|| unknown(Type::Dynamic, &self.declarations[id].address)))
    }
}

pub(super) struct WalkScope<'a> {
    pub(super) world: EvalContext<'a>,
    pub(super) place: EvalSite<'a>,
}

impl Walk<'_> {
    pub(super) fn scope<'a>(&'a self, place: EvalSite<'a>) -> WalkScope<'a> {
        self.world().scope(place)
    }

    pub(super) fn world(&self) -> EvalContext<'_> {
        let WalkContext { declarations, files, before_files, assumptions, options, phase, .. } = self.context;
        EvalContext {
            declarations,
            values: &self.values,
            files,
            before_files,
            options,
            reads: self.file_reads,
            redacted: Some(&self.redacted),
            assumptions,
            phase,
            budget: &self.budget,
        }
    }

    pub(super) fn evaluate(&self, expr: &Expr, place: EvalSite<'_>) -> Result<Value, Diagnostic> {
        evaluate(expr, &self.scope(place))
    }
}

impl Scope for WalkScope<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        if let Some(caller) = self.place.caller.filter(|_| traversal.root.text == CALLER) {
            return Ok((caller.clone(), 0));
        }
        let subject = subject_in(self.flavor(), Reference::parse(traversal)?.subject);
        Ok(match subject {
            Subject::Variable(name) => (self.declared(Item::Variable(name)), 1),
            Subject::Local(name) => (self.declared(Item::Local(name)), 1),
            Subject::Resource { resource, .. } => {
                let has_keyword = traversal.root.text != resource.type_name
                    || traversal.root.text == resource.mode.keyword();
                (self.declared(Item::Resource(resource)), 1 + usize::from(has_keyword))
            }
            Subject::Module { name, key, output } => {
                match output.and_then(|output| self.output(&name, &key, &output)) {
                    Some(value) => (value, 2 + usize::from(!key.is_none())),
                    None => (self.declared(Item::Module(name)), 1),
                }
            }
            Subject::Count(_) => (self.key(Type::Number, COUNT_INDEX), 1),
            Subject::Each(name) if name == "key" => (self.key(Type::String, EACH_KEY), 1),
            Subject::Each(_) => {
                let value = self.place.repeat.and_then(|repeat| repeat.each_value.clone());
                (value.unwrap_or_else(|| unknown(Type::Dynamic, EACH_VALUE)), 1)
            }
            Subject::Path(name) => (self.path(&name), 1),
            Subject::Terraform(name) | Subject::Tofu(name) if name == "applying" => {
                (Value::bool(self.world.phase == Phase::Apply).ephemeral(), 1)
            }
            Subject::Terraform(_) | Subject::Tofu(_) => {
                (self.world.options.workspace.as_deref().unwrap_or("default").into(), 1)
            }
            Subject::Itself | Subject::Action { .. } => {
                (self.place.itself.cloned().unwrap_or_else(|| unknown(Type::Dynamic, "self")), 0)
            }
        })
    }

    fn flavor(&self) -> Flavor {
        self.world.declarations.configuration.flavor
    }

    fn provider_name(&self, local_name: &str) -> Option<EcoString> {
        let source = self.world.declarations.configuration[self.module()]
            .module
            .provider_source(local_name, self.flavor());
        manifest::pack_owner(&source.to_string()).map(Into::into)
    }

    fn files(&self) -> &dyn Files {
        self
    }

    fn unread_file(&self, path: &str, span: Span) -> Option<AssumptionId> {
        let kind = if self.may_read(path) {
            let ((folder, name), files) = (split_path(path), self.mounted());
            let is_listed = || files.list(folder).is_some_and(|names| names.iter().any(|it| it == name));
            (files.package_at(path).is_some() && is_listed()).then_some(AssumptionKind::UnfetchedFile)?
        } else {
            self.world.values.refused_paths.borrow_mut().insert((self.module(), path.into()));
            AssumptionKind::OutsideFile
        };
        // The path may be made of a secret, so the key names only the module.
        let module = &self.world.declarations.configuration[self.module()].path;
        Some(self.world.assumptions.note(&format!("files read by {module}"), kind, Some(span)))
    }

    fn withheld_files(&self) -> Option<&WithheldFiles> {
        Some(self.world.options.withheld.files_of(self.world.side()))
    }

    fn is_edited_file(&self, path: &str) -> bool {
        let withheld = &self.world.options.withheld;
        self.world.side() == Side::After && withheld.files.differs(&withheld.before_files, path)
    }

    fn note_read(&self, path: &str, span: Span, usage: FileUse) {
        if let (FileUse::Content, Some(redacted)) = (&usage, self.world.redacted) {
            redacted.note_file(path);
        }
        self.world.reads.note(self.world.side(), path, span, usage);
    }

    fn hashed(&self, digest: Value, span: Span) -> Value {
        // `redacted` is `None` after the walk, when a hash answers a question and is no part of the plan.
        if self.world.redacted.is_some() {
            self.world.values.hashes.note(span, &digest);
        }
        senders_result(digest, self.world.options.withheld.hashes_of(self.world.side()))
    }

    fn phase(&self) -> Phase {
        self.world.phase
    }

    fn budget(&self) -> &Budget {
        self.world.budget
    }

    fn assume(&self, assumed: Assumed) -> AssumptionId {
        self.world.assumptions.note(&assumed.subject, AssumptionKind::Function, Some(assumed.span))
    }

    fn assume_file(&self, file: &AbsentFile<'_>) -> Option<AssumptionId> {
        if let Some(assumption) = self.unread_file(file.path, file.span) {
            return Some(assumption);
        }
        let EvalContext { files, before_files, options, phase, assumptions, .. } = self.world;
        let (withheld, side) = (&options.withheld, self.world.side());
        if withheld.files_of(side).contains(file.path) {
            self.note_read(file.path, file.span, FileUse::Name);
        }
        absent_files::assume(file, &FileRequester { files, before_files, withheld, side, phase }, assumptions)
    }

    fn premise(&self) -> Marks {
        let of_module = self.place.instance.map(|instance| &self.world.values[instance].repeat);
        self.place.repeat.or(of_module).map(|repeat| repeat.marks.clone()).unwrap_or_default()
    }

    fn has_stand_ins(&self) -> bool {
        self.world.redacted.is_some_and(SecretStandIns::has_stand_ins)
    }

    fn assume_secret(&self, span: Span) -> Option<AssumptionId> {
        self.world.redacted.map(|redacted| redacted.assume_secret(span))
    }
}

impl WalkScope<'_> {
    pub(super) fn module(&self) -> ModuleId {
        self.place.instance.map_or(self.place.module, |instance| self.world.values[instance].module)
    }

    /// A declaration's value, which is unknown if it has failed or was not planned.
    fn declared(&self, name: Item) -> Value {
        let Some(id) = self.world.declarations.find(self.module(), name) else {
            return unknown(Type::Dynamic, "");
        };
        let value = self.place.instance.and_then(|instance| self.world.values.get(instance, id));
        value.cloned().unwrap_or_else(|| self.undetermined(id))
    }

    fn undetermined(&self, id: DeclarationId) -> Value {
        let Declaration { kind, address, .. } = &self.world.declarations[id];
        let expansion = || self.world.expansion(self.place.instance?, id);
        match kind {
            Kind::Variable { variable, .. } => unknown(variable.constraint.ty.without_optional(), address)
                .with_marks(&declared_marks(variable)),
            // A reference to a missing instance of a call does not wait for the module's end. Give the call's
            // keys, so that it still fails.
            Kind::ModuleEnd { .. } => match expansion() {
                Some(it) => it.combine(vec![unknown(Type::Dynamic, address); it.repeats.len()], address),
                None => unknown(Type::Dynamic, address),
            },
            _ => unknown(Type::Dynamic, address),
        }
    }

    /// One output of one module instance. The rest of the module may not be planned yet, so this must not
    /// read the value of the whole call.
    fn output(&self, call: &EcoString, key: &InstanceKey, output: &EcoString) -> Option<Value> {
        let parent = self.place.instance?;
        let expansion = self.world.call_expansion(parent, call)?;
        let value = self.world.output_value(self.world.values.child(parent, call, key)?, output)?;
        Some(value.with_marks(&expansion.marks.of_instances().of_part()))
    }

    fn key(&self, ty: Type, name: &str) -> Value {
        let key = match self.place.repeat.map(|repeat| (&repeat.key, &repeat.marks)) {
            Some((InstanceKey::Int(index), marks)) => {
                let mut guessed = Marks::NONE;
                guessed.guessed_instances = marks.guessed_instances;
                Value::from(*index).with_marks(&guessed)
            }
            Some((InstanceKey::String(key), marks)) => Value::from(key.clone()).with_marks(marks),
            _ => unknown(ty, name),
        };
        if self.place.repeat.is_some_and(|repeat| repeat.is_redacted) {
            key.with_marks(&Marks::redacted())
        } else {
            key
        }
    }

    fn path(&self, name: &str) -> Value {
        let folder = &self.world.declarations.configuration[self.module()].folder;
        match name {
            "module" if !folder.is_empty() => folder.clone().into(),
            // The engine does not know the real directory. File functions take this made-up path for the root.
            "cwd" => {
                let assumption = self.world.assumptions.note("path.cwd", AssumptionKind::Function, None);
                Value::from(WORKING_DIRECTORY)
                    .with_marks(&Marks::approximation("path.cwd"))
                    .assuming(assumption)
            }
            _ => ".".into(),
        }
    }
}

pub(super) fn declared_marks(variable: &Variable) -> Marks {
    let mut marks = Marks::NONE;
    (marks.sensitive, marks.ephemeral) = (variable.sensitive, variable.ephemeral);
    marks
}
