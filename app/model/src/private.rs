//! Keeps the marks of [`Private`] on the files and values that they were made for.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{File, Private, Settings, Side, Workspace};

/// For a file that has just been put at `path`. It does not inherit the mark of the one that it replaced.
pub(crate) fn mark(workspace: &mut Workspace, side: Side, path: &str, is_private: bool) {
    let marks = workspace.settings.private.files_mut(side);
    if is_private {
        marks.insert(path.to_owned());
    } else {
        marks.remove(path);
    }
}

/// Runs `place`, which puts single files in the workspace, and marks each that is a marked file come again.
///
/// A file that is opened or pasted by itself comes without git's rules. So it is known by its name, by its text,
/// or by taking the place of a marked one.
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
        let has_come_again = |file: &&File| {
            let (stem, ending) = stem_and_ending(file);
            marked.iter().any(|it| it.text == file.text || stem_and_ending(it) == (stem, ending))
                || gone.iter().any(|it| stem_and_ending(it).1 == ending)
        };
        let arrived = files.iter().filter(|file| !file.is_blank() && !old.files(side).contains(file));
        let paths: Vec<String> = arrived.filter(has_come_again).map(|file| file.path.clone()).collect();
        workspace.settings.private.files_mut(side).extend(paths);
    }
    placed
}

/// `prod.tfvars` and `envs/prod.auto.tfvars` have the same.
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

/// Drops the marks of files and values that are gone, which would otherwise pass to the next of that name.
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
