//! Keeps the engine's answers in step with the document.
//!
//! One request is out at a time. After every edit and every answer, [`Planner::next_request`] works
//! out afresh what is missing, so a lost worker loses nothing.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use planscope_page_model::Scene;
use planscope_protocol::{
    Details, Inquiry, Insight, Outcome, Query, Reply, Request, View, ViewState, Workspace,
};

use super::Document;
use super::worker::{Heard, Worker};

const TYPING_PAUSE: Duration = Duration::from_millis(70);
/// An edit ends a run that has taken this long. A shorter one is cheaper than a new worker.
const OUTDATED_AFTER_MS: f64 = 2_000.0;
const HUNG_AFTER: Duration = Duration::from_secs(45);

#[derive(Clone, Copy)]
pub(crate) struct Planner {
    document: Document,
    /// The answer for the newest text that was planned, broken or not.
    latest: RwSignal<Option<Arc<Planned>>>,
    /// The answer that is drawn: the last good one.
    pub(crate) shown: RwSignal<Option<Arc<Planned>>>,
    /// The name that was asked about, and its details.
    details: RwSignal<Option<(String, Option<Arc<Details>>)>>,
    pub(crate) work: RwSignal<Work>,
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
    last_id: u32,
    /// Whether a worker has died since the last answer. Only the first death is retried.
    has_retried: bool,
    details_are_current: bool,
    /// Each stays here until it is answered.
    inquiries: VecDeque<(Inquiry, Listener)>,
    pause: Option<TimeoutHandle>,
    watchdog: Option<TimeoutHandle>,
}

type Listener = Box<dyn FnOnce(Insight)>;

struct Sent {
    request: Request,
    generation: u32,
    at: f64,
}

impl Planner {
    pub(super) fn start(document: Document) -> Self {
        let planner = Self {
            document,
            latest: RwSignal::new(None),
            shown: RwSignal::new(None),
            details: RwSignal::new(None),
            work: RwSignal::new(Work::Busy("Starting the engine".into())),
            line: StoredValue::new_local(Line::default()),
        };
        planner.restart_worker();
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
        (latest.workspace == *self.document.workspace.read()).then(|| latest.view.clone())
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
    pub(crate) fn inquire(self, inquiry: Inquiry, listener: Listener) {
        self.line.write_value().inquiries.push_back((inquiry, listener));
        self.ask();
    }

    pub(crate) fn cancel(self) {
        self.stop("Planning was cancelled.");
    }

    pub(crate) fn resume(self) {
        self.work.set(Work::Busy("Planning".into()));
        if self.line.read_value().worker.is_none() {
            self.restart_worker();
        }
        self.ask();
    }

    fn edited(self) {
        self.work.set(Work::Busy("Planning".into()));
        let after_pause = move || {
            self.line.write_value().pause = None;
            let running_for = self.line.read_value().sent.as_ref().map(|sent| js_sys::Date::now() - sent.at);
            if running_for > Some(OUTDATED_AFTER_MS) {
                self.restart_worker();
            }
            self.resume();
        };
        let pause = set_timeout_with_handle(after_pause, TYPING_PAUSE).ok();
        replace_timer(&mut self.line.write_value().pause, pause);
    }

    fn ask(self) {
        let is_free =
            self.line.with_value(|line| line.is_ready && line.sent.is_none() && line.pause.is_none());
        let generation = self.document.generation.get_untracked();
        if !is_free || generation == 0 {
            return;
        }
        let Some((workspace, query)) = untrack(|| self.next_request()) else {
            return self.work.set(Work::Idle);
        };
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

    /// First the plan of the text, then the last good plan in the wanted view, then the selection, then
    /// the inquiries.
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
        let is_known = |node: &String| {
            line.details_are_current && self.details.read().as_ref().is_some_and(|(name, _)| name == node)
        };
        let details =
            self.document.selection.get().filter(|node| !is_known(node)).map(|node| Query::Details { node });
        let query =
            details.or_else(|| line.inquiries.front().map(|(inquiry, _)| Query::Inquiry(inquiry.clone())))?;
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
            }
            Heard::Answer(answer) if answer.id == self.line.read_value().last_id => {
                self.receive(answer.reply)
            }
            Heard::Answer(_) => {}
            Heard::Died if self.line.read_value().has_retried => {
                self.stop("The engine failed on this input, or could not be loaded. Your text is safe.");
            }
            Heard::Died => {
                self.line.write_value().has_retried = true;
                self.work.set(Work::Busy("The engine stopped. Starting it again".into()));
                self.restart_worker();
            }
        }
        self.ask();
    }

    fn receive(self, reply: Reply) {
        let finish = || {
            let mut line = self.line.write_value();
            line.has_retried = false;
            replace_timer(&mut line.watchdog, None);
            line.sent.take()
        };
        match reply {
            Reply::NeedPacks(names) => {
                self.work.set(Work::Busy(format!("Loading providers: {}", names.join(", "))))
            }
            Reply::Failed(reason) => self.stop(&reason),
            Reply::View(view) => {
                if let Some(sent) = finish() {
                    self.show(sent, *view);
                }
            }
            Reply::Insight(insight) => {
                let answered = finish().and_then(|_| self.line.write_value().inquiries.pop_front());
                if let Some((_, listener)) = answered {
                    listener(*insight);
                }
            }
            Reply::Details(details) => {
                if let Some(Query::Details { node }) = finish().map(|sent| sent.request.query) {
                    self.line.write_value().details_are_current = true;
                    self.details.set(Some((node, details.map(Arc::from))));
                }
            }
        }
    }

    fn show(self, sent: Sent, mut view: View) {
        let Sent { request: Request { workspace, view: state, .. }, generation, .. } = sent;
        let scene = Arc::new(Scene::new(std::mem::take(&mut view.graph)));
        let planned = Arc::new(Planned { view: Arc::new(view), scene, state, generation, workspace });
        let shown = self.shown.get_untracked().filter(|shown| shown.generation == generation);
        let has_good_graph = shown
            .as_ref()
            .is_some_and(|shown| matches!(shown.view.outcome, Outcome::Planned | Outcome::Partial));
        // The last good plan drawn another way says nothing new about the text.
        let is_redraw = shown.is_some_and(|shown| shown.workspace == planned.workspace);
        if !is_redraw || planned.workspace == *self.document.workspace.read_untracked() {
            self.latest.set(Some(planned.clone()));
        }
        if is_redraw || !has_good_graph || planned.view.outcome != Outcome::Broken {
            self.line.write_value().details_are_current = false;
            self.shown.set(Some(planned));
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
        self.line.write_value().has_retried = false;
        self.line.write_value().inquiries.clear();
        self.work.set(Work::Stopped(reason.to_owned()));
    }

    fn hang_up(self) {
        let mut line = self.line.write_value();
        (line.worker, line.sent, line.is_ready) = (None, None, false);
        replace_timer(&mut line.watchdog, None);
    }
}

fn replace_timer(slot: &mut Option<TimeoutHandle>, timer: Option<TimeoutHandle>) {
    if let Some(old) = std::mem::replace(slot, timer) {
        old.clear();
    }
}
