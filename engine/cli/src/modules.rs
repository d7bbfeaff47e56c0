//! Fetches the remote modules that a plan lacks, and says how to open those that stay closed.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;
use planscope_api::{Diagnostic, Planned, RemoteModule};
use planscope_fetch::ModuleStore;
use planscope_workspace::remote::{CopyKind, PackageAddress};

use crate::args::FetchArgs;
use crate::failure::Failure;
use crate::report;

const MAX_NAMED: usize = 3;

/// The cache of remote modules, and whether the network may add to it.
pub(crate) struct Modules {
    pub(crate) store: Rc<ModuleStore>,
    may_fetch: bool,
}

impl Modules {
    pub(crate) fn new(args: &FetchArgs) -> Self {
        Self { store: Rc::default(), may_fetch: args.is_on }
    }

    /// Plans until nothing more can be fetched. Only a module's files tell what it calls, so each level takes a plan.
    pub(crate) fn plan(&self, plan: impl Fn() -> Result<Planned, Failure>) -> Result<Planned, Failure> {
        loop {
            let planned = plan()?;
            let modules = planned.modules();
            let wanted =
                modules.iter().filter(|it| it.copy.is_err() || it.fetched().is_some()).map(|it| &it.request);
            if !self.follow_installed(modules) && !(self.may_fetch && self.store.fetch(wanted)) {
                return Ok(planned);
            }
        }
    }

    /// If After has a module installed and Before has not, the same call would get the newest version in Before and
    /// seem to go back to an older one. So it gets the installed version too. Returns whether any call now does.
    fn follow_installed(&self, modules: &[RemoteModule]) -> bool {
        let (after, before): (Vec<_>, Vec<_>) =
            modules.iter().partition(|it| it.side == planscope_workspace::Side::After);
        let after: HashMap<_, _> = after.into_iter().map(|module| (&module.address, module)).collect();
        let preferences = before.into_iter().filter_map(|old| {
            let new = after.get(&old.address).filter(|new| new.request == old.request)?;
            let installed =
                new.copy.as_deref().ok().filter(|copy| matches!(copy.kind, CopyKind::Installed))?;
            let has_other = old.fetched().map_or(old.copy.is_err(), |copy| {
                let [was, is] =
                    [copy, installed].map(|it| it.resolved.version.as_ref().or(it.resolved.commit.as_ref()));
                was != is
            });
            has_other.then(|| self.store.prefer(&new.request, &installed.resolved))
        });
        preferences.filter(|&is_new| is_new).count() > 0
    }

    pub(crate) fn print_notes(&self, planned: &Planned) {
        let modules = planned.modules().iter();
        let unchecked = modules
            .clone()
            .filter_map(|it| Some((it.request.package.name(), self.store.unchecked(&it.request)?)));
        for (name, cause) in unchecked.unique() {
            let detail = format!("The cached copy of {name} is used, and may be out of date. {cause}");
            report::print_diagnostic(&Diagnostic::warning("Module not refreshed", detail));
        }
        let is_untried = |it: &&RemoteModule| {
            matches!(it.copy, Err(None)) && !matches!(it.request.package, PackageAddress::Other(_))
        };
        let closed: Vec<String> =
            modules.filter(is_untried).map(|it| it.request.package.name()).unique().collect();
        if !closed.is_empty() {
            let more = closed.len().saturating_sub(MAX_NAMED);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let names = closed.iter().take(MAX_NAMED).join(", ");
            report::print_note(&format!(
                "To see inside {names}{more}, add --fetch, which downloads what is missing."
            ));
        }
    }
}
