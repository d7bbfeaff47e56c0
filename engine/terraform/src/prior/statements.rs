//! Checks a configuration's `moved` blocks against each other and puts them in order.

use planscope_config::address::{InstanceKey, ModulePath, Target};
use planscope_config::{Configuration, Moved};
use planscope_graph::Graph;
use planscope_syntax::Diagnostic;

/// A `moved` block and the module that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'c> {
    pub(crate) module: &'c ModulePath,
    pub(crate) moved: &'c Moved,
}

/// The statements, each after those that feed it. Those that form a loop are reported and left out.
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
    for (index, &(node, statement)) in nodes.iter().enumerate() {
        if statement.moved.from.target == statement.moved.to.target {
            let error =
                Diagnostic::error("Redundant moved block", "It moves an object to the address that it has.");
            diagnostics
                .push(error.at(statement.moved.header).with_hint("Correct an address, or remove the block."));
        }
        diagnostics.extend(nodes[..index].iter().find_map(|(_, earlier)| statement.conflict_with(earlier)));
        for &(other, _) in nodes.iter().filter(|(other, feeder)| *other != node && feeder.feeds(&statement)) {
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

impl Statement<'_> {
    /// Whether `next` moves on from where this one puts an object.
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
        let detail = match (this.from.target == that.from.target, this.to.target == that.to.target) {
            (true, false) => {
                format!("{} cannot move to both {} and {}.", this.from.target, that.to.target, this.to.target)
            }
            (false, true) => format!(
                "{} and {} cannot both move to {}.",
                that.from.target, this.from.target, this.to.target
            ),
            _ => return None,
        };
        let error = Diagnostic::error("Conflicting moved blocks", detail).at(this.header);
        Some(error.with_label(that.header, "The other moved block.").with_hint("Remove one, or chain them."))
    }
}

fn without_key(target: &Target) -> Target {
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
