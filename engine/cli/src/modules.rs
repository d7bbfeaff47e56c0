//! Fetches the remote modules that a plan lacks, and says how to open those that stay closed.

use std::rc::Rc;

use itertools::Itertools;
use planscope_api::{Diagnostic, Planned, RemoteModule};
use planscope_fetch::ModuleStore;
use planscope_workspace::Side;
use planscope_workspace::remote::{CopyKind, PackageAddress, Resolution, VersionConstraint};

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
            let has_news = self.follow_installed(modules) || (self.may_fetch && self.store.fetch(wanted));
            if !has_news {
                return Ok(planned);
            }
        }
    }

    /// If After has a module installed and Before has not, Before would get the newest version and seem to go back to
    /// an older one. So it gets the installed version too, if it allows that. Returns whether any call now does.
    fn follow_installed(&self, modules: &[RemoteModule]) -> bool {
        let installed = modules.iter().filter(|it| it.side == Side::After).filter_map(|module| {
            let copy = module.copy.as_deref().ok().filter(|copy| matches!(copy.kind, CopyKind::Installed))?;
            Some((&module.request.package, (module, &copy.resolved)))
        });
        let installed = installed.into_group_map();
        let preferences = modules.iter().filter(|it| it.side == Side::Before).filter_map(|old| {
            let constraint = old.request.constraint.as_deref().and_then(VersionConstraint::parse);
            let is_allowed = |resolved: &Resolution| {
                constraint
                    .as_ref()
                    .zip(resolved.version.as_ref())
                    .is_none_or(|(it, version)| it.allows(version))
            };
            // The call may have been renamed, so another that asks for the same serves too.
            let is_alike = |new: &RemoteModule| {
                new.address == old.address || new.request.constraint == old.request.constraint
            };
            let fitting = installed
                .get(&old.request.package)?
                .iter()
                .filter(|(new, it)| is_alike(new) && is_allowed(it));
            let &(_, resolved) = fitting.min_by_key(|(new, _)| new.address != old.address)?;
            let has_other = old.fetched().map_or(old.copy.is_err(), |copy| {
                let [was, is] =
                    [&copy.resolved, resolved].map(|it| it.version.as_ref().or(it.commit.as_ref()));
                was != is
            });
            has_other.then(|| self.store.prefer(&old.request, resolved))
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
