//! Asks for the parts of the drawn plan that its view leaves out.

use leptos::prelude::*;
use planscope_protocol::{Found, Lookup, Query, Reply};

use super::Planner;

impl Planner {
    /// Calls `take` with the answer to whatever `lookup` gives, and again for each new plan.
    pub(crate) fn look_up(
        self,
        lookup: impl Fn() -> Option<Lookup> + 'static,
        take: impl Fn(Found) + Copy + 'static,
    ) {
        let round = StoredValue::new(0_u32);
        Effect::new(move || {
            *round.write_value() += 1;
            let (Some(lookup), asked_in) = (lookup(), round.get_value()) else { return };
            self.shown.track();
            let is_wanted = move || round.try_get_value() == Some(asked_in);
            let listener = move |reply| match reply {
                Reply::Found(found) if is_wanted() => take(*found),
                _ => {}
            };
            untrack(|| self.enqueue(Query::Lookup(lookup), Box::new(is_wanted), Box::new(listener)));
        });
    }
}
