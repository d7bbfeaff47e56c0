//! Answers questions about a finished walk: where a value comes from, and what an expression evaluates to.
//!
//! A plan keeps only the configuration and the values that the walk had anyway. The rest is computed on demand.

mod console;
mod definition;
mod locate;
mod loops;
mod named_values;
mod provider;
mod readings;
mod sample;
mod statements;

use planscope_config::parse_source;
use planscope_eval::{Budget, Phase};
use planscope_plan::{
    Address, Change, Definition, ExpressionSample, Plan, RefactoringSpans, Trace, ValueRef,
};
use planscope_syntax::hcl::Body;
use planscope_syntax::{Diagnostic, FileId, FileReads, Files, Side, Sources, Span};
use planscope_value::Value;

use super::Evaluated;
use super::scope::EvalContext;
use super::values::Values;
use crate::Options;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;

pub(crate) struct Tracer<'a> {
    declarations: Declarations<'a>,
    values: &'a Values,
    assumptions: Assumptions,
    files: &'a dyn Files,
    options: &'a Options,
    reads: FileReads,
    sources: &'a Sources,
    budget: Budget,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(
        side: &'a Evaluated,
        plan: &'a Plan,
        files: &'a dyn Files,
        options: &'a Options,
    ) -> Self {
        Self {
            // The same configuration gives the same declaration ids, so these match the stored values.
            declarations: Declarations::new(&side.configuration, &mut Vec::new()),
            values: &side.values,
            assumptions: Assumptions::of(plan),
            files,
            options,
            reads: FileReads::default(),
            sources: &plan.sources,
            budget: Budget::default(),
        }
    }

    /// Parses a source file again. A configuration keeps only the parts of its syntax that planning needs.
    fn parse(&self, file: FileId) -> Option<Body> {
        Some(parse_source(self.sources.get(file)?, file))
    }

    fn world(&self) -> EvalContext<'_> {
        let Self { values, files, options, .. } = *self;
        let is_after = self.declarations.configuration.side == Side::After;
        EvalContext {
            declarations: &self.declarations,
            assumptions: &self.assumptions,
            values,
            files,
            before_files: None,
            options,
            reads: &self.reads,
            redacted: None,
            phase: if is_after { Phase::Plan } else { Phase::Apply },
            budget: &self.budget,
        }
    }
}

impl Trace for Tracer<'_> {
    fn definition(&self, part: &ValueRef) -> Option<Definition> {
        self.define(self.locate(part)?)
    }

    fn statements(&self, change: &Change) -> RefactoringSpans {
        self.statements_about(change).unwrap_or_default()
    }

    fn declared_at(&self, place: Span) -> Option<Address> {
        Some(self.declarations[*self.owners_at(place).first()?].address.clone())
    }

    fn evaluate(&self, module: &str, expression: &str) -> Result<Value, Diagnostic> {
        self.evaluate_text(module, expression)
    }

    fn sample(&self, point: Span, limit: usize) -> Option<ExpressionSample> {
        self.sample_at(point, limit)
    }
}
