//! Places a root module, or a template, as all the files of a side.

use std::collections::BTreeSet;

use planscope_look::counted;
use planscope_workspace::kind::automatic_name;
use planscope_workspace::{File, FileKind, Side, Workspace, detect};

use super::OpenedFiles;
use crate::files::{FIRST_FILE, listed};
use crate::paste::Placed;
use crate::private::mark;

pub(super) fn place(workspace: &mut Workspace, side: Side, root: &str, mut opened: OpenedFiles) -> Placed {
    // A file that is not valid text comes both ways. Code is worth reading despite that, but data must be exact.
    let is_stack = opened.files.first().is_some_and(File::is_template);
    for code in opened.files.iter().filter(|file| is_stack || file.kind() != FileKind::Other) {
        opened.digests.remove(&code.path);
    }
    opened.files.retain(|file| !opened.digests.contains_key(&file.path));
    let (states, files): (Vec<File>, Vec<File>) = opened.files.into_iter().partition(File::is_state);
    // A saved plan among the files would be shown instead of the configuration.
    let (plans, files): (Vec<File>, Vec<File>) = files.into_iter().partition(is_saved_plan);
    let unread_plans = opened.unread.into_iter().filter(is_saved_plan);
    let plans: Vec<String> = plans.into_iter().chain(unread_plans).map(|file| file.path).collect();
    let mut remarks = vec![format!(
        "Opened `{root}` in {side:?}: {}.",
        counted(files.len() + opened.digests.len(), "file")
    )];
    if let Some((unread, name)) = files.iter().find_map(|file| Some((file, automatic_name(&file.path)?))) {
        remarks.push(format!("`{}` is not read unless you rename it to `{name}`.", unread.path));
    }
    if !plans.is_empty() {
        remarks.push(format!("Left out {}: to see a saved plan, open it by itself.", listed(&plans)));
    }
    let first = files.iter().find(|file| file.path == FIRST_FILE).or(files.first());
    let path = first.map(|file| file.path.clone()).unwrap_or_default();
    let private = files.iter().filter(|file| opened.private.contains(&file.path));
    *workspace.settings.private.files_mut(side) = private.map(|file| file.path.clone()).collect();
    *workspace.files_mut(side) = files;
    workspace.settings.variable_files_mut(side).clear();
    workspace.settings.withheld.clear_files(side);
    *workspace.settings.withheld.files_mut(side) = opened.digests;
    match side {
        Side::After => {
            // What a link left out belongs to the files that came with it.
            workspace.settings.withheld.variables.clear();
            remarks.extend(select_workspace(workspace, opened.workspace_name));
            if std::mem::take(&mut workspace.settings.from_root.state) {
                workspace.before.retain(|file| !file.is_state());
            }
        }
        Side::Before => workspace.settings.from_root.state = false,
    }
    let state = states.into_iter().find(|state| !state.is_blank());
    remarks.extend(place_state(workspace, state, &opened.private));
    Placed { side, path, message: remarks.join(" ") }
}

fn is_saved_plan(file: &File) -> bool {
    detect::kind_in_folder(file, true).is_some()
}

/// Takes on the workspace name that the root selects, and returns a remark if the name changes. A name that the user
/// typed stays, unless the root selects one.
fn select_workspace(workspace: &mut Workspace, selected: Option<String>) -> Option<String> {
    let settings = &mut workspace.settings;
    let brought = std::mem::replace(&mut settings.from_root.workspace, selected.clone());
    let is_users_own = settings.workspace_name != brought;
    if settings.workspace_name == selected || (is_users_own && selected.is_none()) {
        return None;
    }
    settings.workspace_name = selected;
    Some(format!("The workspace is now `{}`.", settings.workspace_name.as_deref().unwrap_or("default")))
}

fn place_state(workspace: &mut Workspace, state: Option<File>, private: &BTreeSet<String>) -> Option<String> {
    let Some(state) = state else {
        let kept = workspace.before.iter().find(|file| file.is_state() && !file.is_blank())?;
        return Some(format!("It is planned against `{}`, which was in Before already.", kept.path));
    };
    // A state wins over a configuration, so it must not hide one that the user chose for Before.
    if workspace.before.iter().any(|file| !file.is_blank() && !file.is_state()) {
        return Some("Its state file is left out, as Before has a configuration.".into());
    }
    mark(workspace, Side::Before, &state.path, private.contains(&state.path));
    workspace.before = vec![state];
    workspace.settings.from_root.state = true;
    Some("Its state file is on the Before side.".into())
}
