//! Decodes a template into a [`Template`]. This takes two steps, because `Fn::ForEach` cannot be expanded until the
//! parameters have values.

mod dialect;
mod extensions;
mod lower;
mod packaging;
mod resource;
mod sub;
pub(crate) mod transforms;

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{Diagnostic, Side, Span};
use planscope_value::{Marks, Value};

use self::extensions::Expander;
use self::lower::{DeclaredNames, Lowerer};
use self::transforms::Transforms;
use crate::Deployment;
use crate::context::Context;
use crate::document::{self, check_keys, check_name, object};
use crate::evaluate::Scope;
use crate::parameters::{ParameterDeclaration, Parameters};
use crate::template::{Expr, Loops, MappingEntries, Mappings, Named, Output, Rule, Template};
use crate::tree::{items_at, literal, members_at, scalar};

const SECTIONS: [&str; 11] = [
    "AWSTemplateFormatVersion",
    "Description",
    "Metadata",
    "Transform",
    "Parameters",
    "Rules",
    "Mappings",
    "Conditions",
    "Resources",
    "Outputs",
    "Hooks",
];

const QUOTAS: [(&str, usize); 4] =
    [("Resources", 500), ("Parameters", 200), ("Mappings", 200), ("Outputs", 200)];

/// The first step: a template with its parameters and transforms read, but not yet its resources.
pub(crate) struct ParsedTemplate {
    /// The tree as the user wrote it, including the macro calls that are removed from `root`.
    pub(crate) written: Node,
    root: Node,
    transforms: Transforms,
    pub(crate) parameters: Parameters,
}

impl ParsedTemplate {
    pub(crate) fn read(deployment: &Deployment<'_>, side: Side, context: &mut Context<'_>) -> Option<Self> {
        let (file, root, features) = document::parse(deployment.template, side, context);
        let mut root = unwrapped(root?);
        if let Some(error) = packaging::not_a_template(&root) {
            context.report_certain(error);
            return None;
        }
        if let Some(problem) = packaging::needs_rain(&root) {
            let is_error = problem.is_error();
            context.report_certain(problem);
            context.unfinished.extend(is_error.then_some(file));
        }
        dialect::apply(&mut root, &features, context);
        let written = root.clone();
        let transforms = Transforms::read(&mut root, context);
        check_sections(&root, &transforms, context);
        let declared = section(&root, "Parameters", context);
        let declared = declared.iter().map(|(name, body)| ParameterDeclaration::read(name, body, context));
        let parameters = Parameters::read(declared.collect(), deployment, side, context);
        Some(Self { written, root, transforms, parameters })
    }

    pub(crate) fn mappings(&self, context: &mut Context<'_>) -> Mappings {
        let declared = section(&self.root, "Mappings", context);
        declared.iter().map(|(name, body)| named(name, body, mapping(name, body, context))).collect()
    }

    pub(crate) fn mapping_entries(&self) -> MappingEntries {
        let declared = members_at(&self.root, "Mappings").iter();
        let mappings = declared.map(|(name, body)| {
            let entries = body.members().iter().flat_map(|(first, row)| {
                row.members()
                    .iter()
                    .map(move |(second, cell)| ([first, second].map(|key| key.value.clone()), cell.span))
            });
            (name.value.clone(), entries.collect())
        });
        mappings.collect()
    }

    /// The second step: expands loops and lowers every expression. `scope` holds the parameters and mappings.
    pub(crate) fn template(&self, scope: &Scope, context: &mut Context<'_>) -> Template {
        let transforms = &self.transforms;
        let (mut expanded, mut loops) = (None, Loops::default());
        if transforms.has_extensions {
            let names = self.names(&self.root);
            let lowerer = Lowerer { context, names: &names, transforms, sees_resources: false };
            let mut expander = Expander::new(lowerer, scope);
            expanded = Some(expander.node(&self.root));
            loops = expander.loops;
        }
        let root = expanded.as_ref().unwrap_or(&self.root);
        check_quotas(root, context);
        let names = self.names(root);
        let mut lowerer = Lowerer { context, names: &names, transforms, sees_resources: false };
        let conditions = lowerer
            .section(root, "Conditions", |lowerer, name, body| Some(lowerer.named_condition(name, body)));
        let rules = lowerer.section(root, "Rules", |lowerer, name, body| Some(lowerer.rule(name, body)));
        lowerer.sees_resources = true;
        Template {
            conditions,
            loops,
            rules: rules.into_values().map(|rule| rule.item).collect(),
            resources: lowerer.section(root, "Resources", Lowerer::resource),
            outputs: lowerer.section(root, "Outputs", Lowerer::output),
        }
    }

    /// The parts that only SAM reads, by address: `Globals`, and a SAM resource's extra keys such as `Connectors`.
    pub(crate) fn serverless_inputs(&self, context: &mut Context<'_>) -> BTreeMap<EcoString, Expr> {
        if !self.transforms.is_serverless {
            return BTreeMap::new();
        }
        let (names, transforms) = (&self.names(&self.root), &self.transforms);
        let mut lowerer = Lowerer { context, names, transforms, sees_resources: true };
        let resources = members_at(&self.root, "Resources").iter();
        let extras = resources.filter_map(|(name, body)| {
            let keys = body.members().iter().filter(|(key, _)| !resource::is_standard_key(&key.value));
            let (first, _) = keys.clone().next()?;
            Some((name.value.clone(), Node { kind: Kind::Object(keys.cloned().collect()), span: first.span }))
        });
        let globals = self.root.get("Globals").map(|node| ("Globals".into(), node.clone()));
        globals.into_iter().chain(extras).map(|(address, node)| (address, lowerer.expr(&node))).collect()
    }

    fn names(&self, root: &Node) -> DeclaredNames {
        let declared = |name| members_at(root, name).iter();
        let keys = |name| declared(name).map(|(key, _)| key.value.clone()).collect();
        let type_of = |(name, body): &(Text, Node)| Some((name.value.clone(), scalar(body.get("Type")?)?));
        let types: BTreeMap<_, _> = declared("Resources").filter_map(type_of).collect();
        let generators = types.iter().filter(|(_, type_name)| resource::generates(type_name));
        let implicit = self.transforms.is_serverless.then(|| "Serverless".into());
        DeclaredNames {
            parameters: keys("Parameters"),
            conditions: keys("Conditions"),
            resources: keys("Resources"),
            generated: generators.map(|(name, _)| name.clone()).chain(implicit).collect(),
            types,
        }
    }
}

/// The template inside a response of `aws cloudformation get-template`, or else `root` itself.
fn unwrapped(root: Node) -> Node {
    root.get("TemplateBody").filter(|body| !body.members().is_empty()).cloned().unwrap_or(root)
}

fn check_sections(root: &Node, transforms: &Transforms, context: &mut Context<'_>) {
    let resources = root.get("Resources");
    if resources.is_none_or(|node| node.kind == Kind::Object(Vec::new())) {
        let start =
            root.members().first().map_or(Span { end: root.span.start, ..root.span }, |(key, _)| key.span);
        let error = Diagnostic::error("No resources", "A template must declare at least one resource.");
        let hint = "Declare it under a top-level \"Resources\" key, in that spelling.";
        context.report(error.at(resources.map_or(start, |node| node.span)).with_hint(hint));
    }
    let known: Vec<&str> =
        SECTIONS.into_iter().chain(transforms.is_serverless.then_some("Globals")).collect();
    check_keys(root, "A template", &known, context);
    if let Some(version) =
        root.get("AWSTemplateFormatVersion").filter(|it| scalar(it).is_none_or(|it| it != "2010-09-09"))
    {
        let detail = "The only AWSTemplateFormatVersion is \"2010-09-09\".";
        context.error("Unknown format version", detail, version.span);
    }
}

/// Only a warning, since AWS raises its quotas from time to time.
fn check_quotas(root: &Node, context: &mut Context<'_>) {
    for (name, body) in root.members() {
        let count = body.members().len();
        if let Some((_, max)) = QUOTAS.iter().find(|(section, max)| name.value == *section && count > *max) {
            let detail = eco_format!("{} has {count} entries, and AWS allows {max}.", name.value);
            let warning = Diagnostic::warning("Over a stack's quota", detail).at(name.span);
            context.report(warning.with_hint("Move some to another stack, or to a nested one."));
        }
    }
}

fn section<'a>(root: &'a Node, name: &str, context: &mut Context<'_>) -> &'a [(Text, Node)] {
    root.get(name).map(|node| object(node, name, context)).unwrap_or_default()
}

fn named<T>(name: &Text, body: &Node, item: T) -> (EcoString, Named<T>) {
    (name.value.clone(), Named { item, name: name.span, whole: name.span.to(body.span) })
}

fn mapping(name: &Text, body: &Node, context: &mut Context<'_>) -> Value {
    check_name(name, "a mapping", context);
    let mut marks = Marks::NONE;
    for (key, row) in object(body, &format!("The mapping {}", name.value), context) {
        for (column, cell) in object(row, &format!("The key {} of a mapping", key.value), context) {
            if let Some(call) =
                (column.value == transforms::FUNCTION).then_some(cell).or(cell.get(transforms::FUNCTION))
            {
                marks.add(&transforms::note_call(call, context));
                marks.provisional = true;
            } else if cell.one_or_many().iter().any(|item| scalar(item).is_none()) {
                let detail = "A mapping is two keys deep, and holds only strings and lists of strings, never functions.";
                context.error("Invalid mapping", detail, cell.span);
            }
        }
    }
    literal(body).with_marks(&marks)
}

impl Lowerer<'_, '_> {
    fn section<T>(
        &mut self,
        root: &Node,
        name: &str,
        read: impl Fn(&mut Self, &Text, &Node) -> Option<T>,
    ) -> BTreeMap<EcoString, Named<T>> {
        let declared = section(root, name, self.context).iter().filter_map(|(name, body)| {
            if name.value.starts_with(transforms::LOOP) {
                self.context.report(transforms::extensions_needed("Fn::ForEach", name.span));
                return None;
            }
            read(self, name, body).map(|item| named(name, body, item))
        });
        declared.collect()
    }

    /// AWS allows some punctuation in a condition's name, but not the colons of a pseudo parameter.
    fn named_condition(&mut self, name: &Text, body: &Node) -> Expr {
        if name.value.contains(':') {
            check_name(name, "a condition", self.context);
        }
        self.condition(body)
    }

    fn output(&mut self, name: &Text, body: &Node) -> Option<Output> {
        check_name(name, "an output", self.context);
        check_keys(body, "An output", &["Value", "Description", "Export", "Condition"], self.context);
        let Some(value) = body.get("Value") else {
            let detail = eco_format!("The output {} needs a Value.", name.value);
            self.context.error("Missing Value", detail, name.span);
            return None;
        };
        let export = body.get("Export");
        if let Some(export) = export.filter(|export| export.get("Name").is_none()) {
            self.context.error("Invalid Export", "An Export is an object with a Name.", export.span);
        }
        Some(Output {
            condition: body.get("Condition").and_then(|node| self.condition_name(node)),
            value: self.expr(value),
            export_name: export.and_then(|export| export.get("Name")).map(|node| self.expr(node)),
        })
    }

    fn rule(&mut self, name: &Text, body: &Node) -> Rule {
        let condition = body.get("RuleCondition").map(|node| self.expr(node));
        let assertions = items_at(body, "Assertions").iter().filter_map(|entry| {
            Some((self.expr(entry.get("Assert")?), entry.get("AssertDescription").and_then(scalar)))
        });
        Rule { name: name.value.clone(), condition, assertions: assertions.collect() }
    }
}
