use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use planscope_workspace::remote::{
    ModuleRequest, PackageAddress, Resolution, VersionConstraint, newest_version,
};
use planscope_workspace::{Files, Package};
use rayon::prelude::*;

use crate::cache::{Cache, Record};
use crate::cause::{Cause, Fetched, fail};
use crate::download::Downloader;
use crate::limits::MAX_PACKAGES;

/// Fetching waits for the network, so this does not depend on the number of cores.
const PARALLEL_DOWNLOADS: usize = 8;

/// A package's address and the version constraint. All calls that share these get the same files.
type Wanted = (PackageAddress, Option<String>);

/// The packages of one run. [`ModuleStore::package`] reads only the cache, and only [`ModuleStore::fetch`] uses the
/// network.
#[derive(Default)]
pub struct ModuleStore {
    cache: OnceCell<Option<Cache>>,
    downloader: OnceCell<Fetched<Downloader>>,
    /// What the cache had, or else the outcome of fetching.
    found: RefCell<HashMap<Wanted, Option<Record>>>,
    tried: RefCell<HashMap<Wanted, Option<Cause>>>,
    /// What to get in place of what a call asks for.
    preferred: RefCell<HashMap<Wanted, Wanted>>,
    opened: RefCell<HashMap<String, Option<Rc<dyn Files>>>>,
}

impl ModuleStore {
    /// As [`Files::package`].
    pub fn package(&self, request: &ModuleRequest) -> Result<Package, Option<String>> {
        let wanted = self.wanted(request);
        let open = |Record { resolved, .. }| {
            let is_public = request.package.is_in_public_registry() && resolved.repository.is_some();
            Some(Package { files: self.open(resolved.commit.as_deref()?)?, resolved, is_public })
        };
        self.record(&wanted).and_then(open).ok_or_else(|| Some(self.tried.borrow().get(&wanted)?.clone()?.0))
    }

    /// Makes the calls that ask for the same as `request` get the version or the commit that `init` installed for it.
    /// Returns whether that is news.
    pub fn prefer(&self, request: &ModuleRequest, installed: &Resolution) -> bool {
        let exact = match (&request.package, installed) {
            (PackageAddress::Registry(_), Resolution { version: Some(version), .. }) => {
                (request.package.clone(), Some(version.clone()))
            }
            (PackageAddress::Git { url, .. }, Resolution { commit: Some(commit), .. }) => {
                (PackageAddress::Git { url: url.clone(), reference: Some(commit.clone()) }, None)
            }
            _ => return false,
        };
        let asked = (request.package.clone(), request.constraint.clone());
        let is_new = !self.preferred.borrow().contains_key(&asked);
        self.preferred.borrow_mut().entry(asked).or_insert(exact);
        is_new
    }

    /// Fetches the packages that are missing, and those that a branch or a range of versions may have moved on from.
    /// Each is tried once in a run. Returns whether [`ModuleStore::package`] now gives another answer for any.
    pub fn fetch<'a>(&self, requests: impl IntoIterator<Item = &'a ModuleRequest>) -> bool {
        let mut jobs: Vec<ModuleRequest> = Vec::new();
        let mut is_changed = false;
        for request in requests {
            let wanted = self.wanted(request);
            if self.tried.borrow().contains_key(&wanted) || self.is_settled(&wanted) {
                continue;
            }
            let is_over = self.tried.borrow().len() >= MAX_PACKAGES;
            let too_many =
                || format!("One run fetches at most {MAX_PACKAGES} modules. Run it again for the rest.");
            let refusal = request.refusal.map(|it| format!("{} Run init to install it.", it.sentence()));
            let cause = refusal.or_else(|| is_over.then(too_many)).map(Cause);
            is_changed |= cause.is_some();
            jobs.extend(cause.is_none().then(|| ModuleRequest {
                package: wanted.0.clone(),
                constraint: wanted.1.clone(),
                ..request.clone()
            }));
            self.tried.borrow_mut().insert(wanted, cause);
        }
        for (outcome, ModuleRequest { package, constraint, .. }) in self.download(&jobs).into_iter().zip(jobs)
        {
            let wanted = (package, constraint);
            let had = self.package_of(&wanted);
            is_changed |=
                had.is_none() || outcome.as_ref().is_ok_and(|new| had.as_ref() != Some(&new.resolved));
            match outcome {
                Ok(record) => {
                    self.opened.borrow_mut().retain(|_, files| files.is_some());
                    self.found.borrow_mut().insert(wanted, Some(record));
                }
                Err(cause) => drop(self.tried.borrow_mut().insert(wanted, Some(cause))),
            }
        }
        is_changed
    }

    /// Why a package could not be checked for a newer version, if the cache's copy serves in its place.
    pub fn unchecked(&self, request: &ModuleRequest) -> Option<String> {
        let wanted = self.wanted(request);
        let cause = self.tried.borrow().get(&wanted)?.clone()?;
        self.package_of(&wanted).map(|_| cause.0)
    }

    fn download(&self, jobs: &[ModuleRequest]) -> Vec<Fetched<Record>> {
        let Some(first) = jobs.first() else { return Vec::new() };
        let downloader = self.downloader.get_or_init(|| match self.cache() {
            Some(cache) => Downloader::start(cache.clone(), first.flavor),
            None => fail("There is no folder for the cache. Set PLANSCOPE_CACHE_DIR."),
        });
        // It draws only on a terminal.
        let style = ProgressStyle::with_template("{spinner} Fetching modules: {pos} of {len}  {wide_msg}");
        let progress = ProgressBar::new(jobs.len() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        progress.enable_steady_tick(Duration::from_millis(100));
        let fetch = |request: &ModuleRequest| {
            progress.set_message(request.package.name());
            let outcome = downloader.as_ref().map_err(Clone::clone).and_then(|it| it.fetch(request));
            progress.inc(1);
            outcome
        };
        let outcomes =
            match rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_DOWNLOADS.min(jobs.len())).build() {
                Ok(pool) => pool.install(|| jobs.par_iter().with_max_len(1).map(fetch).collect()),
                Err(_) => jobs.iter().map(fetch).collect(),
            };
        progress.finish_and_clear();
        outcomes
    }

    fn wanted(&self, request: &ModuleRequest) -> Wanted {
        let asked = (request.package.clone(), request.constraint.clone());
        self.preferred.borrow().get(&asked).cloned().unwrap_or(asked)
    }

    fn cache(&self) -> Option<&Cache> {
        self.cache.get_or_init(Cache::of_user).as_ref()
    }

    fn record(&self, wanted: &Wanted) -> Option<Record> {
        let (package, constraint) = wanted;
        let cached = || {
            let cache = self.cache()?;
            let PackageAddress::Registry(address) = package else { return cache.record(package, None) };
            let versions = cache.versions(address)?;
            let is_pinned =
                constraint.as_deref().and_then(VersionConstraint::parse).is_some_and(|it| it.is_exact());
            Some(Record {
                is_pinned,
                ..cache.record(package, Some(newest_version(&versions, constraint.as_deref())?))?
            })
        };
        self.found.borrow_mut().entry(wanted.clone()).or_insert_with(cached).clone()
    }

    /// What is at hand for `wanted`, with its files.
    fn package_of(&self, wanted: &Wanted) -> Option<Resolution> {
        let resolved = self.record(wanted)?.resolved;
        self.open(resolved.commit.as_deref()?).map(|_| resolved)
    }

    fn is_settled(&self, wanted: &Wanted) -> bool {
        self.record(wanted).is_some_and(|record| record.is_pinned) && self.package_of(wanted).is_some()
    }

    fn open(&self, commit: &str) -> Option<Rc<dyn Files>> {
        let open = || Some(Rc::new(self.cache()?.package(commit)?) as Rc<dyn Files>);
        self.opened.borrow_mut().entry(commit.to_owned()).or_insert_with(open).clone()
    }
}
