use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Category, PassState, PlayState};

/// How the user is looking at a plan. It changes the picture and never the plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewState {
    pub tab: Tab,
    /// A [`crate::Node::id`] or an instance's address. It has no effect on a [`crate::View`].
    pub selection: Option<String>,
    pub direction: Direction,
    /// If not empty, only changes of these categories are shown, and edges pass through the rest.
    pub only: BTreeSet<Category>,
    /// Whether instances with no change are drawn in the apply order and listed under Changes.
    pub show_unchanged: bool,
    /// The user's choices (`true` is folded) by fold key. The engine decides for all other keys.
    pub folds: BTreeMap<String, bool>,
    /// Whether to open every fold that `folds` does not close.
    pub unfolded: bool,
    pub neighbourhood: Option<Neighbourhood>,
    /// The helper nodes to draw. Edges pass through the other kinds.
    pub helpers: BTreeSet<Helper>,
    pub passes: PassState,
    /// How the apply is played, if it is.
    pub play: Option<PlayState>,
    /// What to highlight, named as in [`crate::Question::about`].
    pub spotlight: Vec<String>,
}

/// Limits the picture to what lies near one node. It has no effect if the plan has no such node.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbourhood {
    /// A [`crate::Node::id`] or an address.
    pub of: String,
    /// How many arrows it reaches, both earlier and later.
    pub steps: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    /// The apply graph, over operations.
    #[default]
    ApplyOrder,
    /// The plan graph, over declarations.
    Dependencies,
    /// The plan as a list of attribute diffs.
    Changes,
    /// Either graph, pass by pass.
    Passes,
}

/// The direction in which time runs in the picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    #[default]
    Down,
    Right,
}

/// A kind of node that is hidden until asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Helper {
    Variables,
    Locals,
    Outputs,
    Providers,
}
