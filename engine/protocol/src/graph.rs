use serde::{Deserialize, Serialize};

use crate::{Action, CheckStatus, Direction, Reason, SourceRange, Tally};

/// A laid-out graph, in CSS pixels from its top left corner.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub direction: Direction,
    pub width: f32,
    pub height: f32,
    pub nodes: Vec<Node>,
    /// Outer boxes come before the boxes inside them.
    pub modules: Vec<ModuleBox>,
    pub edges: Vec<Edge>,
    pub waves: Vec<Wave>,
    /// The edges of a loop, in order, as indices into `edges`. Empty if there is none.
    pub cycle: Vec<u32>,
}

/// A card, with an icon on the left and two lines of text. A fold has a third line for its counts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Unique in the graph. It is the node's name in the DOT export, or the address of a fold.
    pub id: String,
    /// What a list calls the card, where that differs from `id`: `var.a` for `var.a (expand)`.
    pub short_name: Option<String>,
    pub kind: NodeKind,
    /// The instance's action. Both halves of a replacement have the same one.
    pub action: Option<Action>,
    pub half: Option<Half>,
    /// The small first line: `aws_instance`, `data.http`, `module`.
    pub caption: String,
    /// The second line: `web[0]`.
    pub title: String,
    /// A word or two after the title: `old copy`, `1 assertion`.
    pub note: Option<String>,
    /// For a fold, the counts of what it holds.
    pub tallies: Vec<Tally>,
    /// For a fold, the key in [`crate::ViewState::folds`] that opens it.
    pub fold_key: Option<String>,
    /// For an instance in an open fold of like instances, the key of that fold.
    pub instance_of: Option<String>,
    /// Whether its plan rests on an assumption.
    pub assumed: bool,
    pub place: Option<SourceRange>,
    pub rect: Rect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeKind {
    #[default]
    Resource,
    Data,
    Ephemeral,
    /// An `action` block or one invocation of it.
    Invocation,
    Check(CheckStatus),
    /// A node that separates two phases: `(execute checks)`, or the start of a stack's clean-up.
    Gate,
    Variable,
    Local,
    Output,
    Provider,
    /// Many like instances as one card.
    Instances,
    FoldedModule,
    /// Many blocks of a crowded module as one card.
    Bundle,
    /// A module whose source is not here: a closed box.
    RemoteModule,
    /// Referred to but not pasted, or standing for an unknown number of instances: a dashed card.
    Missing,
    /// A dot where many edges meet: all that follows it waits for all that leads to it.
    Junction,
}

/// A mention of a node that the user can follow.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeRef {
    /// What to select: a name that [`crate::Query::Details`] takes.
    pub node: String,
    pub label: String,
    pub kind: NodeKind,
    pub action: Option<Action>,
    pub half: Option<Half>,
}

/// Tells the two cards of a replacement apart: one creates the new object, and one removes the old.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Half {
    New,
    Old,
}

/// An open module or bundle. Its label takes the top [`ModuleBox::LABEL_HEIGHT`] pixels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ModuleBox {
    /// Unique in the graph, and the key in [`crate::ViewState::folds`] that folds it.
    pub fold_key: String,
    pub label: String,
    pub place: Option<SourceRange>,
    pub rect: Rect,
}

impl ModuleBox {
    pub const LABEL_HEIGHT: f32 = 28.0;
}

/// An arrow from what goes first to what follows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// Indices into [`Graph::nodes`].
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    /// A chain of cubic Bézier curves from the border of `from` to the border of `to`: the start,
    /// then two control points and an end for each curve. It may meet a node on any side.
    pub points: Vec<Point>,
    /// Empty in a large graph, where [`crate::Lookup::Reasons`] gives them.
    pub reasons: Vec<Reason>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EdgeKind {
    /// A reference, `depends_on` or the like.
    #[default]
    Dependency,
    /// An order that destroying imposes.
    Destroy,
    /// Between the two halves of a replacement.
    Replacement,
    /// Into or out of the check gate.
    Check,
}

/// A band across the graph whose nodes can run at once. `start` and `end` lie along its direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    pub start: f32,
    pub end: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// `x` and `y` are the top left corner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }
}
