//! Keeps each [`Private`] mark on the file or value that it was made for, through the user's edits.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{File, Private, Settings, Side, Workspace};

/// Sets or clears the mark of a file that has just been put at `path`, whatever the file that it replaced had.
pub(crate) fn mark(workspace: &mut Workspace, side: Side, path: &str, is_private: bool) {
    let marks = workspace.settings.private.files_mut(side);
    if is_private {
        marks.insert(path.to_owned());
    } else {
        marks.remove(path);
    }
}

/// Runs `place`, which puts single files in the workspace, and marks each that is a new copy of a marked file.
///
/// A file that is opened or pasted by itself comes without a `.gitignore`. So a copy is recognized by its name, by
/// its text, or by replacing a marked file.
pub(crate) fn keeping_marks<T>(workspace: &mut Workspace, place: impl FnOnce(&mut Workspace) -> T) -> T {
    const SIDES: [Side; 2] = [Side::After, Side::Before];
    let private = &workspace.settings.private;
    if SIDES.iter().all(|side| private.files(*side).is_empty()) {
        return place(workspace);
    }
    let old = workspace.clone();
    let placed = place(workspace);
    let marked_on = |side| {
        old.files(side)
            .iter()
            .filter(|file| old.settings.private.files(side).contains(&file.path))
            .collect::<Vec<_>>()
    };
    let marked = SIDES.map(marked_on).concat();
    for side in SIDES {
        let files = workspace.files(side);
        let gone: Vec<&File> =
            marked_on(side).into_iter().filter(|it| files.iter().all(|file| file.path != it.path)).collect();
        let is_copy = |file: &&File| {
            let (stem, ending) = stem_and_ending(file);
            marked.iter().any(|it| it.text == file.text || stem_and_ending(it) == (stem, ending))
                || gone.iter().any(|it| stem_and_ending(it).1 == ending)
        };
        let arrived = files.iter().filter(|file| !file.is_blank() && !old.files(side).contains(file));
        let paths: Vec<String> = arrived.filter(is_copy).map(|file| file.path.clone()).collect();
        workspace.settings.private.files_mut(side).extend(paths);
    }
    placed
}

/// The first and last part of the name, in which `prod.tfvars` and `envs/prod.auto.tfvars` agree.
fn stem_and_ending(file: &File) -> (&str, &str) {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    (name.split('.').next().unwrap_or_default(), name.rsplit('.').next().unwrap_or_default())
}

pub(crate) fn follow_rename(private: &mut Private, side: Side, old: &str, new: &str) {
    let marks = private.files_mut(side);
    if marks.remove(old) {
        marks.insert(new.to_owned());
    }
}

/// Drops what the settings say of files and values that are gone. It would otherwise pass to the next of that name.
pub fn drop_stale_marks(workspace: &mut Workspace) {
    workspace.unlist_absent_variable_files();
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
    // All variables share one text field, and editing one re-indents the others, so white space does not count.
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
