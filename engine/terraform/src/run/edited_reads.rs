//! Keeps a value that the user gave once from hiding an edit to its data source.
//!
//! Before is simulated first, when After's arguments are not known yet. So it takes each given value,
//! and where the arguments then turn out to differ, the run is repeated with a stand-in for Before.

use ecow::EcoString;

use crate::{Inputs, Session};

/// A repeat can change the arguments of the data sources that read an edited one. This is the longest
/// such chain that is followed.
const MAX_REPEATS: usize = 8;

/// The result of `run`, which also returns the edited data sources that it found.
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
