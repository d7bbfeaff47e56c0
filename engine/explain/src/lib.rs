//! Answers questions about a plan in plain words, each step with its source.
//!
//! Everything is read from the plan: the reasons of its changes and edges, the origins of its unknowns, and
//! its provenance. No rule of any tool is applied here. No answer holds a sensitive value, and text between
//! backticks is code.

#![doc(hidden)]

mod blind_spots;
mod bumps;
mod chain;
mod console;
mod cycles;
mod explanation;
mod hops;
mod lifecycle;
mod moves;
mod order;
mod shifts;
mod stack;
mod subjects;
mod values;

use std::cell::OnceCell;

use planscope_plan::{Capabilities, Change, ChangeId, HashedInputs, ModuleBump, Plan, Trace};
use planscope_syntax::{Files, Side};
use rustc_hash::FxHashMap;

pub use console::{EvaluatedValue, Hover};
pub use cycles::cycles;
pub use explanation::{Explanation, ExplanationStep, Topic};
pub use hops::hops;
pub use moves::{Move, MoveCache};
pub use order::order_between;
pub use shifts::index_shifts;
pub use subjects::{nature, run_reason};

/// Answers questions about one plan. It is cheap to create, since it traces nothing until it is asked.
pub struct Explainer<'a> {
    plan: &'a Plan,
    capabilities: Capabilities,
    after: LazyTrace<'a>,
    before: LazyTrace<'a>,
    by_address: OnceCell<FxHashMap<&'a str, ChangeId>>,
    bumps: OnceCell<FxHashMap<&'a str, &'a ModuleBump>>,
    own_moves: MoveCache,
    shared_moves: Option<&'a MoveCache>,
    hashed_inputs: Option<&'a HashedInputs>,
}

struct LazyTrace<'a> {
    files: Option<&'a dyn Files>,
    trace: OnceCell<Option<Box<dyn Trace + 'a>>>,
}

impl<'a> Explainer<'a> {
    pub fn new(plan: &'a Plan, after: &'a dyn Files, before: Option<&'a dyn Files>) -> Self {
        let traced = |files| LazyTrace { files, trace: OnceCell::new() };
        Self {
            plan,
            capabilities: plan.capabilities(),
            after: traced(Some(after)),
            before: traced(before),
            by_address: OnceCell::new(),
            bumps: OnceCell::new(),
            own_moves: MoveCache::default(),
            shared_moves: None,
            hashed_inputs: None,
        }
    }

    /// Keeps the values of these inputs out of all sentences.
    pub fn without_values_of(self, inputs: &'a HashedInputs) -> Self {
        Self { hashed_inputs: Some(inputs), ..self }
    }

    fn trace(&self, side: Side) -> Option<&dyn Trace> {
        let LazyTrace { files, trace } = if side == Side::After { &self.after } else { &self.before };
        trace.get_or_init(|| self.plan.provenance.as_ref()?.open(self.plan, side, (*files)?)).as_deref()
    }

    /// Finds the change of the instance that prints as `address`. Deposed objects are skipped.
    fn change_at(&self, address: &str) -> Option<(ChangeId, &'a Change)> {
        let by_address = self.by_address.get_or_init(|| {
            let current = numbered(self.plan).filter(|(_, change)| change.deposed.is_none());
            current.map(|(id, change)| (change.address.as_str(), id)).collect()
        });
        let id = *by_address.get(address)?;
        Some((id, self.plan.change(id)?))
    }
}

fn numbered(plan: &Plan) -> impl Iterator<Item = (ChangeId, &Change)> {
    (0..).map(ChangeId).zip(&plan.changes)
}
