use planscope_workspace::remote::ModuleLibrary;
use planscope_workspace::{Listing, Root, RootFiles};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Details, ExplainQuery, ExplainReply, Shared, View, ViewState, Workspace};

/// A question for the engine. It holds all that the answer depends on, so any worker can answer it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Returned in the answer, so that the page can drop stale ones.
    pub id: u32,
    pub workspace: Workspace,
    /// The packages in which the workspace's remote modules are looked up.
    pub library: ModuleLibrary,
    pub view: ViewState,
    pub query: Query,
}

impl Request {
    /// A request for the default view, with no fetched modules.
    pub fn new(workspace: Workspace, query: Query) -> Self {
        Self { id: 0, workspace, library: ModuleLibrary::default(), view: ViewState::default(), query }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Query {
    View,
    Export(Box<crate::Export>),
    /// `node` is a [`crate::Node::id`] of either graph or an instance's address, drawn or not.
    Details {
        node: String,
    },
    Explain(ExplainQuery),
    /// The workspace as it may be shared.
    Share(crate::ShareOptions),
    Lookup(crate::Lookup),
    Grade(crate::Attempt),
    /// The roots in a folder or, with `root`, the files of that one. The request's workspace is not used.
    Folder {
        listing: Listing,
        root: Option<Root>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub id: u32,
    pub reply: Reply,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    View(Box<View>),
    /// The text of the file.
    Export(String),
    /// `None` if the plan has no such node.
    Details(Option<Box<Details>>),
    Explain(Box<ExplainReply>),
    Shared(Box<Shared>),
    Lookup(Box<crate::LookupResult>),
    Grade(crate::Grade),
    Roots(Vec<Root>),
    RootFiles(RootFiles),
    /// The engine needs the files at these paths. Its host adds their texts to the listing and asks again.
    NeedFiles(Vec<String>),
    /// The engine needs these provider packs, by name. Its host supplies them and asks again.
    /// The worker passes this on as a sign of progress: the final reply follows under the same id.
    NeedPacks(Vec<String>),
    /// The host could not get an answer, for the reason given.
    Failed(String),
    /// The worker has started this phase. The final reply follows under the same id.
    Working(Phase),
}

/// The phases of a run, in order. A phase whose result is cached is skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Reading,
    Before,
    Planning,
    Ordering,
    Drawing,
}

/// A message as it crosses between page and worker. The two always ship together, so the format
/// has no field names: that keeps large views quick to read and both wasm files small.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // Plain data cannot fail to serialize.
    postcard::to_allocvec(message).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
