//! A stand-in for the page, its timers and its worker, driven by hand.

use std::sync::Arc;

use planscope_page_model::client::{
    Client, ClientEvent, Command, EngineStatus, Inputs, Planned, SideQuestion, Subject, Timer, WorkerEvent,
};
use planscope_protocol::{Answer, File, Outcome, Query, Reply, Request, View, ViewState, Workspace, decode};

#[derive(Default)]
pub(super) struct Host {
    client: Client,
    pub(super) workspace: Workspace,
    pub(super) view: ViewState,
    pub(super) generation: u32,
    now_ms: f64,
    /// Each with the time at which it elapses.
    timers: Vec<(Timer, f64)>,
    /// Whether the worker has loaded, if there is one.
    pub(super) worker: Option<bool>,
    pub(super) workers_started: usize,
    /// The requests that the worker has not answered, oldest first.
    pub(super) requests: Vec<Request>,
    pub(super) status: EngineStatus,
    pub(super) latest: Option<Arc<Planned>>,
    pub(super) shown: Option<Arc<Planned>>,
    /// The node whose details arrived after the drawn plan did.
    pub(super) detailed: Option<String>,
    pub(super) has_engine: bool,
    pub(super) questions_asked: u32,
    /// By question, the text that the engine was asked about. `None` for no reply.
    pub(super) outcomes: Vec<(u32, Option<String>)>,
}

pub(super) fn workspace(text: &str) -> Workspace {
    Workspace { after: vec![File::new("main.tf", text)], ..Workspace::default() }
}

pub(super) fn text_of(planned: &Option<Arc<Planned>>) -> &str {
    planned.as_ref().map_or("", |planned| &planned.workspace.after[0].text)
}

impl Host {
    /// A page that has planned `text` and is idle.
    pub(super) fn showing(text: &str) -> Self {
        let mut host = Self::default();
        host.open(text);
        host.settle();
        host
    }

    pub(super) fn open(&mut self, text: &str) {
        self.generation += 1;
        self.edit(text);
    }

    pub(super) fn edit(&mut self, text: &str) {
        self.workspace = workspace(text);
        self.handle(ClientEvent::Edited);
    }

    /// Edits, and waits until a quick engine would have been asked.
    pub(super) fn edit_and_wait(&mut self, text: &str) {
        self.edit(text);
        self.wait(0.0);
    }

    pub(super) fn change_view(&mut self, change: impl FnOnce(&mut ViewState)) {
        change(&mut self.view);
        self.handle(ClientEvent::ViewChanged);
    }

    pub(super) fn ask(&mut self, subject: Subject) -> u32 {
        self.questions_asked += 1;
        let id = self.questions_asked;
        self.handle(ClientEvent::Asked(SideQuestion {
            id,
            subject,
            query: Query::Share(Default::default()),
        }));
        id
    }

    pub(super) fn wait(&mut self, ms: f64) {
        let end = self.now_ms + ms;
        while let Some((timer, at)) =
            self.timers.iter().copied().filter(|it| it.1 <= end).min_by(|a, b| a.1.total_cmp(&b.1))
        {
            self.timers.retain(|it| it.0 != timer);
            self.now_ms = at;
            self.handle(ClientEvent::Elapsed(timer));
        }
        self.now_ms = end;
    }

    pub(super) fn load_worker(&mut self) {
        if self.worker == Some(false) {
            self.worker = Some(true);
            self.handle(ClientEvent::Worker(WorkerEvent::Ready));
        }
    }

    pub(super) fn kill_worker(&mut self) {
        if self.worker.is_some() {
            self.handle(ClientEvent::Worker(WorkerEvent::Died));
        }
    }

    /// Answers the oldest request. A text with "!" in it is broken, and a question's reply is its text.
    pub(super) fn answer(&mut self) {
        let Some(request) = (!self.requests.is_empty()).then(|| self.requests.remove(0)) else { return };
        let text = request.workspace.after[0].text.clone();
        let outcome = if text.contains('!') { Outcome::Broken } else { Outcome::Planned };
        let reply = match request.query {
            Query::View => Reply::View(Box::new(View { outcome, ..View::default() })),
            Query::Details { .. } => Reply::Details(None),
            _ => Reply::Export(text),
        };
        self.reply(request.id, reply);
    }

    pub(super) fn reply(&mut self, id: u32, reply: Reply) {
        self.handle(ClientEvent::Worker(WorkerEvent::Answered(Answer { id, reply }, Box::default())));
    }

    /// Lets a healthy worker and the clock run for longer than any test needs.
    pub(super) fn settle(&mut self) {
        for _ in 0..100 {
            self.load_worker();
            self.answer();
            self.wait(20.0);
        }
        assert!(self.requests.is_empty() && self.timers.is_empty(), "the client never comes to rest");
    }

    pub(super) fn handle(&mut self, event: ClientEvent) {
        let is_planned = self.latest.as_ref().is_some_and(|latest| latest.workspace == self.workspace);
        let (workspace, view, generation, now_ms) =
            (&self.workspace, &self.view, self.generation, self.now_ms);
        self.client.handle(
            event,
            Inputs { workspace, library: &Default::default(), view, is_planned, generation, now_ms },
        );
        while let Some(command) = self.client.next_command() {
            self.run(command);
        }
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::StartWorker => {
                (self.worker, self.requests) = (Some(false), Vec::new());
                self.workers_started += 1;
            }
            Command::StopWorker => (self.worker, self.requests) = (None, Vec::new()),
            Command::Send(bytes) => {
                assert_eq!(self.worker, Some(true), "no worker listens");
                self.requests.extend(decode::<Request>(&bytes));
            }
            Command::StartTimer(timer, duration) => {
                self.run(Command::StopTimer(timer));
                self.timers.push((timer, self.now_ms + duration.as_millis() as f64));
            }
            Command::StopTimer(timer) => self.timers.retain(|it| it.0 != timer),
            Command::SetStatus(status) => self.status = status,
            Command::SetLatest(planned) => self.latest = Some(planned),
            Command::SetShown(planned) => (self.shown, self.detailed) = (Some(planned), None),
            Command::SetDetails(node, _) => self.detailed = Some(node),
            Command::EngineLoaded => self.has_engine = true,
            Command::Answer(id, Some(Reply::Export(text))) => self.outcomes.push((id, Some(text))),
            Command::Answer(id, _) => self.outcomes.push((id, None)),
        }
    }
}
