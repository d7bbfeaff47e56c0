//! Decides which declarations and objects take part in a plan with `--target` or `--exclude`.

use planscope_address::{ConfigResource, Item, ModulePath};
use planscope_graph::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::{DeclarationId, Declarations, Kind};
use crate::filter::{Filter, reaches};
use crate::graphs::plan::PlanGraph;
use crate::lineage::Lineage;
use crate::prior::PriorObject;

impl Filter {
    /// Returns, for each declaration, whether it is planned.
    pub(super) fn select(&self, declarations: &Declarations<'_>, graph: &PlanGraph) -> Vec<bool> {
        let blocks =
            || declarations.resources().filter_map(|(id, _)| Some((id, declarations.block_address(id)?)));
        let touched = || blocks().filter(|(_, block)| self.touches(block)).map(|(id, _)| id);
        let wanted: Vec<DeclarationId> = match self {
            Self::Everything => return vec![true; declarations.len()],
            Self::Only(targets) => {
                let named = closed_modules(declarations)
                    .filter(|(_, path)| targets.iter().any(|it| reaches(it, path)));
                let blocks = touched().flat_map(|id| with_actions(declarations, id));
                blocks.chain(named.map(|(id, _)| id)).collect()
            }
            Self::Except(targets) => {
                let (excluded, kept): (Vec<_>, Vec<_>) =
                    closed_modules(declarations).partition(|(_, path)| {
                        targets.iter().any(|it| !it.has_keys() && it.touches_module(path))
                    });
                let touched: FxHashSet<DeclarationId> =
                    touched().chain(excluded.into_iter().map(|(id, _)| id)).collect();
                let uses_touched = |id: DeclarationId| {
                    declarations[id].prerequisites().any(|used| touched.contains(&used.target))
                };
                let dependents =
                    graph.reach(declarations.ids().filter(|&id| uses_touched(id)), Direction::Dependents);
                let is_named_whole = |block: &ConfigResource| {
                    targets.iter().any(|target| !target.has_keys() && target.touches(block))
                };
                blocks()
                    .filter(|(id, block)| !dependents[id.index()] && !is_named_whole(block))
                    .map(|(id, _)| id)
                    .chain(kept.into_iter().map(|(id, _)| id).filter(|id| !dependents[id.index()]))
                    .collect()
            }
        };
        with_outputs(declarations, graph, wanted)
    }

    /// Returns, for each object, whether a destroy plan destroys it. A target takes along the objects that
    /// depend on it, and an exclusion spares the objects that it depends on.
    pub(super) fn select_for_destroy(&self, objects: &[PriorObject], lineage: &Lineage) -> Vec<bool> {
        let named = objects.iter().map(|object| self.names(&object.address)).collect();
        match self {
            Self::Everything => vec![true; objects.len()],
            Self::Only(_) => with_relatives(objects, named, lineage, Direction::Dependents),
            Self::Except(_) => {
                let spared = with_relatives(objects, named, lineage, Direction::Dependencies);
                spared.iter().map(|spared| !spared).collect()
            }
        }
    }
}

fn closed_modules<'a>(
    declarations: &'a Declarations<'_>,
) -> impl Iterator<Item = (DeclarationId, ModulePath)> + 'a {
    declarations.iter().filter_map(|(id, declaration)| match declaration.kind {
        Kind::RemoteModule(call) => {
            Some((id, declarations.configuration[declaration.module].path.child(call.name.clone())))
        }
        _ => None,
    })
}

/// Extends `chosen`, which has a flag for each object, with all their dependents or dependencies. Two
/// instances of one module are independent, unless something outside that module links them.
fn with_relatives(
    objects: &[PriorObject],
    mut chosen: Vec<bool>,
    lineage: &Lineage,
    direction: Direction,
) -> Vec<bool> {
    let blocks: Vec<ConfigResource> = objects.iter().map(|object| object.address.config()).collect();
    let mut fresh: Vec<usize> = (0..objects.len()).filter(|&index| chosen[index]).collect();
    while !fresh.is_empty() {
        let mut by_module: FxHashMap<&ModulePath, Vec<usize>> = FxHashMap::default();
        fresh.drain(..).for_each(|index| by_module.entry(&blocks[index].module).or_default().push(index));
        for (path, starts) in by_module {
            let instances: FxHashSet<_> =
                starts.iter().map(|&index| &objects[index].address.module).collect();
            let related: Vec<bool> = match direction {
                Direction::Dependents => {
                    let found =
                        lineage.dependents_of(&starts.iter().map(|&index| blocks[index].clone()).collect());
                    objects.iter().map(|object| found.contains(&object.vertex)).collect()
                }
                Direction::Dependencies => {
                    let found =
                        lineage.dependencies_of(starts.iter().map(|&index| objects[index].vertex).collect());
                    blocks.iter().map(|block| found.contains(block)).collect()
                }
            };
            let is_linked = |&index: &usize| {
                related[index]
                    && (blocks[index].module != *path || instances.contains(&objects[index].address.module))
            };
            let linked = (0..objects.len()).filter(is_linked);
            fresh.extend(linked.filter(|&index| !std::mem::replace(&mut chosen[index], true)));
        }
    }
    chosen
}

/// The resource, the actions that it triggers, and whatever its triggers refer to.
fn with_actions(declarations: &Declarations<'_>, id: DeclarationId) -> Vec<DeclarationId> {
    let declaration = &declarations[id];
    let triggers =
        declaration.resource().into_iter().flat_map(|resource| &resource.lifecycle.action_triggers);
    let entries = triggers.flat_map(|trigger| &trigger.actions);
    let actions = entries
        .filter_map(|entry| declarations.find(declaration.module, Item::Resource(entry.action.clone())));
    actions
        .chain(declaration.uses.iter().filter(|used| used.is_trigger()).map(|used| used.target))
        .chain([id])
        .collect()
}

/// Flags `wanted`, each root output whose resources are all among those planned, and everything that these wait for.
fn with_outputs(declarations: &Declarations<'_>, graph: &PlanGraph, wanted: Vec<DeclarationId>) -> Vec<bool> {
    let needed = graph.reach(wanted.iter().copied(), Direction::Dependencies);
    let resources = |kept: bool| {
        declarations.resources().map(|(id, _)| id).filter(|id| needed[id.index()] == kept).collect::<Vec<_>>()
    };
    let after_kept = graph.reach(resources(true), Direction::Dependents);
    let after_dropped = graph.reach(resources(false), Direction::Dependents);
    let outputs = declarations.iter().filter(|(id, declaration)| {
        declaration.is_root_output() && after_kept[id.index()] && !after_dropped[id.index()]
    });
    graph.reach(wanted.into_iter().chain(outputs.map(|(id, _)| id)), Direction::Dependencies)
}
