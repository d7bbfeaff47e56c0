//! Places what a real tool made. A workspace has at most one such file, on the After side.

use planscope_detect::{Kind, detect, is_configuration, transcript};
use planscope_protocol::{File, Side, Workspace};

use super::{Paste, Placed, Target};

/// The file name for each kind, and what it is called.
const KINDS: [(Kind, &str, &str); 7] = [
    (Kind::PlanJson, "plan.json", "a plan in JSON"),
    (Kind::PlanText, "plan.txt", "the text of a plan"),
    (Kind::Log, "log.jsonl", "the JSON log of a plan or an apply"),
    (Kind::StateJson, "state.json", "a state, as `show -json` prints it"),
    (Kind::BinaryPlan, "tfplan", "a binary plan file"),
    (Kind::Dot, "graph.dot", "a dependency graph"),
    (Kind::ChangeSet, "change-set.json", "a CloudFormation change set"),
];

pub(super) fn is_its_path(path: &str) -> bool {
    KINDS.iter().any(|&(_, name, _)| name == path)
}

fn is_output(file: &File) -> bool {
    let is_candidate = !file.path.contains('/') && !is_configuration(&file.path) && !file.is_state();
    is_its_path(&file.path) || (is_candidate && !file.path.ends_with(".md") && detect(&file.text).is_some())
}

/// Only a Terraform plan has a use for the files beside it, which are its source.
pub(super) fn stands_alone(kind: Kind, workspace: &Workspace) -> bool {
    let has_others =
        workspace.after.iter().chain(&workspace.before).any(|it| !it.is_blank() && !is_output(it));
    has_others && (workspace.is_stack() || !matches!(kind, Kind::PlanJson | Kind::PlanText | Kind::Log))
}

/// Drops the tool's output if `paste` lands on it or takes its place, and gives where the paste then lands.
pub(super) fn make_way<'a>(workspace: &mut Workspace, paste: &Paste, target: Target<'a>) -> Target<'a> {
    if paste.stands_alone(workspace) {
        *workspace = Workspace::default();
    }
    let lands_on_it =
        workspace.after.iter().any(|file| Target::WholeFile(&file.path) == target && is_output(file));
    if lands_on_it || matches!(paste, Paste::Output(..) | Paste::Template(_)) {
        workspace.after.retain(|file| !is_output(file));
    }
    if lands_on_it { Target::Page } else { target }
}

pub(super) fn place(workspace: &mut Workspace, target: Target<'_>, kind: Kind, text: &str) -> Placed {
    let (_, path, what) = KINDS.into_iter().find(|it| it.0 == kind).unwrap_or(KINDS[0]);
    let files = &mut workspace.after;
    files.retain(|file| !file.is_blank() && Target::WholeFile(&file.path) != target);
    let has_source = files.iter().any(|file| is_configuration(&file.path));
    files.insert(0, File::new(path, transcript::without_colours(text)));
    let source = if has_source { " The other files are taken for its source." } else { "" };
    Placed { side: Side::After, path: path.into(), message: format!("Read as {what}, in `{path}`.{source}") }
}
