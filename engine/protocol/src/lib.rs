//! What the page and the engine say to each other, as plain data, and the link format.
//!
//! The page sends a [`Request`] and gets an [`Answer`]. Answers are laid out and already redacted:
//! the page draws them and decides nothing about a plan. In any field described as *prose*, text
//! between backticks is shown as code.

mod action;
mod changes;
mod details;
mod graph;
mod lesson;
pub mod link;
mod message;
mod passes;
mod place;
mod play;
mod stack;
mod view;
mod view_state;
mod why;
mod workspace;

pub use action::{Action, Category, Tally};
pub use changes::{
    Change, Changes, Check, CheckStatus, DiffKind, DiffLine, Forcing, OutputChange, Shown, ShownKind,
};
pub use details::{Details, Fold, Neighbour, NodeRef};
pub use graph::{Edge, EdgeKind, Graph, Half, ModuleBox, Node, NodeKind, Point, Rect, Wave};
pub use lesson::{
    ACTION_WORDS, Ask, Attempt, Edit, Finding, Goal, Grade, Lesson, Question, Step, Teaching, action_phrase,
};
pub use message::{Answer, Query, Reply, Request, decode, encode};
pub use passes::{Effect, Pass, PassState, Passes, Race, Touch};
pub use place::{Place, Reason, Side};
pub use play::{Failure, Fate, Fault, Job, Learned, Play, PlayState};
pub use stack::{Parameter, StackSettings, looks_like_template};
pub use view::{
    Assumption, AssumptionKind, BlockMark, Diagnostic, Fingerprint, Hint, Outcome, Severity, View,
};
pub use view_state::{Direction, Helper, Tab, ViewState};
pub use why::{Evaluation, Explanation, Inquiry, Insight, Unknown};
pub use workspace::{File, Flavor, Mode, Prior, Settings, Workspace};
