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
mod diagnostic;
mod explain;
mod export;
mod graph;
mod imported;
mod lesson;
pub mod link;
mod lookup;
mod message;
mod module;
mod parameter;
mod passes;
mod pieces;
mod play;
mod share;
mod source_range;
mod unread;
mod view;
mod view_state;

pub use action::{Action, Category, Tally};
pub use aliases::Aliases;
pub use blind_spot::BlindSpot;
pub use changes::{
    Change, Changes, Check, CheckStatus, DiffKind, DiffLine, DisplayKind, DisplayValue, Forcing, OutputChange,
};
pub use details::{Details, Fold, Neighbour, Neighbours};
pub use diagnostic::{Diagnostic, Severity};
pub use explain::{Evaluation, ExplainQuery, ExplainReply, Explanation, UnknownRef};
pub use export::{Emphasis, Export, ExportFormat};
pub use graph::{Edge, EdgeKind, Graph, Half, ModuleBox, Node, NodeKind, NodeRef, Point, Rect, Wave};
pub use imported::ImportedFile;
pub use lesson::{Ask, Attempt, Edit, Goal, Grade, GradeItem, Lesson, LessonStep, Question, Teaching};
pub use lookup::{Lookup, LookupResult, Matches, Row, Rows};
pub use message::{Answer, Phase, Query, Reply, Request, decode, encode};
pub use module::{ModuleFiles, RemoteModule, VersionEdit};
pub use parameter::Parameter;
pub use passes::{Effect, EffectKind, Pass, PassState, Passes, Race};
pub use pieces::{PieceReader, encode_in_pieces};
pub use planscope_vocabulary::{Capabilities, Dialect};
pub use planscope_workspace::{
    Digests, File, Flavor, FromRoot, Mode, Prior, Private, Settings, Side, StackSettings, Withheld, Workspace,
};
pub use play::{Failure, FailurePoint, Job, JobStatus, Play, PlayState, ResolvedUnknown};
pub use share::{LessonNeeds, Omission, OmissionReason, Secret, ShareOptions, Shared};
pub use source_range::{Reason, SourceRange};
pub use unread::UnreadFile;
pub use view::{
    AssumedValue, Assumption, AssumptionKind, BlockMark, Fingerprint, Hint, NoChanges, Outcome, View,
};
pub use view_state::{Direction, Helper, Neighbourhood, Tab, ViewState};
