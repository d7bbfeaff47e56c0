//! Checks a configuration's `moved` blocks against each other and puts them in order.

use std::collections::BTreeSet;

use planscope_address::{InstanceKey, ModuleInstance, ModulePath, Target};
use planscope_config::{Configuration, Moved};
use planscope_graph::Graph;
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashMap;

/// A `moved` block and the module that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'c> {
    pub(crate) module: &'c ModulePath,
    pub(crate) moved: &'c Moved,
}

/// The statements in order: a move to an address comes before a move from it. Those in a cycle are reported
/// and left out.
pub(crate) fn in_order<'c>(
    configuration: &'c Configuration,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Statement<'c>> {
    let all = configuration
        .modules
        .iter()
        .flat_map(|node| node.module.moved.iter().map(|moved| Statement { module: &node.path, moved }));
    let mut graph = Graph::<Statement<'c>, ()>::default();
    let nodes: Vec<_> = all.map(|statement| (graph.add_node(statement), statement)).collect();
    let mut filed: FxHashMap<(&ModulePath, StatementKey), Vec<usize>> = FxHashMap::default();
    for (index, (_, statement)) in nodes.iter().enumerate() {
        statement.ends().for_each(|end| filed.entry((statement.module, end)).or_default().push(index));
    }
    for (index, &(node, statement)) in nodes.iter().enumerate() {
        if statement.moved.from.target == statement.moved.to.target {
            let error =
                Diagnostic::error("Redundant moved block", "It moves an object to the address that it has.");
            diagnostics
                .push(error.at(statement.moved.header).with_hint("Correct an address, or remove the block."));
        }
        let related = statement.related_ends().filter_map(|end| filed.get(&(statement.module, end)));
        let related: BTreeSet<usize> = related.flatten().copied().collect();
        diagnostics
            .extend(related.range(..index).find_map(|&earlier| statement.conflict_with(&nodes[earlier].1)));
        let related = related.into_iter().map(|other| nodes[other]);
        for (other, _) in related.filter(|(other, feeder)| *other != node && feeder.feeds(&statement)) {
            graph.add_edge(node, other, ());
        }
    }
    let mut ordered = Vec::new();
    for component in graph.components() {
        match component[..] {
            [single] => ordered.push(*graph.node(single)),
            _ => diagnostics.push(loop_error(component.iter().map(|&node| graph.node(node).moved).collect())),
        }
    }
    ordered
}

/// A key under which a statement is indexed, so that it is compared only with the statements that it may affect.
#[derive(PartialEq, Eq, Hash)]
enum StatementKey {
    From(Target),
    /// The statement's destination, or a module around that.
    To(Target),
    /// Like `To`, without the last instance key.
    ToSomeOf(Target),
    /// The destination of a statement that moves all instances.
    ToAllOf(Target),
}

impl Statement<'_> {
    fn ends(&self) -> impl Iterator<Item = StatementKey> {
        let (from, to) = (&self.moved.from.target, &self.moved.to.target);
        let destinations = modules_along(to.module()).into_iter().chain([to.clone()]);
        (destinations.flat_map(|it| [StatementKey::ToSomeOf(without_key(&it)), StatementKey::To(it)]))
            .chain([StatementKey::From(from.clone())])
            .chain(self.moved.moves_all_instances().then(|| StatementKey::ToAllOf(to.clone())))
    }

    /// The keys to look up, to find every statement that feeds this one or conflicts with it.
    fn related_ends(&self) -> impl Iterator<Item = StatementKey> {
        let (from, to) = (&self.moved.from.target, &self.moved.to.target);
        [
            StatementKey::From(from.clone()),
            StatementKey::To(to.clone()),
            StatementKey::To(from.clone()),
            StatementKey::ToAllOf(without_key(from)),
        ]
        .into_iter()
        .chain(self.moved.moves_all_instances().then(|| StatementKey::ToSomeOf(from.clone())))
    }

    /// Whether `next` moves an object on from the address that this statement gives it.
    fn feeds(&self, next: &Self) -> bool {
        let (to, from) = (&self.moved.to.target, &next.moved.from.target);
        let is_keyless = self.moved.moves_all_instances() || next.moved.moves_all_instances();
        let is_chained = if is_keyless { without_key(to) == without_key(from) } else { to == from };
        self.module == next.module && (is_chained || next.moves_module_around(to))
    }

    fn moves_module_around(&self, inner: &Target) -> bool {
        let Target::Module(outer) = &self.moved.from.target else { return false };
        let is_deeper = inner.resource().is_some() || inner.module().steps().len() > outer.steps().len();
        is_deeper
            && match self.moved.moves_all_instances() {
                true => self.moved.from.target.contains_module(inner.module()),
                false => outer.contains(inner.module()),
            }
    }

    fn conflict_with(&self, other: &Self) -> Option<Diagnostic> {
        let (this, that) = (self.moved, other.moved);
        if self.module != other.module || this.moves_all_instances() != that.moves_all_instances() {
            return None;
        }
        let (from, to) = (&this.from.target, &this.to.target);
        let detail = match (*from == that.from.target, *to == that.to.target) {
            (true, false) => format!("{from} cannot move to both {} and {to}.", that.to.target),
            (false, true) => format!("{} and {from} cannot both move to {to}.", that.from.target),
            _ => return None,
        };
        let error = Diagnostic::error("Conflicting moved blocks", detail).at(this.header);
        Some(error.with_label(that.header, "The other moved block.").with_hint("Remove one, or chain them."))
    }
}

pub(super) fn without_key(target: &Target) -> Target {
    match target {
        Target::Instance(instance) => Target::Resource(instance.containing_resource()),
        Target::Resource(_) => target.clone(),
        Target::Module(module) => match (module.parent(), module.steps().last()) {
            (Some(parent), Some(last)) => Target::Module(parent.child(last.name.clone(), InstanceKey::None)),
            _ => target.clone(),
        },
    }
}

fn loop_error(mut members: Vec<&Moved>) -> Diagnostic {
    members.sort_by_key(|moved| moved.header);
    let error = Diagnostic::error(
        "Moved blocks form a loop",
        "Each moves an object on from where another puts it, so it has no final address.",
    )
    .at(members.first().map(|moved| moved.header))
    .with_hint("Remove the move that leads back.");
    members.iter().fold(error, |error, moved| {
        error.with_label(moved.header, format!("{} moves to {}.", moved.from.target, moved.to.target))
    })
}

/// Each prefix of a module instance: `module.a[0].module.b` gives `module.a[0]` and `module.a[0].module.b`.
pub(super) fn modules_along(module: &ModuleInstance) -> Vec<Target> {
    let steps = module.steps();
    (1..=steps.len()).map(|end| Target::Module(steps[..end].iter().cloned().collect())).collect()
}
