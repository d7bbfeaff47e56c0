use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Action, Changes, Diagnostic, Explanation, Flavor, Graph, NodeRef, SourceRange, Tally};

/// All that the page shows for one workspace and view state.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub outcome: Outcome,
    pub has_syntax_errors: bool,
    pub capabilities: crate::Capabilities,
    pub dialect: crate::Dialect,
    /// The flavor that was used, whether set or worked out from the files.
    pub flavor: Flavor,
    /// The counts for the whole plan, regardless of the filters.
    pub summary: Vec<Tally>,
    /// `None` if there are changes, blind spots or errors.
    pub no_changes: Option<NoChanges>,
    /// The graph of the current tab. Empty on the Changes tab.
    pub graph: Graph,
    /// Whether only a neighbourhood is shown. One whose centre is not in the plan is ignored.
    pub is_narrowed: bool,
    /// The first few filtered changes of each category. [`crate::Lookup::Rows`] gives the rest. Diffs are filled in
    /// only on the Changes tab.
    pub changes: Changes,
    /// The first few blind spots, regardless of the filters. The summary counts them all.
    pub blind_spots: Vec<crate::BlindSpot>,
    pub assumptions: Vec<Assumption>,
    pub modules: Vec<crate::RemoteModule>,
    /// The parameters of a CloudFormation template.
    pub parameters: Vec<crate::Parameter>,
    pub diagnostics: Vec<Diagnostic>,
    pub unread_files: Vec<crate::UnreadFile>,
    /// What stops the plan, and what it does that may be unintended.
    pub concerns: Vec<Explanation>,
    pub blocks: Vec<BlockMark>,
    pub hints: Vec<Hint>,
    pub fingerprint: Fingerprint,
    pub teaching: crate::Teaching,
    /// `None` if planscope worked the plan out itself.
    pub imported: Option<crate::ImportedFile>,
    /// Aliases for the instance keys that are secrets. The page needs real addresses to refer to nodes, so it applies
    /// these only when it shows one.
    pub key_aliases: crate::Aliases,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Neither side declares anything.
    #[default]
    Empty,
    Planned,
    /// There are errors, and the graph helps to see them: a cycle, a forbidden destroy, or dashed nodes for what
    /// is missing.
    Partial,
    /// There are errors that make the graph misleading, so the page keeps its last good one.
    Broken,
}

/// What to say of a plan that has no changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoChanges {
    pub heading: String,
    /// Prose.
    pub sentence: String,
    /// Whether it is the mode, a target or an exclusion that leaves nothing to do.
    pub is_due_to_options: bool,
}

/// Records a plan's result and the versions that produced it, so that a link can tell when it gives a different
/// result. Links store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    pub engine: String,
    /// The provider version of each pack that was used, by name.
    pub packs: BTreeMap<String, String>,
    /// From [`crate::link::digest`].
    pub digest: String,
}

/// Something that the real tool would know and planscope had to stand in for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    /// The name to show, which is also its key in [`crate::Settings::assumptions`].
    pub key: String,
    pub kind: AssumptionKind,
    /// Prose: why it is not known here.
    pub why: String,
    /// The value that After uses, or else the one that Before uses, as an HCL expression. `None` if it is sensitive
    /// or there is none.
    pub value: Option<String>,
    pub sensitive: bool,
    /// Whether the user can give it a value.
    pub settable: bool,
    /// What each side uses. `None` for a side that does not ask for it, and if it cannot be set.
    pub before: Option<AssumedValue>,
    pub after: Option<AssumedValue>,
    /// Prose: why a value that the user gave cannot be used.
    pub refusal: Option<String>,
    /// Whether a change, a blind spot or a failed check rests on it. The others are only counted by default.
    pub is_behind_change: bool,
    pub place: Option<SourceRange>,
    pub dependents: Vec<NodeRef>,
}

impl Assumption {
    /// Whether either side uses a value that the user did not give.
    pub fn has_stand_in(&self) -> bool {
        self.before.iter().chain(&self.after).any(|used| !used.set_by_user)
    }
}

/// What one side uses for an assumption.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssumedValue {
    /// As an HCL expression, or `None` if it is sensitive.
    pub value: Option<String>,
    /// False for a stand-in.
    pub set_by_user: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AssumptionKind {
    Variable,
    DataSource,
    ModuleOutput,
    /// Something that is referred to and was not pasted.
    Missing,
    /// An attribute of an object that exists already, such as its id.
    Existing,
    /// A provider with no pack, or one of its functions.
    Provider,
    #[default]
    Other,
}

/// A block of the source: its mark in the gutter, and what a cursor inside it selects.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockMark {
    /// The whole block. Blocks may nest, and the innermost wins.
    pub place: SourceRange,
    /// The drawn node that stands for the block, or else any name that has details.
    pub node: String,
    /// The most drastic action among its instances.
    pub action: Option<Action>,
}

/// A few words after a line of source, such as "forces replacement".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    pub place: SourceRange,
    pub text: String,
    /// Gives the hint its colour.
    pub action: Action,
}
