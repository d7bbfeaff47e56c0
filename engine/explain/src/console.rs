//! Evaluates expressions for the console, and for hovering in the editor.

use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_plan::{Address, NodeKind};
use planscope_secrets::{NameContext, masked_value};
use planscope_syntax::{Diagnostic, Side, Span};
use planscope_value::{Origin, Quoted, Value, View, is_identifier};

use crate::Explainer;
use crate::chain::NOT_PLANNED;
use crate::explanation::listed;
use crate::values::unknowns;

const MAX_LINE_WIDTH: usize = 72;
const MAX_INSTANCES: usize = 4;
const MAX_MODULES: usize = 200;
const MAX_LINES_UNDER_POINTER: usize = 14;
const MAX_LINES: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EvaluatedValue {
    /// As HCL, with secrets masked.
    pub text: String,
    /// Sentences on what it waits for, and on the stand-ins that it rests on.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// Each value with the address of its instance. If all instances agree, there is one value with an empty
    /// address.
    pub values: Vec<(EcoString, EvaluatedValue)>,
    /// How many further instances there are.
    pub more: usize,
}

impl Explainer<'_> {
    /// The value that the plan gives an expression in a module instance. The root's address is empty.
    pub fn evaluate(&self, module: &str, expression: &str) -> Result<EvaluatedValue, Diagnostic> {
        let trace = self.trace(Side::After).ok_or_else(|| {
            Diagnostic::error(
                "Nothing to evaluate in",
                "Only a Terraform or OpenTofu configuration has expressions.",
            )
        })?;
        Ok(self.evaluation(&trace.evaluate(module, expression)?, MAX_LINES))
    }

    /// The module instances in which an expression can be evaluated, other than the root.
    pub fn modules(&self) -> Vec<String> {
        let instances = self.plan.changes.iter().chain(&self.plan.reads);
        let calls = self.plan.plan_graph.nodes().filter(|(_, node)| node.kind == NodeKind::ModuleStart);
        let all: BTreeSet<&Address> = instances
            .flat_map(|it| it.address.module().ancestors())
            .chain(calls.map(|(_, node)| &node.address))
            .collect();
        let existing = all.into_iter().filter(|module| self.evaluate(module, "null").is_ok());
        existing.take(MAX_MODULES).map(Address::to_string).collect()
    }

    /// The value of the innermost expression at a point that has a value of its own.
    pub fn hover(&self, point: Span) -> Option<Hover> {
        let source = self.plan.sources.get(point.file)?;
        let sample = self.trace(source.side)?.sample(point, MAX_INSTANCES)?;
        let more = sample.instances.saturating_sub(MAX_INSTANCES);
        let mut values: Vec<_> = (sample.values.into_iter())
            .map(|(instance, value)| (instance, self.evaluation(&value, MAX_LINES_UNDER_POINTER)))
            .collect();
        if more == 0 && values.len() == sample.instances && values.windows(2).all(|two| two[0].1 == two[1].1)
        {
            values = values.pop().map(|(_, evaluation)| (EcoString::new(), evaluation)).into_iter().collect();
        }
        Some(Hover { span: sample.span, values, more })
    }

    pub(crate) fn evaluation(&self, value: &Value, max_lines: usize) -> EvaluatedValue {
        let mut lines = Vec::new();
        write(&masked_value(value, NameContext::Open), 0, ("", ""), &mut lines, max_lines);
        if lines.len() > max_lines {
            lines.truncate(max_lines);
            lines.push("…".to_owned());
        }
        EvaluatedValue { text: lines.join("\n"), notes: self.notes(value) }
    }

    fn notes(&self, value: &Value) -> Vec<String> {
        let origins = unknowns(value).into_iter().map(|(_, origin)| origin);

        let (awaited, skipped): (Vec<_>, Vec<_>) = origins.partition(|origin| self.is_awaited(origin));
        let mut awaited: Vec<String> = awaited.iter().map(Origin::to_string).collect();
        awaited.sort();
        awaited.dedup();
        let marks = value.deep_marks();
        let assumptions = marks.assumptions().iter().map(|&id| self.plan.assumption(id));
        let made_up = assumptions.filter(|it| it.is_none_or(|it| !it.set_by_user));
        let made_up: Vec<&str> = made_up.map(|it| it.map_or("a function's result", |it| &it.key)).collect();
        let notes = [
            (!awaited.is_empty()).then(|| format!("It waits for {}.", listed(&awaited))),
            (!skipped.is_empty()).then(|| NOT_PLANNED.to_owned()),
            (!made_up.is_empty()).then(|| format!("It rests on a stand-in for {}.", listed(&made_up))),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// Writes a value on one line if it fits, and otherwise one part to a line. A secret is masked by the value's own
/// `Display`.
fn write(
    value: &Value,
    depth: usize,
    (before, after): (&str, &str),
    lines: &mut Vec<String>,
    max_lines: usize,
) {
    let indent = "  ".repeat(depth);
    let is_whole = value.marks().is_secret() || value.size().is_none_or(|size| size == 0);
    let line = (is_whole || value.weight() < 2048).then(|| value.to_string());
    if let Some(line) =
        line.filter(|line| is_whole || indent.len() + before.len() + line.len() <= MAX_LINE_WIDTH)
    {
        return lines.push(format!("{indent}{before}{line}{after}"));
    }
    let is_mapping = matches!(value.view(), View::Map(_) | View::Object(_));
    let (open, close) = if is_mapping { ('{', '}') } else { ('[', ']') };
    lines.push(format!("{indent}{before}{open}"));
    for (step, part) in value.children() {
        if lines.len() > max_lines {
            return;
        }
        match step.name() {
            Some(name) if is_identifier(name) => {
                write(part, depth + 1, (&format!("{name} = "), ""), lines, max_lines)
            }
            Some(name) => write(part, depth + 1, (&format!("{} = ", Quoted(name)), ""), lines, max_lines),
            None => write(part, depth + 1, ("", ","), lines, max_lines),
        }
    }
    lines.push(format!("{indent}{close}{after}"));
}
