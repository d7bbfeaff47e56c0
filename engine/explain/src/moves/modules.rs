//! A module with a new name or key needs one `moved` block, however much is in it.

use std::collections::BTreeMap;

use planscope_plan::{Action, Address, Change, ChangeReason, NodeKind, Plan, ResourceMode};

use super::pair::{MovedUnit, Pair};

/// Checking a module scans every change. Beyond this many modules, pairs are offered block by block.
const MAX_MODULES: usize = 200;

/// Removes from `pairs` those that moving a whole module covers, and returns them by module.
pub(super) fn take_whole_modules<'a>(
    plan: &'a Plan,
    pairs: &mut Vec<Pair<'a>>,
) -> Vec<(Option<MovedUnit<'a>>, Vec<Pair<'a>>)> {
    let mut groups: BTreeMap<Option<(&'a Address, &'a Address)>, Vec<Pair<'a>>> = BTreeMap::new();
    for pair in pairs.drain(..) {
        groups.entry(differing_modules(pair)).or_default().push(pair);
    }
    let routes: Vec<(&'a Address, &'a Address)> =
        groups.keys().flatten().copied().take(MAX_MODULES).collect();
    let mut found = Vec::new();
    for (route, mut group) in groups {
        let is_alone = |&(old, new): &(&Address, &Address)| {
            let overlaps =
                |one: &Address, other: &Address| one == other || other.is_inside(one) || one.is_inside(other);
            let mut rivals = routes.iter().filter(|rival| overlaps(rival.0, old) || overlaps(rival.1, new));
            !overlaps(old, new) && rivals.next() == Some(&(old, new)) && rivals.next().is_none()
        };
        let is_whole = |route: &(&Address, &Address)| {
            routes.contains(route) && is_alone(route) && is_vacated(plan, *route)
        };
        match route.filter(is_whole) {
            Some((old, new)) => {
                group.sort_by_key(|(old, _)| &old.address);
                found.push((Some(MovedUnit::Module(old, new)), group));
            }
            None => pairs.extend(group),
        }
    }
    found
}

/// The old and the new module instance, if the addresses differ only in that: `module.a.x.y` and `module.b.x.y`
/// give `module.a` and `module.b`. The outermost such pair wins.
fn differing_modules<'a>((old, new): Pair<'a>) -> Option<(&'a Address, &'a Address)> {
    let same_steps =
        old.address.ancestors().zip(new.address.ancestors()).take_while(|(a, b)| a.local() == b.local());
    let modules = same_steps.map(|(a, b)| (a.module(), b.module()));
    modules.filter(|(from, to)| from != to && !from.is_root_module() && !to.is_root_module()).last()
}

/// Whether the old module instance is gone from the configuration, and the new one has nothing yet.
fn is_vacated(plan: &Plan, (old, new): (&Address, &Address)) -> bool {
    let inside = |module| {
        let is_inside =
            move |it: &&Change| it.address.mode() == ResourceMode::Managed && it.address.is_inside(module);
        plan.changes.iter().filter(is_inside)
    };
    let call = old.without_keys();
    let is_declared =
        plan.plan_graph.nodes().any(|(_, it)| it.kind == NodeKind::ModuleStart && it.address == call);
    let lost_its_key =
        inside(old).any(|it| it.address.module() == old && it.reason == Some(ChangeReason::NoModule));
    (!is_declared || lost_its_key)
        && inside(old).all(|change| change.action == Action::Delete)
        && inside(new).all(|change| change.action == Action::Create)
}
