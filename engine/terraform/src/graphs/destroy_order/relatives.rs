//! Finds the operations on everything that an object depends on, or that depends on it.
//!
//! The answer is a few shared junctions, not a list, so a chain of n objects takes n edges and not n².

use planscope_config::address::{AbsInstance, ConfigResource, ModuleInstance};
use planscope_graph::{Direction, NodeId};
use planscope_plan::OrderGraph;
use planscope_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Role;
use crate::graphs::apply::Step;
use crate::graphs::groups::{all_of, all_of_nodes};
use crate::lineage::{Lineage, VertexId};

pub(super) struct Relatives<'a> {
    lineage: &'a Lineage,
    dependents: Vec<Vec<(VertexId, Option<Span>)>>,
    vertices_of: FxHashMap<&'a ConfigResource, Vec<VertexId>>,
    roles: FxHashSet<Role>,
    by_instance: FxHashMap<(&'a AbsInstance, Role), Vec<NodeId>>,
    /// The operations met at a vertex.
    at_vertex: FxHashMap<Search<'a>, Vec<NodeId>>,
    /// The node that stands for the operations at a vertex and beyond it.
    found: FxHashMap<Search<'a>, Option<NodeId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Search<'a> {
    vertex: VertexId,
    towards_dependents: bool,
    role: Role,
    /// Two instances of one module are independent, so a search from one skips the other's objects.
    within: Option<&'a ModuleInstance>,
}

impl<'a> Relatives<'a> {
    pub(super) fn new(lineage: &'a Lineage, cast: &[(Step<'a>, Role)]) -> Self {
        let mut relatives = Self {
            lineage,
            dependents: lineage.dependents(),
            vertices_of: FxHashMap::default(),
            roles: cast.iter().map(|(_, role)| *role).collect(),
            by_instance: FxHashMap::default(),
            at_vertex: FxHashMap::default(),
            found: FxHashMap::default(),
        };
        for id in lineage.ids() {
            if let Some(block) = &lineage[id].block {
                relatives.vertices_of.entry(block).or_default().push(id);
            }
        }
        cast.iter().for_each(|(step, role)| relatives.place(step, *role));
        relatives
    }

    /// An object is a dependency wherever its block is named, and a dependent by its own vertex.
    fn place(&mut self, step: &Step<'a>, role: Role) {
        let address = &step.planned.address;
        self.by_instance.entry((address, role)).or_default().push(step.node);
        let as_dependency =
            self.vertices_of.get(&address.config()).into_iter().flatten().map(|&vertex| (vertex, false));
        for (vertex, towards_dependents) in as_dependency.chain([(step.planned.vertex, true)]) {
            for within in [None].into_iter().chain(keyed(&address.module).map(Some)) {
                self.at_vertex
                    .entry(Search { vertex, towards_dependents, role, within })
                    .or_default()
                    .push(step.node);
            }
        }
    }

    pub(super) fn of_same_instance(&self, step: &Step<'a>, role: Role) -> Vec<(NodeId, Option<Span>)> {
        let span = step.planned.change.block.as_ref().map(|block| block.header);
        self.by_instance
            .get(&(&step.planned.address, role))
            .into_iter()
            .flatten()
            .map(|&node| (node, span))
            .collect()
    }

    /// Nodes that together stand for the operations of `role` in one direction from `step`, each with the
    /// first reference on the way.
    pub(super) fn find(
        &mut self,
        graph: &mut OrderGraph,
        step: &Step<'a>,
        direction: Direction,
        role: Role,
    ) -> Vec<(NodeId, Option<Span>)> {
        if !self.roles.contains(&role) {
            return Vec::new();
        }
        let address = &step.planned.address;
        let towards_dependents = direction == Direction::Dependents;
        let starts = match direction {
            Direction::Dependencies => vec![step.planned.vertex],
            Direction::Dependents => self.vertices_of.get(&address.config()).cloned().unwrap_or_default(),
        };
        let mut targets = Vec::new();
        for vertex in starts {
            let start = Search { vertex, towards_dependents, role, within: keyed(&address.module) };
            for (next, span) in self.onward(start) {
                targets.extend(
                    self.gather(graph, next).filter(|&node| node != step.node).map(|node| (node, span)),
                );
            }
        }
        targets.sort();
        targets.dedup_by_key(|(node, _)| *node);
        targets
    }

    fn onward(&self, search: Search<'a>) -> Vec<(Search<'a>, Option<Span>)> {
        let links = match search.towards_dependents {
            true => &self.dependents[search.vertex.index()],
            false => &self.lineage[search.vertex].dependencies,
        };
        let path = search.within.map(ModuleInstance::path);
        let step = |&(vertex, span): &(VertexId, Option<Span>)| {
            let stays_inside = path.as_ref().is_some_and(|path| path.contains(&self.lineage[vertex].module));
            (Search { vertex, within: search.within.filter(|_| stays_inside), ..search }, span)
        };
        links.iter().map(step).collect()
    }

    fn gather(&mut self, graph: &mut OrderGraph, start: Search<'a>) -> Option<NodeId> {
        if let Some(&found) = self.found.get(&start) {
            return found;
        }
        let mut pending = vec![(start, false)];
        while let Some((search, is_expanded)) = pending.pop() {
            if is_expanded {
                let found = self.join(graph, search);
                self.found.insert(search, found);
            } else if let std::collections::hash_map::Entry::Vacant(entry) = self.found.entry(search) {
                // Marking it first ends the search even if the dependencies form a loop.
                entry.insert(None);
                pending.push((search, true));
                pending.extend(self.onward(search).into_iter().map(|(next, _)| (next, false)));
            }
        }
        self.found.get(&start).copied().flatten()
    }

    fn join(&self, graph: &mut OrderGraph, search: Search<'a>) -> Option<NodeId> {
        let within =
            search.within.filter(|module| module.is_instance_of(&self.lineage[search.vertex].module));
        let here = self.at_vertex.get(&Search { within, ..search }).into_iter().flatten().copied();
        let here = all_of_nodes(graph, here).map(|node| (node, None));
        let beyond = self
            .onward(search)
            .into_iter()
            .filter_map(|(next, span)| Some((self.found.get(&next).copied()??, span)));
        all_of(graph, beyond.chain(here).collect())
    }
}

fn keyed(module: &ModuleInstance) -> Option<&ModuleInstance> {
    module.steps().iter().any(|step| !step.key.is_none()).then_some(module)
}
