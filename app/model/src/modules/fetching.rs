//! Decides what to do about each closed module. The browser's store is always tried, and the network only with consent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use planscope_protocol::{ModuleFiles, RemoteModule};
use planscope_workspace::remote::{ModuleLibrary, ModuleRequest, Pin, StoredPackage};

use super::notice::{FetchNotice, why_unfetchable};

/// The most packages that are fetched on one consent. Modules may call each other without end.
const MAX_FETCHES: usize = 100;
/// How many packages that no plan uses stay in memory, so that going back to a version is quick.
const MAX_SPARE_PACKAGES: usize = 4;

/// The state of one open workspace.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fetching {
    /// Whether the user has chosen to fetch without being asked.
    pub is_remembered: bool,
    /// Whether the workspace came from someone else. The user is then asked, whatever they chose before.
    pub is_received: bool,
    /// The names of the packages that the hosts may learn.
    approved: BTreeSet<String>,
    attempts: BTreeMap<String, Attempt>,
    fetches: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Attempt {
    Restoring,
    NotStored,
    Fetching,
    Done,
    Failed(String),
}

/// One module to get.
#[derive(Debug, Clone)]
pub struct Job {
    pub request: ModuleRequest,
    pub pin: Option<Pin>,
    /// Whether it may use the network, and not only the browser's store.
    pub may_ask: bool,
    /// Whether to look for a newer version than the one that the same source and range got before.
    pub wants_newest: bool,
}

pub enum JobOutcome {
    Done,
    NotStored,
    /// Prose: why, and what to do.
    Failed(String),
}

impl Job {
    pub fn new(module: &RemoteModule, pins: &[Pin], may_ask: bool) -> Self {
        Self {
            request: module.request.clone(),
            pin: Pin::find(pins, module.side, &module.request).cloned(),
            may_ask,
            wants_newest: false,
        }
    }

    /// The repository that is asked for. A link may name another than the source does.
    pub fn repository(&self) -> Option<String> {
        let pinned = self.pin.as_ref().and_then(|pin| pin.resolved.on_github());
        pinned
            .map(|(repository, _)| repository.to_owned())
            .or_else(|| self.request.package.github_repository())
    }

    /// What the hosts learn.
    fn name(&self) -> String {
        let (name, own) =
            (self.request.package.name(), self.request.package.github_repository().unwrap_or_default());
        match self.repository().filter(|repository| !repository.eq_ignore_ascii_case(&own)) {
            Some(repository) => format!("{name} from github.com/{repository}"),
            None => name,
        }
    }

    fn key(&self) -> String {
        let commit = self.pin.as_ref().and_then(|pin| pin.resolved.commit.as_deref()).unwrap_or_default();
        format!(
            "{} {commit} {}",
            ModuleLibrary::key(&self.request, self.pin.as_ref()),
            self.request.subfolder
        )
    }
}

impl Fetching {
    /// Forgets every consent but the remembered one.
    pub fn start_workspace(&mut self, is_received: bool) {
        *self = Self { is_remembered: self.is_remembered, is_received, ..Self::default() };
    }

    /// Allows all that is closed now, with what it calls, and tries again what failed.
    pub fn approve_all(&mut self, modules: &[RemoteModule], pins: &[Pin]) {
        closed(modules, pins).for_each(|(_, job)| self.approve(&job));
        self.attempts
            .values_mut()
            .filter(|it| matches!(it, Attempt::Failed(_)))
            .for_each(|it| *it = Attempt::NotStored);
    }

    /// Allows any version of one package, with what it calls.
    pub fn approve(&mut self, job: &Job) {
        self.approved.extend([job.name(), job.request.package.name()]);
        self.fetches = 0;
    }

    /// The jobs to start now. With `may_ask` they are those for the network, and else those for the store.
    pub fn take_jobs(&mut self, modules: &[RemoteModule], pins: &[Pin], may_ask: bool) -> Vec<Job> {
        let mut jobs = Vec::new();
        for (module, job) in closed(modules, pins) {
            let attempt = match self.attempts.get(&job.key()) {
                None if !may_ask => Attempt::Restoring,
                Some(Attempt::NotStored) if may_ask && self.is_approved(module, &job, modules) => {
                    self.fetches += 1;
                    let too_many =
                        || format!("{MAX_FETCHES} modules were fetched in a row. Try again to go on.");
                    if self.fetches > MAX_FETCHES { Attempt::Failed(too_many()) } else { Attempt::Fetching }
                }
                _ => continue,
            };
            let is_started = !matches!(attempt, Attempt::Failed(_));
            self.attempts.insert(job.key(), attempt);
            jobs.extend(is_started.then_some(Job { may_ask, ..job }));
        }
        jobs
    }

    pub fn finish(&mut self, job: &Job, outcome: JobOutcome) {
        let attempt = match outcome {
            JobOutcome::Done => Attempt::Done,
            JobOutcome::Failed(cause) if job.may_ask => Attempt::Failed(cause),
            JobOutcome::Failed(_) | JobOutcome::NotStored => Attempt::NotStored,
        };
        self.attempts.insert(job.key(), attempt);
    }

    /// Lets the store be tried again for calls whose package has left the library, or has moved on.
    pub fn forget_done(&mut self) {
        self.attempts.retain(|_, attempt| *attempt != Attempt::Done);
    }

    pub fn notice(&self, modules: &[RemoteModule], pins: &[Pin]) -> FetchNotice {
        let mut notice = FetchNotice::default();
        for (module, job) in closed(modules, pins) {
            match self.attempts.get(&job.key()) {
                None | Some(Attempt::Restoring) => notice.is_restoring = true,
                Some(Attempt::NotStored) if !self.is_approved(module, &job, modules) => {
                    notice.unasked.insert(job.name());
                }
                Some(Attempt::NotStored | Attempt::Fetching) => drop(notice.under_way.insert(job.name())),
                Some(Attempt::Failed(cause)) => drop(notice.failures.insert(job.name(), cause.clone())),
                Some(Attempt::Done) => {}
            }
        }
        notice
    }

    fn is_approved(&self, module: &RemoteModule, job: &Job, modules: &[RemoteModule]) -> bool {
        let calls_it = |outer: &&RemoteModule| {
            outer.side == module.side
                && module.address.strip_prefix(&outer.address).is_some_and(|it| it.starts_with('.'))
        };
        let is_callers =
            || modules.iter().filter(calls_it).any(|it| self.approved.contains(&it.request.package.name()));
        (self.is_remembered && !self.is_received)
            || self.approved.contains(&job.name())
            || (module.is_nested && is_callers())
    }
}

/// The closed modules that the page is able to fetch.
fn closed<'a>(modules: &'a [RemoteModule], pins: &'a [Pin]) -> impl Iterator<Item = (&'a RemoteModule, Job)> {
    let fetchable =
        modules.iter().filter(|it| it.files == ModuleFiles::Absent && why_unfetchable(&it.request).is_none());
    fetchable.map(|module| (module, Job::new(module, pins, false)))
}

/// Adds a package, or more of its files. Returns whether packages that `modules` do not use were dropped to make room,
/// since the library goes to the worker with every request.
pub fn add_package(
    library: &mut ModuleLibrary,
    mut package: StoredPackage,
    modules: &[RemoteModule],
) -> bool {
    let is_same =
        |it: &Arc<StoredPackage>| it.repository == package.repository && it.commit == package.commit;
    if let Some(index) = library.packages.iter().position(is_same) {
        let old = Arc::unwrap_or_clone(library.packages.remove(index));
        package.folders.extend(old.folders);
        package.files.extend(old.files.into_iter().filter(|(_, content)| content.is_some()));
    }
    library.packages.push(Arc::new(package));
    let is_used = |package: &StoredPackage| {
        modules
            .iter()
            .any(|it| matches!(&it.files, ModuleFiles::Fetched { resolved, .. } if package.is_for(resolved)))
    };
    let awaited = modules.iter().filter(|module| module.files == ModuleFiles::Absent).count();
    let spare = library.packages.iter().filter(|package| !is_used(package)).count();
    let (mut excess, count) = (spare.saturating_sub(awaited + MAX_SPARE_PACKAGES), library.packages.len());
    library.packages.retain(|package| {
        let is_dropped = excess > 0 && !is_used(package);
        excess -= usize::from(is_dropped);
        !is_dropped
    });
    library.packages.len() < count
}
