use super::cache::PriorCache;

/// How a run is tied to its host and to the runs before it. None of it changes a result.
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

/// The parts of a run, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanStage {
    Reading,
    /// Left out when nothing exists, or when the [`PriorCache`] has it.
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
