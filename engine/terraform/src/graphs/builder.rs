//! The apply graph under construction: its operations, and the edges that the plan graph gives them.

use ecow::{EcoVec, eco_format};
use planscope_address::{InstanceKey, ModuleInstance};
use planscope_eval::Flavor;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Change, ChangeId, EdgeKind, EdgeReason, Node, NodeKind, Operation, OrderGraph, Suffix,
};
use rustc_hash::FxHashMap;

use super::groups::all_of_nodes;
use super::{DECLARATIONS, DeclarationNodes, MODULES, PROVIDERS, REFERENCES};
use super::{attach_changes, pass_of};
use crate::declarations::{DeclarationId, Declarations, Kind, Use};
use crate::outcome::{PlannedChange, numbered};

const OPERATIONS: PassLabel = PassLabel {
    name: "operations",
    rule: "Each change becomes an operation, and a replacement becomes two. What does not change gets none, but \
           order still passes through its block.",
};

pub(super) struct Builder<'a> {
    pub(super) graph: OrderGraph,
    pub(super) declarations: &'a Declarations<'a>,
    planned: &'a [PlannedChange],
    pub(super) nodes: DeclarationNodes,
    pub(super) steps: Vec<OperationNode<'a>>,
    /// For each declaration, the operations that a reference to it waits for: all but its destroys and forgets.
    builds: Vec<Vec<OperationNode<'a>>>,
    /// The nodes of `builds` by module instance, for the blocks that are ordered separately in each instance.
    builds_within: FxHashMap<(DeclarationId, &'a ModuleInstance), Vec<NodeId>>,
    builds_by_key: FxHashMap<(DeclarationId, &'a InstanceKey), Vec<OperationNode<'a>>>,
    /// The helper nodes that each stand for a block in one instance of its module.
    local_blocks: Vec<(DeclarationId, &'a ModuleInstance, NodeId)>,
    groups: FxHashMap<(DeclarationId, InstanceKey, Option<&'a ModuleInstance>), Option<NodeId>>,
}

/// An operation and its node.
#[derive(Clone, Copy)]
pub(super) struct OperationNode<'a> {
    pub(super) node: NodeId,
    pub(super) operation: Operation,
    pub(super) planned: &'a PlannedChange,
}

impl OperationNode<'_> {
    pub(super) fn removes(&self) -> bool {
        matches!(self.operation, Operation::Destroy | Operation::Forget)
    }
}

impl<'a> Builder<'a> {
    pub(super) fn with_references(declarations: &'a Declarations<'a>, planned: &'a [PlannedChange]) -> Self {
        let mut builder = Self::new(declarations, planned);
        builder.add_operations();
        builder.connect(PROVIDERS);
        builder.connect_destroys_to_providers();
        builder.connect(MODULES);
        builder.connect_forgets_to_modules();
        builder.connect(REFERENCES);
        builder
    }

    fn new(declarations: &'a Declarations<'a>, planned: &'a [PlannedChange]) -> Self {
        let mut graph = OrderGraph::default();
        graph.begin_pass(DECLARATIONS);
        let nodes = DeclarationNodes::add(&mut graph, declarations);
        attach_changes(&mut graph, &nodes, planned);
        Self {
            graph,
            declarations,
            planned,
            nodes,
            steps: Vec::new(),
            builds: vec![Vec::new(); declarations.len()],
            builds_within: FxHashMap::default(),
            builds_by_key: FxHashMap::default(),
            local_blocks: Vec::new(),
            groups: FxHashMap::default(),
        }
    }

    pub(super) fn flavor(&self) -> Flavor {
        self.declarations.configuration.flavor
    }

    fn add_operations(&mut self) {
        self.graph.begin_pass(OPERATIONS);
        for (change, planned) in numbered(self.planned) {
            for &operation in self.operations(planned) {
                let node = self.graph.add_node(operation_node(change, &planned.change, operation));
                let step = OperationNode { node, operation, planned };
                self.steps.push(step);
                if let Some(id) = planned.declaration.filter(|_| !step.removes()) {
                    self.add_to_block(id, step);
                }
            }
        }
    }

    fn operations(&self, planned: &PlannedChange) -> &'static [Operation] {
        let resource = planned.resource(self.declarations);
        match planned.change.action {
            Action::NoOp if resource.is_some_and(crate::outcome::has_conditions) => &[Operation::Verify],
            action => operations(action),
        }
    }

    fn add_to_block(&mut self, id: DeclarationId, step: OperationNode<'a>) {
        let address = &step.planned.address;
        let mut block = self.nodes[id];
        if self.orders_within(&address.module) {
            let members = self.builds_within.entry((id, &address.module)).or_default();
            members.push(step.node);
            block = self.local_block(id, step, block);
        }
        let span = self.declarations[id].resource().map(|resource| resource.header);
        self.graph.add_edge(step.node, block, EdgeReason { kind: EdgeKind::InstanceOf, span });
        self.builds[id.index()].push(step);
        if !address.key.is_none() {
            self.builds_by_key.entry((id, &address.key)).or_default().push(step);
        }
    }

    /// Whether references are ordered separately in this module instance. OpenTofu lets the instances of a module
    /// proceed independently. In Terraform, a resource waits for what it refers to in every instance of its module.
    fn orders_within(&self, module: &ModuleInstance) -> bool {
        self.flavor() == Flavor::OpenTofu && module.steps().iter().any(|step| !step.key.is_none())
    }

    /// The node for the block in the operation's module instance. Changes are sorted by address, so only the
    /// last node that was added can be the one.
    fn local_block(&mut self, id: DeclarationId, step: OperationNode<'a>, block: NodeId) -> NodeId {
        let module = &step.planned.address.module;
        match self.local_blocks.last() {
            Some(&(last, last_module, node)) if last == id && last_module == module => node,
            _ => {
                let address = step.planned.change.address.block();
                let kind = NodeKind::Block { mode: address.mode(), changes: EcoVec::new() };
                let span = self.graph.node(block).span;
                let node = self.graph.add_node(Node::new(&address, Suffix::Expand, kind, span));
                self.local_blocks.push((id, module, node));
                node
            }
        }
    }

    fn connect(&mut self, pass: PassLabel) {
        self.graph.begin_pass(pass);
        let blocks = self.declarations.iter().map(|(id, _)| (id, None, self.nodes[id]));
        let local_blocks = self.local_blocks.iter().map(|&(id, module, node)| (id, Some(module), node));
        for (id, module, node) in blocks.chain(local_blocks).collect::<Vec<_>>() {
            let uses = self.declarations[id].prerequisites();
            for used in uses.filter(|used| pass_of(used) == pass && used.reason.kind != EdgeKind::Import) {
                if let Some(target) = self.awaited(used, module) {
                    self.graph.add_edge(node, target, used.reason);
                }
            }
        }
    }

    /// A destroy needs only the state and its provider, so it waits for no reference and no module.
    fn connect_destroys_to_providers(&mut self) {
        for step in self.steps.iter().filter(|step| step.operation == Operation::Destroy) {
            if let Some(provider) = step.planned.provider {
                let reason = EdgeReason { kind: EdgeKind::Provider, span: self.declarations[provider].span };
                self.graph.add_edge(step.node, self.nodes[provider], reason);
            }
        }
    }

    /// OpenTofu does not treat a forget as a destroy, so it runs between the start and the end of its module.
    fn connect_forgets_to_modules(&mut self) {
        let (declarations, is_inside) = (self.declarations, self.flavor() == Flavor::OpenTofu);
        for step in self.steps.iter().filter(|step| is_inside && step.operation == Operation::Forget) {
            let module = declarations.configuration.find(&step.planned.address.module.path());
            if let Some(end) = module.and_then(|node| declarations.end_of(node.id))
                && let Kind::ModuleEnd { call, start, .. } = declarations[end].kind
            {
                let reason = |kind| EdgeReason { kind, span: Some(call.header) };
                self.graph.add_edge(step.node, self.nodes[start], reason(EdgeKind::InModule));
                self.graph.add_edge(self.nodes[end], step.node, reason(EdgeKind::ModuleContents));
            }
        }
    }

    /// The node to wait for to satisfy `used`, in one module instance or, with `None`, in all of them.
    pub(super) fn awaited(&mut self, used: &Use, module: Option<&'a ModuleInstance>) -> Option<NodeId> {
        let (id, block) = (used.target, self.nodes[used.target]);
        if self.builds[id.index()].is_empty() {
            return Some(block);
        }
        let key = (id, used.key.clone(), module);
        if let Some(&group) = self.groups.get(&key) {
            return group;
        }
        let in_module =
            |step: &&OperationNode<'a>| module.is_none_or(|module| *module == step.planned.address.module);
        // A reference with a literal key waits for that instance alone, or for the whole block if the
        // instance has no change.
        let members: Vec<NodeId> = match (self.builds_by_key.get(&(id, &used.key)), module) {
            (Some(steps), _) => steps.iter().filter(in_module).map(|step| step.node).collect(),
            (None, Some(module)) => {
                self.builds_within.get(&(id, module)).into_iter().flatten().copied().chain([block]).collect()
            }
            (None, None) => {
                let steps = &self.builds[id.index()];
                let bypasses_block =
                    steps.iter().any(|step| self.orders_within(&step.planned.address.module));
                steps.iter().map(|step| step.node).chain(bypasses_block.then_some(block)).collect()
            }
        };
        let group = all_of_nodes(&mut self.graph, members);
        self.groups.insert(key, group);
        group
    }
}

/// The operations that carry out an action, in the order in which they run.
pub fn operations(action: Action) -> &'static [Operation] {
    match action {
        Action::NoOp => &[],
        Action::Create | Action::CreateThenForget => &[Operation::Create],
        Action::Read => &[Operation::Read],
        Action::Open => &[Operation::Open],
        Action::Update => &[Operation::Update],
        Action::DeleteThenCreate => &[Operation::Destroy, Operation::Create],
        Action::CreateThenDelete => &[Operation::Create, Operation::Destroy],
        Action::Delete => &[Operation::Destroy],
        Action::Forget => &[Operation::Forget],
        Action::Unknown => &[Operation::Unknown],
    }
}

pub fn operation_node(id: ChangeId, change: &Change, operation: Operation) -> Node {
    let removal = |verb| match &change.deposed {
        Some(key) => Suffix::Other(eco_format!(" ({verb} deposed {key})")),
        None if change.action == Action::CreateThenDelete => Suffix::OldCopy,
        None => Suffix::Removal(verb),
    };
    let suffix = match operation {
        Operation::Destroy => removal("destroy"),
        Operation::Forget => removal("forget"),
        _ => Suffix::None,
    };
    Node::new(&change.address, suffix, NodeKind::Operation { change: id, operation }, change.span())
}
