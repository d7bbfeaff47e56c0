//! Keeps the marks of [`Private`] on the files and values that they were made for.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{Private, Settings, Side, Workspace};

/// For a file that has just been put at `path`. It does not inherit the mark of the one that it replaced.
pub(crate) fn mark(workspace: &mut Workspace, side: Side, path: &str, is_private: bool) {
    let marks = workspace.settings.private.files_mut(side);
    if is_private {
        marks.insert(path.to_owned());
    } else {
        marks.remove(path);
    }
}

pub(crate) fn follow_rename(private: &mut Private, side: Side, old: &str, new: &str) {
    let marks = private.files_mut(side);
    if marks.remove(old) {
        marks.insert(new.to_owned());
    }
}

/// Drops the marks of files and values that are gone, which would otherwise pass to the next of that name.
pub fn drop_stale_marks(workspace: &mut Workspace) {
    let Workspace { after, before, settings } = workspace;
    for (side, files) in [(Side::After, after), (Side::Before, before)] {
        let marks = settings.private.files_mut(side);
        if !marks.is_empty() {
            let paths: BTreeSet<&str> = files.iter().map(|file| &*file.path).collect();
            marks.retain(|path| paths.contains(&**path));
        }
    }
    let Settings { private, variables, before_variables, assumptions, before_assumptions, .. } = settings;
    private.variables.retain(|name| variables.contains_key(name));
    private.before_variables.retain(|name| before_variables.contains_key(name));
    private.assumptions.retain(|key| assumed(assumptions, before_assumptions, key).next().is_some());
}

/// Makes a change that the user typed. A value that it replaces is their own, and no longer private.
pub fn set_by_hand(settings: &mut Settings, change: impl FnOnce(&mut Settings)) {
    let old = settings.clone();
    change(settings);
    let Settings { private, variables, before_variables, assumptions, before_assumptions, .. } = settings;
    // The field of variables holds them all, and trims the lines of each whenever one is edited.
    let words = |text: Option<&String>| text.map(|text| text.split_whitespace().collect::<String>());
    private.variables.retain(|name| words(variables.get(name)) == words(old.variables.get(name)));
    private
        .before_variables
        .retain(|name| words(before_variables.get(name)) == words(old.before_variables.get(name)));
    // One mark serves both sides, so it stays while either has a value that it was made for.
    private.assumptions.retain(|key| {
        let was_there = |text| assumed(&old.assumptions, &old.before_assumptions, key).any(|old| old == text);
        assumed(assumptions, before_assumptions, key).any(was_there)
    });
}

/// The texts that an assumption has, on either side.
fn assumed<'a>(
    main: &'a BTreeMap<String, String>,
    before: &'a BTreeMap<String, Option<String>>,
    key: &str,
) -> impl Iterator<Item = &'a String> + use<'a> {
    main.get(key).into_iter().chain(before.get(key).and_then(Option::as_ref))
}
