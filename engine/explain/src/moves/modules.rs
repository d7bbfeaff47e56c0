//! A module with a new name or key needs one `moved` block, however much is in it.

use std::collections::BTreeMap;

use planscope_plan::{Action, Change, ChangeReason, NodeKind, Plan, ResourceMode, paths};

use super::offers::Whole;
use super::pairing::Pair;

/// Each suspected module costs a look at every change. The pairs of the rest are offered block by block.
const MOST_MODULES: usize = 200;

/// Takes the pairs that the move of a whole module accounts for.
pub(super) fn take_whole_modules<'a>(
    plan: &'a Plan,
    pairs: &mut Vec<Pair<'a>>,
) -> Vec<(Option<Whole<'a>>, Vec<Pair<'a>>)> {
    let mut groups: BTreeMap<Option<(&'a str, &'a str)>, Vec<Pair<'a>>> = BTreeMap::new();
    for pair in pairs.drain(..) {
        groups.entry(differing_modules(pair)).or_default().push(pair);
    }
    let routes: Vec<(&'a str, &'a str)> = groups.keys().flatten().copied().take(MOST_MODULES).collect();
    let mut found = Vec::new();
    for (route, mut group) in groups {
        let is_alone = |&(old, new): &(&str, &str)| {
            let overlaps = |one: &str, other: &str| one == other || holds(one, other) || holds(other, one);
            let mut rivals = routes.iter().filter(|rival| overlaps(rival.0, old) || overlaps(rival.1, new));
            !overlaps(old, new) && rivals.next() == Some(&(old, new)) && rivals.next().is_none()
        };
        let is_whole =
            |route: &(&str, &str)| routes.contains(route) && is_alone(route) && is_vacated(plan, *route);
        match route.filter(is_whole) {
            Some((old, new)) => {
                group.sort_by_key(|(old, _)| old.address.text());
                found.push((Some(Whole::Module(old, new)), group));
            }
            None => pairs.extend(group),
        }
    }
    found
}

/// The outermost module instances past which two addresses are the same.
fn differing_modules<'a>((old, new): Pair<'a>) -> Option<(&'a str, &'a str)> {
    paths::module_prefixes(old.address.module()).find_map(|from| {
        let to = new.address.text().strip_suffix(&old.address.text()[from.len()..])?;
        (from != to && paths::module_prefixes(new.address.module()).any(|it| it == to)).then_some((from, to))
    })
}

fn holds(module: &str, address: &str) -> bool {
    address.strip_prefix(module).is_some_and(|rest| rest.starts_with('.'))
}

/// Whether the old module instance is gone from the configuration, and the new one has nothing yet.
fn is_vacated(plan: &Plan, (old, new): (&str, &str)) -> bool {
    let inside = |module| {
        let is_inside = move |it: &&Change| {
            it.address.mode() == ResourceMode::Managed && holds(module, it.address.text())
        };
        plan.changes.iter().filter(is_inside)
    };
    let call = paths::without_keys(old);
    let is_declared =
        plan.plan_graph.nodes().any(|(_, it)| it.kind == NodeKind::ModuleStart && it.address == call);
    let lost_its_key =
        inside(old).any(|it| it.address.module() == old && it.reason == Some(ChangeReason::NoModule));
    (!is_declared || lost_its_key)
        && inside(old).all(|change| change.action == Action::Delete)
        && inside(new).all(|change| change.action == Action::Create)
}
