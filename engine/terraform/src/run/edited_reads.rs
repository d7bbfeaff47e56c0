//! Keeps a data source's result that the user gave for both sides from hiding an edit to that data source.
//!
//! Before is simulated first, when After's arguments are not yet known, so it takes every given result. If a
//! data source's arguments then turn out to differ, the run is repeated with a stand-in for it in Before.

use ecow::EcoString;

use crate::{Inputs, Session};

/// The most times that a run is repeated. Each repeat can change the arguments of further data sources.
const MAX_REPEATS: usize = 8;

/// Calls `run`, which returns a result and the edited data sources that it found, until it finds none.
pub(super) fn separating_sides<T>(
    inputs: &Inputs<'_>,
    mut session: Session<'_>,
    run: impl Fn(&Inputs<'_>, Session<'_>) -> (T, Vec<EcoString>),
) -> T {
    let mut options = inputs.options.clone();
    let mut repeats = 0;
    loop {
        let (result, edited) = run(&Inputs { options: &options, ..*inputs }, session.reborrow());
        if edited.is_empty() || repeats == MAX_REPEATS {
            return result;
        }
        options.before_assumed.extend(edited.into_iter().map(|instance| (instance.into(), None)));
        repeats += 1;
    }
}
