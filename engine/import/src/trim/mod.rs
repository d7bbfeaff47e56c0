//! An imported file reduced to what the views show, for sharing. It keeps what a reader is known to use, and searches
//! for no secrets.
//!
//! The list for each format is the module `trim` of its reader. A key or a line that a reader comes to use must be
//! added there.

mod shape;
mod transcript;

use planscope_plan::Plan;
use planscope_workspace::detect::OutputKind;
use planscope_workspace::detect::detect;

pub(crate) use self::shape::{Kept, Shape};
pub(crate) use self::transcript::Transcript;
use crate::{Input, change_set, dot, format_of, json, log, read_json, state, text};

/// What stands for a value of which it only matters that there is one.
pub(crate) const NOT_SHARED: &str = "(not shared)";

/// The text of the file that `plan` was read from, with no more than it takes to show the same changes in the same
/// order. `None` if the file could not be read, or holds nothing to show.
pub fn trimmed(plan: &Plan) -> Option<String> {
    let file = plan.imported.as_ref()?.file;
    let input = Input { file, text: plan.sources.get(file)?.text() };
    let kind = detect(input.text)?;
    let trimmed = match kind {
        OutputKind::PlanJson | OutputKind::StateJson => {
            read_json(input, |input| json::trim::trimmed(input, format_of(kind))).ok()?
        }
        OutputKind::State => read_json(input, state::trimmed).ok()?,
        OutputKind::PlanText => Some(text::trim::trimmed(input)),
        OutputKind::Log => log::trim::trimmed(input),
        OutputKind::Dot => Some(dot::trim::trimmed(input, plan)),
        OutputKind::ChangeSet => change_set::trim::trimmed(input),
        OutputKind::BinaryPlan => None,
    };
    // A file that stops before its first change may leave nothing that tells what it is.
    trimmed.filter(|text| detect(text) == Some(kind))
}
