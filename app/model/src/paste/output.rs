//! Places what a real tool made. A workspace has at most one such file, on the After side.

use std::collections::BTreeSet;

use planscope_workspace::detect::{OutputKind, detect, transcript};
use planscope_workspace::kind::{is_markdown, is_terraform_source};
use planscope_workspace::lines::is_name_character;
use planscope_workspace::{File, Private, Settings, Side, TextKind, Workspace};

use super::outline::keys;
use super::{Paste, PasteTarget, Placed};
use crate::files::is_plan_source;
use crate::private::drop_stale_marks;

/// The file name that each kind gets, and the words for it in a notice.
const KINDS: [(OutputKind, &str, &str); 7] = [
    (OutputKind::PlanJson, "plan.json", "a plan in JSON"),
    (OutputKind::PlanText, "plan.txt", "the text of a plan"),
    (OutputKind::Log, "log.jsonl", "the JSON log of a plan or an apply"),
    (OutputKind::StateJson, "state.json", "a state, as `show -json` prints it"),
    (OutputKind::BinaryPlan, "tfplan", "a binary plan file"),
    (OutputKind::Dot, "graph.dot", "a dependency graph"),
    (OutputKind::ChangeSet, "change-set.json", "a CloudFormation change set"),
];

pub(super) fn is_output_path(path: &str) -> bool {
    KINDS.iter().any(|&(_, name, _)| name == path)
}

fn is_output(file: &File) -> bool {
    let is_candidate = !file.path.contains('/') && !is_terraform_source(&file.path) && !file.is_state();
    is_output_path(&file.path) || (is_candidate && !is_markdown(&file.path) && detect(&file.text).is_some())
}

/// Whether `workspace` has anything that [`keep_only_source`] would drop, other than an earlier output.
pub(crate) fn stands_alone(
    workspace: &Workspace,
    kind: OutputKind,
    text: &str,
    target: PasteTarget<'_>,
) -> bool {
    let others = workspace.after.iter().filter(|file| !file.is_blank() && !is_output(file));
    workspace.settings != marks_of_after(workspace)
        || !workspace.before.iter().all(File::is_blank)
        || others.count() > source(workspace, kind, text, target).len()
}

/// Leaves only the output's source, so that no state, value or option of earlier work is shared with it.
pub(crate) fn keep_only_source(
    workspace: &mut Workspace,
    kind: OutputKind,
    text: &str,
    target: PasteTarget<'_>,
) {
    let after = source(workspace, kind, text, target);
    *workspace = Workspace { after, before: Vec::new(), settings: marks_of_after(workspace) };
    drop_stale_marks(workspace);
}

/// Settings that only say which of After's files are private.
fn marks_of_after(workspace: &Workspace) -> Settings {
    let private = Private { files: workspace.settings.private.files.clone(), ..Private::default() };
    Settings { private, ..Settings::default() }
}

/// After's configuration, if the output is a Terraform plan that names one of its resources or modules.
fn source(workspace: &Workspace, kind: OutputKind, text: &str, target: PasteTarget<'_>) -> Vec<File> {
    let is_kept = |file: &&File| {
        is_plan_source(file) && !file.is_blank() && PasteTarget::WholeFile(&file.path) != target
    };
    let files = workspace.after.iter().filter(is_kept);
    let keys: Vec<String> = files.clone().flat_map(keys).collect();
    let declared: BTreeSet<(&str, &str)> = (keys.iter())
        .filter_map(|key| key.strip_prefix("resource.").or(key.starts_with("module.").then_some(key)))
        .filter_map(|address| address.split_once('.'))
        .collect();
    let is_named = || {
        let text = transcript::without_colours(text);
        let mut addresses = text.split(|c| c != '.' && !is_name_character(c));
        addresses.any(|it| it.split('.').zip(it.split('.').skip(1)).any(|pair| declared.contains(&pair)))
    };
    let is_plan = matches!(kind, OutputKind::PlanJson | OutputKind::PlanText | OutputKind::Log);
    if is_plan && !declared.is_empty() && is_named() { files.cloned().collect() } else { Vec::new() }
}

/// Drops the tool's output if `paste` lands on it or replaces it, and returns where the paste then lands.
pub(super) fn make_room<'a>(
    workspace: &mut Workspace,
    paste: &Paste,
    target: PasteTarget<'a>,
) -> PasteTarget<'a> {
    if let Paste::Text(TextKind::Output(kind), text) = paste {
        keep_only_source(workspace, *kind, text, target);
    }
    let lands_on_it =
        workspace.after.iter().any(|file| PasteTarget::WholeFile(&file.path) == target && is_output(file));
    if lands_on_it || matches!(paste, Paste::Text(TextKind::Template, _)) {
        workspace.after.retain(|file| !is_output(file));
    }
    if lands_on_it { PasteTarget::Page } else { target }
}

pub(super) fn place(workspace: &mut Workspace, kind: OutputKind, text: &str) -> Placed {
    let (_, path, what) = KINDS.into_iter().find(|it| it.0 == kind).unwrap_or(KINDS[0]);
    let files = &mut workspace.after;
    let has_source = files.iter().any(|file| is_terraform_source(&file.path));
    files.insert(0, File::new(path, transcript::without_colours(text)));
    let source = if has_source { " The other files are taken for its source." } else { "" };
    Placed { side: Side::After, path: path.into(), message: format!("Read as {what}, in `{path}`.{source}") }
}
