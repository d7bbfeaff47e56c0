//! Answers questions about a finished walk: where a value comes from, and what an expression gives.
//!
//! A plan only keeps the configuration and the values that the walk had anyway. All else is done on demand.

mod console;
mod definition;
mod locate;
mod readings;
mod sample;

use std::fmt;

use planscope_config::Configuration;
use planscope_eval::Phase;
use planscope_plan::{Definition, Part, Plan, Provenance, Sample, Trace};
use planscope_syntax::{Diagnostic, Files, Side, Span};
use planscope_value::Value;

use super::scope::World;
use super::values::Values;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;

pub(crate) struct Record {
    pub(crate) after: Evaluated,
    pub(crate) before: Option<Evaluated>,
    pub(crate) workspace: Option<String>,
}

pub(crate) struct Evaluated {
    pub(crate) configuration: Configuration,
    pub(crate) values: Values,
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Record").finish_non_exhaustive()
    }
}

impl Provenance for Record {
    fn open<'a>(&'a self, plan: &Plan, side: Side, files: &'a dyn Files) -> Option<Box<dyn Trace + 'a>> {
        let (evaluated, phase) = match side {
            Side::After => (&self.after, Phase::Plan),
            Side::Before => (self.before.as_ref()?, Phase::Apply),
        };
        Some(Box::new(Tracer {
            // The same configuration gives the same ids, by which the values are kept.
            declarations: Declarations::new(&evaluated.configuration, &mut Vec::new()),
            values: &evaluated.values,
            assumptions: Assumptions::of(plan),
            workspace: self.workspace.as_deref(),
            files,
            phase,
        }))
    }
}

struct Tracer<'a> {
    declarations: Declarations<'a>,
    values: &'a Values,
    assumptions: Assumptions,
    workspace: Option<&'a str>,
    files: &'a dyn Files,
    phase: Phase,
}

impl Tracer<'_> {
    fn world(&self) -> World<'_> {
        let Self { values, workspace, files, phase, .. } = *self;
        World {
            declarations: &self.declarations,
            assumptions: &self.assumptions,
            values,
            workspace,
            files,
            phase,
        }
    }
}

impl Trace for Tracer<'_> {
    fn definition(&self, part: &Part) -> Option<Definition> {
        self.define(self.locate(part)?)
    }

    fn evaluate(&self, module: &str, expression: &str) -> Result<Value, Diagnostic> {
        self.evaluate_text(module, expression)
    }

    fn sample(&self, source: &str, point: Span, most: usize) -> Option<Sample> {
        self.sample_at(source, point, most)
    }
}
