//! Connects the worker's [`Client`] to the browser: to signals, timers and the Web Worker.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_channel::oneshot;
use leptos::prelude::*;
use planscope_page_model::IndexedScene;
use planscope_page_model::client::{
    Client, ClientEvent, Command, EngineStatus, Inputs, Planned, SideQuestion, Subject, Timer,
};
use planscope_protocol::{
    Capabilities, Details, Dialect, ExplainQuery, ExplainReply, Lookup, LookupResult, Outcome, Query, Reply,
    View, Workspace,
};

use super::worker::Worker;
use super::{PageDocument, on_change};

/// The engine's answers as signals, and the ways to ask for more.
#[derive(Clone, Copy)]
pub(crate) struct Planner {
    document: PageDocument,
    /// The plan of the newest text that was planned, with errors or not.
    latest: RwSignal<Option<Arc<Planned>>>,
    /// Whether `latest` is the plan of the open text.
    is_current: Memo<bool>,
    /// Those of `latest`. They change far less often than the view does.
    pub(crate) capabilities: Memo<Capabilities>,
    pub(crate) dialect: Memo<Dialect>,
    /// The plan that is drawn: the last good one.
    pub(crate) shown: RwSignal<Option<Arc<Planned>>>,
    /// The name of the node that was last asked about, and its details.
    details: RwSignal<Option<(String, Option<Arc<Details>>)>>,
    pub(crate) status: RwSignal<EngineStatus>,
    /// Whether the engine and its first packs are downloaded.
    pub(super) has_engine: RwSignal<bool>,
    host: StoredValue<Host, LocalStorage>,
}

/// The client, and the browser's objects that its commands refer to.
#[derive(Default)]
struct Host {
    client: Client,
    worker: Option<Worker>,
    timers: HashMap<Timer, TimeoutHandle>,
    /// By the id of each open question.
    listeners: HashMap<u32, Listener>,
    last_question_id: u32,
}

/// Dropped without a call if its question gets no reply.
type Listener = Box<dyn FnOnce(Reply)>;

impl Planner {
    pub(super) fn start(document: PageDocument) -> Self {
        let latest = RwSignal::new(None::<Arc<Planned>>);
        let planner = Self {
            document,
            latest,
            is_current: Memo::new(move |_| {
                let (workspace, library) = (document.workspace.read(), document.library.read());
                latest
                    .get()
                    .is_some_and(|latest| latest.workspace == *workspace && latest.library == *library)
            }),
            capabilities: Memo::new(move |_| latest.get().map(|it| it.view.capabilities).unwrap_or_default()),
            dialect: Memo::new(move |_| latest.get().map(|it| it.view.dialect).unwrap_or_default()),
            shown: RwSignal::default(),
            details: RwSignal::default(),
            status: RwSignal::default(),
            has_engine: RwSignal::default(),
            host: StoredValue::new_local(Host::default()),
        };
        on_change(document.workspace, move || planner.handle(ClientEvent::Edited));
        on_change(document.library, move || planner.handle(ClientEvent::Edited));
        on_change(document.view, move || planner.handle(ClientEvent::ViewChanged));
        planner
    }

    /// The view that is drawn, or an empty one.
    pub(crate) fn view(self) -> Arc<View> {
        self.shown.read().as_ref().map(|planned| planned.view.clone()).unwrap_or_default()
    }

    /// The view of the newest text that was planned. Its diagnostics are the ones to show.
    pub(crate) fn latest(self) -> Arc<View> {
        self.latest.read().as_ref().map(|planned| planned.view.clone()).unwrap_or_default()
    }

    /// [`Planner::latest`], unless the text has been edited since.
    pub(crate) fn current(self) -> Option<Arc<View>> {
        let latest = self.latest.get()?;
        self.is_current.get().then(|| latest.view.clone())
    }

    /// [`Planner::current`], if that is also the plan that is drawn, so that its source ranges fit the text.
    pub(crate) fn in_step(self) -> Option<Arc<View>> {
        self.current().filter(|_| !self.is_stale())
    }

    pub(crate) fn scene(self) -> Arc<IndexedScene> {
        self.shown.read().as_ref().map(|planned| planned.scene.clone()).unwrap_or_default()
    }

    /// Whether an error or a stop keeps the picture from following the text.
    pub(crate) fn is_stale(self) -> bool {
        self.latest().outcome == Outcome::Broken || self.status.read().is_stopped()
    }

    /// The details to show. Those of the previous selection stay until the next have arrived.
    pub(crate) fn details(self) -> Option<Arc<Details>> {
        self.document.selection.read().as_ref()?;
        self.details.get()?.1
    }

    /// The details of the selected node, once they have arrived.
    pub(crate) fn selection_details(self) -> Option<Arc<Details>> {
        let (name, details) = self.details.get()?;
        details.filter(|_| self.document.selection.read().as_ref() == Some(&name))
    }

    /// Gives `None` if the engine is stopped or stops.
    pub(crate) async fn request(self, subject: Subject, query: Query) -> Option<Reply> {
        let (sender, receiver) = oneshot::channel();
        self.ask(subject, query, Box::new(move |reply| drop(sender.send(reply))));
        receiver.await.ok()
    }

    /// Returns the question's id.
    pub(crate) fn ask(self, subject: Subject, query: Query, listener: Listener) -> u32 {
        let id = self.host.read_value().last_question_id + 1;
        self.host.write_value().last_question_id = id;
        self.host.write_value().listeners.insert(id, listener);
        self.handle(ClientEvent::Asked(SideQuestion { id, subject, query }));
        id
    }

    /// The answer to what `question` returns, kept up to date.
    pub(crate) fn explain(
        self,
        question: impl Fn() -> Option<ExplainQuery> + 'static,
    ) -> RwSignal<Option<Arc<ExplainReply>>> {
        let latest_answer = RwSignal::new(None);
        let query = move || {
            let question = question();
            if question.is_none() {
                latest_answer.set(None);
            }
            question.map(Query::Explain)
        };
        self.keep_asking(Box::new(query), move |reply| {
            if let Reply::Explain(answer) = reply {
                latest_answer.set(Some(Arc::from(answer)));
            }
        });
        latest_answer
    }

    /// Calls `take` with the answer to what `lookup` returns, and again whenever that may have changed.
    pub(crate) fn look_up(
        self,
        lookup: impl Fn() -> Option<Lookup> + 'static,
        take: impl Fn(LookupResult) + Copy + 'static,
    ) {
        self.keep_asking(Box::new(move || lookup().map(Query::Lookup)), move |reply| {
            if let Reply::Lookup(found) = reply {
                take(*found);
            }
        });
    }

    /// Asks about the drawn plan whenever it or the query changes. Each question withdraws the one before.
    fn keep_asking(self, query: Box<dyn Fn() -> Option<Query>>, take: impl Fn(Reply) + Copy + 'static) {
        Effect::new(move || {
            let Some(query) = query() else { return };
            self.shown.track();
            let id = untrack(|| self.ask(Subject::Shown, query, Box::new(take)));
            on_cleanup(move || self.handle(ClientEvent::Withdrawn(id)));
        });
    }

    /// Shows a plan of the open document that the build made.
    pub(super) fn adopt(self, workspace: Workspace, view: View) {
        self.handle(ClientEvent::Prebuilt(Box::new(workspace), Box::new(view)));
        request_animation_frame(move || {
            request_animation_frame(move || self.handle(ClientEvent::PrebuiltPainted))
        });
    }

    pub(crate) fn cancel(self) {
        self.handle(ClientEvent::Cancelled);
    }

    pub(crate) fn resume(self) {
        self.handle(ClientEvent::Resumed);
    }

    fn handle(self, event: ClientEvent) {
        untrack(|| {
            let (is_planned, generation) = (self.is_current.get(), self.document.generation.get());
            let (workspace, view) = (&self.document.workspace.read(), &self.document.view.read());
            let library = &self.document.library.read();
            let inputs =
                Inputs { workspace, library, view, is_planned, generation, now_ms: js_sys::Date::now() };
            self.host.write_value().client.handle(event, inputs);
        });
        // Nothing stays borrowed while a command runs, as a listener may edit the document or ask again.
        let next_command = || self.host.write_value().client.next_command();
        std::iter::from_fn(next_command).for_each(|command| self.run(command));
    }

    fn run(self, command: Command) {
        match command {
            Command::StartWorker => {
                self.run(Command::StopWorker);
                self.host.write_value().worker =
                    Worker::start(move |event| self.handle(ClientEvent::Worker(event)));
            }
            Command::StopWorker => self.host.write_value().worker = None,
            Command::Send(request) => self.host.read_value().worker.iter().for_each(|it| it.send(&request)),
            Command::StartTimer(timer, duration) => {
                self.run(Command::StopTimer(timer));
                let handle =
                    set_timeout_with_handle(move || self.handle(ClientEvent::Elapsed(timer)), duration);
                self.host.write_value().timers.extend(handle.map(|handle| (timer, handle)));
            }
            Command::StopTimer(timer) => {
                self.host.write_value().timers.remove(&timer).iter().for_each(TimeoutHandle::clear)
            }
            Command::SetStatus(status) => self.status.set(status),
            Command::SetLatest(planned) => self.latest.set(Some(planned)),
            Command::SetShown(planned) => {
                // Freeing a large picture would delay the paint of the next, so it gets a task of its own.
                let outgoing = self.shown.write().replace(planned);
                set_timeout(move || drop(outgoing), Duration::ZERO);
            }
            Command::SetDetails(node, details) => self.details.set(Some((node, details))),
            Command::EngineLoaded => self.has_engine.set(true),
            Command::Answer(id, reply) => {
                let listener = self.host.write_value().listeners.remove(&id);
                if let Some((listener, reply)) = listener.zip(reply) {
                    listener(reply);
                }
            }
        }
    }
}
