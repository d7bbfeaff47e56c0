//! Lists the files and values of a workspace for a survey, and puts them back.

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::Plan;
use planscope_protocol::{File, FromRoot, Private, Settings, Side, Workspace};
use planscope_secrets::{Input, Role};
use planscope_syntax::{self as syntax, join_path};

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

pub(super) fn texts<'a>(selection: &'a Selection, plan: &Plan) -> Vec<(Slot, Input<'a>)> {
    let Selection { workspace, record, excerpts, .. } = selection;
    let (settings, mut texts) = (&workspace.settings, Vec::new());
    let private = &settings.private;
    for side in [Side::After, Side::Before] {
        for (index, file) in workspace.files(side).iter().enumerate() {
            let role = match Role::of_path(&file.path) {
                _ if *record == Some((side, index)) => Role::Record,
                _ if plan.stack().is_some() => Role::Template,
                role => role,
            };
            let is_record = record.is_some() && role == Role::Record;
            let is_withheld = !is_record && private.files(side).contains(&file.path);
            texts.push((
                Slot::File(side, index),
                Input { name: &file.path, content: &file.text, role, is_withheld },
            ));
        }
    }
    for side in [Side::After, Side::Before] {
        let mut add = |slot: fn(Side, String) -> Slot,
                       (name, content): (&'a String, &'a String),
                       role,
                       withheld: &BTreeSet<_>| {
            texts.push((
                slot(side, name.clone()),
                Input { name, content, role, is_withheld: withheld.contains(name) },
            ));
        };
        settings
            .variables_of(side)
            .iter()
            .for_each(|it| add(Slot::Variable, it, Role::Variable, private.variables_of(side)));
        settings
            .stack
            .values(side)
            .iter()
            .for_each(|it| add(Slot::Parameter, it, Role::Variable, &BTreeSet::new()));
        let own = settings.before_assumptions.iter().filter_map(|(key, text)| Some((key, text.as_ref()?)));
        let assumed: Vec<_> =
            if side == Side::After { settings.assumptions.iter().collect() } else { own.collect() };
        assumed.into_iter().for_each(|it| add(Slot::Assumption, it, Role::Assumption, &private.assumptions));
    }
    let excerpt = |content: &'a String| Input { name: "", content, role: Role::Other, is_withheld: false };
    texts.extend(excerpts.iter().map(|content| (Slot::Excerpt, excerpt(content))));
    texts
}

/// Finds a file among the slots by the path that a plan has for it.
pub(super) fn file_positions(
    workspace: &Workspace,
    slots: &[Slot],
) -> impl Fn(syntax::Side, &str) -> Option<usize> {
    let file = |(position, slot): (usize, &Slot)| match slot {
        Slot::File(side, index) => {
            Some(((*side, join_path("", &workspace.files(*side)[*index].path)), position))
        }
        _ => None,
    };
    let positions: BTreeMap<_, _> = slots.iter().enumerate().filter_map(file).collect();
    move |side, path| {
        let on = |side| positions.get(&(side, path.to_owned())).copied();
        // Before also reads the remote modules that After has attached.
        if side == syntax::Side::Before {
            on(Side::Before).or_else(|| on(Side::After))
        } else {
            on(Side::After)
        }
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
            Slot::Variable(Side::After, name) => drop(set(&mut settings.variables, name, text)),
            Slot::Variable(Side::Before, name) => drop(set(&mut settings.before_variables, name, text)),
            Slot::Parameter(side, name) => drop(set(settings.stack.values_mut(*side), name, text)),
            Slot::Assumption(Side::After, key) => drop(set(&mut settings.assumptions, key, text)),
            Slot::Assumption(Side::Before, key) => {
                drop(settings.before_assumptions.insert(key.clone(), text))
            }
            Slot::Excerpt => {}
        }
    }
    new
}
