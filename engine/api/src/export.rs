//! The one way from a plan to a file, for page and command line alike. Nothing else here uses the writers.

use planscope_explain::Explainer;
use planscope_export::{self as writers, Detail, GraphKind};
use planscope_plan::Plan;
use planscope_protocol::{Export, ExportFormat, LessonNeeds, Shared, ViewState, Workspace, link};
use planscope_report::{Link, Report, ReportInputs, html, markdown, mermaid, svg};
use planscope_view::shows_declarations;
use planscope_vocabulary::counted;

use crate::planning::{Packs, in_memory};
use crate::share::Selection;

pub struct Exported {
    pub text: String,
    /// What the link of a report holds, if it has one.
    pub shared: Option<Shared>,
}

/// The plan in a format for people or tools.
///
/// `inputs` gives what the plan was made from. Only a report calls it, for its secrets, its causes and its link.
#[cfg(feature = "embedded-packs")]
pub fn export(
    plan: &Plan,
    inputs: impl FnOnce() -> Workspace,
    state: &ViewState,
    export: &Export,
) -> Exported {
    crate::planning::with_embedded_packs(plan, |packs| export_with(packs, plan, inputs, state, export))
}

pub(crate) fn export_with(
    packs: Packs<'_>,
    plan: &Plan,
    inputs: impl FnOnce() -> Workspace,
    state: &ViewState,
    export: &Export,
) -> Exported {
    let written = |write: &dyn Fn(&mut Vec<u8>) -> std::io::Result<()>| {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = write(&mut bytes);
        String::from_utf8(bytes).unwrap_or_default()
    };
    let text = match export.format {
        ExportFormat::Svg => svg(&Report::of_picture(plan, state, export), export.dark),
        ExportFormat::Mermaid => mermaid(&Report::of_picture(plan, state, export)),
        ExportFormat::Markdown | ExportFormat::Html => {
            let (report, shared) = report(packs, plan, &inputs(), state, export);
            let write = if export.format == ExportFormat::Html { html } else { markdown };
            return Exported { text: write(&report), shared };
        }
        ExportFormat::Json if plan.stack().is_some() => {
            written(&|out| writers::write_change_set_json(plan, out))
        }
        ExportFormat::Json => written(&|out| writers::write_plan_json(plan, out)),
        ExportFormat::Dot => {
            let kind = if shows_declarations(plan, state) { GraphKind::Plan } else { GraphKind::Apply };
            let detail = if state.helpers.is_empty() { Detail::Resources } else { Detail::Values };
            written(&|out| writers::write_graph_dot(plan, kind, detail, out))
        }
    };
    Exported { text, shared: None }
}

fn report(
    packs: Packs<'_>,
    plan: &Plan,
    workspace: &Workspace,
    state: &ViewState,
    export: &Export,
) -> (Report, Option<Shared>) {
    let (selection, marked) =
        (Selection::new(workspace, plan, &LessonNeeds::default()), plan.marked_secrets());
    let survey = selection.survey(plan, &marked, packs);
    let (after, before) = (in_memory(&workspace.after), in_memory(&workspace.before));
    let explainer = Explainer::new(plan, &after, Some(&before)).without_values_of(&selection.hashed);
    let report =
        Report::of_plan(plan, &ReportInputs { explainer, survey: &survey, marked: &marked }, state, export);
    let Some(base) = &export.base_url else { return (report, None) };
    let shared = selection.shared(&survey, plan, packs);
    (Report { link: link(plan, base, &shared, Report::view_state(state)), ..report }, Some(shared))
}

fn link(plan: &Plan, base: &str, shared: &Shared, mut view: ViewState) -> Link {
    if shared.is_empty() {
        return Link::Unwanted;
    }
    shared.aliases.apply_to_view(&mut view);
    let (workspace, left_out) = (shared.workspace.clone(), shared.secrets.len());
    let fingerprint = Some(crate::fingerprint(plan));
    let Ok(fragment) =
        (link::Link { workspace, view, fingerprint, left_out, ..link::Link::default() }).to_fragment()
    else {
        return Link::TooLarge;
    };
    let base = base.split('#').next().unwrap_or_default().trim();
    let base = base.replace(' ', "%20").replace('<', "%3C").replace('>', "%3E");
    let about_secrets = || format!("The link leaves out {}.", counted(left_out, "likely secret"));
    let note = shared.difference().or_else(|| (left_out > 0).then(about_secrets));
    Link::Made { url: format!("{base}#{fragment}"), note }
}
