//! Keeps the engine's answers in step with the document.
//!
//! One request is out at a time. After every edit and every answer, [`Planner::next_request`] works
//! out afresh what is missing, so a lost worker loses nothing.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_channel::oneshot;
use leptos::prelude::*;
use planscope_page_model::Scene;
use planscope_protocol::{
    Details, Inquiry, Insight, Outcome, Query, Reply, Request, View, ViewState, Workspace,
};

use super::Document;
use super::worker::{Heard, Worker};

/// The pause after a key is a share of the time that the last plan took, so a quick plan waits for nothing.
const PAUSE_SHARE: f64 = 0.4;
const QUICK_PLAN_MS: f64 = 60.0;
const LONGEST_PAUSE_MS: f64 = 400.0;
/// An edit cancels a run that has not ended this long after it. A new worker would take about as long to
/// make up for what the old one remembers.
const GRACE: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(16);
const HUNG_AFTER: Duration = Duration::from_secs(45);

#[derive(Clone, Copy)]
pub(crate) struct Planner {
    document: Document,
    /// The answer for the newest text that was planned, broken or not.
    latest: RwSignal<Option<Arc<Planned>>>,
    /// Whether `latest` is of the text as it is now. Comparing long texts takes time, so it is done once.
    is_current: Memo<bool>,
    /// The answer that is drawn: the last good one.
    pub(crate) shown: RwSignal<Option<Arc<Planned>>>,
    /// The name that was asked about, and its details.
    details: RwSignal<Option<(String, Option<Arc<Details>>)>>,
    pub(crate) work: RwSignal<Work>,
    /// Whether a worker has answered, and so has loaded with its first packs.
    pub(super) has_engine: RwSignal<bool>,
    line: StoredValue<Line, LocalStorage>,
}

/// A view with the inputs that gave it.
pub(crate) struct Planned {
    /// Without its graph, which is in `scene`.
    pub(crate) view: Arc<View>,
    pub(crate) scene: Arc<Scene>,
    pub(crate) state: ViewState,
    pub(crate) generation: u32,
    workspace: Workspace,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Work {
    Idle,
    /// With what is being done.
    Busy(String),
    /// With the reason. Nothing more is asked until an edit or [`Planner::resume`].
    Stopped(String),
}

/// The connection to the worker.
#[derive(Default)]
struct Line {
    worker: Option<Worker>,
    is_ready: bool,
    sent: Option<Sent>,
    /// For the worker to plan as soon as it has loaded, so that it has its packs when they are needed.
    warm_up: Option<Request>,
    last_id: u32,
    /// Whether a worker has died since the last answer. Only the first death is retried.
    has_retried: bool,
    details_are_current: bool,
    /// Each stays here until it is answered.
    inquiries: VecDeque<Waiting>,
    /// The same for queries about the text as it is now, or about other files.
    requests: VecDeque<(Option<Workspace>, Query, oneshot::Sender<Reply>)>,
    pause: Option<TimeoutHandle>,
    grace: Option<TimeoutHandle>,
    watchdog: Option<TimeoutHandle>,
    /// How long the last plan of a new text took.
    planning_ms: f64,
}

/// A query about the plan that is drawn.
struct Waiting {
    query: Query,
    is_wanted: Box<dyn Fn() -> bool>,
    listener: Box<dyn FnOnce(Reply)>,
}

struct Sent {
    request: Request,
    generation: u32,
    at: f64,
}

impl Planner {
    pub(super) fn start(document: Document) -> Self {
        let latest = RwSignal::new(None::<Arc<Planned>>);
        let planner = Self {
            document,
            latest,
            is_current: Memo::new(move |_| {
                let workspace = document.workspace.read();
                latest.get().is_some_and(|latest| latest.workspace == *workspace)
            }),
            shown: RwSignal::new(None),
            details: RwSignal::new(None),
            work: RwSignal::new(Work::Busy("Starting the engine".into())),
            has_engine: RwSignal::new(false),
            line: StoredValue::new_local(Line::default()),
        };
        Effect::watch(move || document.workspace.track(), move |_, _, _| planner.edited(), false);
        Effect::watch(move || document.view.track(), move |_, _, _| planner.ask(), false);
        planner
    }

    /// The view that is drawn, or an empty one.
    pub(crate) fn view(self) -> Arc<View> {
        self.shown.read().as_ref().map(|planned| planned.view.clone()).unwrap_or_default()
    }

    /// The view for the newest text that was planned, whose diagnostics are the ones to show.
    pub(crate) fn latest(self) -> Arc<View> {
        self.latest.read().as_ref().map(|planned| planned.view.clone()).unwrap_or_default()
    }

    /// [`Planner::latest`], if its places fit the text as it is now.
    pub(crate) fn current(self) -> Option<Arc<View>> {
        let latest = self.latest.get()?;
        self.is_current.get().then(|| latest.view.clone())
    }

    pub(crate) fn scene(self) -> Arc<Scene> {
        self.shown.read().as_ref().map(|planned| planned.scene.clone()).unwrap_or_default()
    }

    /// Whether what is drawn is not the plan of the text.
    pub(crate) fn is_stale(self) -> bool {
        self.latest().outcome == Outcome::Broken || matches!(*self.work.read(), Work::Stopped(_))
    }

    /// The details to show. They may be of the previous selection while the next are on their way.
    pub(crate) fn details(self) -> Option<Arc<Details>> {
        self.document.selection.read().as_ref()?;
        self.details.get()?.1
    }

    pub(crate) fn selection_details(self) -> Option<Arc<Details>> {
        let (name, details) = self.details.get()?;
        details.filter(|_| self.document.selection.read().as_ref() == Some(&name))
    }

    /// Asks about the plan that is drawn, once all else is up to date.
    pub(crate) fn inquire(self, inquiry: Inquiry, listener: Box<dyn FnOnce(Insight)>) {
        let listener = move |reply| {
            if let Reply::Insight(insight) = reply {
                listener(*insight);
            }
        };
        self.enqueue(Query::Inquiry(inquiry), Box::new(|| true), Box::new(listener));
    }

    /// As [`Planner::inquire`]. The query is dropped if it is no longer wanted when its turn comes.
    pub(super) fn enqueue(
        self,
        query: Query,
        is_wanted: Box<dyn Fn() -> bool>,
        listener: Box<dyn FnOnce(Reply)>,
    ) {
        self.line.write_value().inquiries.push_back(Waiting { query, is_wanted, listener });
        self.ask();
    }

    /// Asks about the text as it is now, broken or not. `None` if the engine is stopped or stops.
    pub(crate) async fn request(self, query: Query) -> Option<Reply> {
        self.request_about(None, query).await
    }

    /// The same about `files`, if there are any, in place of the text.
    pub(crate) async fn request_about(self, files: Option<Workspace>, query: Query) -> Option<Reply> {
        if matches!(*self.work.read_untracked(), Work::Stopped(_)) {
            return None;
        }
        let (sender, receiver) = oneshot::channel();
        self.line.write_value().requests.push_back((files, query, sender));
        self.ask();
        receiver.await.ok()
    }

    /// Shows a plan of the open document that was made ahead of time.
    pub(super) fn adopt(self, workspace: Workspace, mut view: View) {
        // No other request has this id, so its answer is dropped.
        let request = Request { id: u32::MAX, workspace, view: ViewState::default(), query: Query::View };
        self.line.write_value().warm_up = Some(request.clone());
        let generation = self.document.generation.get_untracked();
        let scene = Scene::new(std::mem::take(&mut view.graph));
        self.show(Sent { request, generation, at: js_sys::Date::now() }, view, scene);
        // The worker's download would compete with what the first picture needs.
        request_animation_frame(move || request_animation_frame(move || self.restart_worker()));
    }

    pub(crate) fn cancel(self) {
        self.stop("Planning was cancelled.");
    }

    pub(crate) fn resume(self) {
        self.work.set(Work::Busy("Planning".into()));
        if self.line.with_value(|line| line.worker.is_none() && line.warm_up.is_none()) {
            self.restart_worker();
        }
        self.ask();
    }

    fn edited(self) {
        self.work.set(Work::Busy("Planning".into()));
        let after_pause = move || {
            self.line.write_value().pause = None;
            self.resume();
        };
        let mut line = self.line.write_value();
        let wait = ((line.planning_ms - QUICK_PLAN_MS) * PAUSE_SHARE).clamp(0.0, LONGEST_PAUSE_MS);
        let pause = set_timeout_with_handle(after_pause, Duration::from_millis(wait as u64)).ok();
        replace_timer(&mut line.pause, pause);
        if line.sent.is_some() && line.grace.is_none() {
            line.grace = set_timeout_with_handle(move || self.restart_worker(), GRACE).ok();
        }
    }

    fn ask(self) {
        let is_free = self.line.with_value(|line| line.sent.is_none() && line.pause.is_none());
        let is_stopped = matches!(*self.work.read_untracked(), Work::Stopped(_));
        let generation = self.document.generation.get_untracked();
        if !is_free || is_stopped || generation == 0 {
            return;
        }
        self.line.write_value().inquiries.retain(|waiting| (waiting.is_wanted)());
        let Some((workspace, query)) = untrack(|| self.next_request()) else {
            return self.work.set(Work::Idle);
        };
        if !self.line.read_value().is_ready {
            return self.work.set(Work::Busy("Starting the engine".into()));
        }
        self.work.set(Work::Busy("Planning".into()));
        let mut line = self.line.write_value();
        line.last_id += 1;
        let request = Request { id: line.last_id, workspace, view: untrack(|| self.wanted_state()), query };
        if let Some(worker) = &line.worker {
            worker.send(&request);
        }
        line.sent = Some(Sent { request, generation, at: js_sys::Date::now() });
        self.watch(&mut line);
    }

    /// First the plan of the text, then the last good plan in the wanted view, then the requests, the
    /// selection and the inquiries.
    fn next_request(self) -> Option<(Workspace, Query)> {
        let is_this_document = |planned: &Arc<Planned>| planned.generation == self.document.generation.get();
        let Some(shown) = self.shown.get().filter(is_this_document).filter(|_| self.current().is_some())
        else {
            return Some((self.document.workspace.get(), Query::View));
        };
        if shown.state != self.wanted_state() {
            return Some((shown.workspace.clone(), Query::View));
        }
        let line = self.line.read_value();
        if let Some((files, query, _)) = line.requests.front() {
            return Some((files.clone().unwrap_or_else(|| self.document.workspace.get()), query.clone()));
        }
        let is_known = |node: &String| {
            line.details_are_current && self.details.read().as_ref().is_some_and(|(name, _)| name == node)
        };
        let details =
            self.document.selection.get().filter(|node| !is_known(node)).map(|node| Query::Details { node });
        let query = details.or_else(|| line.inquiries.front().map(|waiting| waiting.query.clone()))?;
        Some((shown.workspace.clone(), query))
    }

    fn wanted_state(self) -> ViewState {
        ViewState { selection: None, ..self.document.view.get() }
    }

    fn hear(self, heard: Heard) {
        match heard {
            Heard::Ready => {
                let mut line = self.line.write_value();
                line.is_ready = true;
                replace_timer(&mut line.watchdog, None);
                if let (Some(request), Some(worker)) = (line.warm_up.take(), &line.worker) {
                    worker.send(&request);
                }
            }
            Heard::Answer(answer, scene) => {
                if !matches!(answer.reply, Reply::NeedPacks(_) | Reply::Working(_)) {
                    self.has_engine.set(true);
                }
                if answer.id == self.line.read_value().last_id {
                    self.receive(answer.reply, *scene);
                }
            }
            Heard::Died if self.line.read_value().has_retried => {
                self.stop("The engine failed on this input, or could not be loaded. Your text is safe.");
            }
            Heard::Died => {
                self.line.write_value().has_retried = true;
                self.restart_worker();
            }
        }
        self.ask();
    }

    fn receive(self, reply: Reply, scene: Scene) {
        let finish = || {
            let mut line = self.line.write_value();
            line.has_retried = false;
            replace_timer(&mut line.watchdog, None);
            replace_timer(&mut line.grace, None);
            line.sent.take()
        };
        match reply {
            Reply::NeedPacks(names) => {
                self.work.set(Work::Busy(format!("Loading providers: {}", names.join(", "))))
            }
            Reply::Working(phase) => self.work.set(Work::Busy(phase.words().into())),
            Reply::Failed(reason) => self.stop(&reason),
            Reply::View(view) => {
                if let Some(sent) = finish() {
                    self.show(sent, *view, scene);
                }
            }
            Reply::Insight(_) | Reply::Found(_) => {
                let answered = finish().and_then(|_| self.line.write_value().inquiries.pop_front());
                if let Some(waiting) = answered {
                    (waiting.listener)(reply);
                }
            }
            Reply::Details(details) => {
                if let Some(Query::Details { node }) = finish().map(|sent| sent.request.query) {
                    self.line.write_value().details_are_current = true;
                    self.details.set(Some((node, details.map(Arc::from))));
                }
            }
            reply => {
                if let Some((.., sender)) =
                    finish().and_then(|_| self.line.write_value().requests.pop_front())
                {
                    // Whoever asked may have gone.
                    let _ = sender.send(reply);
                }
            }
        }
    }

    fn show(self, sent: Sent, view: View, scene: Scene) {
        let Sent { request: Request { workspace, view: state, .. }, generation, at } = sent;
        self.leave_frame_to_drawing();
        let (view, scene) = (Arc::new(view), Arc::new(scene));
        let planned = Arc::new(Planned { view, scene, state, generation, workspace });
        let shown = self.shown.get_untracked().filter(|shown| shown.generation == generation);
        let has_good_graph = shown
            .as_ref()
            .is_some_and(|shown| matches!(shown.view.outcome, Outcome::Planned | Outcome::Partial));
        // The last good plan drawn another way says nothing new about the text.
        let is_redraw = shown.is_some_and(|shown| shown.workspace == planned.workspace);
        if !is_redraw {
            self.line.write_value().planning_ms = js_sys::Date::now() - at;
        }
        if !is_redraw || planned.workspace == *self.document.workspace.read_untracked() {
            self.latest.set(Some(planned.clone()));
        }
        if is_redraw || !has_good_graph || planned.view.outcome != Outcome::Broken {
            self.line.write_value().details_are_current = false;
            self.shown.set(Some(planned));
        }
    }

    /// Freeing the last picture, sending the next request and showing its answer would all delay the paint.
    fn leave_frame_to_drawing(self) {
        let outgoing = self.shown.get_untracked();
        set_timeout(move || drop(outgoing), Duration::ZERO);
        let after_pause = move || {
            self.line.write_value().pause = None;
            self.ask();
        };
        let mut line = self.line.write_value();
        if line.pause.is_none() {
            line.pause = set_timeout_with_handle(after_pause, FRAME).ok();
        }
    }

    fn restart_worker(self) {
        self.hang_up();
        let mut line = self.line.write_value();
        line.worker = Worker::start(move |heard| self.hear(heard));
        self.watch(&mut line);
    }

    fn watch(self, line: &mut Line) {
        let give_up =
            move || self.stop("The engine did not answer in time, so it was stopped. Your text is safe.");
        replace_timer(&mut line.watchdog, set_timeout_with_handle(give_up, HUNG_AFTER).ok());
    }

    fn stop(self, reason: &str) {
        self.hang_up();
        self.line.write_value().warm_up = None;
        self.line.write_value().has_retried = false;
        self.line.write_value().inquiries.clear();
        self.line.write_value().requests.clear();
        self.work.set(Work::Stopped(reason.to_owned()));
    }

    fn hang_up(self) {
        let mut line = self.line.write_value();
        (line.worker, line.sent, line.is_ready) = (None, None, false);
        replace_timer(&mut line.grace, None);
        replace_timer(&mut line.watchdog, None);
    }
}

fn replace_timer(slot: &mut Option<TimeoutHandle>, timer: Option<TimeoutHandle>) {
    if let Some(old) = std::mem::replace(slot, timer) {
        old.clear();
    }
}
