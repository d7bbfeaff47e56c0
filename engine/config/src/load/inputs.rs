//! Gathers the values for the root module's variables. A later source replaces an earlier one's whole value.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_secrets::has_stand_in;
use planscope_syntax::hcl::{self, Expr};
use planscope_syntax::{Diagnostic, FileId, Side, join_path};
use planscope_value::{Origin, Type, Value};
use planscope_workspace::kind::automatic_variable_files;

use super::json::BodyKind;
use super::{LoadOptions, Loader, VariableArgument};
use crate::{Input, InputOrigin, Module, Variable, constant};

/// A variable's value as it is written. It is evaluated only if no later source replaces it.
enum RawInput<'a> {
    Text(&'a str, InputOrigin),
    Expr(Expr),
}

impl Loader<'_> {
    pub(super) fn inputs(&mut self, root: &Module, options: &LoadOptions) -> BTreeMap<EcoString, Input> {
        let mut given: BTreeMap<EcoString, RawInput> = BTreeMap::new();
        for (name, text) in &options.environment {
            if let Some(name) = name.strip_prefix("TF_VAR_") {
                given.insert(name.into(), RawInput::Text(text, InputOrigin::Environment));
            }
        }
        let names = self.files.list("").unwrap_or_default();
        for path in automatic_variable_files(names.iter().map(String::as_str)) {
            self.variable_file(path, &mut given);
        }
        for argument in &options.variables {
            match argument {
                VariableArgument::File(path) => self.variable_file(&join_path("", path), &mut given),
                VariableArgument::Value { name, text } => {
                    given.insert(name.into(), RawInput::Text(text, InputOrigin::Argument));
                }
            }
        }
        let mut inputs = BTreeMap::new();
        for (name, given) in given {
            match root.variables.get(&name) {
                Some(variable) => inputs.extend(self.input(variable, given).map(|input| (name, input))),
                // After a syntax error, the declaration may be in the part that did not parse. Before's
                // values are checked by the planner, which also knows After's.
                None if self.broken_files == 0 && self.side == Side::After => {
                    self.diagnostics.extend(undeclared(root, &name, &given))
                }
                None => {}
            }
        }
        inputs
    }

    fn variable_file(&mut self, path: &str, given: &mut BTreeMap<EcoString, RawInput>) {
        let Some(body) = self.parse(path, BodyKind::Literals) else {
            let detail = eco_format!("There is no readable file {path}.");
            return self.diagnostics.push(Diagnostic::error("Variable file not found", detail));
        };
        for block in &body.blocks {
            let hint = match (block.kind.text.as_str(), block.labels.first()) {
                ("variable", Some(name)) => {
                    eco_format!("Declare it in a .tf file, and write {} = VALUE here.", name.text)
                }
                (kind, _) => eco_format!("For an object, write {kind} = {{ … }}."),
            };
            let detail = "A variable file holds only NAME = VALUE lines.";
            let error = Diagnostic::error("Block in a variable file", detail);
            self.diagnostics.push(error.at(block.header).with_hint(hint));
        }
        given.extend(body.attributes.into_iter().map(|it| (it.name.text, RawInput::Expr(it.expr))));
    }

    fn input(&mut self, variable: &Variable, given: RawInput) -> Option<Input> {
        let (value, origin) = match given {
            RawInput::Expr(expr) => {
                let value = constant::evaluate(&expr, &mut self.diagnostics);
                // After an error the variable is unknown, so that it is not reported as unset too.
                let failed =
                    || Value::unknown(Type::Dynamic, Origin::new(eco_format!("var.{}", variable.name), ""));
                (value.unwrap_or_else(failed), InputOrigin::File(expr.span))
            }
            RawInput::Text(text, origin) if !variable.typed || variable.constraint.ty.is_primitive() => {
                (Value::string(text), origin)
            }
            RawInput::Text(text, origin) => (self.parse_text(variable, text, origin)?, origin),
        };
        Some(Input { value, origin })
    }

    fn parse_text(&mut self, variable: &Variable, text: &str, origin: InputOrigin) -> Option<Value> {
        let (expr, mut errors) = hcl::parse_expression(text, FileId::NONE);
        let value = errors.is_empty().then(|| constant::evaluate(&expr, &mut errors)).flatten();
        if let Some(error) = errors.first() {
            // The text is a stand-in for a secret, which may have been a list or a map.
            if has_stand_in(text) {
                return Some(Value::string(text));
            }
            let place = if origin == InputOrigin::Environment { "TF_VAR_" } else { "--var " };
            let cause = if variable.sensitive { "" } else { error.detail.as_str() };
            let detail =
                eco_format!("The value of {place}{} is not a valid constant. {cause}", variable.name);
            let hint = r#"Write it as in a variable file, such as '["a", "b"]'. The outer quotes are for the shell."#;
            let error = Diagnostic::error("Invalid value for a variable", detail.trim_end()).with_hint(hint);
            self.diagnostics.push(error.with_label(variable.header, "declared here"));
        }
        value
    }
}

/// Reports a value for an undeclared variable. The environment and variable files are often shared between
/// configurations, so only a flag gives an error.
fn undeclared(root: &Module, name: &str, given: &RawInput) -> Option<Diagnostic> {
    const SUMMARY: &str = "Value for an undeclared variable";
    let detail = eco_format!("The root module has no variable \"{name}\".");
    let diagnostic = match given {
        RawInput::Text(_, InputOrigin::Environment) => return None,
        RawInput::Text(..) => Diagnostic::error(SUMMARY, detail),
        RawInput::Expr(expr) => Diagnostic::warning(SUMMARY, detail).at(expr.span),
    };
    let hinted =
        diagnostic.with_hint(eco_format!("Declare it with variable \"{name}\" {{}}, or remove the value."));
    Some(hinted.suggesting(name, root.variables.keys().map(EcoString::as_str)))
}
