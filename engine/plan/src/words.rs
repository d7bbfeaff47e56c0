//! The plan's typed reasons in plain words, shared by the page and the exports.

use planscope_graph::Edge;

use crate::{
    AssumptionKind, ChangeReason, Dialect, Doubt, EdgeKind, EdgeReason, Node, NodeKind, Operation,
    OrderGraph, Verb,
};

/// The sentence for one edge of the graph itself, and not for a drawn arrow that passes through hidden nodes.
pub fn edge_sentence(graph: &OrderGraph, edge: &Edge<'_, EdgeReason>) -> String {
    let (from, to) = (graph.node(edge.from), graph.node(edge.to));
    let mention = |node: &Node| match node.kind {
        NodeKind::Junction => format!("each member of {}", node.name),
        _ => node.address.to_string(),
    };
    match edge.reason.kind {
        EdgeKind::Member => {
            format!("{} is done when all its members are, and {} is one.", from.name, to.name)
        }
        EdgeKind::InstanceOf if from.address == to.address => {
            format!("{} waits for all that its block depends on.", from.address)
        }
        kind => {
            let sentence = kind.sentence(&mention(from), &mention(to));
            sentence.strip_prefix("each ").map_or_else(|| sentence.clone(), |rest| format!("Each {rest}"))
        }
    }
}

impl Operation {
    pub fn verb(self, dialect: Dialect) -> Verb {
        match self {
            Self::Create => Verb::new("create", "creating", "created"),
            Self::Update => Verb::new("update", "updating", "updated"),
            Self::Read => Verb::new("read", "reading", "read"),
            Self::Open => Verb::new("open", "opening", "opened"),
            Self::Destroy => dialect.words().destroy,
            Self::Forget => dialect.words().forget,
            Self::Verify => Verb::new("verify", "testing the conditions of", "verified"),
            Self::Unknown => Verb::new("act on", "acting on", "acted on"),
        }
    }
}

impl EdgeKind {
    /// A sentence on why `from` waits for `to`, given the addresses of both.
    pub fn sentence(self, from: &str, to: &str) -> String {
        self.sentence_with(from, to, "depended on", "create_before_destroy")
    }

    /// The same sentence, with the caller's spelling of "depended on" and of `create_before_destroy`.
    pub fn sentence_with(self, from: &str, to: &str, depended_on: &str, setting: &str) -> String {
        match self {
            Self::Reference => format!("{from} refers to {to}."),
            Self::Repetition => format!("The count or for_each of {from} refers to {to}."),
            Self::DependsOn => format!("{from} names {to} in depends_on."),
            Self::Condition => format!("A condition of {from} refers to {to}."),
            Self::Provisioner => format!("A provisioner or connection of {from} refers to {to}."),
            Self::ReplaceTriggeredBy => format!("{from} names {to} in replace_triggered_by."),
            Self::Import => format!("The import block for {from} refers to {to}."),
            Self::Provider => format!("{from} needs {to} to be configured."),
            Self::InModule => format!("{from} is inside {to}."),
            Self::ModuleContents => format!("{from} is not done until {to} is."),
            Self::InstanceOf => format!("{from} is an instance of {to}."),
            Self::Member => format!("{from} includes {to}."),
            Self::NestedData => format!("{from} reads {to}."),
            Self::DestroyBeforeCreate => {
                format!("The old {to} is destroyed before its replacement is created.")
            }
            Self::DependentDestroyedFirst => {
                format!("{to} {depended_on} {from}, so it is destroyed first: destroying runs backwards.")
            }
            Self::DependentDestroyedBeforeChange => {
                format!("The old {to} {depended_on} {from}, so it is destroyed before {from} changes.")
            }
            Self::DependencyDestroyedBeforeChange => {
                format!("{from} {depended_on} {to}, and changes only once the old {to} is gone.")
            }
            Self::CreateBeforeDestroy if from == to => {
                format!("With {setting}, the old {from} stays until its replacement exists.")
            }
            Self::CreateBeforeDestroy => {
                format!("With {setting}, the old {from} stays until {to} has changed.")
            }
            Self::ChecksAfterChanges => format!("Checks run after the changes, and {to} is one of the last."),
            Self::ReadAfterGate => format!("{from} is nested in a check, so it is read after the changes."),
            Self::BeforeTrigger => format!("{to} is triggered before {from} changes."),
            Self::AfterTrigger => format!("{from} is triggered after {to} changes."),
            Self::TriggerOrder => format!("{to} is listed before {from} in the resource's triggers."),
            Self::Recorded => format!("The file records that {from} depends on {to}, but not why."),
            Self::Stack(edge) => edge.sentence(from, to),
        }
    }
}

impl ChangeReason {
    pub fn sentence(&self) -> String {
        match self {
            Self::Tainted => "It is tainted, so it must be replaced.".into(),
            Self::Requested => "You asked for it to be replaced.".into(),
            Self::Triggered { cause, .. } => format!("{cause} changes, and replace_triggered_by names it."),
            Self::CannotUpdate => "The provider cannot make this change in place.".into(),
            Self::NoResourceConfig => "Its block is no longer in the configuration.".into(),
            Self::NoModule => "The module instance that held it is gone.".into(),
            Self::WrongRepetition => "Its key no longer fits the block's count or for_each.".into(),
            Self::CountIndex => "Its index is beyond the new count.".into(),
            Self::EachKey => "Its key is no longer in for_each.".into(),
            Self::EnabledFalse => "Its block is no longer enabled.".into(),
            Self::NoMoveTarget => "It was moved to an address that has no block.".into(),
            Self::ConfigUnknown => "Its arguments are not known until apply.".into(),
            Self::DependencyPending { cause, .. } => {
                format!("It depends on {cause}, which has yet to change.")
            }
            Self::CheckNested => "It is nested in a check, so it is read again after the changes.".into(),
            Self::Stack(reason) => reason.sentence(),
            Self::Stated(reason) => reason.sentence(),
        }
    }
}

impl Doubt {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::NoPack => "planscope does not know this provider, so it cannot tell whether this replaces.",
            Self::NotMeasured => "Whether this attribute forces a replacement has not been measured.",
            Self::Conditional => "This attribute forces a replacement for some values and not for others.",
            Self::StandIn => {
                "A change here forces a replacement, but whether it changes rests on a stand-in."
            }
            Self::OtherVersion => {
                "The state is from a version of the provider whose rules planscope does not know."
            }
            Self::ToolVersion => {
                "A resource in replace_triggered_by is new, which replaces this from OpenTofu 1.12, but not in Terraform."
            }
            Self::DuringUpdate => "Whether this replaces the resource is known only during the update.",
        }
    }
}

impl AssumptionKind {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Variable => "This variable has no value, so a stand-in is used.",
            Self::DataSource => "Nothing is fetched, so a stand-in takes the place of its result.",
            Self::Module => {
                "Its files are not here, so its contents are not planned and its outputs are stand-ins."
            }
            Self::Missing => "It is referred to but not declared, so a stand-in is used.",
            Self::Import => "The real object is not read, so its attributes are stand-ins.",
            Self::Existing => {
                "Before was applied in simulation, so its ids and computed attributes are stand-ins."
            }
            Self::Function => {
                "Its result depends on a provider, the clock or your machine, so a stand-in is used."
            }
            Self::File => "It is not here, so it is taken to be built before the real plan runs.",
            Self::OutsideFile => {
                "A fetched module reads only its own files and the paths that you pass to it, so a stand-in is used."
            }
            Self::UnfetchedFile => "A file of the module was not fetched, so a stand-in is used.",
            Self::Provider => {
                "planscope has not measured all of it, so an update of what it does not know may replace."
            }
            Self::Stack(kind) => kind.sentence(),
        }
    }
}
