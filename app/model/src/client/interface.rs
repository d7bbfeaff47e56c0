//! What goes into the client and what comes out of it.

use std::sync::Arc;
use std::time::Duration;

use planscope_protocol::{Answer, Details, Query, Reply, View, ViewState, Workspace};
use planscope_workspace::remote::ModuleLibrary;

use super::status::EngineStatus;
use crate::IndexedScene;

/// The open document and the time, as they are when an event is handled.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub workspace: &'a Workspace,
    pub library: &'a ModuleLibrary,
    pub view: &'a ViewState,
    /// Whether the last [`Command::SetLatest`] gave the plan of `workspace` and `library`. The host caches this, because
    /// comparing long texts is slow.
    pub is_planned: bool,
    /// Counts the workspaces that have been opened. Nothing is planned while it is zero.
    pub generation: u32,
    pub now_ms: f64,
}

pub enum ClientEvent {
    /// The workspace was edited or replaced, or the library has changed.
    Edited,
    /// The view state changed, as when a node is selected.
    ViewChanged,
    /// Each question ends in exactly one [`Command::Answer`].
    Asked(SideQuestion),
    /// Whoever asked the question with this id has no more use for the answer.
    Withdrawn(u32),
    /// A plan of the open document that the build made, to draw before any worker has loaded.
    Prebuilt(Box<Workspace>, Box<View>),
    /// The prebuilt plan is on screen. The worker waits for this, as its download would delay the picture.
    PrebuiltPainted,
    Cancelled,
    /// Starts planning: when the page opens, or after [`EngineStatus::Stopped`].
    Resumed,
    Elapsed(Timer),
    Worker(WorkerEvent),
}

pub enum WorkerEvent {
    /// The worker has loaded. Requests that were sent earlier would be lost.
    Ready,
    /// The graph of a view has been moved into the scene, which is empty for any other reply.
    Answered(Answer, Box<IndexedScene>),
    /// The worker could not load, crashed, or sent something unreadable.
    Died,
}

/// A query besides those for the plan and the selection, which the client makes by itself.
pub struct SideQuestion {
    /// Chosen by the asker, and unique among the open questions.
    pub id: u32,
    pub subject: Subject,
    pub query: Query,
}

/// The workspace that a question is about. This also decides when the question has its turn.
pub enum Subject {
    /// The open text, with errors or not. Follows the plan, and fails at once while planning is stopped.
    Text,
    /// Other files, such as those of a lesson's step. Takes its turn as [`Subject::Text`] does.
    Files(Box<Workspace>),
    /// The plan that is drawn. Goes last, and waits while planning is stopped.
    Shown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Timer {
    /// Holds a plan back while the user may still be typing.
    Typing,
    /// Holds the next request back while a new picture is painted.
    Painting,
    /// Replaces a worker that is still busy with a request that was sent before an edit.
    Preemption,
    /// Gives up on a worker that does not load or does not answer.
    Watchdog,
}

/// What the client's host must do.
pub enum Command {
    /// Starts a worker in place of the current one, from which no further event may come.
    StartWorker,
    StopWorker,
    /// Posts an encoded [`planscope_protocol::Request`] to the worker.
    Send(Vec<u8>),
    /// Starts the timer, or starts it over if it is running.
    StartTimer(Timer, Duration),
    StopTimer(Timer),
    SetStatus(EngineStatus),
    /// The plan of the newest text that was planned, with errors or not.
    SetLatest(Arc<Planned>),
    /// The plan to draw. A text with errors that would mislead leaves the last good plan on screen.
    SetShown(Arc<Planned>),
    /// The name of a selected node, and its details if the plan has such a node.
    SetDetails(String, Option<Arc<Details>>),
    /// A worker has answered, so the engine and its first packs are downloaded.
    EngineLoaded,
    /// The outcome of the question with this id: `None` if it was withdrawn or the engine stopped.
    Answer(u32, Option<Reply>),
}

/// A view with the inputs that gave it.
pub struct Planned {
    /// Its graph has been moved into `scene`.
    pub view: Arc<View>,
    pub scene: Arc<IndexedScene>,
    pub state: ViewState,
    pub generation: u32,
    pub workspace: Workspace,
    pub library: ModuleLibrary,
}
