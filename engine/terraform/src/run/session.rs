//! How a host that plans repeatedly keeps a cache and follows progress.

use super::cache::PriorCache;

/// The host's cache and progress callback. Neither changes a result.
pub struct Session<'a> {
    pub cache: Option<&'a mut PriorCache>,
    /// Called as each stage starts. The engine has no clock, so the host decides what took long.
    pub on_stage: &'a dyn Fn(PlanStage),
}

impl Default for Session<'_> {
    fn default() -> Self {
        Self { cache: None, on_stage: &|_| {} }
    }
}

/// The stages of a plan, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanStage {
    Reading,
    /// Computing the prior state. It is skipped if nothing exists, or if the [`PriorCache`] has the result.
    Before,
    Planning,
    Ordering,
}

impl Session<'_> {
    /// The same session for one of several runs.
    pub(super) fn reborrow(&mut self) -> Session<'_> {
        Session { cache: self.cache.as_deref_mut(), on_stage: self.on_stage }
    }
}
