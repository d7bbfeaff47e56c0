use serde::{Deserialize, Serialize};

use crate::{Change, Check, DisplayValue, Explanation, Half, NodeKind, NodeRef, Reason, SourceRange, Tally};

/// What the inspector shows for one node. Parts that do not apply are empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    /// The node that stands for it in the current graph, or else the name that was asked for.
    pub node: String,
    pub address: String,
    /// How [`crate::Question::about`] and [`crate::PlayState::failing`] name it.
    pub name: String,
    pub kind: NodeKind,
    pub half: Option<Half>,
    pub place: Option<SourceRange>,
    /// For a single instance: its action and its diff, unchanged attributes included.
    pub change: Option<Change>,
    /// The first few blind spots that it stands for.
    pub blind_spots: Vec<crate::BlindSpot>,
    /// Why this happens, step by step; or what the node is, and how to open a remote module.
    pub why: Vec<Reason>,
    /// Further questions about it.
    pub explanations: Vec<Explanation>,
    /// The provider and version that the verdict comes from: `hashicorp/aws 6.21.0`.
    pub provider: Option<String>,
    /// The value of a variable, local or output.
    pub value: Option<DisplayValue>,
    pub check: Option<Check>,
    /// For a remote module: the folder in which the engine looks for its files, such as `attached/vpc`.
    pub attached_folder: Option<String>,
    /// For a fold, or a block with several instances: the counts of what it holds.
    pub tallies: Vec<Tally>,
    pub members: Vec<NodeRef>,
    /// The fold that this node is, or could be folded into.
    pub fold: Option<Fold>,
    pub waits_for: Neighbours,
    pub holds_up: Neighbours,
    /// The keys of the assumptions that it rests on.
    pub assumptions: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fold {
    /// Its key in [`crate::ViewState::folds`].
    pub key: String,
    pub folded: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbours {
    /// All the neighbours, or only the first if there are very many.
    pub listed: Vec<Neighbour>,
    pub count: u32,
    /// How many are direct. The rest come last, and are reached only through the block of a direct neighbour.
    pub direct: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    pub node: NodeRef,
    /// Why the edge between them exists.
    pub reasons: Vec<Reason>,
}
