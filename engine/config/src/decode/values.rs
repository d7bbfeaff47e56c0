//! Decodes variables, local values, outputs, and the conditions that they share with resources.

use ecow::{EcoString, eco_format};
use planscope_address::Subject;
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Attribute, Block, Body, Expr, ExprKind};
use planscope_value::{Constraint, Type, Value};

use super::content::BlockSchema;
use super::references::references;
use super::{Decoder, call};
use crate::rule::FlavorRule;
use crate::{Condition, Local, Output, Setting, Variable, constant};

const VARIABLE: BlockSchema = BlockSchema {
    arguments: &[
        "const",
        "default",
        "deprecated",
        "description",
        "ephemeral",
        "nullable",
        "sensitive",
        "type",
    ],
    blocks: &["validation"],
};
const OUTPUT: BlockSchema = BlockSchema {
    arguments: &["depends_on", "deprecated", "description", "ephemeral", "sensitive", "type", "value"],
    blocks: &["precondition"],
};
const CONDITION: BlockSchema = BlockSchema { arguments: &["condition", "error_message"], blocks: &[] };

impl Decoder {
    pub(super) fn variable(&mut self, block: &Block) {
        self.only(block, &VARIABLE);
        let (name, body) = (self.name(block, 0, "variable name"), &block.body);
        if call::reserves(&name) {
            let detail = eco_format!("\"{name}\" has a meaning of its own in module blocks.");
            self.error(block.header, "Reserved variable name", detail);
        }
        let constraint = self.constraint(body);
        let nullable = self.flag(body, "nullable").unwrap_or(true);
        let typed = constraint.is_some();
        let constraint = constraint.unwrap_or(Type::Dynamic.into());
        let variable = Variable {
            description: self.text(body, "description"),
            default: body.attribute("default").map(|default| self.default(default, &constraint, nullable)),
            constraint,
            typed,
            nullable,
            sensitive: self.flag(body, "sensitive").unwrap_or(false),
            ephemeral: self.flag(body, "ephemeral").unwrap_or(false),
            constant: self.flag(body, "const").unwrap_or(false),
            deprecated: self.deprecation(block),
            validations: self.validations(body, &name),
            name: name.clone(),
            header: block.header,
            span: block.span,
        };
        if variable.constant && (variable.sensitive || variable.ephemeral) {
            let detail = "A const variable cannot be sensitive or ephemeral.";
            self.error(block.header, "Invalid const variable", detail);
        }
        self.declare("variable", |module| &mut module.variables, |it| it.header, (name, variable));
    }

    fn constraint(&mut self, body: &Body) -> Option<Constraint> {
        let expr = &body.attribute("type")?.expr;
        if let Some(word) = expr.as_str() {
            let example = match word.as_str() {
                "list" => "list(string)",
                "map" => "map(string)",
                _ => word,
            };
            let error =
                Diagnostic::error("Quoted type", "Types were written in quotes only up to Terraform 0.11.");
            self.report(error.at(expr.span).with_hint(eco_format!("Write type = {example}.")));
            return None;
        }
        match expr.as_keyword() {
            Some("list") => Some(Type::list(Type::Dynamic).into()),
            Some("map") => Some(Type::map(Type::Dynamic).into()),
            _ => self.ok(planscope_eval::type_constraint(expr)),
        }
    }

    /// Decodes a default. An invalid one becomes null, so that the variable is not also reported as unset.
    fn default(&mut self, attribute: &Attribute, constraint: &Constraint, nullable: bool) -> Setting<Value> {
        const INVALID: &str = "Invalid default value";
        let given = constant::evaluate(&attribute.expr, &mut self.diagnostics);
        if !nullable && given.as_ref().is_some_and(Value::is_null) {
            let detail = "The default cannot be null, because nullable is false.";
            self.error(attribute.expr.span, INVALID, detail);
        }
        let converted = given.map(|given| constraint.apply(&given)).transpose().unwrap_or_else(|error| {
            let detail = eco_format!("The default does not fit the type: {error}.");
            self.error(attribute.expr.span, INVALID, detail);
            None
        });
        Setting { value: converted.unwrap_or(Value::NULL), span: attribute.span }
    }

    fn deprecation(&mut self, block: &Block) -> Option<EcoString> {
        let expr = &block.body.attribute("deprecated")?.expr;
        let message = self.string(expr)?;
        if message.trim().is_empty() && FlavorRule::DeprecationNeedsMessage.holds(self.flavor) {
            let detail = "\"deprecated\" must say what to use instead.";
            self.error(block.span, "Empty deprecation message", detail);
        }
        Some(message)
    }

    fn validations(&mut self, body: &Body, name: &EcoString) -> Vec<Condition> {
        let validations = self.conditions(body, "validation");
        let own = Subject::Variable(name.clone());
        for Condition { condition, .. } in &validations {
            let unrelated = !references([condition]).any(|reference| reference.subject == own);
            if unrelated && !condition.references().is_empty() {
                let detail = eco_format!("It must refer to {own}.");
                self.error(condition.span, "Invalid validation condition", detail);
            }
        }
        validations
    }

    pub(super) fn locals(&mut self, block: &Block) {
        for nested in &block.body.blocks {
            let detail = "A locals block holds only arguments.";
            let error = Diagnostic::error("Unsupported block type", detail).at(nested.kind.span);
            self.report(error.with_hint(eco_format!("For an object, write {} = {{ … }}.", nested.kind.text)));
        }
        for Attribute { name, expr, span } in &block.body.attributes {
            self.check_name(&name.text, name.span, "local value name");
            let local = Local { name: name.text.clone(), expr: expr.clone(), header: name.span, span: *span };
            let entry = (name.text.clone(), local);
            self.declare("local value", |module| &mut module.locals, |it| it.header, entry);
        }
    }

    pub(super) fn output(&mut self, block: &Block) {
        self.only(block, &OUTPUT);
        let (name, body) = (self.name(block, 0, "output name"), &block.body);
        let invalid = Expr { kind: ExprKind::Invalid, span: block.header };
        let output = Output {
            name: name.clone(),
            description: self.text(body, "description"),
            expr: self.required(block, "value").cloned().unwrap_or(invalid),
            constraint: self.constraint(body),
            sensitive: self.flag(body, "sensitive").unwrap_or(false),
            ephemeral: self.flag(body, "ephemeral").unwrap_or(false),
            deprecated: self.deprecation(block),
            depends_on: self.depends_on(body),
            preconditions: self.conditions(body, "precondition"),
            header: block.header,
            span: block.span,
        };
        self.declare("output", |module| &mut module.outputs, |it| it.header, (name, output));
    }

    pub(super) fn conditions(&mut self, body: &Body, kind: &str) -> Vec<Condition> {
        self.blocks(body, kind, &[]).into_iter().filter_map(|block| self.condition(block)).collect()
    }

    fn condition(&mut self, block: &Block) -> Option<Condition> {
        self.only(block, &CONDITION);
        let (condition, message) =
            self.required(block, "condition").zip(self.required(block, "error_message"))?;
        if condition.references().is_empty() {
            let summary = eco_format!("Invalid {} condition", block.kind.text);
            self.error(condition.span, summary, "The condition refers to nothing, so it checks nothing.");
        }
        Some(Condition { condition: condition.clone(), error_message: message.clone(), span: block.span })
    }
}
