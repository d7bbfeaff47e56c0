//! The one way from a plan to a file, for page and command line alike.
//!
//! Each writer has a method of its own, so that the worker's wasm links only those that the page offers.

use std::io::{self, Write};

use planscope_explain::Explainer;
use planscope_export::{self as writers, Detail, GraphKind, TextOptions};
use planscope_protocol::{Export, ExportFormat, ShareOptions, Shared, ViewState, link};
use planscope_report::{Report, ReportInputs, ReportLink, html, markdown, mermaid, svg};
use planscope_view::shows_declarations;
use planscope_vocabulary::counted;
use planscope_workspace::{MemoryFiles, Workspace};

use crate::planned::Planned;
use crate::share::{Selection, Surveyed};

pub struct Exported {
    pub text: String,
    /// What the link of a report holds, if it has one.
    pub shared: Option<Shared>,
}

impl Planned {
    /// The plan as the real tool would print it.
    pub fn text(&self, options: TextOptions) -> String {
        let text = if self.plan.stack().is_some() { writers::change_set_text } else { writers::plan_text };
        text(&self.plan, options)
    }

    /// The document of `tofu show -json`, or the answer of `DescribeChangeSet`.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.plan.stack() {
            Some(_) => writers::write_change_set_json(&self.plan, out),
            None => writers::write_plan_json(&self.plan, out),
        }
    }

    /// The log of `tofu plan -json`.
    pub fn write_log(&self, out: &mut dyn Write) -> io::Result<()> {
        writers::write_plan_log(&self.plan, out)
    }

    pub fn write_graph_json(&self, kind: GraphKind, out: &mut dyn Write) -> io::Result<()> {
        writers::write_graph_json(&self.plan, kind, out)
    }

    pub fn write_graph_dot(&self, kind: GraphKind, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
        writers::write_graph_dot(&self.plan, kind, detail, out)
    }

    /// Why the plan has no apply graph, as a clause. `None` if it has one.
    pub fn why_no_apply_graph(&self) -> Option<&'static str> {
        let plan = &self.plan;
        if !plan.capabilities().lists_changes {
            return Some("This file has nothing to apply");
        }
        let is_blocked = plan.apply_graph.nodes().next().is_none() && !plan.plan_graph.cycles().is_empty();
        is_blocked.then_some("A cycle leaves no order to apply in")
    }

    /// The resource blocks that were written for `import` blocks with none.
    pub fn generated_config(&self) -> Option<String> {
        writers::generated_config(&self.plan)
    }

    /// The plan in one of the formats that the page offers.
    ///
    /// Only a report calls `workspace`, which gives what the plan was made from, for its secrets, causes and link.
    pub fn export(
        &self,
        workspace: impl FnOnce() -> Workspace,
        state: &ViewState,
        export: &Export,
    ) -> Exported {
        let plan = &self.plan;
        let written = |write: &dyn Fn(&mut Vec<u8>) -> io::Result<()>| {
            let mut bytes = Vec::new();
            // Writing to memory cannot fail.
            let _ = write(&mut bytes);
            String::from_utf8(bytes).unwrap_or_default()
        };
        let text = match export.format {
            ExportFormat::Svg => svg(&Report::of_picture(plan, state, export), export.dark),
            ExportFormat::Mermaid => mermaid(&Report::of_picture(plan, state, export)),
            ExportFormat::Markdown | ExportFormat::Html => {
                let (report, shared) = self.report(&workspace(), state, export);
                let write = if export.format == ExportFormat::Html { html } else { markdown };
                return Exported { text: write(&report), shared };
            }
            ExportFormat::Json => written(&|out| self.write_json(out)),
            ExportFormat::Dot => {
                let kind = if shows_declarations(plan, state) { GraphKind::Plan } else { GraphKind::Apply };
                let detail = if state.helpers.is_empty() { Detail::Resources } else { Detail::Values };
                written(&|out| self.write_graph_dot(kind, detail, out))
            }
        };
        Exported { text, shared: None }
    }

    fn report(&self, workspace: &Workspace, state: &ViewState, export: &Export) -> (Report, Option<Shared>) {
        let plan = &self.plan;
        let selection = Selection::new(workspace, plan, &ShareOptions::default());
        let surveyed = Surveyed::new(&selection, self);
        // The causes are traced in the workspace's files, so that they quote nothing else from the host.
        let [after, before] = [&workspace.after, &workspace.before]
            .map(|files| files.iter().map(|file| (&file.path, file.text.as_str())).collect::<MemoryFiles>());
        let explainer = Explainer::new(plan, &after, Some(&before)).without_values_of(&selection.hashed);
        let inputs = ReportInputs {
            explainer,
            scan: &surveyed.survey,
            position_in_scan: &|source| surveyed.position_of(source),
        };
        let report = Report::of_plan(plan, &inputs, state, export);
        let Some(base) = &export.base_url else { return (report, None) };
        let shared = surveyed.shared();
        (Report { link: self.link(base, &shared, Report::view_state(state)), ..report }, Some(shared))
    }

    fn link(&self, base: &str, shared: &Shared, mut view: ViewState) -> ReportLink {
        if shared.is_empty() {
            return ReportLink::Unwanted;
        }
        shared.aliases.apply_to_view(&mut view);
        let (workspace, left_out) = (shared.workspace.clone(), shared.secrets.len());
        let fingerprint = Some(self.fingerprint());
        let link = link::Link { workspace, view, fingerprint, left_out, ..link::Link::default() };
        let Ok(fragment) = link.to_fragment() else { return ReportLink::TooLarge };
        let base = base.split('#').next().unwrap_or_default().trim();
        let base = base.replace(' ', "%20").replace('<', "%3C").replace('>', "%3E");
        let about_secrets = || format!("The link leaves out {}.", counted(left_out, "likely secret"));
        let note = shared.difference().or_else(|| (left_out > 0).then(about_secrets));
        ReportLink::Made { url: format!("{base}#{fragment}"), note }
    }
}
