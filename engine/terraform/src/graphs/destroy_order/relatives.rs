//! Finds the operations on everything that an object depends on, or on everything that depends on it.
//!
//! The answer is a few shared junctions instead of a list, so a chain of n objects takes n edges and not n².

use litemap::LiteMap;
use planscope_address::{AbsInstance, ConfigResource, ModuleInstance, ModulePath};
use planscope_graph::{Direction, NodeId};
use planscope_plan::OrderGraph;
use planscope_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::DestroyRole;
use crate::graphs::builder::OperationNode;
use crate::graphs::groups::{all_of, all_of_nodes};
use crate::lineage::{Lineage, VertexId, reachable_from};

pub(super) struct Relatives<'a> {
    lineage: &'a Lineage,
    dependents: Vec<Vec<(VertexId, Option<Span>)>>,
    vertices_of: FxHashMap<&'a ConfigResource, Vec<VertexId>>,
    roles: FxHashSet<DestroyRole>,
    by_instance: FxHashMap<(&'a AbsInstance, DestroyRole), Vec<NodeId>>,
    /// The operations that a search finds at each vertex.
    at_vertex: FxHashMap<Search<'a>, NodesByModule<'a>>,
    /// The vertices from which a search can reach a module that has operations in several instances. The key
    /// is the module, and whether the search goes towards dependents.
    leading_in: FxHashMap<(ModulePath, bool), FxHashSet<VertexId>>,
    /// For each search so far, the node that stands for the operations at its vertex and beyond.
    found: FxHashMap<Search<'a>, Option<NodeId>>,
}

/// Operations by module and by module instance. They are inserted in the order of their addresses.
type NodesByModule<'a> = LiteMap<ModulePath, LiteMap<&'a ModuleInstance, Vec<NodeId>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Search<'a> {
    vertex: VertexId,
    towards_dependents: bool,
    role: DestroyRole,
    /// The module instance that the search started in. Two instances of one module are independent, so the
    /// search skips the objects of the others. This becomes `None` once none of those lie ahead, so that all
    /// instances share the rest of the search.
    within: Option<&'a ModuleInstance>,
}

impl<'a> Relatives<'a> {
    pub(super) fn new(lineage: &'a Lineage, operations: &[(OperationNode<'a>, DestroyRole)]) -> Self {
        let mut relatives = Self {
            lineage,
            dependents: lineage.dependents(),
            vertices_of: FxHashMap::default(),
            roles: operations.iter().map(|(_, role)| *role).collect(),
            by_instance: FxHashMap::default(),
            at_vertex: FxHashMap::default(),
            leading_in: FxHashMap::default(),
            found: FxHashMap::default(),
        };
        for id in lineage.ids() {
            if let Some(block) = &lineage[id].block {
                relatives.vertices_of.entry(block).or_default().push(id);
            }
        }
        operations.iter().for_each(|(step, role)| relatives.place(step, *role));
        relatives.find_ways_into_repeated_modules(operations);
        relatives
    }

    /// Files an operation where searches will find it: as a dependency at each vertex of its block, and as a
    /// dependent at its object's own vertex.
    fn place(&mut self, step: &OperationNode<'a>, role: DestroyRole) {
        let address = &step.planned.address;
        self.by_instance.entry((address, role)).or_default().push(step.node);
        let as_dependency =
            self.vertices_of.get(&address.config()).into_iter().flatten().map(|&vertex| (vertex, false));
        for (vertex, towards_dependents) in as_dependency.chain([(step.planned.vertex, true)]) {
            let met =
                self.at_vertex.entry(Search { vertex, towards_dependents, role, within: None }).or_default();
            met.entry(address.module.path()).or_default().entry(&address.module).or_default().push(step.node);
        }
    }

    fn find_ways_into_repeated_modules(&mut self, operations: &[(OperationNode<'a>, DestroyRole)]) {
        let mut instances: FxHashMap<ModulePath, FxHashSet<&ModuleInstance>> = FxHashMap::default();
        for module in operations.iter().map(|(step, _)| &step.planned.address.module) {
            instances.entry(module.path()).or_default().insert(module);
        }
        let mut leading_in: FxHashMap<_, FxHashSet<VertexId>> = FxHashMap::default();
        for (search, met) in &self.at_vertex {
            for path in met.keys().filter(|path| instances.get(*path).is_some_and(|it| it.len() > 1)) {
                leading_in
                    .entry((path.clone(), search.towards_dependents))
                    .or_default()
                    .insert(search.vertex);
            }
        }
        for (&(_, towards_dependents), vertices) in &mut leading_in {
            let backwards =
                |vertex| self.links(vertex, !towards_dependents).iter().map(|&(next, _)| next).collect();
            vertices.extend(reachable_from(vertices.iter().copied().collect(), backwards));
        }
        self.leading_in = leading_in;
    }

    fn links(&self, vertex: VertexId, towards_dependents: bool) -> &[(VertexId, Option<Span>)] {
        if towards_dependents { &self.dependents[vertex.index()] } else { &self.lineage[vertex].dependencies }
    }

    pub(super) fn of_same_instance(
        &self,
        step: &OperationNode<'a>,
        role: DestroyRole,
    ) -> Vec<(NodeId, Option<Span>)> {
        let span = step.planned.change.block.as_ref().map(|block| block.header);
        let nodes = self.by_instance.get(&(&step.planned.address, role));
        nodes.into_iter().flatten().map(|&node| (node, span)).collect()
    }

    /// The nodes that together stand for the operations of `role` in one direction from `step`. Each comes
    /// with the first reference on the way to it.
    pub(super) fn find(
        &mut self,
        graph: &mut OrderGraph,
        step: &OperationNode<'a>,
        direction: Direction,
        role: DestroyRole,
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
            let start = Search { vertex, towards_dependents, role, within: Some(&address.module) };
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
        let leading_in =
            search.within.and_then(|module| self.leading_in.get(&(module.path(), search.towards_dependents)));
        let step = |&(vertex, span): &(VertexId, Option<Span>)| {
            let within =
                search.within.filter(|_| leading_in.is_some_and(|vertices| vertices.contains(&vertex)));
            (Search { vertex, within, ..search }, span)
        };
        self.links(search.vertex, search.towards_dependents).iter().map(step).collect()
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
                // Marking the search before following it ends the loop even if the dependencies form a cycle.
                entry.insert(None);
                pending.push((search, true));
                pending.extend(self.onward(search).into_iter().map(|(next, _)| (next, false)));
            }
        }
        self.found.get(&start).copied().flatten()
    }

    fn join(&self, graph: &mut OrderGraph, search: Search<'a>) -> Option<NodeId> {
        let mut here: Vec<NodeId> = Vec::new();
        for (path, instances) in self.at_vertex.get(&Search { within: None, ..search }).into_iter().flatten()
        {
            match search.within.filter(|module| module.is_instance_of(path)) {
                Some(module) => here.extend(instances.get(module).into_iter().flatten()),
                None => here.extend(instances.values().flatten()),
            }
        }
        let here = all_of_nodes(graph, here).map(|node| (node, None));
        let onward = self.onward(search).into_iter();
        let beyond = onward.filter_map(|(next, span)| Some((self.found.get(&next).copied()??, span)));
        all_of(graph, beyond.chain(here).collect())
    }
}
