//! What the page and the engine say to each other, as plain data, and the link format.
//!
//! The page sends a [`Request`] and gets an [`Answer`]. Answers are laid out and already redacted:
//! the page draws them and decides nothing about a plan. In any field described as *prose*, text
//! between backticks is shown as code.

#![doc(hidden)]

mod action;
mod aliases;
mod blind_spot;
mod changes;
mod details;
mod export;
mod graph;
mod imported;
mod lesson;
pub mod link;
mod lookup;
mod message;
mod passes;
mod pieces;
mod place;
mod play;
mod share;
mod stack;
mod unread;
mod view;
mod view_state;
mod why;

pub use action::{Action, Category, Tally};
pub use aliases::Aliases;
pub use blind_spot::BlindSpot;
pub use changes::{
    Change, Changes, Check, CheckStatus, DiffKind, DiffLine, Forcing, OutputChange, Shown, ShownKind,
};
pub use details::{Details, Fold, Neighbour, Neighbours, NodeRef};
pub use export::{Emphasis, Export, ExportFormat};
pub use graph::{Edge, EdgeKind, Graph, Half, ModuleBox, Node, NodeKind, Point, Rect, Wave};
pub use imported::Imported;
pub use lesson::{Ask, Attempt, Edit, Finding, Goal, Grade, Lesson, Question, Step, Teaching};
pub use lookup::{Found, Lookup, Matches, Row, Rows};
pub use message::{Answer, Phase, Query, Reply, Request, decode, encode};
pub use passes::{Effect, Pass, PassState, Passes, Race, Touch};
pub use pieces::{Reading, encode_in_pieces};
pub use place::{Place, Reason};
pub use planscope_vocabulary::{Capabilities, Dialect};
pub use planscope_workspace::{
    Digests, File, Flavor, FromRoot, Mode, Prior, Private, Settings, Side, StackSettings, Withheld, Workspace,
};
pub use play::{Failure, Fate, Fault, Job, Learned, Play, PlayState};
pub use share::{LessonNeeds, Omission, OmissionReason, Secret, Shared};
pub use stack::Parameter;
pub use unread::UnreadFile;
pub use view::{
    AssumedValue, Assumption, AssumptionKind, BlockMark, Diagnostic, Fingerprint, Hint, NoChanges, Outcome,
    Severity, View,
};
pub use view_state::{Direction, Helper, Neighbourhood, Tab, ViewState};
pub use why::{Evaluation, Explanation, Inquiry, Insight, Unknown};
