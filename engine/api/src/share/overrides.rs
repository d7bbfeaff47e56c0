//! Takes a value out of a shared variable file where a private one overrides it.
//!
//! The reader would otherwise plan with that value, which the sender's plan never used, and not be told.

use std::collections::BTreeSet;

use planscope_secrets::{InputRole, ScanInput};
use planscope_workspace::{File, Side, Workspace};

/// `selected` still has its private files and values, and `shared` is what the reader gets.
pub(super) fn drop_overridden(selected: &Workspace, shared: &mut Workspace) {
    for side in [Side::After, Side::Before] {
        let names = privately_set(selected, side);
        if names.is_empty() {
            continue;
        }
        let loaded: Vec<String> = shared.variable_files(side).iter().map(|file| file.path.clone()).collect();
        for file in shared.files_mut(side).iter_mut().filter(|file| loaded.contains(&file.path)) {
            if let Some(text) = input(file).without_assignments(&names) {
                file.text = text;
            }
        }
    }
}

/// The variables whose last value, which is the one that counts, is private.
fn privately_set(workspace: &Workspace, side: Side) -> BTreeSet<String> {
    let private = &workspace.settings.private;
    let mut names = BTreeSet::new();
    if !private.files(side).is_empty() {
        for file in workspace.variable_files(side) {
            for name in input(file).assigned_names() {
                match private.files(side).contains(&file.path) {
                    true => names.insert(name.to_string()),
                    false => names.remove(name.as_str()),
                };
            }
        }
    }
    names.retain(|name| !workspace.settings.variables_of(side).contains_key(name));
    names.extend(private.variables_of(side).iter().cloned());
    names
}

fn input(file: &File) -> ScanInput<'_> {
    ScanInput { name: &file.path, content: &file.text, role: InputRole::VariableFile, is_withheld: false }
}
