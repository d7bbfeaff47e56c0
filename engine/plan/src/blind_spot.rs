//! What an edit may change, but planscope cannot see.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

use crate::ChangeId;

/// An edit whose effect is not in the plan's changes. A plan that has one never says "No changes".
#[derive(Debug, Clone)]
pub struct BlindSpot {
    /// What was edited: `module.db`, a provider's source address, a logical id, a section of a template.
    pub address: EcoString,
    pub kind: BlindSpotKind,
    /// The edit, or else the declaration. For something that was removed, it lies in Before.
    pub span: Option<Span>,
    /// What went into the unseen part on each side, as objects by name. Null where there is none to show.
    pub before: Value,
    pub after: Value,
    /// The changes of the stored objects that lie in it.
    pub objects: Vec<ChangeId>,
    /// The addresses of the instances and outputs that use its results, and so may change too.
    pub dependents: Vec<EcoString>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BlindSpotKind {
    /// A module whose files are not here is called, and was not before.
    ModuleAdded,
    /// An object has no instance left, but only by a `count` or `for_each` that rests on a stand-in.
    DoubtfulDelete,
    Stack(crate::StackBlindSpot),
}

impl BlindSpot {
    pub fn new(address: impl Into<EcoString>, kind: BlindSpotKind, span: Option<Span>) -> Self {
        let (before, after) = (Value::NULL, Value::NULL);
        Self {
            address: address.into(),
            kind,
            span,
            before,
            after,
            objects: Vec::new(),
            dependents: Vec::new(),
        }
    }

    /// What happened and what may follow, in a sentence or two that name the address.
    pub fn sentence(&self) -> String {
        let address = &self.address;
        match &self.kind {
            BlindSpotKind::DoubtfulDelete => format!(
                "{address} may be destroyed. Whether it stays rests on a stand-in in a count or for_each."
            ),
            BlindSpotKind::Stack(kind) => kind.sentence(address),
            BlindSpotKind::ModuleAdded => {
                format!("{address} will be created. Its files are not here, so what it holds is not seen.")
            }
        }
    }
}

impl BlindSpotKind {
    /// The word in the machine-readable formats.
    pub fn name(&self) -> &'static str {
        match self {
            Self::DoubtfulDelete => "doubtful_delete",
            Self::Stack(kind) => kind.name(),
            Self::ModuleAdded => "module_added",
        }
    }
}
