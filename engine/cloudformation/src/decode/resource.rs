//! Decodes one member of `Resources`.

use ecow::{EcoString, eco_format};
use planscope_plan::{ResourceAttribute, StackAssumption, StackEdge, Unexpanded};
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::Marks;

use super::lower::{Lowerer, is_function};
use super::transforms;
use crate::document::{check_keys, check_name, object};
use crate::schemas::{NESTED_STACK, is_custom};
use crate::template::{Field, Resource, SERVERLESS, unexpanded};
use crate::tree::{members_at, text};

/// The keys of a resource besides its attributes.
const KEYS: [&str; 5] = ["Type", "Condition", "DependsOn", "Description", "Version"];

/// Whether AWS turns a resource of this type into others in the same stack.
pub(super) fn generates(type_name: &str) -> bool {
    unexpanded(type_name).is_some_and(|kind| kind != Unexpanded::NestedStack)
}

/// Whether CloudFormation itself takes this key in a resource. SAM has more.
pub(super) fn is_standard_key(key: &str) -> bool {
    KEYS.contains(&key) || ResourceAttribute::ALL.iter().any(|attribute| attribute.name() == key)
}

impl Lowerer<'_, '_> {
    pub(super) fn resource(&mut self, name: &Text, body: &Node) -> Option<Resource> {
        check_name(name, "a resource", self.context);
        if self.names.parameters.contains(&name.value) {
            let detail = eco_format!("\"{}\" names both a parameter and a resource. Rename one.", name.value);
            self.context.error("Repeated logical id", detail, name.span);
        }
        let Some(Kind::String(type_name)) = body.get("Type").map(|node| &node.kind) else {
            let detail = eco_format!("The resource {} needs a Type that is a plain string.", name.value);
            let error = Diagnostic::error("Missing Type", detail).at(name.span);
            self.context.report(
                error.with_hint("Add one such as \"Type: AWS::S3::Bucket\", indented under the name."),
            );
            return None;
        };
        if !type_name.value.starts_with(SERVERLESS) {
            let attributes = ResourceAttribute::ALL.map(ResourceAttribute::name);
            let known = [&KEYS[..], &attributes].concat();
            check_keys(body, "A resource", &known, self.context);
        }
        self.check_properties(&type_name.value, body);
        Some(Resource {
            marks: self.check_type(name, type_name),
            type_name: type_name.clone(),
            condition: body.get("Condition").and_then(|node| self.condition_name(node)),
            depends_on: body.get("DependsOn").map(|node| self.depends_on(node)).unwrap_or_default(),
            fields: body.members().iter().flat_map(|(key, value)| self.fields(key, value)).collect(),
        })
    }

    fn fields(&mut self, key: &Text, node: &Node) -> Vec<Field> {
        let Some(attribute) = ResourceAttribute::ALL.into_iter().find(|it| key.value == it.name()) else {
            return Vec::new();
        };
        let is_call = matches!(node.members(), [(only, _)] if is_function(&only.value));
        if attribute != ResourceAttribute::Properties || is_call || node.kind == Kind::Null {
            let span = key.span.to(node.span);
            return vec![Field { attribute, name: None, span, value: self.expr(node) }];
        }
        let properties = object(node, "Properties", self.context).iter().map(|(key, node)| {
            let (name, value) = self.member(key, node);
            Field { attribute, name: Some(name), span: key.span.to(node.span), value }
        });
        properties.collect()
    }

    fn depends_on(&mut self, node: &Node) -> Vec<Text> {
        let names = node.one_or_many().iter().filter_map(|item| {
            let Some(name) = text(item) else {
                let detail = "DependsOn takes the name of a resource or a list of them, and no function.";
                self.context.error("Invalid DependsOn", detail, item.span);
                return None;
            };
            self.check_resource(&name.value, StackEdge::DependsOn, name.span).is_none().then_some(name)
        });
        names.collect()
    }

    fn check_type(&mut self, name: &Text, written: &Text) -> Marks {
        let (type_name, schemas) = (written.value.as_str(), self.context.schemas);
        if type_name.starts_with(SERVERLESS) && !self.transforms.is_serverless {
            let error =
                Diagnostic::error("The SAM transform is off", eco_format!("{type_name} is a SAM type."));
            let hint = "Add \"Transform: AWS::Serverless-2016-10-31\" at the top of the template.";
            self.context.report(error.at(written.span).with_hint(hint));
        }
        if unexpanded(type_name).is_some() {
            return transforms::note(name.value.clone(), name.span, self.context);
        }
        if schemas.get(type_name).is_some() {
            return Marks::NONE;
        }
        let problem = match type_name.split("::").collect::<Vec<_>>()[..] {
            // The type may be newer than the schemas, so this is only a warning.
            ["AWS", _, _] => {
                let detail = eco_format!("AWS's schemas of {} have no {type_name}.", schemas.date);
                Some(Diagnostic::warning("Unknown resource type", detail))
            }
            [_, _, _] => None,
            _ => Some(Diagnostic::error(
                "Invalid resource type",
                "A type's name has three parts, as in AWS::S3::Bucket.",
            )),
        };
        if let Some(problem) = problem {
            let known = schemas.types.keys().map(EcoString::as_str);
            self.context.report(problem.at(written.span).suggesting(type_name, known));
        }
        self.context.note(type_name.into(), StackAssumption::Schema, written.span)
    }

    pub(super) fn check_attribute(&mut self, resource: &str, attribute: &str, span: Span) {
        let (schemas, names) = (self.context.schemas, self.names);
        let type_name =
            names.types.get(resource).filter(|it| !is_custom(it) && !self.transforms.is_rewritten);
        let Some((type_name, schema)) = type_name.and_then(|it| Some((it, schemas.get(it)?))) else { return };
        let first = attribute.split('.').next().unwrap_or(attribute);
        let known = || schema.attributes.iter().chain(&schema.properties).map(EcoString::as_str);
        if !first.is_empty()
            && known().all(|name| name != first)
            && (type_name != NESTED_STACK || first != "Outputs")
        {
            let detail = eco_format!("In AWS's schemas of {}, {type_name} has no \"{first}\".", schemas.date);
            let hint = match schema.attributes.is_empty() {
                true => "Use Ref for its physical id.".into(),
                false => eco_format!("It has {}. Ref gives its physical id.", schema.attributes.join(", ")),
            };
            let warning = Diagnostic::warning("Unknown attribute", detail).at(span).with_hint(hint);
            self.context.report(warning.suggesting(first, known()));
        }
    }

    fn check_properties(&mut self, type_name: &str, body: &Node) {
        let schemas = self.context.schemas;
        let is_open = is_custom(type_name) || self.transforms.is_rewritten;
        let Some(known) = schemas.get(type_name).filter(|_| !is_open).map(|schema| &schema.properties) else {
            return;
        };
        for (key, _) in members_at(body, "Properties") {
            if !known.contains(&key.value) && !is_function(&key.value) {
                let detail = eco_format!(
                    "In AWS's schemas of {}, {type_name} takes no \"{}\".",
                    schemas.date,
                    key.value
                );
                let warning = Diagnostic::warning("Unknown property", detail).at(key.span);
                self.context.report(warning.suggesting(&key.value, known.iter().map(EcoString::as_str)));
            }
        }
    }
}
