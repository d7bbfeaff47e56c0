//! The dependency graph and the apply graph, each built by a list of named passes.

pub(crate) mod apply;
pub(crate) mod cycles;

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, EcoVec};
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Change, ChangeId, Node, NodeKind, OrderGraph, ResourceMode, Section, StackEdge, Suffix,
};
use planscope_syntax::Span;

use crate::parameters::ParameterDeclaration;
use crate::stack::ResolvedStack;

const DECLARATIONS: PassLabel = PassLabel {
    name: "declarations",
    rule: "Each parameter, mapping, condition, resource and output becomes a node. Their order in the template plays no part.",
};
const REMOVED: PassLabel = PassLabel {
    name: "removed",
    rule: "A resource that only the deployed template has becomes a node too, with the edges that it had there.",
};
const CONDITIONS: PassLabel = PassLabel {
    name: "conditions",
    rule: "A condition is decided before whatever tests it, with Condition or Fn::If.",
};
const REFERENCES: PassLabel = PassLabel {
    name: "references",
    rule: "A resource waits for whatever it names in Ref, Fn::GetAtt, Fn::Sub or Fn::FindInMap. A branch of Fn::If that \
           is not taken makes no edge.",
};
const DEPENDS_ON: PassLabel = PassLabel {
    name: "depends-on",
    rule: "A resource waits for those in its DependsOn. That only orders them: no change travels along it.",
};

type DeclarationKey = (Section, EcoString);

pub(crate) fn dependencies(
    before: Option<&ResolvedStack>,
    after: &ResolvedStack,
    changes: &[Change],
) -> OrderGraph {
    let mut builder = GraphBuilder::new(after, changes, Suffix::None);
    builder.connect();
    if let Some(before) = before {
        builder.add_removed(before, changes);
    }
    builder.graph
}

struct GraphBuilder<'a> {
    stack: &'a ResolvedStack,
    graph: OrderGraph,
    declared: BTreeMap<DeclarationKey, NodeId>,
    /// For each changed resource, its create or update node. Readers wait for that instead of its declaration.
    done: BTreeMap<DeclarationKey, NodeId>,
}

impl<'a> GraphBuilder<'a> {
    /// `suffix` is added to the name of each resource's node, to tell it from the node of its operation.
    fn new(stack: &'a ResolvedStack, changes: &[Change], suffix: Suffix) -> Self {
        let mut builder =
            Self { stack, graph: OrderGraph::default(), declared: BTreeMap::new(), done: BTreeMap::new() };
        builder.graph.begin_pass(DECLARATIONS);
        let template = &stack.template;
        for ParameterDeclaration { name, whole, .. } in &stack.parsed.parameters.declared {
            builder.declare(Section::Parameters, &name.value, Suffix::None, NodeKind::Variable, *whole);
        }
        for (name, mapping) in &stack.scope.mappings {
            builder.declare(Section::Mappings, name, Suffix::None, NodeKind::Local, mapping.whole);
        }
        for (name, condition) in &template.conditions {
            builder.declare(Section::Conditions, name, Suffix::None, NodeKind::Local, condition.whole);
        }
        for (name, resource) in &template.resources {
            let index = changes.binary_search_by_key(&name, |change| change.address.text()).ok();
            let changes: EcoVec<ChangeId> = index.map(|index| ChangeId(index as u32)).into_iter().collect();
            let kind = NodeKind::Block { mode: ResourceMode::Managed, changes };
            builder.declare(Section::Resources, name, suffix.clone(), kind, resource.whole);
        }
        for (name, output) in &template.outputs {
            builder.declare(Section::Outputs, name, Suffix::None, NodeKind::Output, output.whole);
        }
        builder
    }

    fn declare(
        &mut self,
        section: Section,
        name: &EcoString,
        suffix: Suffix,
        kind: NodeKind,
        span: Span,
    ) -> NodeId {
        let id = self.graph.add_node(Node::new(&section.address(name), suffix, kind, Some(span)));
        self.declared.insert((section, name.clone()), id);
        id
    }

    fn add_removed(&mut self, before: &ResolvedStack, changes: &[Change]) {
        self.graph.begin_pass(REMOVED);
        let mut removed = BTreeMap::new();
        for (id, change) in (0..).map(ChangeId).zip(changes) {
            let name = change.address.text();
            if !self.stack.template.resources.contains_key(name) {
                let orphan = Node::new(&change.address, Suffix::None, NodeKind::Orphan(id), change.span());
                removed.insert(name, self.graph.add_node(orphan));
            }
        }
        let mut drawn = BTreeSet::new();
        for (name, &from) in &removed {
            for read in before.dependencies(name) {
                let to =
                    removed.get(&read.name).or_else(|| self.declared.get(&(read.section, read.name.clone())));
                if let Some(&to) = to.filter(|&&to| drawn.insert((from, to, read.edge))) {
                    self.graph.add_edge(from, to, read.edge.at(Some(read.span)));
                }
            }
        }
    }

    /// Adds one edge for each pair of nodes and kind of reason, with the span of the first such read.
    fn connect(&mut self) {
        let mut drawn = BTreeSet::new();
        for pass in [CONDITIONS, REFERENCES, DEPENDS_ON] {
            self.graph.begin_pass(pass);
            for (reader, reads) in &self.stack.reads {
                let Some(&from) = self.declared.get(reader) else { continue };
                for read in reads.iter().filter(|read| pass_of(read.edge) == pass) {
                    let key = (read.section, read.name.clone());
                    let known = self.done.get(&key).or_else(|| self.declared.get(&key)).copied();
                    let to = known.unwrap_or_else(|| {
                        self.declare(
                            key.0,
                            &key.1,
                            Suffix::Other(" (missing)".into()),
                            NodeKind::Missing,
                            read.span,
                        )
                    });
                    if drawn.insert((from, to, read.edge)) {
                        self.graph.add_edge(from, to, read.edge.at(Some(read.span)));
                    }
                }
            }
        }
    }
}

fn pass_of(edge: StackEdge) -> PassLabel {
    match edge {
        StackEdge::Condition => CONDITIONS,
        StackEdge::DependsOn => DEPENDS_ON,
        _ => REFERENCES,
    }
}
