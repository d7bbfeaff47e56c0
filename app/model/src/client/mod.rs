//! The worker's client: a state machine that keeps the engine's answers in step with the document.
//!
//! Its host passes each [`ClientEvent`] to [`Client::handle`], and then carries out the [`Command`]s. One request is
//! out at a time. After every event the client works out afresh what is missing, so a worker can be replaced at
//! any moment and nothing is lost.

mod incoming;
mod interface;
mod status;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use planscope_protocol::{Answer, Outcome, Query, Reply, Request, View, ViewState, Workspace, encode};

use crate::IndexedScene;
pub use incoming::Incoming;
pub use interface::{ClientEvent, Command, Inputs, Planned, SideQuestion, Subject, Timer, WorkerEvent};
pub use status::{EngineStatus, StopReason, Task};

/// The pause after a keystroke is this share of the time by which the last plan exceeded `QUICK_PLAN_MS`.
const PAUSE_SHARE: f64 = 0.4;
const QUICK_PLAN_MS: f64 = 60.0;
const MAX_PAUSE_MS: f64 = 400.0;
/// About as long as a new worker takes to load and to rebuild what the old one has cached.
const PREEMPT_AFTER: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(16);
const HUNG_AFTER: Duration = Duration::from_secs(45);
/// No tracked request has this id, so the answer to the warm-up is dropped.
const WARM_UP_ID: u32 = u32::MAX;

#[derive(Default)]
pub struct Client {
    status: EngineStatus,
    worker: WorkerState,
    /// Whether a worker has died since the last answer. Only the first death is retried.
    has_retried: bool,
    /// The workspace of the prebuilt plan. The first worker plans it, to fetch its packs before an edit needs them.
    warm_up: Option<Workspace>,
    last_request_id: u32,
    running_timers: HashSet<Timer>,
    /// Oldest first. Each stays here until it has an outcome, so that a new worker is asked again.
    questions: Vec<SideQuestion>,
    shown: Option<Arc<Planned>>,
    /// The node whose details in `shown` the host has.
    detailed_node: Option<String>,
    /// How long the last plan of a new text took.
    planning_ms: f64,
    commands: VecDeque<Command>,
}

#[derive(Default)]
enum WorkerState {
    #[default]
    Absent,
    Loading,
    Free,
    Busy(Box<SentRequest>),
}

struct SentRequest {
    request: Request,
    /// The id of the side question that the request asks, if it does.
    question: Option<u32>,
    generation: u32,
    sent_ms: f64,
}

impl Client {
    pub fn handle(&mut self, event: ClientEvent, inputs: Inputs<'_>) {
        match event {
            ClientEvent::Edited => self.edited(),
            ClientEvent::ViewChanged => {}
            ClientEvent::Asked(SideQuestion { id, subject: Subject::Text | Subject::Files(_), .. })
                if self.status.is_stopped() =>
            {
                self.commands.push_back(Command::Answer(id, None));
            }
            ClientEvent::Asked(question) => self.questions.push(question),
            ClientEvent::Withdrawn(id) => self.answer(id, None),
            ClientEvent::Prebuilt(workspace, mut view) => {
                self.warm_up = Some(Workspace::clone(&workspace));
                let scene = IndexedScene::new(std::mem::take(&mut view.graph));
                let (request, generation) = (prebuilt_request(*workspace), inputs.generation);
                let sent = SentRequest { request, question: None, generation, sent_ms: inputs.now_ms };
                self.take_plan(sent, *view, scene, inputs);
            }
            ClientEvent::PrebuiltPainted => self.ensure_worker(),
            ClientEvent::Cancelled => self.stop(StopReason::Cancelled),
            ClientEvent::Resumed => self.resume(),
            ClientEvent::Elapsed(timer) => self.elapsed(timer),
            ClientEvent::Worker(WorkerEvent::Ready) => self.worker_ready(),
            ClientEvent::Worker(WorkerEvent::Answered(answer, scene)) => self.receive(answer, *scene, inputs),
            ClientEvent::Worker(WorkerEvent::Died) if self.has_retried => self.stop(StopReason::Crashed),
            ClientEvent::Worker(WorkerEvent::Died) => {
                self.has_retried = true;
                self.replace_worker();
            }
        }
        self.send_next(inputs);
    }

    /// The oldest command that has not been carried out. Carrying one out may lead to another event at once.
    pub fn next_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }

    fn edited(&mut self) {
        self.set_status(EngineStatus::Busy(Task::Planning));
        let pause_ms = ((self.planning_ms - QUICK_PLAN_MS) * PAUSE_SHARE).clamp(0.0, MAX_PAUSE_MS);
        self.stop_timer(Timer::Painting);
        self.start_timer(Timer::Typing, Duration::from_millis(pause_ms as u64));
        // A worker cannot be interrupted, so one that does not finish soon is replaced.
        if matches!(self.worker, WorkerState::Busy(_)) && !self.running_timers.contains(&Timer::Preemption) {
            self.start_timer(Timer::Preemption, PREEMPT_AFTER);
        }
    }

    fn answer(&mut self, id: u32, reply: Option<Reply>) {
        if let Some(index) = self.questions.iter().position(|question| question.id == id) {
            self.questions.remove(index);
            self.commands.push_back(Command::Answer(id, reply));
        }
    }

    fn resume(&mut self) {
        self.set_status(EngineStatus::Busy(Task::Planning));
        if self.warm_up.is_none() {
            self.ensure_worker();
        }
    }

    fn stop(&mut self, reason: StopReason) {
        self.set_worker(WorkerState::Absent);
        self.commands.push_back(Command::StopWorker);
        (self.warm_up, self.has_retried) = (None, false);
        self.commands.extend(self.questions.drain(..).map(|question| Command::Answer(question.id, None)));
        self.set_status(EngineStatus::Stopped(reason));
    }

    fn elapsed(&mut self, timer: Timer) {
        self.running_timers.remove(&timer);
        match timer {
            Timer::Typing => self.resume(),
            Timer::Painting => {}
            Timer::Preemption => self.replace_worker(),
            Timer::Watchdog => self.stop(StopReason::TimedOut),
        }
    }

    fn send_next(&mut self, inputs: Inputs<'_>) {
        let is_held_back = self.is_paused() || self.status.is_stopped() || inputs.generation == 0;
        if matches!(self.worker, WorkerState::Busy(_)) || is_held_back {
            return;
        }
        let Some((question, workspace, query)) = self.next_request(inputs) else {
            return self.set_status(EngineStatus::Idle);
        };
        if !matches!(self.worker, WorkerState::Free) {
            return self.set_status(EngineStatus::Busy(Task::Starting));
        }
        self.last_request_id += 1;
        let request = Request {
            id: self.last_request_id,
            workspace,
            library: inputs.library.clone(),
            view: drawn_state(inputs),
            query,
        };
        self.set_status(EngineStatus::Busy(Task::Planning));
        self.commands.push_back(Command::Send(encode(&request)));
        let sent = SentRequest { request, question, generation: inputs.generation, sent_ms: inputs.now_ms };
        self.set_worker(WorkerState::Busy(Box::new(sent)));
    }

    /// The most pressing thing that the page lacks: a workspace and a query, with the id of a side question.
    fn next_request(&self, inputs: Inputs<'_>) -> Option<(Option<u32>, Workspace, Query)> {
        let Some(shown) = self.shown_in(inputs.generation).filter(|_| inputs.is_planned) else {
            return Some((None, inputs.workspace.clone(), Query::View));
        };
        if shown.state != drawn_state(inputs) {
            return Some((None, shown.workspace.clone(), Query::View));
        }
        let ask = |question: &SideQuestion| {
            let workspace = match &question.subject {
                Subject::Text => inputs.workspace,
                Subject::Files(files) => files,
                Subject::Shown => &shown.workspace,
            };
            (Some(question.id), workspace.clone(), question.query.clone())
        };
        let details = || {
            let node =
                inputs.view.selection.clone().filter(|node| self.detailed_node.as_ref() != Some(node))?;
            Some((None, shown.workspace.clone(), Query::Details { node }))
        };
        let about_files = self.questions.iter().find(|question| !matches!(question.subject, Subject::Shown));
        about_files.map(ask).or_else(details).or_else(|| self.questions.first().map(ask))
    }

    fn receive(&mut self, Answer { id, reply }: Answer, scene: IndexedScene, inputs: Inputs<'_>) {
        if !matches!(reply, Reply::NeedPacks(_) | Reply::Working(_)) {
            self.commands.push_back(Command::EngineLoaded);
        }
        if !matches!(&self.worker, WorkerState::Busy(sent) if sent.request.id == id) {
            return;
        }
        match reply {
            Reply::NeedPacks(names) => self.set_status(EngineStatus::Busy(Task::LoadingPacks(names))),
            Reply::Working(phase) => self.set_status(EngineStatus::Busy(Task::Phase(phase))),
            Reply::Failed(reason) => self.stop(StopReason::Failed(reason)),
            reply => {
                self.has_retried = false;
                if let WorkerState::Busy(sent) = self.set_worker(WorkerState::Free) {
                    self.take_reply(*sent, reply, scene, inputs);
                }
            }
        }
    }

    fn take_reply(&mut self, sent: SentRequest, reply: Reply, scene: IndexedScene, inputs: Inputs<'_>) {
        match (sent.question, &sent.request.query, reply) {
            (Some(id), _, reply) => self.answer(id, Some(reply)),
            (_, Query::View, Reply::View(view)) => self.take_plan(sent, *view, scene, inputs),
            (_, Query::Details { node }, Reply::Details(details)) => {
                self.detailed_node = Some(node.clone());
                self.commands.push_back(Command::SetDetails(node.clone(), details.map(Arc::from)));
            }
            _ => self.stop(StopReason::Crashed),
        }
    }

    fn take_plan(&mut self, sent: SentRequest, view: View, scene: IndexedScene, inputs: Inputs<'_>) {
        let SentRequest {
            request: Request { workspace, library, view: state, .. }, generation, sent_ms, ..
        } = sent;
        // A plan that lacked a module is not worth keeping once that has arrived, even if the new one has errors.
        let shown = self.shown_in(generation).filter(|shown| shown.library == library);
        let has_good_graph =
            shown.is_some_and(|it| matches!(it.view.outcome, Outcome::Planned | Outcome::Partial));
        let is_redraw = shown.is_some_and(|shown| shown.workspace == workspace);
        let (view, scene) = (Arc::new(view), Arc::new(scene));
        let planned = Arc::new(Planned { view, scene, state, generation, workspace, library });
        if !is_redraw {
            self.planning_ms = inputs.now_ms - sent_ms;
        }
        // The last good plan, drawn another way, must not hide the errors of a newer text.
        if !is_redraw || planned.workspace == *inputs.workspace {
            self.commands.push_back(Command::SetLatest(planned.clone()));
        }
        if is_redraw || !has_good_graph || planned.view.outcome != Outcome::Broken {
            (self.shown, self.detailed_node) = (Some(planned.clone()), None);
            self.commands.push_back(Command::SetShown(planned));
        }
        if !self.is_paused() {
            self.start_timer(Timer::Painting, FRAME);
        }
    }

    fn shown_in(&self, generation: u32) -> Option<&Planned> {
        self.shown.as_deref().filter(|shown| shown.generation == generation)
    }

    fn worker_ready(&mut self) {
        self.set_worker(WorkerState::Free);
        self.commands
            .extend(self.warm_up.take().map(|files| Command::Send(encode(&prebuilt_request(files)))));
    }

    fn ensure_worker(&mut self) {
        if matches!(self.worker, WorkerState::Absent) {
            self.replace_worker();
        }
    }

    fn replace_worker(&mut self) {
        self.set_worker(WorkerState::Loading);
        self.commands.push_back(Command::StartWorker);
    }

    /// Returns the previous state. The watchdog runs for as long as the client waits for the worker.
    fn set_worker(&mut self, state: WorkerState) -> WorkerState {
        self.stop_timer(Timer::Preemption);
        match state {
            WorkerState::Loading | WorkerState::Busy(_) => self.start_timer(Timer::Watchdog, HUNG_AFTER),
            WorkerState::Absent | WorkerState::Free => self.stop_timer(Timer::Watchdog),
        }
        std::mem::replace(&mut self.worker, state)
    }

    fn set_status(&mut self, status: EngineStatus) {
        if self.status != status {
            self.status = status.clone();
            self.commands.push_back(Command::SetStatus(status));
        }
    }

    fn is_paused(&self) -> bool {
        [Timer::Typing, Timer::Painting].iter().any(|timer| self.running_timers.contains(timer))
    }

    fn start_timer(&mut self, timer: Timer, duration: Duration) {
        self.running_timers.insert(timer);
        self.commands.push_back(Command::StartTimer(timer, duration));
    }

    fn stop_timer(&mut self, timer: Timer) {
        if self.running_timers.remove(&timer) {
            self.commands.push_back(Command::StopTimer(timer));
        }
    }
}

/// The selection is left out, because it does not change a view.
fn drawn_state(inputs: Inputs<'_>) -> ViewState {
    ViewState { selection: None, ..inputs.view.clone() }
}

/// The request that the prebuilt plan answers.
fn prebuilt_request(workspace: Workspace) -> Request {
    Request { id: WARM_UP_ID, ..Request::new(workspace, Query::View) }
}
