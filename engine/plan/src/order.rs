use ecow::{EcoString, EcoVec, eco_format};
use planscope_graph::Graph;
use planscope_syntax::Span;

use crate::{Address, ChangeId, CheckId, InvocationId, ResourceMode};

/// The plan graph or the apply graph. An edge leads from a node to what it waits for.
pub type OrderGraph = Graph<Node, EdgeReason>;

#[derive(Debug, Clone)]
pub struct Node {
    /// The node's name, which is unique in its graph. It is the real tool's name if that has the node, such as
    /// `aws_vpc.a (destroy)`.
    pub name: EcoString,
    /// What the node is about, as the user would write it: `module.net.aws_vpc.a`, `local.tags`.
    pub address: Address,
    pub suffix: Suffix,
    pub kind: NodeKind,
    /// The span of its whole declaration.
    pub span: Option<Span>,
}

/// What follows the address in a node's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Suffix {
    None,
    /// ` (expand)`, which the real tools add to a declaration.
    Expand,
    /// A verb for the end of an object, as in ` (destroy)` or ` (retain)`.
    Removal(&'static str),
    /// The old half of a replacement that creates first. The real tools set that object aside under a key of zeros.
    OldCopy,
    /// Any other text, with its leading space.
    Other(EcoString),
}

impl Node {
    pub fn new(address: &Address, suffix: Suffix, kind: NodeKind, span: Option<Span>) -> Self {
        let name = match &suffix {
            Suffix::None => address.text().clone(),
            Suffix::Expand => eco_format!("{address} (expand)"),
            Suffix::Removal(verb) => eco_format!("{address} ({verb})"),
            Suffix::OldCopy => eco_format!("{address} (destroy deposed 00000000)"),
            Suffix::Other(text) => eco_format!("{address}{text}"),
        };
        Self { name, address: address.clone(), suffix, kind, span }
    }

    /// The name without the module that holds the node.
    pub fn local_name(&self) -> &str {
        let module_length = self.address.len() - self.address.local().len();
        self.name.get(module_length..).unwrap_or(&self.name)
    }

    /// The name as a list shows it, if that leaves out something that only the real tools' own graph needs.
    pub fn short_name(&self) -> Option<String> {
        match self.suffix {
            Suffix::Expand => Some(self.address.to_string()),
            Suffix::OldCopy => Some(format!("{} (destroy)", self.address)),
            _ => None,
        }
    }

    /// The changes that it stands for.
    pub fn changes(&self) -> &[ChangeId] {
        match &self.kind {
            NodeKind::Block { changes, .. } => changes,
            NodeKind::Orphan(change) | NodeKind::Operation { change, .. } => std::slice::from_ref(change),
            _ => &[],
        }
    }

    /// Whether the node destroys or forgets an object.
    pub fn removes(&self) -> bool {
        matches!(self.kind, NodeKind::Operation { operation: Operation::Destroy | Operation::Forget, .. })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NodeKind {
    /// A resource, data, ephemeral or action block, with the changes of all its instances.
    /// In the apply graph it is a helper: it does nothing, and its operations wait for it.
    Block {
        mode: ResourceMode,
        changes: EcoVec<ChangeId>,
    },
    /// An object that is in the prior state but no longer in the configuration. Plan graph only.
    Orphan(ChangeId),
    Operation {
        change: ChangeId,
        operation: Operation,
    },
    /// One entry of an `action_trigger`, for all instances of its resource. It may have no runs.
    Invocation(EcoVec<InvocationId>),
    Variable,
    Local,
    Output,
    Provider,
    /// Decides a module call's instances. Everything in the module waits for it.
    ModuleStart,
    /// Waits for everything in a module.
    ModuleEnd,
    /// A module whose files are not here, as one closed box.
    RemoteModule,
    /// Something that is referred to but not declared.
    Missing,
    Check(CheckId),
    /// `(execute checks)`, which holds the data sources of check blocks back until the changes are made.
    CheckGate,
    /// The start of a stack update's clean-up phase, which holds back every deletion.
    CleanUp,
    /// Stands for a group, so that n nodes wait for m others through n + m edges.
    Junction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// Also the new half of a replacement.
    Create,
    Update,
    Read,
    Open,
    /// Also the old half of a replacement.
    Destroy,
    Forget,
    /// An unchanged instance's preconditions and postconditions are tested again.
    Verify,
    /// The operation of an [`crate::Action::Unknown`].
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EdgeReason {
    pub kind: EdgeKind,
    /// The source text that makes the edge, where there is any.
    pub span: Option<Span>,
}

/// Why `from` waits for `to`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    Reference,
    /// A reference in `count`, `for_each` or `enabled`.
    Repetition,
    DependsOn,
    /// A reference in a precondition, postcondition, validation or assertion.
    Condition,
    /// A reference in a `provisioner` or `connection` block.
    Provisioner,
    ReplaceTriggeredBy,
    /// A reference in an `import` block for this resource.
    Import,
    /// `to` configures the provider that `from` uses.
    Provider,
    /// `to` decides the instances of the module that holds `from`.
    InModule,
    /// `to` lies in the module that `from` closes.
    ModuleContents,
    /// `from` is an instance of the block `to`.
    InstanceOf,
    /// `to` belongs to the group that the junction `from` stands for.
    Member,
    /// `to` is the data source nested in the check `from`.
    NestedData,
    /// `from` is the new half of a replacement and `to` the old.
    DestroyBeforeCreate,
    /// `to` destroys something that depended on what `from` destroys.
    DependentDestroyedFirst,
    /// `to` destroys something that depended on what `from` creates or updates.
    DependentDestroyedBeforeChange,
    /// `to` destroys something that the subject of `from` depended on.
    DependencyDestroyedBeforeChange,
    /// `from` destroys an old object, and `create_before_destroy` moved that behind the change `to`.
    CreateBeforeDestroy,
    /// The gate `from` waits for the last changes.
    ChecksAfterChanges,
    /// The nested data source `from` waits for the gate.
    ReadAfterGate,
    /// The resource `from` waits for an action that is triggered before it.
    BeforeTrigger,
    /// The action `from` is triggered after the resource `to`.
    AfterTrigger,
    /// Both are actions of one resource, and `to` is listed first.
    TriggerOrder,
    /// An imported file says that `from` depends on `to`, but not why.
    Recorded,
    Stack(crate::StackEdge),
}
