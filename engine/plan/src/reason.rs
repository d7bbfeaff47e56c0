//! Why a change has its action, and why its verdict may be in doubt.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Path;

use crate::Address;

/// Why an action was chosen, where the diff alone does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChangeReason {
    Tainted,
    Requested,
    /// `cause` is the changed instance, and `span` the entry of `replace_triggered_by` that names it.
    Triggered {
        cause: Address,
        span: Span,
    },
    CannotUpdate,
    NoResourceConfig,
    NoModule,
    WrongRepetition,
    CountIndex,
    EachKey,
    EnabledFalse,
    NoMoveTarget,
    ConfigUnknown,
    /// `cause` is the changing resource, and `span` the reference or `depends_on` that leads to it.
    DependencyPending {
        cause: Address,
        span: Option<Span>,
    },
    CheckNested,
    Stack(StackReason),
    Stated(StatedReason),
}

/// Why a resource is added or removed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StackReason {
    Added,
    Removed,
    ConditionTrue {
        condition: EcoString,
        span: Span,
    },
    ConditionFalse {
        condition: EcoString,
        span: Span,
    },
    /// The list of an `Fn::ForEach` gains or loses the item that makes it.
    Looped {
        name: EcoString,
        item: EcoString,
        is_added: bool,
    },
}

/// A reason that an imported file states, with less detail than planning would have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StatedReason {
    /// `replace_triggered_by`, without saying which entry.
    Triggered,
    /// A read that waits for a change, without saying which.
    DependencyPending,
    /// A forget, because the block has `destroy = false`.
    KeptByConfiguration,
    /// A forget, because the block had `destroy = false` when it was last applied.
    KeptByState,
    /// The file's own word for a reason that planscope does not know.
    Unfamiliar(EcoString),
    /// The file's own word for the action of a change whose action is [`crate::Action::Unknown`].
    UnfamiliarAction(EcoString),
}

impl StatedReason {
    pub fn sentence(&self) -> String {
        match self {
            Self::Triggered => "Something that its replace_triggered_by names changes.".into(),
            Self::DependencyPending => "It depends on something that has yet to change.".into(),
            Self::KeptByConfiguration => "Its lifecycle has destroy = false.".into(),
            Self::KeptByState => "Its lifecycle had destroy = false when it was last applied.".into(),
            Self::Unfamiliar(word) => format!("Its reason is unknown: the plan says \"{word}\"."),
            Self::UnfamiliarAction(word) => format!("Its action is unknown: the plan says \"{word}\"."),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct MayReplace {
    pub path: Path,
    pub doubt: Doubt,
}

/// Why planscope cannot tell an update from a replacement, although the real tool could.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    NoPack,
    NotMeasured,
    Conditional,
    /// The attribute forces a replacement if it changes, but it may differ only because of a stand-in.
    StandIn,
    /// The object was stored by another version of the provider, which may have other rules.
    OtherVersion,
    /// Releases of OpenTofu differ in whether creating a resource fires `replace_triggered_by`.
    ToolVersion,
    /// CloudFormation itself learns only during the update whether it replaces.
    DuringUpdate,
}
