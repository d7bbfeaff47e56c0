//! Finds the declarations that use a blind spot's results, and so may change with it.

use std::sync::Arc;

use planscope_plan::{Action, Address, BlindSpot, EdgeKind, NodeKind, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FoundSpot;
use crate::declarations::{DeclarationId, Declarations, Kind, Use};
use crate::walk::ignore_changes::ignored_spans;

/// The most declarations that are visited to list one blind spot's dependents. Marking the changes has no such limit.
const MAX_VISITED: usize = 2_000;
const MAX_DEPENDENTS: usize = 100;

pub(super) struct Users<'a> {
    declarations: &'a Declarations<'a>,
    /// For each declaration, the declarations that take a value from it.
    direct: Vec<Vec<DeclarationId>>,
    /// For each declaration, the positions of its instances in the plan's changes. `None` unless it is a planned block.
    instances: Vec<Option<Vec<usize>>>,
}

impl<'a> Users<'a> {
    pub(super) fn new(declarations: &'a Declarations<'a>, plan: &Plan) -> Self {
        let mut direct = vec![Vec::new(); declarations.len()];
        for (id, declaration) in declarations.iter() {
            let ignored = declaration.resource().map(ignored_spans).unwrap_or_default();
            let is_ignored =
                |used: &Use| used.reason.span.is_some_and(|at| ignored.iter().any(|it| it.contains(at)));
            let carries_value = |used: &&Use| match used.reason.kind {
                EdgeKind::Reference => !is_ignored(used),
                EdgeKind::Repetition | EdgeKind::ReplaceTriggeredBy | EdgeKind::InModule => true,
                EdgeKind::ModuleContents => matches!(declarations[used.target].kind, Kind::Output(_)),
                _ => false,
            };
            for used in declaration.uses.iter().filter(carries_value) {
                direct[used.target.index()].push(id);
            }
        }
        // Each graph begins with the declarations, in order.
        let mut instances = vec![None; declarations.len()];
        for (node, block) in plan.plan_graph.nodes().filter(|(node, _)| node.index() < declarations.len()) {
            if let NodeKind::Block { changes, .. } = &block.kind {
                instances[node.index()] = Some(changes.iter().map(|id| id.0 as usize).collect());
            }
        }
        Self { declarations, direct, instances }
    }

    /// Returns the blind spots that matter, each with its dependents, and marks those dependents' unchanged
    /// instances in the plan. `reported` holds the blocks that have a blind spot already.
    pub(super) fn attach(
        &self,
        found: Vec<FoundSpot>,
        reported: &FxHashSet<Address>,
        plan: &mut Plan,
    ) -> Vec<BlindSpot> {
        let mut by_start: FxHashMap<DeclarationId, (Arc<[Address]>, bool)> = FxHashMap::default();
        let mut marked = FxHashSet::default();
        let mut spots = Vec::new();
        for FoundSpot { mut spot, results, needs_user } in found {
            let Some(start) = results else {
                spots.push(spot);
                continue;
            };
            let (dependents, has_unchanged) = by_start.entry(start).or_insert_with(|| {
                let mut users = self.users_of(start, &mut FxHashSet::default(), MAX_VISITED);
                let has_unchanged = users.iter().any(|&id| {
                    self.shows_no_change(id, plan) && !reported.contains(&self.declarations[id].address)
                });
                users.sort_unstable();
                users.truncate(MAX_DEPENDENTS);
                (users.into_iter().map(|id| self.declarations[id].address.clone()).collect(), has_unchanged)
            });
            if needs_user && !*has_unchanged {
                continue;
            }
            spot.dependents = dependents.clone();
            for id in self.users_of(start, &mut marked, usize::MAX) {
                for &index in self.instances[id.index()].iter().flatten() {
                    let change = &mut plan.changes[index];
                    if change.action == Action::NoOp {
                        change.may_change_with.get_or_insert_with(|| spot.block.clone());
                    }
                }
            }
            spots.push(spot);
        }
        spots
    }

    /// The managed resources, closed modules and root outputs that the value of `start` flows into. The search passes
    /// through a closed module, whose outputs may follow any input, but stops at a managed resource.
    fn users_of(
        &self,
        start: DeclarationId,
        seen: &mut FxHashSet<DeclarationId>,
        limit: usize,
    ) -> Vec<DeclarationId> {
        let (mut pending, mut users) = (vec![start], Vec::new());
        while let Some(id) = pending.pop().filter(|_| seen.len() < limit) {
            for &user in self.direct[id.index()].iter().filter(|&&user| user != start && seen.insert(user)) {
                let declaration = &self.declarations[user];
                if declaration.is_managed()
                    || declaration.is_root_output()
                    || matches!(declaration.kind, Kind::RemoteModule(_))
                {
                    users.push(user);
                }
                if !declaration.is_managed() {
                    pending.push(user);
                }
            }
        }
        users
    }

    /// Whether the plan shows no change for the declaration, or for one of its instances.
    fn shows_no_change(&self, id: DeclarationId, plan: &Plan) -> bool {
        match (self.declarations[id].kind, &self.instances[id.index()]) {
            (Kind::Resource(_), Some(instances)) => {
                instances.is_empty()
                    || instances.iter().any(|&index| plan.changes[index].action == Action::NoOp)
            }
            // A partial plan left this block out.
            (Kind::Resource(_), None) => false,
            (Kind::Output(output), _) => {
                let found = plan.outputs.binary_search_by(|it| it.name.cmp(&output.name));
                found.is_ok_and(|index| plan.outputs[index].action == Action::NoOp)
            }
            _ => true,
        }
    }
}
