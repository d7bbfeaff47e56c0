//! A template resolved under its parameters: which resources exist, what each one reads, and their order.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_graph::{Graph, NodeId};
use planscope_plan::{ResourceAttribute, Section, StackEdge};
use planscope_secrets::holds_stand_in;
use planscope_syntax::json::Text;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Value};

use crate::context::Context;
use crate::decode::ParsedTemplate;
use crate::evaluate::{ConditionValue, Dependency, Evaluator, ResourceResolver, Scope, as_bool, unknown};
use crate::parameters::ParameterValues;
use crate::template::{Expr, Field, MappingEntries, Resource, Template};

pub(crate) struct ResolvedStack {
    pub(crate) parsed: ParsedTemplate,
    pub(crate) template: Template,
    pub(crate) scope: Scope,
    pub(crate) mapping_entries: MappingEntries,
    /// What each condition, resource and output reads, in the branches that are taken.
    pub(crate) reads: BTreeMap<(Section, EcoString), Vec<Dependency>>,
    /// The resources whose conditions hold, each after those that it depends on.
    pub(crate) order: Vec<EcoString>,
}

/// A resource with its fields evaluated.
#[derive(Default)]
pub(crate) struct EvaluatedResource {
    /// The fields that have a value.
    pub(crate) fields: BTreeMap<FieldKey, EvaluatedField>,
    /// The fields that evaluate to `AWS::NoValue`. They are kept for what they read.
    pub(crate) dropped: BTreeMap<FieldKey, EvaluatedField>,
    pub(crate) marks: Marks,
}

/// An attribute, with the name of the property if it is `Properties`.
pub(crate) type FieldKey = (ResourceAttribute, Option<EcoString>);

pub(crate) struct EvaluatedField {
    pub(crate) value: Value,
    pub(crate) reads: Vec<Dependency>,
    /// Whether a stand-in chose an `Fn::If` branch, a mapping entry or a list item in this field.
    pub(crate) stand_in_chose: bool,
    pub(crate) span: Span,
}

impl EvaluatedResource {
    /// The field, even if it evaluates to `AWS::NoValue`.
    pub(crate) fn written_field(&self, key: &FieldKey) -> Option<&EvaluatedField> {
        self.fields.get(key).or_else(|| self.dropped.get(key))
    }

    pub(crate) fn value(&self, key: &FieldKey) -> Option<&Value> {
        self.fields.get(key).map(|field| &field.value)
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Value> {
        self.value(&(ResourceAttribute::Properties, Some(name.into())))
    }

    fn add(&mut self, field: &Field, value: Value, evaluator: &Evaluator<'_, '_>) {
        self.marks.add(&value.deep_marks());
        let is_whole = field.attribute == ResourceAttribute::Properties && field.name.is_none();
        let parts = match value.as_attributes().filter(|_| is_whole) {
            Some(all) => all
                .iter()
                .map(|(name, it)| (Some(name.clone()), it.clone().with_marks(value.marks())))
                .collect(),
            None => vec![(field.name.clone(), value)],
        };
        let (reads, stand_in_chose) = (&evaluator.reads, evaluator.stand_in_chose);
        for (name, value) in parts {
            let fields = if value.is_null() { &mut self.dropped } else { &mut self.fields };
            let evaluated = EvaluatedField { value, reads: reads.clone(), stand_in_chose, span: field.span };
            fields.insert((field.attribute, name), evaluated);
        }
    }
}

impl ResolvedStack {
    pub(crate) fn new(
        parsed: ParsedTemplate,
        parameters: ParameterValues,
        context: &mut Context<'_>,
    ) -> Self {
        let scope = Scope { parameters, mappings: parsed.mappings(context), ..Scope::default() };
        let mut stack = Self {
            template: parsed.template(&scope, context),
            scope,
            mapping_entries: parsed.mapping_entries(),
            parsed,
            reads: BTreeMap::new(),
            order: Vec::new(),
        };
        stack.decide_conditions(context);
        stack.check_rules(context);
        stack.collect_reads(context);
        stack
    }

    /// The resource, unless its condition is false.
    pub(crate) fn resource(&self, name: &str) -> Option<&Resource> {
        self.template.resources.get(name).map(|it| &it.item).filter(|it| self.holds(it.condition.as_ref()))
    }

    pub(crate) fn entry(&self, mapping: &str, first: &str, second: &str) -> Option<&Value> {
        self.scope.mappings.get(mapping)?.item.get(first)?.get(second)
    }

    pub(crate) fn holds(&self, condition: Option<&Text>) -> bool {
        self.condition_value(condition).is_none_or(|it| it.holds)
    }

    pub(crate) fn condition_value(&self, condition: Option<&Text>) -> Option<&ConditionValue> {
        self.scope.conditions.get(&condition?.value)
    }

    /// Whether the resource has a condition whose result depends on a stand-in.
    pub(crate) fn is_undecided(&self, name: &str) -> bool {
        let condition = self.template.resources.get(name).and_then(|it| it.item.condition.as_ref());
        self.condition_value(condition).is_some_and(|it| it.marks.provisional)
    }

    /// The parameters behind `read`: the parameter itself, or all those that a condition reads.
    pub(crate) fn parameters_behind<'a>(
        &'a self,
        read: &'a Dependency,
    ) -> impl Iterator<Item = &'a EcoString> {
        let condition_value =
            self.scope.conditions.get(&read.name).filter(|_| read.section == Section::Conditions);
        let direct = Some(&read.name).filter(|_| read.section == Section::Parameters);
        condition_value.into_iter().flat_map(|it| &it.parameters).chain(direct)
    }

    pub(crate) fn dependencies(&self, name: &str) -> impl Iterator<Item = &Dependency> {
        let reads = self.reads.get(&(Section::Resources, name.into()));
        reads.into_iter().flatten().filter(|read| read.section == Section::Resources)
    }

    pub(crate) fn evaluate(
        &self,
        name: &str,
        resources: ResourceResolver<'_>,
        context: &mut Context<'_>,
    ) -> EvaluatedResource {
        let Some(resource) = self.resource(name) else { return EvaluatedResource::default() };
        let mut evaluator = self.evaluator(name.into(), resource.condition.as_ref(), resources, context);
        let mut evaluated =
            EvaluatedResource { marks: resource.marks.clone(), ..EvaluatedResource::default() };
        for field in &resource.fields {
            evaluator.reads.clear();
            evaluator.stand_in_chose = false;
            let value = evaluator.value(&field.value);
            evaluated.add(field, value, &evaluator);
        }
        evaluated.marks.add(&evaluator.marks);
        evaluated
    }

    /// Evaluates an output to its value or, if it is exported, to `{Value, Export}`. `None` if its condition is
    /// false.
    pub(crate) fn output(
        &self,
        name: &str,
        resources: ResourceResolver<'_>,
        context: &mut Context<'_>,
    ) -> Option<(Value, Vec<Dependency>)> {
        let output =
            &self.template.outputs.get(name).filter(|it| self.holds(it.item.condition.as_ref()))?.item;
        let subject = Section::Outputs.address(name).into();
        let mut evaluator = self.evaluator(subject, output.condition.as_ref(), resources, context);
        let value = evaluator.value(&output.value);
        if value.size().is_some() && !value.marks().provisional {
            let error = Diagnostic::error("Invalid output", "An output's Value must be a string.")
                .at(output.value.span);
            evaluator.fail(error.with_hint("Use Fn::Join to make one of a list."));
        }
        let value = match &output.export_name {
            Some(export) => Value::object([("Value", value), ("Export", evaluator.value(export))]),
            None => value,
        };
        Some((value, evaluator.reads))
    }

    fn evaluator<'a, 'c>(
        &'a self,
        subject: EcoString,
        condition: Option<&Text>,
        resources: ResourceResolver<'a>,
        context: &'a mut Context<'c>,
    ) -> Evaluator<'a, 'c> {
        let mut evaluator = Evaluator::new(&self.scope, context, resources);
        evaluator.subject = Some(subject);
        evaluator.marks = self.condition_value(condition).map(|it| it.marks.clone()).unwrap_or_default();
        evaluator
    }

    /// The names of the conditions, each after the conditions that it refers to.
    pub(crate) fn conditions_in_order(&self) -> Vec<EcoString> {
        let conditions = &self.template.conditions;
        let named =
            |name: &EcoString| conditions.get(name).map(|it| it.item.conditions()).unwrap_or_default();
        in_order(conditions.keys(), |name| named(name).into_iter().map(|it| &it.value))
    }

    fn decide_conditions(&mut self, context: &mut Context<'_>) {
        for name in self.conditions_in_order() {
            let Some(expr) = self.template.conditions.get(&name).map(|it| &it.item) else { continue };
            let (holds, marks, reads) = decide(expr, &self.scope, context);
            let parameters: BTreeSet<EcoString> =
                reads.iter().flat_map(|read| self.parameters_behind(read)).cloned().collect();
            self.scope.conditions.insert(name.clone(), ConditionValue { holds, marks, parameters });
            self.reads.insert((Section::Conditions, name), reads);
        }
    }

    fn check_rules(&self, context: &mut Context<'_>) {
        let mut is_certainly = |wanted: bool, expr: &Expr| {
            let (holds, marks, reads) = decide(expr, &self.scope, context);
            let names = reads.iter().flat_map(|read| self.parameters_behind(read));
            let mut values = names.filter_map(|name| self.scope.parameters.get(name));
            holds == wanted && !marks.provisional && !values.any(holds_stand_in)
        };
        let mut broken = Vec::new();
        for rule in &self.template.rules {
            if rule.condition.as_ref().is_none_or(|condition| is_certainly(true, condition)) {
                let failed = rule.assertions.iter().filter(|(test, _)| is_certainly(false, test));
                broken.extend(failed.map(|it| (rule, it)));
            }
        }
        for (rule, (test, description)) in broken {
            let error =
                Diagnostic::error("Rule failed", eco_format!("The parameters break the rule {}.", rule.name));
            context.report(Diagnostic {
                hint: description.clone(),
                address: Some(eco_format!("Rules.{}", rule.name)),
                ..error.at(test.span)
            });
        }
    }

    /// Evaluates each resource and output with all resources unknown, to fill `reads` and `order`.
    fn collect_reads(&mut self, context: &mut Context<'_>) {
        let mut found = BTreeMap::new();
        for (name, resource) in &self.template.resources {
            let Resource { condition, depends_on, .. } = &resource.item;
            let evaluated = self.evaluate(name, &unknown, context);
            let fields = evaluated.fields.into_values().chain(evaluated.dropped.into_values());
            let listed = depends_on.iter().filter(|_| self.holds(condition.as_ref()));
            let listed = listed.map(|name| named_read(Section::Resources, name, StackEdge::DependsOn));
            let reads = fields.flat_map(|field| field.reads).chain(listed).collect();
            let reads = self.finish_reads(reads, condition.as_ref(), name, context);
            found.insert((Section::Resources, name.clone()), reads);
        }
        for (name, output) in &self.template.outputs {
            let reads = self.output(name, &unknown, context).map(|(_, reads)| reads).unwrap_or_default();
            let reader = Section::Outputs.address(name);
            let reads = self.finish_reads(reads, output.item.condition.as_ref(), &reader, context);
            found.insert((Section::Outputs, name.clone()), reads);
        }
        self.reads.extend(found);
        let active = self.template.resources.keys().filter(|name| self.resource(name).is_some());
        self.order = in_order(active, |name| self.dependencies(name).map(|read| &read.name));
    }

    /// Adds the reader's own condition to `reads`, and reports each read of a resource whose condition is false.
    fn finish_reads(
        &self,
        mut reads: Vec<Dependency>,
        condition: Option<&Text>,
        reader: &str,
        context: &mut Context<'_>,
    ) -> Vec<Dependency> {
        reads.extend(condition.map(|name| named_read(Section::Conditions, name, StackEdge::Condition)));
        reads.sort_by_key(|read| read.span);
        let is_assumed = |read: &Dependency| {
            read.section == Section::Conditions
                && self.scope.conditions.get(&read.name).is_some_and(|it| it.marks.provisional)
        };
        for read in reads.iter().filter(|read| read.section == Section::Resources) {
            let target = self.template.resources.get(&read.name).and_then(|it| it.item.condition.as_ref());
            let Some(condition) = target.filter(|_| !self.holds(target)) else { continue };
            let detail =
                eco_format!("{reader} needs {}, whose condition {} is false.", read.name, condition.value);
            let mut error = Diagnostic::error("Reference to a resource that is not created", detail)
                .at(read.span)
                .with_label(condition.span, "This condition is false.")
                .with_hint(eco_format!("Give {reader} the same Condition, or choose with Fn::If."));
            error.address = Some(reader.into());
            match self.is_undecided(&read.name) || reads.iter().any(is_assumed) {
                true => context.report_doubtful(error, "That rests on an assumption."),
                false => context.report(error),
            }
        }
        reads
    }
}

fn named_read(section: Section, name: &Text, edge: StackEdge) -> Dependency {
    Dependency { section, name: name.value.clone(), attribute: None, edge, span: name.span }
}

/// Evaluates a condition. Returns whether it holds, the assumptions behind that, and what it reads.
fn decide(expr: &Expr, scope: &Scope, context: &mut Context<'_>) -> (bool, Marks, Vec<Dependency>) {
    let mut evaluator = Evaluator::early(scope, context);
    let mut value = evaluator.value(expr);
    if as_bool(&value).is_none() && !value.deep_marks().provisional {
        let error =
            Diagnostic::error("Invalid condition", "A condition must be true or false.").at(expr.span);
        value = evaluator.fail(error.with_hint("Compare the value with Fn::Equals."));
    }
    let mut marks = value.deep_marks().union(&evaluator.marks).without_secrecy();
    // Reading a provisional condition does not make this one provisional, unless that affected the result.
    marks.provisional = value.deep_marks().provisional;
    (as_bool(&value).unwrap_or(true), marks, evaluator.reads)
}

/// Sorts the names so that each comes after those that it needs. The members of a cycle come in any order.
fn in_order<'a, I: Iterator<Item = &'a EcoString>>(
    names: impl Iterator<Item = &'a EcoString>,
    needs: impl Fn(&'a EcoString) -> I,
) -> Vec<EcoString> {
    let mut graph = Graph::default();
    let nodes: BTreeMap<&EcoString, NodeId> = names.map(|name| (name, graph.add_node(name))).collect();
    for (name, &from) in &nodes {
        for &to in needs(name).filter_map(|needed| nodes.get(needed)) {
            graph.add_edge(from, to, ());
        }
    }
    graph.components().into_iter().flatten().map(|node| (*graph.node(node)).clone()).collect()
}
