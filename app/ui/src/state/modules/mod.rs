//! Connects [`Fetching`] to the page: it starts the jobs that each new plan calls for, and fills the library.

mod download;
mod hosts;

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::modules::{FetchNotice, Fetching, Job, JobOutcome, add_package};
use planscope_protocol::{ModuleFiles, Outcome, RemoteModule};
use planscope_workspace::remote::{ModuleLibrary, PackageAddress, Pin};

use super::{Notices, PageDocument, Planner};
use crate::browser;
use crate::reactive::{Timeout, set_if_changed};

const ALWAYS_FETCH: &str = "planscope.always-fetch";
/// A source or a version that is still being typed must not reach the hosts.
const TYPING_PAUSE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy)]
pub(crate) struct Modules {
    document: PageDocument,
    planner: Planner,
    notices: Notices,
    fetching: RwSignal<Fetching>,
    /// Those of the last text that parsed. A syntax error may cut a source short, or hide a version.
    calls: Memo<Vec<RemoteModule>>,
    pub(crate) notice: Memo<FetchNotice>,
    /// The versions or tags of each package by its name, for those whose list the browser has.
    pub(crate) choices: RwSignal<BTreeMap<String, Vec<String>>>,
    /// Whether the user has typed within [`TYPING_PAUSE`].
    is_typing: RwSignal<bool>,
    typing_timer: Timeout,
    /// The generation of the last workspace that came from someone else.
    received: StoredValue<Option<u32>>,
}

impl Modules {
    pub(super) fn start(document: PageDocument, planner: Planner, notices: Notices) -> Self {
        let fetching = RwSignal::new(Fetching::default());
        let stored = browser::local_storage().and_then(|storage| storage.get_item(ALWAYS_FETCH).ok()?);
        fetching.write_untracked().is_remembered = stored.is_some();
        let calls = Memo::new(move |last: Option<&Vec<RemoteModule>>| match planner.latest() {
            view if view.has_syntax_errors && planner.view().outcome != Outcome::Broken => {
                last.cloned().unwrap_or_default()
            }
            view if view.has_syntax_errors => Vec::new(),
            view => view.modules.clone(),
        });
        let notice = Memo::new(move |_| fetching.read().notice(&calls.read(), &pins(document)));
        let (choices, is_typing, typing_timer, received) = Default::default();
        let modules = Self {
            document,
            planner,
            notices,
            fetching,
            calls,
            notice,
            choices,
            is_typing,
            typing_timer,
            received,
        };
        Effect::new(move |last: Option<u32>| {
            let generation = document.generation.get();
            if last != Some(generation) {
                // A draft that was made from a link still has its sender's pins.
                let is_received = received.get_value() == Some(generation) || !pins(document).is_empty();
                fetching.write().start_workspace(is_received);
            }
            fetching.track();
            modules.start_jobs();
            generation
        });
        modules
    }

    /// Notes that the workspace which was just opened came from someone else.
    pub(super) fn receive(self) {
        self.received.set_value(Some(self.document.generation.get_untracked()));
    }

    /// Holds the network back until the user has stopped typing.
    pub(crate) fn note_typing(self) {
        set_if_changed(self.is_typing, true);
        self.typing_timer.start(TYPING_PAUSE, move || self.is_typing.set(false));
    }

    pub(crate) fn fetch_all(self) {
        self.is_typing.set(false);
        untrack(|| self.fetching.write().approve_all(&self.calls.read(), &pins(self.document)));
    }

    /// Allows any version of this module to be fetched.
    pub(crate) fn approve(self, module: &RemoteModule) {
        self.is_typing.set(false);
        self.fetching.write().approve(&Job::new(module, &[], true));
    }

    pub(crate) fn is_remembered(self) -> bool {
        self.fetching.read().is_remembered
    }

    pub(crate) fn remember(self, is_on: bool) {
        self.fetching.write().is_remembered = is_on;
        // Where storage is blocked, the choice lasts until the tab closes.
        let _ = browser::local_storage()
            .map(|it| if is_on { it.set_item(ALWAYS_FETCH, "yes") } else { it.remove_item(ALWAYS_FETCH) });
    }

    /// Fills `choices` from the browser's store.
    pub(crate) fn recall_choices(self, package: &PackageAddress) {
        if !self.choices.read_untracked().contains_key(&package.name()) {
            self.list_choices(package.clone(), false);
        }
    }

    /// Asks for the versions of these modules. A call that allows several then gets the newest, unless a link pins it.
    pub(crate) fn refresh(self, modules: &[RemoteModule]) {
        let (pins, mut jobs) = (untrack(|| pins(self.document)), Vec::new());
        for module in modules {
            self.approve(module);
            self.list_choices(module.request.package.clone(), true);
            let job = Job { wants_newest: true, ..Job::new(module, &pins, true) };
            jobs.extend(
                (job.pin.is_none() && matches!(module.files, ModuleFiles::Fetched { .. })).then_some(job),
            );
        }
        self.run(jobs);
    }

    fn list_choices(self, package: PackageAddress, may_ask: bool) {
        spawn_local(async move {
            match download::choices(&package, may_ask).await {
                Ok(choices) => drop(self.choices.write().insert(package.name(), choices)),
                Err(JobOutcome::Failed(cause)) => self.notices.warn(cause),
                Err(_) => {}
            }
        });
    }

    fn start_jobs(self) {
        let (calls, pins, may_ask) = (self.calls.get(), pins(self.document), !self.is_typing.get());
        if self.planner.current().is_none() {
            return;
        }
        let jobs = self.fetching.try_maybe_update(|fetching| {
            let before = fetching.clone();
            let mut jobs = fetching.take_jobs(&calls, &pins, false);
            jobs.extend(may_ask.then(|| fetching.take_jobs(&calls, &pins, true)).into_iter().flatten());
            (*fetching != before, jobs)
        });
        self.run(jobs.unwrap_or_default());
    }

    /// The library changes only once all the jobs are done, since each change costs a plan.
    fn run(self, jobs: Vec<Job>) {
        if jobs.is_empty() {
            return;
        }
        spawn_local(async move {
            let answers = join_all(jobs.iter().map(|job| download::download(self.planner, job))).await;
            let (calls, mut library) = (self.calls.get_untracked(), self.document.library.get_untracked());
            let mut fetching = self.fetching.write();
            for (job, answer) in jobs.iter().zip(answers) {
                let outcome = answer.map(|(resolved, package)| {
                    let key = ModuleLibrary::key(&job.request, job.pin.as_ref());
                    let is_pinned = job.pin.as_ref().is_some_and(|pin| pin.resolved == resolved);
                    let has_moved_on = !is_pinned
                        && library
                            .resolutions
                            .insert(key, resolved.clone())
                            .is_some_and(|old| old != resolved);
                    if add_package(&mut library, package, &calls) || has_moved_on {
                        fetching.forget_done();
                    }
                    self.list_choices(job.request.package.clone(), false);
                });
                fetching.finish(job, outcome.err().unwrap_or(JobOutcome::Done));
            }
            set_if_changed(self.document.library, library);
        });
    }
}

fn pins(document: PageDocument) -> Vec<Pin> {
    document.workspace.read().settings.modules.clone()
}
