//! Builds the apply graph, which says which operations must finish before which. [`build`] lists its passes.

use planscope_address::AbsInstance;
use planscope_graph::Direction;
use planscope_plan::{Invocation, OrderGraph};
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use super::builder::{Builder, OperationNode};
use super::{check_gate, destroy_order, drop_unselected, partial, triggers, unused};
use crate::declarations::Declarations;
use crate::filter::Filter;
use crate::lineage::Lineage;
use crate::outcome::PlannedChange;

/// The results of the walk that affect the order of operations.
pub(crate) struct Decisions<'a> {
    pub(crate) planned: &'a [PlannedChange],
    pub(crate) invocations: &'a [Invocation],
    pub(crate) lineage: &'a Lineage,
    /// For each declaration, whether it takes part in the plan.
    pub(crate) selected: &'a [bool],
    pub(crate) filter: &'a Filter,
}

pub(crate) fn build(
    declarations: &Declarations<'_>,
    decisions: &Decisions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> OrderGraph {
    let mut builder = Builder::with_references(declarations, decisions.planned);
    triggers::add(&mut builder, decisions.invocations);
    check_gate::add(&mut builder);
    destroy_order::add(&mut builder, decisions.lineage);
    let needed = unused::release(&mut builder);
    drop_unselected(&mut builder.graph, &builder.nodes, decisions.selected);
    diagnostics.extend(partial::leave_out(&mut builder, decisions.filter, &needed));
    builder.graph
}

/// The new objects for which an apply records `create_before_destroy` in the state. Here the setting spreads from
/// instance to instance, not from block to block as in a plan, so a block with `count = 0` spreads it to nothing.
pub(crate) fn recorded_as_created_first<'a>(
    declarations: &'a Declarations<'a>,
    planned: &'a [PlannedChange],
) -> FxHashSet<&'a AbsInstance> {
    let builder = Builder::with_references(declarations, planned);
    let sets_it = |step: &&OperationNode<'_>| {
        step.planned.resource(declarations).is_some_and(|it| it.lifecycle.create_before_destroy.is_some())
    };
    let starts = builder.steps.iter().filter(sets_it).map(|step| step.node);
    let reached = builder.graph.reach(starts, Direction::Dependencies);
    builder.steps.iter().filter(|step| reached[step.node.index()]).map(|step| &step.planned.address).collect()
}
