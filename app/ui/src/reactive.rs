//! Helpers for signals and timers.

use std::time::Duration;

use leptos::prelude::*;

/// Sets the signal, but leaves its subscribers alone if it has this value already.
pub(crate) fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

/// Calls `tick` at intervals for as long as `is_on` holds.
pub(crate) fn repeat_while(
    is_on: impl Fn() -> bool + 'static,
    period: Duration,
    tick: impl Fn() + Copy + 'static,
) {
    Effect::new(move || {
        if is_on()
            && let Ok(timer) = set_interval_with_handle(tick, period)
        {
            on_cleanup(move || timer.clear());
        }
    });
}

/// A delayed action, of which at most one is waiting.
#[derive(Clone, Copy, Default)]
pub(crate) struct Timeout(StoredValue<Option<TimeoutHandle>>);

impl Timeout {
    /// Runs `act` after `wait`, in place of any action that is waiting.
    pub(crate) fn start(self, wait: Duration, act: impl FnOnce() + 'static) {
        self.cancel();
        let run = move || self.cancel().then(act).unwrap_or_default();
        self.0.set_value(set_timeout_with_handle(run, wait).ok());
    }

    /// Returns whether an action was waiting.
    pub(crate) fn cancel(self) -> bool {
        self.0.try_update_value(Option::take).flatten().inspect(TimeoutHandle::clear).is_some()
    }
}
