//! Applies After in simulation, to see what its unknown values and its checks come to.

use ecow::EcoString;
use planscope_eval::Phase;
use planscope_plan::SimulatedApply;

use super::Run;
use super::edited_reads::separating_sides;
use crate::walk::{self, WalkContext};
use crate::{Inputs, Session};

/// What applying the plan of `inputs` would leave if nothing failed. It reports no problems, because the plan does.
pub fn simulate_apply(inputs: &Inputs<'_>, session: Session<'_>) -> SimulatedApply {
    separating_sides(inputs, session, apply_once)
}

fn apply_once(inputs: &Inputs<'_>, mut session: Session<'_>) -> (SimulatedApply, Vec<EcoString>) {
    let flavor = super::flavor::choose(inputs, &mut session);
    let mut run = Run::new(inputs, session, flavor);
    let (configuration, mut prior) = run.load_both_sides();
    let outline = run.prepare_walk(&configuration, &mut prior);
    let walked =
        walk::walk(WalkContext { phase: Phase::Apply, ..run.context(&outline) }, prior, run.budget());

    let objects = walked.applied.into_iter().map(|object| (object.address.to_string().into(), object.value));
    let reads = walked.reads.into_iter().map(|read| (read.address.into(), read.after));
    let values = reads.chain(objects).collect();
    (SimulatedApply { values, checks: walked.checks }, run.assumptions.edited_reads())
}
