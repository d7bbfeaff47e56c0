//! What an edit may change, but planscope cannot see.

mod words;

use std::sync::Arc;

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

use crate::{Action, Address, DiffEntry};

/// An edit whose effect planscope cannot work out. A plan that has one never says "No changes".
#[derive(Debug, Clone)]
pub struct BlindSpot {
    /// What was edited: `module.db[0]`, a provider, a logical id, a section of a template.
    pub address: Address,
    /// The address of the block that declares it. If the graphs have a node for it, that node has this address.
    pub block: Address,
    pub kind: BlindSpotKind,
    /// The span of the edit, or else of the block's header. For something that was removed, it lies in Before.
    pub span: Option<Span>,
    /// The inputs of the unseen part on each side, as an object by name. Null if there is nothing to show.
    pub before: Value,
    pub after: Value,
    /// Where each of those inputs is written.
    pub arguments: Arc<[(EcoString, Span)]>,
    /// The nearest blocks and outputs that use its results, and so may change too. A long list is cut.
    pub dependents: Arc<[Address]>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BlindSpotKind {
    /// Something happens to an instance of a module whose files are not here.
    Module(ModuleEdit),
    /// The files of a module are here for one side only, so the sides cannot be compared.
    ModuleOnOneSide,
    /// A call's source or version was edited, but both sides read the same copy of the module.
    StaleModule,
    /// A provider's major version changes. `from` and `to` are the versions as written or locked.
    ProviderVersion {
        from: EcoString,
        to: EcoString,
    },
    /// These arguments of a provider block differ.
    ProviderConfiguration {
        arguments: Vec<EcoString>,
    },
    /// An existing resource now goes through another provider, or one that is configured otherwise.
    ProviderSwitched {
        from: EcoString,
        to: EcoString,
    },
    /// The state is kept somewhere else.
    Backend,
    /// A data source's arguments change, but its result is only a stand-in.
    DataSource,
    /// The edit has no effect with the stand-in of this assumption, but may have with the real value.
    BehindStandIn {
        assumption: EcoString,
    },
    /// A file or folder differs, and its path is passed to a provider with no pack or to a closed module.
    Files {
        path: EcoString,
    },
    /// A fetched module asks for a path above the root module's folder, which is neither read nor compared.
    UncomparedFile,
    /// The state has only the hashes of an archive, which do not tell whether the files at this path have changed.
    UncomparedArchive {
        path: EcoString,
    },
    /// An object would be destroyed, but only because of a `count` or `for_each` that rests on a stand-in.
    DoubtfulDelete {
        /// The keys of the assumptions behind that stand-in.
        assumptions: Vec<EcoString>,
    },
    Stack(crate::StackBlindSpot),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModuleEdit {
    Added,
    /// `renamed_to` is a new call that looks like this one, with no `moved` block between them.
    Removed {
        renamed_to: Option<Address>,
    },
    /// The call's `count` or `for_each` no longer gives this instance, but that result rests on a stand-in.
    PerhapsRemoved,
    /// A `removed` block keeps its objects.
    Forgotten,
    /// Only its address differs.
    Moved {
        from: Address,
    },
    /// Its source, version, providers or inputs differ.
    Changed {
        moved_from: Option<Address>,
    },
    /// An option or a new `moved`, `import` or `removed` block names something inside it.
    NamedInside,
    /// A state holds this many of the module's objects, but not the inputs that made them, so nothing can be
    /// compared.
    NotCompared {
        objects: usize,
    },
}

impl BlindSpot {
    pub fn new(address: Address, kind: BlindSpotKind, span: Option<Span>) -> Self {
        Self {
            block: address.clone(),
            address,
            kind,
            span,
            before: Value::NULL,
            after: Value::NULL,
            arguments: Arc::default(),
            dependents: Arc::default(),
        }
    }

    /// Each input that is set on either side, in the order of the names.
    pub fn diff(&self) -> Vec<DiffEntry> {
        crate::diff_of_arguments(&self.before, &self.after)
    }

    pub fn argument(&self, name: &str) -> Option<Span> {
        self.arguments.iter().find(|(argument, _)| argument == name).map(|&(_, span)| span)
    }

    /// The action on everything in the module, if that is certain.
    pub fn action(&self) -> Option<Action> {
        match self.kind {
            BlindSpotKind::Module(ModuleEdit::Added) => Some(Action::Create),
            BlindSpotKind::Module(ModuleEdit::Removed { .. }) => Some(Action::Delete),
            BlindSpotKind::Module(ModuleEdit::Forgotten) => Some(Action::Forget),
            _ => None,
        }
    }
}
