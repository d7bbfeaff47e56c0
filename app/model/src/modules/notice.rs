//! What the page says of the modules that are closed.

use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::remote::{ModuleRequest, PackageAddress};

/// Each module appears by the name that the hosts would learn.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FetchNotice {
    /// Those that wait for the user's consent.
    pub unasked: BTreeSet<String>,
    pub under_way: BTreeSet<String>,
    /// With prose on why, and what to do.
    pub failures: BTreeMap<String, String>,
    /// Whether the browser's store is still being searched for any.
    pub is_restoring: bool,
}

impl FetchNotice {
    /// Whether the plan is about to change without the user doing anything.
    pub fn is_busy(&self) -> bool {
        self.is_restoring || !self.under_way.is_empty()
    }

    pub fn is_anything_closed(&self) -> bool {
        self.is_busy() || !self.unasked.is_empty() || !self.failures.is_empty()
    }
}

/// The hosts that `app/modules/hosts.ts` asks. Any module may call one from the registry, so all are always named.
pub const HOSTS: &str =
    "OpenTofu's registry (api.opentofu.org), GitHub and, if GitHub is busy, its mirror jsDelivr";

/// Prose on why the page cannot fetch a module, and what to do instead. `None` if it can.
pub fn why_unfetchable(request: &ModuleRequest) -> Option<String> {
    let cause = match (request.refusal, &request.package) {
        (Some(refusal), _) => return Some(format!("{} Attach its files.", refusal.sentence())),
        (None, package) if package.github_repository().is_some() => return None,
        (None, PackageAddress::Other(_)) => {
            return Some("planscope cannot fetch this kind of source. Attach its files.".into());
        }
        (None, _) => "The page fetches only from the public registry and from GitHub.",
    };
    Some(format!("{cause} Attach its files, or plan on the command line with `--fetch`."))
}
