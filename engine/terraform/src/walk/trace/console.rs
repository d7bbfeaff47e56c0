//! Evaluates an expression that the user types into the console.

use planscope_address::{Reference, Subject, Target};
use planscope_config::ModuleId;
use planscope_eval::evaluate;
use planscope_syntax::hcl::{Traversal, parse_expression};
use planscope_syntax::{Diagnostic, FileId};
use planscope_value::Value;

use super::Tracer;
use super::readings::declared_name;
use crate::declarations::{Kind, subject_in};
use crate::walk::scope::EvalSite;
use crate::walk::values::InstanceId;

impl Tracer<'_> {
    pub(super) fn evaluate_text(&self, module: &str, text: &str) -> Result<Value, Diagnostic> {
        let instance = self.module_instance(module)?;
        let (expr, errors) = parse_expression(text, FileId::NONE);
        errors.into_iter().next().map_or(Ok(()), Err)?;
        for traversal in expr.references() {
            self.check_reference(self.values[instance].module, traversal, false)?;
        }
        evaluate(&expr, &self.world().scope(EvalSite::module(instance)))
    }

    fn module_instance(&self, address: &str) -> Result<InstanceId, Diagnostic> {
        let found = match address.parse() {
            _ if address.is_empty() => Some(InstanceId::ROOT),
            Ok(Target::Module(module)) => self.values.find(&module),
            _ => None,
        };
        found.ok_or_else(|| {
            Diagnostic::error("No such module", format!("This plan has no module instance {address}."))
                .with_hint("Name it as the plan does, with its key if it has one: module.network[0].")
        })
    }

    /// Checks that a reference names something that exists. The walk's scope would give an unknown instead of
    /// an error, because it expects references to be checked already.
    pub(super) fn check_reference(
        &self,
        module: ModuleId,
        traversal: &Traversal,
        is_in_block: bool,
    ) -> Result<(), Diagnostic> {
        let subject =
            subject_in(self.declarations.configuration.flavor, Reference::parse(traversal)?.subject);
        let is_available = match &subject {
            Subject::Count(name) => is_in_block && name == "index",
            Subject::Each(name) => is_in_block && (name == "key" || name == "value"),
            Subject::Path(name) => ["module", "root", "cwd"].contains(&name.as_str()),
            Subject::Terraform(name) | Subject::Tofu(name) => name == "workspace" || name == "applying",
            Subject::Itself | Subject::Action { .. } => false,
            _ => true,
        };
        if !is_available {
            return Err(Diagnostic::error("Not available here", format!("{subject} has no value here."))
                .with_hint("Use a variable, a local, a resource, a data source or a module's output."));
        }
        let Some((name, _)) = declared_name(subject, traversal) else { return Ok(()) };
        let text = name.to_string();
        match self.declarations.find(module, name) {
            Some(id) if !matches!(self.declarations[id].kind, Kind::Missing) => Ok(()),
            _ => Err(self.undeclared(module, &text)),
        }
    }

    fn undeclared(&self, module: ModuleId, text: &str) -> Diagnostic {
        let known = (self.declarations.iter())
            .filter(|(_, it)| it.module == module && !matches!(it.kind, Kind::Missing | Kind::Output(_)))
            .map(|(_, it)| it.address.local());
        Diagnostic::error(
            "Reference to something undeclared",
            format!("{text} is not declared in this module."),
        )
        .with_hint("Use a variable, a local, a resource, a data source or a module's output.")
        .suggesting(text, known)
    }
}
