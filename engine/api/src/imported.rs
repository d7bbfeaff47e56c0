//! From a real tool's output to a [`Plan`].

use planscope_plan::Plan;
use planscope_protocol::{File, Mode, Prior, Workspace};
use planscope_providers::Catalog;
use planscope_syntax::Files;

use crate::planning::in_memory;

/// Reads a plan, a log or a state. `source` is the configuration that it was made from, which completes its
/// order. Problems are in the plan's diagnostics.
#[cfg(feature = "embedded-packs")]
pub fn import(path: &str, text: String, source: Option<&dyn Files>) -> Plan {
    masked(planscope_import::import(path, text, source), &Catalog::embedded())
}

/// As [`import`], for a caller that looks at no graph. It is quicker, and takes less memory.
#[cfg(feature = "embedded-packs")]
pub fn import_changes(path: &str, text: String) -> Plan {
    masked(planscope_import::import_changes(path, text), &Catalog::embedded())
}

/// `None` if After holds no such output.
pub(crate) fn import_workspace(workspace: &Workspace, catalog: &Catalog) -> Option<Plan> {
    let Some((file, _)) = planscope_workspace::detect::find(&workspace.after) else {
        return state_alone(workspace, catalog);
    };
    let others = || workspace.after.iter().filter(|other| other.path != file.path && !other.is_blank());
    let source = others()
        .any(|it| planscope_workspace::kind::is_terraform_source(&it.path))
        .then(|| in_memory(others()));
    let source = source.as_ref().map(|files| files as &dyn Files);
    Some(masked(planscope_import::import(&file.path, file.text.clone(), source), catalog))
}

/// A state with nothing to plan against it is shown for what it holds, unless it is to be destroyed.
fn state_alone(workspace: &Workspace, catalog: &Catalog) -> Option<Plan> {
    let Prior::State(file) = workspace.prior() else { return None };
    let is_alone = workspace.after.iter().all(File::is_blank) && workspace.settings.mode != Mode::Destroy;
    is_alone.then(|| masked(planscope_import::import_before(&file.path, file.text.clone()), catalog))
}

fn masked(mut plan: Plan, catalog: &Catalog) -> Plan {
    planscope_import::mask_by_schema(&mut plan, catalog);
    planscope_import::mask_copies(&mut plan);
    plan
}
