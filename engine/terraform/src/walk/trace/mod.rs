//! Answers questions about a finished walk: where a value comes from, and what an expression gives.
//!
//! A plan only keeps the configuration and the values that the walk had anyway. All else is done on demand.

mod console;
mod definition;
mod locate;
mod loops;
mod named_values;
mod provider;
mod readings;
mod sample;
mod statements;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use ecow::EcoString;
use planscope_config::{Configuration, parse_source};
use planscope_eval::{Budget, Phase};
use planscope_plan::{Change, Definition, Part, Plan, Provenance, Sample, Statements, Trace, Trial};
use planscope_secrets::{Context, Named};
use planscope_syntax::hcl::Body;
use planscope_syntax::{Diagnostic, FileId, FileReads, Files, Side, Sources, Span};
use planscope_value::Value;

pub(super) use self::locate::key_step;
use super::scope::World;
use super::values::Values;
use crate::Withheld;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::run::Checkpoint;

pub(crate) struct Record {
    pub(crate) after: Evaluated,
    pub(crate) before: Option<Rc<Evaluated>>,
    pub(crate) workspace: Option<String>,
    pub(crate) catalog: planscope_providers::Catalog,
    pub(crate) checkpoint: Checkpoint,
}

pub(crate) struct Evaluated {
    pub(crate) configuration: Configuration,
    pub(crate) values: Values,
    /// What evaluating it has left of the budget.
    pub(crate) budget: Budget,
}

impl Record {
    /// `None` unless this crate made the plan.
    pub(crate) fn of(plan: &Plan) -> Option<&Self> {
        let provenance: &dyn Any = plan.provenance.as_deref()?;
        provenance.downcast_ref()
    }

    fn sides(&self) -> impl Iterator<Item = &Evaluated> {
        [&self.after].into_iter().chain(self.before.as_deref())
    }

    pub(crate) fn side(&self, side: Side) -> Option<&Evaluated> {
        if side == Side::After { Some(&self.after) } else { self.before.as_deref() }
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Record").finish_non_exhaustive()
    }
}

impl Provenance for Record {
    fn configuration(&self) -> Option<serde_json::Value> {
        Some(crate::described::describe(&self.after.configuration, &self.catalog))
    }

    fn schemas(&self) -> &dyn planscope_secrets::Schemas {
        &self.catalog
    }

    fn secret_sets(&self) -> BTreeMap<String, Context> {
        self.sides().flat_map(Evaluated::secret_sets).collect()
    }

    fn list_named_values(&self, add: Named<'_>) {
        self.sides().for_each(|side| side.list_named_values(add));
    }

    fn try_moves(&self, plan: &Plan, files: &dyn Files, blocks: &str) -> Option<Trial> {
        Some(self.checkpoint.try_moves(
            &self.after.configuration,
            &plan.sources,
            files,
            &self.catalog,
            blocks,
        ))
    }

    fn open<'a>(&'a self, plan: &'a Plan, side: Side, files: &'a dyn Files) -> Option<Box<dyn Trace + 'a>> {
        let (evaluated, phase) =
            (self.side(side)?, if side == Side::After { Phase::Plan } else { Phase::Apply });
        Some(Box::new(Tracer {
            // The same configuration gives the same ids, by which the values are kept.
            declarations: Declarations::new(&evaluated.configuration, &mut Vec::new()),
            values: &evaluated.values,
            assumptions: Assumptions::of(plan),
            workspace: self.workspace.as_deref(),
            files,
            withheld: &self.checkpoint.options.withheld,
            reads: FileReads::default(),
            sources: &plan.sources,
            phase,
            budget: Budget::default(),
        }))
    }
}

struct Tracer<'a> {
    declarations: Declarations<'a>,
    values: &'a Values,
    assumptions: Assumptions,
    workspace: Option<&'a str>,
    files: &'a dyn Files,
    withheld: &'a Withheld,
    reads: FileReads,
    sources: &'a Sources,
    phase: Phase,
    budget: Budget,
}

impl Tracer<'_> {
    /// A configuration keeps only what planning needs of a file, so a question about its text reads it again.
    fn parse(&self, file: FileId) -> Option<Body> {
        Some(parse_source(self.sources.get(file)?, file))
    }

    fn world(&self) -> World<'_> {
        let Self { values, workspace, files, phase, .. } = *self;
        World {
            declarations: &self.declarations,
            assumptions: &self.assumptions,
            values,
            workspace,
            files,
            before_files: None,
            withheld: self.withheld,
            reads: &self.reads,
            redacted: None,
            phase,
            budget: &self.budget,
        }
    }
}

impl Trace for Tracer<'_> {
    fn definition(&self, part: &Part) -> Option<Definition> {
        self.define(self.locate(part)?)
    }

    fn statements(&self, change: &Change) -> Statements {
        self.statements_about(change).unwrap_or_default()
    }

    fn declared_at(&self, place: Span) -> Option<EcoString> {
        Some(self.declarations[*self.owners_at(place).first()?].address.text().clone())
    }

    fn evaluate(&self, module: &str, expression: &str) -> Result<Value, Diagnostic> {
        self.evaluate_text(module, expression)
    }

    fn sample(&self, point: Span, most: usize) -> Option<Sample> {
        self.sample_at(point, most)
    }
}
