//! Lowers a tree to expressions. Shapes and names are checked here, so branches that are not taken are checked too.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_plan::StackEdge;
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Number, Value};

use super::transforms::{self, Transforms};
use crate::context::{Context, provisional};
use crate::template::{Expr, ExprKind, Function, PSEUDO_PARAMETERS, Reference, SIGNATURES, Signature};
use crate::tree::{literal, text};

/// What a template declares.
#[derive(Default)]
pub(super) struct DeclaredNames {
    pub(super) parameters: BTreeSet<EcoString>,
    pub(super) conditions: BTreeSet<EcoString>,
    pub(super) resources: BTreeSet<EcoString>,
    /// The type of each resource.
    pub(super) types: BTreeMap<EcoString, EcoString>,
    /// The name prefixes of the resources that a transform or a module may add.
    pub(super) generated: Vec<EcoString>,
}

pub(super) struct Lowerer<'a, 'c> {
    pub(super) context: &'a mut Context<'c>,
    pub(super) names: &'a DeclaredNames,
    pub(super) transforms: &'a Transforms,
    /// False where a value is needed before any resource exists.
    pub(super) sees_resources: bool,
}

impl Lowerer<'_, '_> {
    pub(super) fn expr(&mut self, node: &Node) -> Expr {
        let kind = match &node.kind {
            Kind::Null => self.null(node.span),
            Kind::Bool(value) => ExprKind::Scalar(Value::bool(*value)),
            Kind::Number(written) => {
                let number = Number::parse(written).filter(|number| number.to_string() == *written);
                ExprKind::Scalar(number.map_or_else(|| written.clone().into(), Value::number))
            }
            Kind::String(text) => ExprKind::Scalar(text.value.clone().into()),
            Kind::Array(items) => ExprKind::List(items.iter().map(|item| self.expr(item)).collect()),
            Kind::Object(members) => match members.as_slice() {
                [(key, argument)] if is_function(&key.value) => self.function(key, argument, node),
                _ => self.object(members),
            },
        };
        Expr { kind, span: node.span }
    }

    fn object(&mut self, members: &[(Text, Node)]) -> ExprKind {
        let is_call = |key: &&Text| is_function(&key.value) && key.value != transforms::FUNCTION;
        if let Some(key) = members.iter().map(|(key, _)| key).find(is_call) {
            let detail =
                eco_format!("{} has other keys beside it, so it is taken for plain data.", key.value);
            let warning = Diagnostic::warning("Not a function call", detail).at(key.span);
            self.context.report(
                warning.with_hint("A function must be the only key of its object. Check the indentation."),
            );
        }
        ExprKind::Object(members.iter().map(|(key, value)| self.member(key, value)).collect())
    }

    pub(super) fn member(&mut self, key: &Text, value: &Node) -> (EcoString, Expr) {
        let expr = match key.value == transforms::FUNCTION {
            true => Expr { kind: self.macro_call(value, value), span: value.span },
            false => self.expr(value),
        };
        (key.value.clone(), expr)
    }

    /// `{"Condition": "Name"}` is a function only where a condition is expected.
    pub(super) fn condition(&mut self, node: &Node) -> Expr {
        match node.get("Condition").filter(|_| node.members().len() == 1) {
            Some(name) => {
                let kind = self.condition_name(name).map_or_else(invalid, ExprKind::Condition);
                Expr { kind, span: node.span }
            }
            None => self.expr(node),
        }
    }

    pub(super) fn condition_name(&mut self, node: &Node) -> Option<Text> {
        let Some(name) = text(node) else {
            let detail = "Only a name from Conditions can stand here.";
            self.context.error("Expected a condition's name", detail, node.span);
            return None;
        };
        if !self.names.conditions.contains(&name.value) {
            let detail = eco_format!("Conditions has no \"{}\".", name.value);
            let error = Diagnostic::error("Unresolved condition", detail).at(name.span);
            let known = self.names.conditions.iter().map(EcoString::as_str);
            self.context
                .report(error.with_hint("Declare it under Conditions.").suggesting(&name.value, known));
        }
        Some(name)
    }

    fn null(&mut self, span: Span) -> ExprKind {
        if !self.transforms.is_serverless {
            let detail = "A template cannot hold null, or a key with nothing after it.";
            let error = Diagnostic::error("Null value", detail);
            self.context
                .report(error.at(span).with_hint("Give it a value, remove it, or write !Ref AWS::NoValue."));
        }
        ExprKind::Opaque(Value::NULL)
    }

    fn function(&mut self, key: &Text, argument: &Node, call: &Node) -> ExprKind {
        let (found, usage) = match key.value.as_str() {
            "Ref" => (
                text(argument).map(|name| self.reference(name.value, None, StackEdge::Ref, call.span)),
                "Ref takes the name of a parameter or a resource.",
            ),
            "Fn::GetAtt" => (
                self.get_att(argument, call.span),
                "Fn::GetAtt takes a resource's name and an attribute, as a list of two or as \"Name.Attribute\".",
            ),
            "Fn::If" => (self.branch(argument), "Fn::If takes a list of a condition's name and two values."),
            "Fn::Sub" => (self.sub(argument), "Fn::Sub takes a string, or a list of a string and an object."),
            transforms::FUNCTION => return self.macro_call(argument, call),
            name => {
                return match SIGNATURES.iter().find(|signature| signature.name == name) {
                    Some(signature) => self.call(signature, argument, call.span),
                    None => self.unknown_function(key, call),
                };
            }
        };
        found.unwrap_or_else(|| self.misused(&key.value, usage, argument, call.span))
    }

    fn misused(&mut self, name: &str, usage: &str, argument: &Node, span: Span) -> ExprKind {
        if let Some(call) = argument.get(transforms::FUNCTION) {
            return self.macro_call(call, argument);
        }
        self.context.error(&format!("Invalid {name}"), usage, span);
        invalid()
    }

    fn call(&mut self, signature: &Signature, argument: &Node, span: Span) -> ExprKind {
        let function = signature.function;
        // YAML-to-JSON converters write null for a bare `!GetAZs`.
        if function == Function::GetAZs && argument.kind == Kind::Null {
            let detail = "This is taken for the stack's region, but AWS may refuse it.";
            let warning = Diagnostic::warning("Null value", detail);
            self.context.report(warning.at(span).with_hint("Write \"\" in the place of null."));
            return ExprKind::Call(function, vec![string("", span)]);
        }
        let nodes = match (signature.arguments, &argument.kind) {
            (None, _) => std::slice::from_ref(argument),
            (Some((min, max)), Kind::Array(items)) if (min..=max).contains(&items.len()) => items,
            _ => return self.misused(signature.name, &function.usage().1, argument, span),
        };
        match (function, nodes) {
            (Function::Length | Function::ToJsonString, _) => self.require_extensions(signature.name, span),
            (Function::FindInMap, [.., last]) if nodes.len() == 4 => match last.get("DefaultValue") {
                Some(_) => self.require_extensions("A DefaultValue in Fn::FindInMap", span),
                None => return self.misused(signature.name, &function.usage().1, argument, span),
            },
            _ => {}
        }
        let is_logic = matches!(function, Function::And | Function::Or | Function::Not);
        let arguments =
            nodes.iter().map(|node| if is_logic { self.condition(node) } else { self.expr(node) });
        ExprKind::Call(function, arguments.collect())
    }

    fn require_extensions(&mut self, what: &str, span: Span) {
        if !self.transforms.has_extensions {
            self.context.report(transforms::extensions_needed(what, span));
        }
    }

    fn get_att(&mut self, argument: &Node, span: Span) -> Option<ExprKind> {
        let (name, attribute) = match &argument.kind {
            Kind::String(dotted) => {
                let (name, attribute) = dotted.value.split_once('.').filter(|(_, rest)| !rest.is_empty())?;
                (name.into(), string(attribute, span))
            }
            Kind::Array(items) => match items.as_slice() {
                [name, attribute] => (text(name)?.value, self.expr(attribute)),
                _ => return None,
            },
            _ => return None,
        };
        Some(self.reference(name, Some(attribute), StackEdge::GetAtt, span))
    }

    fn branch(&mut self, argument: &Node) -> Option<ExprKind> {
        let Kind::Array(items) = &argument.kind else { return None };
        let [condition, yes, no] = items.as_slice() else { return None };
        text(condition)?;
        Some(ExprKind::If(self.condition_name(condition)?, Box::new([self.expr(yes), self.expr(no)])))
    }

    pub(super) fn reference(
        &mut self,
        name: EcoString,
        attribute: Option<Expr>,
        edge: StackEdge,
        span: Span,
    ) -> ExprKind {
        let is_value = self.names.parameters.contains(&name) || PSEUDO_PARAMETERS.contains(&name.as_str());
        if attribute.is_some() && is_value {
            let detail = eco_format!("\"{name}\" is a parameter, and only a resource has attributes.");
            self.context
                .report(Diagnostic::error("Invalid Fn::GetAtt", detail).at(span).with_hint("Use Ref."));
            return invalid();
        }
        if !is_value && !self.sees_resources && self.names.resources.contains(&name) {
            let detail =
                eco_format!("This value is needed before any resource exists, so it cannot use \"{name}\".");
            self.context.report(
                Diagnostic::error("Reference to a resource", detail).at(span).with_hint("Use a parameter."),
            );
            return invalid();
        }
        if !is_value && let Some(marks) = self.check_resource(&name, edge, span) {
            let attribute =
                attribute.and_then(|it| if let ExprKind::Scalar(it) = it.kind { Some(it) } else { None });
            let suffix =
                attribute.as_ref().and_then(Value::as_str).map(|it| format!(".{it}")).unwrap_or_default();
            return ExprKind::Opaque(provisional(format!("<{name}{suffix}>").into()).with_marks(&marks));
        }
        if let Some(Expr { kind: ExprKind::Scalar(attribute), .. }) = &attribute {
            self.check_attribute(&name, attribute.as_str().unwrap_or_default(), span);
        }
        ExprKind::Reference(Reference { name, attribute: attribute.map(Box::new), edge })
    }

    /// Reports a resource name that is not declared. If a transform may declare it, returns the mark of that
    /// assumption instead.
    pub(super) fn check_resource(&mut self, name: &str, edge: StackEdge, span: Span) -> Option<Marks> {
        let names = self.names;
        if names.resources.contains(name) {
            return None;
        }
        if self.transforms.is_rewritten
            || names.generated.iter().any(|start| name.starts_with(start.as_str()))
        {
            return Some(transforms::note(name.into(), span, self.context));
        }
        let takes_values = matches!(edge, StackEdge::Ref | StackEdge::Sub);
        let values = names.parameters.iter().map(EcoString::as_str).chain(PSEUDO_PARAMETERS);
        let known = names.resources.iter().map(EcoString::as_str).chain(values.filter(|_| takes_values));
        let wanted = if takes_values { "parameter or resource" } else { "resource" };
        let detail = eco_format!("The template has no {wanted} \"{name}\".");
        let error = Diagnostic::error("Unresolved reference", detail);
        let hint = match edge {
            StackEdge::Sub => eco_format!("Declare it, or write ${{!{name}}} to keep the text as it is."),
            StackEdge::Ref if name.contains('.') => "To read an attribute, use Fn::GetAtt.".into(),
            _ => "Declare it, or correct the name.".into(),
        };
        self.context.report(error.at(span).with_hint(hint).suggesting(name, known));
        None
    }

    fn macro_call(&mut self, call: &Node, written: &Node) -> ExprKind {
        let marks = transforms::note_call(call, self.context);
        ExprKind::Opaque(provisional(literal(written)).with_marks(&marks))
    }

    fn unknown_function(&mut self, key: &Text, call: &Node) -> ExprKind {
        let name = key.value.as_str();
        let known =
            SIGNATURES.iter().map(|signature| signature.name).chain(["Fn::GetAtt", "Fn::If", "Fn::Sub"]);
        let error = match name.starts_with(transforms::LOOP) {
            true => transforms::extensions_needed("Fn::ForEach", key.span),
            false => Diagnostic::error("Unknown function", eco_format!("CloudFormation has no {name}."))
                .at(key.span)
                .with_hint("If it belongs to a preprocessor, give planscope the template which that writes.")
                .suggesting(name, known),
        };
        self.context.report(match name.eq_ignore_ascii_case("Fn::Ref") {
            true => error.with_hint("Did you mean \"Ref\"?"),
            false => error,
        });
        ExprKind::Opaque(provisional(literal(call)))
    }
}

pub(super) fn is_function(key: &str) -> bool {
    key == "Ref" || key.starts_with("Fn::")
}

pub(super) fn string(text: &str, span: Span) -> Expr {
    Expr { kind: ExprKind::Scalar(text.into()), span }
}

fn invalid() -> ExprKind {
    ExprKind::Opaque(provisional("<invalid>".into()))
}
