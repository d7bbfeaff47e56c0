//! Explains a plan that has no changes by what its targets, exclusions or refresh-only mode left out.

use itertools::Itertools;
use planscope_plan::{Mode, Narrowing, NarrowingOption, Plan};

use crate::Options;

/// Plans again without the narrowing option, through `plan_with`. Returns `None` at once if the plan has
/// changes or errors, or no such option.
pub(super) fn of(
    plan: &Plan,
    options: &Options,
    plan_with: impl FnOnce(&Options) -> Plan,
) -> Option<Narrowing> {
    if plan.has_changes() || plan.has_errors() {
        return None;
    }
    let has_targets = !options.targets.is_empty();
    let option = match options.mode {
        _ if has_targets && plan.unmatched_targets.len() == options.targets.len() => {
            NarrowingOption::UnmatchedTargets(plan.unmatched_targets.clone())
        }
        Mode::RefreshOnly => NarrowingOption::RefreshOnly,
        _ if has_targets => NarrowingOption::Targets,
        _ if !options.excludes.is_empty() => NarrowingOption::Exclusions,
        Mode::Normal | Mode::Destroy => return None,
    };
    let full = plan_with(&Options {
        // Fix the flavor: an exclusion is a clue to it, so dropping the exclusions could change it.
        flavor: Some(plan.flavor()),
        mode: if options.mode == Mode::Destroy { Mode::Destroy } else { Mode::Normal },
        targets: Vec::new(),
        excludes: Vec::new(),
        strict: false,
        ..options.clone()
    });
    let left_out = (!full.has_errors()).then(|| full.changing_addresses().unique().collect());
    Some(Narrowing { option, left_out })
}
