use crate::Memory;

/// How a run is tied to its host and to the runs before it. None of it changes a result.
pub struct Session<'a> {
    pub memory: Option<&'a mut Memory>,
    /// Called as each stage starts. The engine has no clock, so the host decides what took long.
    pub on_stage: &'a dyn Fn(Stage),
}

impl Default for Session<'_> {
    fn default() -> Self {
        Self { memory: None, on_stage: &|_| {} }
    }
}

/// The parts of a run, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Reading,
    /// Left out when nothing exists, or when the [`Memory`] has it.
    Before,
    Planning,
    Ordering,
}
