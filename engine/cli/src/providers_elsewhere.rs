//! Takes the place of `providers.rs` on a system that has no sandbox for providers.

use std::path::Path;

use planscope_api::{MeasuredPack, Planned};

use crate::failure::Failure;
use crate::output::Outcome;

pub(crate) struct OwnProviders;

pub(crate) fn serve_in_sandbox() -> bool {
    false
}

impl OwnProviders {
    pub(crate) fn of(_root: &Path) -> Self {
        Self
    }

    pub(crate) fn packs(&self) -> Vec<MeasuredPack> {
        Vec::new()
    }

    pub(crate) fn remake_stale(&self, _: &Planned) -> bool {
        false
    }

    pub(crate) fn measure(&self, _: &Planned) -> Result<Outcome, Failure> {
        let detail =
            "A provider is run only where it can reach no network, and that takes Linux's namespaces.";
        Err(Failure::new("Measuring needs Linux", detail)
            .with_hint("Save the output of tofu providers schema -json, and give it to --schemas."))
    }
}
