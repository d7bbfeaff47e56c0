//! Evaluates a module's `source` and `version`, before planning. They can use only variables, local values,
//! paths and the workspace's name.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_address::{Reference, Subject};
use planscope_eval::{Assumed, Budget, Flavor, Phase, Scope};
use planscope_syntax::hcl::{Expr, Traversal};
use planscope_syntax::{Diagnostic, FileUse, Files, Span};
use planscope_value::{AssumptionId, Type, Value, convert};

use planscope_workspace::remote::{PackageAddress, Refusal};

use super::Loader;
use crate::rule::FlavorRule;
use crate::{Configuration, ModuleId, MountedFiles, Variable};

const MAX_CHAIN: usize = 100;

pub(super) struct EarlyEvaluator<'a> {
    configuration: &'a Configuration,
    loader: &'a Loader<'a>,
    workspace: &'a str,
    budget: &'a Budget,
    values: BTreeMap<(ModuleId, Subject), Value>,
    chain: usize,
    /// Whether what was evaluated so far read a file, a value given to a root variable, or the user's own code.
    used_file: Cell<bool>,
    used_input: bool,
    used_own_code: bool,
}

fn too_early(detail: impl Into<EcoString>) -> Diagnostic {
    Diagnostic::error("Value not known before planning", detail)
}

impl<'a> EarlyEvaluator<'a> {
    pub(super) fn new(
        configuration: &'a Configuration,
        loader: &'a Loader<'a>,
        workspace: &'a str,
        budget: &'a Budget,
    ) -> Self {
        let (values, chain, used_file, used_input, used_own_code) = Default::default();
        Self { configuration, loader, workspace, budget, values, chain, used_file, used_input, used_own_code }
    }

    /// Why the source that was just evaluated in `module` must not be sent to its host.
    pub(super) fn refusal(&self, module: ModuleId, package: &PackageAddress) -> Option<Refusal> {
        if self.used_file.get() {
            Some(Refusal::FromFile)
        } else if self.used_own_code && self.configuration[module].package.is_some() {
            Some(Refusal::FromCaller)
        } else {
            (self.used_input && !package.is_on_shared_host()).then_some(Refusal::FromVariable)
        }
    }

    /// The text of `expr`, or `None` if it is null.
    pub(super) fn string(&mut self, module: ModuleId, expr: &Expr) -> Result<Option<EcoString>, Diagnostic> {
        let value = self.evaluate(module, expr).map_err(|error| match error.span {
            Some(cause) if !expr.span.contains(cause) => error.with_label(cause, "the cause").at(expr.span),
            _ => error,
        })?;
        let problem = match convert(&value, &Type::String) {
            _ if value.holds_sensitive() || value.holds_ephemeral() => "cannot be sensitive or ephemeral",
            Ok(text) if text.is_known() => return Ok(text.as_string().cloned()),
            Ok(_) => "must be known before planning",
            Err(_) => "must be strings",
        };
        Err(Diagnostic::error("Unsuitable value", eco_format!("A module's source and version {problem}."))
            .at(expr.span))
    }

    fn evaluate(&mut self, module: ModuleId, expr: &Expr) -> Result<Value, Diagnostic> {
        self.used_own_code |= self.configuration[module].package.is_none();
        for traversal in expr.references() {
            let key = (module, Reference::parse(traversal)?.subject);
            if self.values.contains_key(&key) {
                continue;
            }
            self.chain += 1;
            let value = self.subject(module, &key.1);
            self.chain -= 1;
            let value =
                value.map_err(|error| Diagnostic { span: error.span.or(Some(traversal.span())), ..error })?;
            self.values.insert(key, value);
        }
        let scope = EarlyScope { early: self, module, assumed: RefCell::default() };
        let value = planscope_eval::evaluate(expr, &scope)?;
        match scope.assumed.into_inner() {
            Some(assumed) => {
                Err(too_early(eco_format!("{} cannot decide a module's source.", assumed.subject))
                    .at(assumed.span))
            }
            None => Ok(value),
        }
    }

    fn subject(&mut self, module: ModuleId, subject: &Subject) -> Result<Value, Diagnostic> {
        if self.chain > MAX_CHAIN {
            return Err(too_early(eco_format!(
                "{subject} lies in a cycle, or behind over {MAX_CHAIN} references."
            )));
        }
        let node = &self.configuration[module];
        let undeclared =
            || Diagnostic::error("Undeclared reference", eco_format!("This module has no {subject}."));
        match subject {
            Subject::Variable(name) => {
                self.variable(module, node.module.variables.get(name).ok_or_else(undeclared)?)
            }
            Subject::Local(name) => {
                self.evaluate(module, &node.module.locals.get(name).ok_or_else(undeclared)?.expr)
            }
            Subject::Path(name) if name == "module" && !node.folder.is_empty() => {
                Ok(Value::string(&node.folder))
            }
            Subject::Path(name) if name == "module" || name == "root" => Ok(Value::string(".")),
            Subject::Terraform(name) | Subject::Tofu(name)
                if name == "workspace"
                    && FlavorRule::EveryVariableIsEarly.holds(self.configuration.flavor) =>
            {
                Ok(Value::string(self.workspace))
            }
            _ => Err(too_early(eco_format!("A module's source and version cannot depend on {subject}."))
                .with_hint("They may use variables and local values.")),
        }
    }

    fn variable(&mut self, module: ModuleId, variable: &Variable) -> Result<Value, Diagnostic> {
        let (configuration, name) = (self.configuration, &variable.name);
        if !variable.constant && !FlavorRule::EveryVariableIsEarly.holds(configuration.flavor) {
            let error =
                too_early(eco_format!("Terraform reads a module's source before it knows var.{name}."));
            return Err(error.with_hint("Add const = true to the variable."));
        }
        let given = match configuration.caller(module) {
            Some((parent, call)) => {
                call.arguments.get(name).map(|it| self.evaluate(parent.id, &it.expr)).transpose()?
            }
            None => {
                self.used_input |= configuration.inputs.contains_key(name);
                configuration.inputs.get(name).map(|input| input.value.clone())
            }
        };
        let default = || variable.default.as_ref().map(|default| default.value.clone());
        let Some(value) = given.filter(|value| variable.nullable || !value.is_null()).or_else(default) else {
            let error =
                too_early(eco_format!("A module's source depends on var.{name}, which has no value."));
            return Err(error.with_hint("Give it one in terraform.tfvars."));
        };
        let value = variable.constraint.apply(&value).map_err(|error| {
            let cause = if variable.sensitive { String::new() } else { format!(": {error}") };
            let detail = eco_format!("var.{name} does not fit its type{cause}.");
            Diagnostic::error("Invalid value for a variable", detail)
        })?;
        Ok(if variable.sensitive || variable.ephemeral { value.sensitive() } else { value })
    }
}

struct EarlyScope<'a> {
    early: &'a EarlyEvaluator<'a>,
    module: ModuleId,
    assumed: RefCell<Option<Assumed>>,
}

impl<'a> EarlyScope<'a> {
    /// `None` if the module is a fetched one, and `path` lies outside its package.
    fn files_for(&self, path: &str) -> Option<MountedFiles<'a>> {
        let EarlyEvaluator { configuration, loader, .. } = self.early;
        let is_allowed =
            configuration[self.module].package.as_ref().is_none_or(|it| it.inner(path).is_some());
        is_allowed.then_some(MountedFiles { own: loader.files, configuration })
    }
}

impl Files for EarlyScope<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.files_for(path)?.read(path)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.files_for(folder)?.list(folder)
    }
}

impl Scope for EarlyScope<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let value = self.early.values.get(&(self.module, Reference::parse(traversal)?.subject));
        value
            .map(|value| (value.clone(), 1))
            .ok_or_else(|| too_early(eco_format!("{traversal} has no value yet.")))
    }

    fn flavor(&self) -> Flavor {
        self.early.configuration.flavor
    }

    fn files(&self) -> &dyn Files {
        self
    }

    fn note_read(&self, path: &str, span: Span, usage: FileUse) {
        self.early.used_file.set(true);
        self.early.loader.reads.note(self.early.configuration.side, path, span, usage);
    }

    fn phase(&self) -> Phase {
        Phase::Plan
    }

    fn budget(&self) -> &Budget {
        self.early.budget
    }

    fn assume(&self, assumed: Assumed) -> AssumptionId {
        self.assumed.replace(Some(assumed));
        AssumptionId(0)
    }
}
