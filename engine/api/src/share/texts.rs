//! Lists the files and values of a workspace for the search for secrets, and writes their redacted texts back.

use std::collections::BTreeMap;

use planscope_plan::Plan;
use planscope_secrets::{InputRole, ScanInput};
use planscope_workspace::{File, FromRoot, Private, Settings, Side, Workspace, join_path};

use super::modules::installed_paths;
use super::selection::Selection;

/// Where a text is in its workspace.
pub(super) enum Slot {
    File(Side, usize),
    Variable(Side, String),
    Parameter(Side, String),
    Assumption(Side, String),
    /// A piece of a file, in a lesson.
    Excerpt,
}

impl Slot {
    pub(super) fn side(&self) -> Side {
        match self {
            Self::File(side, _)
            | Self::Variable(side, _)
            | Self::Parameter(side, _)
            | Self::Assumption(side, _) => *side,
            Self::Excerpt => Side::After,
        }
    }

    pub(super) fn location(&self, workspace: &Workspace, line: usize) -> String {
        let side = if self.side() == Side::Before { "Before " } else { "" };
        match self {
            Self::File(own, index) => format!("{side}{}:{line}", workspace.files(*own)[*index].path),
            Self::Excerpt => "the lesson".to_owned(),
            _ => format!("{side}settings"),
        }
    }
}

pub(super) fn texts<'a>(selection: &'a Selection<'_>) -> Vec<(Slot, ScanInput<'a>)> {
    let Selection { workspace, excerpts, .. } = selection;
    let (settings, mut texts) = (&workspace.settings, Vec::new());
    for side in [Side::After, Side::Before] {
        for (index, File { path, text }) in workspace.files(side).iter().enumerate() {
            let (role, is_withheld) = (selection.role(side, index), selection.is_withheld(side, index));
            texts.push((Slot::File(side, index), ScanInput { name: path, content: text, role, is_withheld }));
        }
    }
    for side in [Side::After, Side::Before] {
        for (name, content) in settings.variables_of(side) {
            let is_withheld = settings.private.variables_of(side).contains(name);
            let input = ScanInput { name, content, role: InputRole::Variable, is_withheld };
            texts.push((Slot::Variable(side, name.clone()), input));
        }
        for (name, content) in settings.stack.values(side) {
            let input = ScanInput { name, content, role: InputRole::Variable, is_withheld: false };
            texts.push((Slot::Parameter(side, name.clone()), input));
        }
        for (name, content) in settings.assumptions_of(side) {
            let is_withheld = settings.private.assumptions.contains(name);
            let input = ScanInput { name, content, role: InputRole::Assumption, is_withheld };
            texts.push((Slot::Assumption(side, name.clone()), input));
        }
    }
    for content in excerpts {
        texts.push((
            Slot::Excerpt,
            ScanInput { name: "", content, role: InputRole::Other, is_withheld: false },
        ));
    }
    texts
}

/// Finds a file among the slots by the path that a plan has for it.
pub(super) fn file_positions(
    workspace: &Workspace,
    slots: &[Slot],
    plan: &Plan,
) -> impl Fn(Side, &str) -> Option<usize> {
    let file = |(position, slot): (usize, &Slot)| match slot {
        Slot::File(side, index) => {
            Some(((*side, join_path("", &workspace.files(*side)[*index].path)), position))
        }
        _ => None,
    };
    let positions: BTreeMap<_, _> = slots.iter().enumerate().filter_map(file).collect();
    let installed_paths = installed_paths(plan);
    move |side, path| {
        let path = installed_paths(side, path).into_iter().next().unwrap_or_else(|| path.to_owned());
        let on = |side| positions.get(&(side, path.clone())).copied();
        // Before also reads the remote modules that After has attached.
        if side == Side::Before { on(Side::Before).or_else(|| on(Side::After)) } else { on(Side::After) }
    }
}

/// The workspace with each slot's new text, and without the slots that have none.
pub(super) fn rewritten<'a>(
    old: &Workspace,
    texts: impl Iterator<Item = (&'a Slot, Option<String>)>,
) -> Workspace {
    let settings =
        Settings { private: Private::default(), from_root: FromRoot::default(), ..old.settings.clone() };
    let mut new = Workspace { settings, ..Workspace::default() };
    let set = |values: &mut BTreeMap<String, String>, name: &String, text| match text {
        Some(text) => values.insert(name.clone(), text),
        None => values.remove(name),
    };
    for (slot, text) in texts {
        let settings = &mut new.settings;
        match slot {
            Slot::File(side, index) => {
                new.files_mut(*side).extend(text.map(|text| File::new(&old.files(*side)[*index].path, text)));
            }
            Slot::Variable(side, name) => drop(set(settings.variables_mut(*side), name, text)),
            Slot::Parameter(side, name) => drop(set(settings.stack.values_mut(*side), name, text)),
            Slot::Assumption(Side::After, key) => drop(set(&mut settings.assumptions, key, text)),
            Slot::Assumption(Side::Before, key) => {
                drop(settings.before_assumptions.insert(key.clone(), text))
            }
            Slot::Excerpt => {}
        }
    }
    new.unlist_absent_variable_files();
    new
}
