//! Asks the engine about a folder that the user opened, and reads for it the files that it names.

use std::cell::RefCell;
use std::rc::Rc;

use futures_channel::oneshot;
use planscope_page_model::client::WorkerEvent;
use planscope_protocol::{Answer, Query, Reply, Request, encode};
use planscope_workspace::{ListedFile, Listing, Root, RootFiles};
use wasm_bindgen::JsValue;

use super::arrival::Arrival;
use super::worker::Worker;

/// It has a worker of its own, so that a folder opens even while a plan is slow, hung or cancelled.
pub(super) struct RootFinder {
    pub(super) arrival: Arrival,
    files: Vec<ListedFile>,
    worker: Worker,
    listener: Listener,
}

/// Where the worker's next event goes.
type Listener = Rc<RefCell<Option<oneshot::Sender<WorkerEvent>>>>;

impl RootFinder {
    pub(super) async fn start(arrival: Arrival, files: Vec<ListedFile>) -> Result<Self, JsValue> {
        let listener = Listener::default();
        let waiting = listener.clone();
        let worker = Worker::start(move |event| {
            let is_progress =
                matches!(event, WorkerEvent::Answered(Answer { reply: Reply::Working(_), .. }, _));
            if !is_progress && let Some(sender) = waiting.take() {
                // The finder may have been dropped meanwhile.
                let _ = sender.send(event);
            }
        });
        let finder = Self { arrival, files, worker: worker.ok_or_else(failure)?, listener };
        match finder.next_event().await {
            Some(WorkerEvent::Ready) => Ok(finder),
            _ => Err(failure()),
        }
    }

    pub(super) async fn roots(&self) -> Result<Vec<Root>, JsValue> {
        if let Reply::Roots(roots) = self.ask(None).await? { Ok(roots) } else { Err(failure()) }
    }

    pub(super) async fn files_of(&self, root: &Root) -> Result<RootFiles, JsValue> {
        if let Reply::RootFiles(files) = self.ask(Some(root)).await? { Ok(files) } else { Err(failure()) }
    }

    async fn ask(&self, root: Option<&Root>) -> Result<Reply, JsValue> {
        let mut listing = Listing { files: self.files.clone(), ..Listing::default() };
        loop {
            let query = Query::Folder { listing: listing.clone(), root: root.cloned() };
            let request = Request::new(Default::default(), query);
            self.worker.send(&encode(&request));
            let Some(WorkerEvent::Answered(answer, _)) = self.next_event().await else {
                return Err(failure());
            };
            let Reply::NeedFiles(paths) = answer.reply else { return Ok(answer.reply) };
            for (path, text) in paths.iter().zip(self.arrival.read(&paths).await?) {
                listing.texts.insert(path.clone(), text);
            }
        }
    }

    async fn next_event(&self) -> Option<WorkerEvent> {
        let (sender, receiver) = oneshot::channel();
        self.listener.replace(Some(sender));
        receiver.await.ok()
    }
}

fn failure() -> JsValue {
    js_sys::Error::new(
        "The engine could not look through the folder. Check your connection, or reload the page.",
    )
    .into()
}
