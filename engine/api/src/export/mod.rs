//! The one way from a plan to a file, for page and command line alike. Nothing else here uses the writers.

mod groups;
mod mask;
mod quotes;

use planscope_export::{self as writers, DESTRUCTIVE, Detail, Diagram, Excerpts, GraphKind, Link, Report};
use planscope_look::{Dialect, counted};
use planscope_plan::{ImportFormat, Mode, Plan, Tool};
use planscope_protocol::{
    Export, ExportFormat, Graph, LessonNeeds, Outcome, Shared, Tab, ViewState, Workspace, link,
};

use crate::places::Places;
use crate::planning::Packs;
use crate::present::{Presenter, Ranks};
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
    let exporter = Exporter { plan, packs, places: Places::new(&plan.sources), export };
    let written = |write: &dyn Fn(&mut Vec<u8>) -> std::io::Result<()>| {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = write(&mut bytes);
        String::from_utf8(bytes).unwrap_or_default()
    };
    let text = match export.format {
        ExportFormat::Svg => writers::svg(&exporter.picture(state), export.dark),
        ExportFormat::Mermaid => writers::mermaid(&exporter.picture(state)),
        ExportFormat::Markdown | ExportFormat::Html => {
            let (report, shared) = exporter.report(&inputs(), state);
            let write = if export.format == ExportFormat::Html { writers::html } else { writers::markdown };
            return Exported { text: write(&report), shared };
        }
        ExportFormat::Json if plan.stack.is_some() => {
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

struct Exporter<'a> {
    plan: &'a Plan,
    packs: Packs<'a>,
    places: Places,
    export: &'a Export,
}

impl Exporter<'_> {
    /// What the user sees, with what must be said beside it.
    fn picture(&self, state: &ViewState) -> Report {
        let tab = if state.tab == Tab::Changes { Tab::ApplyOrder } else { state.tab };
        let state = ViewState { tab, play: None, ..state.clone() };
        let presenter = Presenter::new(self.plan, &self.places, &state);
        let on_show = self.export.graph.clone().filter(|graph| !graph.nodes.is_empty());
        let emphasis = self.export.emphasis.clone().filter(|_| on_show.is_some());
        let graph = on_show.unwrap_or_else(|| presenter.picture(&mut Ranks::default()));
        let mut report = self.around(&presenter, Diagram { emphasis, ..self.diagram(graph, &state) }, &state);
        mask::hide_keys(&mut report, self.plan);
        report
    }

    /// No filter applies, since a reviewer would take what is missing for unchanged.
    fn report(&self, inputs: &Workspace, state: &ViewState) -> (Report, Option<Shared>) {
        let whole = ViewState {
            direction: state.direction,
            folds: state.folds.clone(),
            unfolded: state.unfolded,
            ..ViewState::default()
        };
        let listing = ViewState { tab: Tab::Changes, ..whole.clone() };
        let presenter = Presenter::new(self.plan, &self.places, &listing);
        let diagram = self.diagram(presenter.picture(&mut Ranks::default()), &whole);
        let mut report = self.around(&presenter, diagram, &whole);
        report.view.changes = presenter.first_changes(usize::MAX);
        report.view.blind_spots = presenter.first_blind_spots(usize::MAX);
        let (selection, marked) =
            (Selection::new(inputs, self.plan, &LessonNeeds::default()), self.plan.marked_secrets());
        let survey = selection.survey(self.plan, &marked, self.packs);
        if report.view.outcome != Outcome::Broken {
            let quotes =
                (self.export.format == ExportFormat::Html).then(|| quotes::Quotes::new(self.plan, &marked));
            report.groups = groups::of(
                self.plan,
                inputs,
                &selection.hashed,
                &self.places,
                &report.view.changes.resources,
                quotes.as_ref(),
            );
        }
        mask::hide_keys(&mut report, self.plan);
        survey.mask(mask::values(&mut report));
        let base = self.export.base_url.as_deref();
        let shared = base.map(|_| selection.shared(&survey, self.plan, self.packs));
        report.link =
            base.zip(shared.as_ref()).map_or(Link::Unwanted, |(base, shared)| self.link(base, shared, whole));
        (report, shared)
    }

    fn around(&self, presenter: &Presenter<'_>, diagram: Diagram, state: &ViewState) -> Report {
        let mut view = presenter.view_without_graph();
        // An undecided `count` makes changes up. The page says so beside them, but a report's counts stand alone.
        if self.plan.has_errors() && self.plan.changes.iter().any(|change| change.is_ghost) {
            view.outcome = Outcome::Broken;
        }
        view.diagnostics =
            Excerpts::new(self.plan).diagnostics().iter().map(|it| presenter.diagnostic(it)).collect();
        let is_flowchart = matches!(self.export.format, ExportFormat::Mermaid | ExportFormat::Markdown);
        let needs_less = is_flowchart && state.only.is_empty() && !writers::is_legible(&diagram.graph);
        let destroys = view.summary.iter().any(|tally| DESTRUCTIVE.contains(&tally.category));
        let destructive_diagram = (needs_less && destroys).then(|| {
            let state = ViewState { only: DESTRUCTIVE.into(), ..state.clone() };
            Presenter::new(self.plan, &self.places, &state).picture(&mut Ranks::default())
        });
        Report {
            title: title(self.plan),
            dialect: self.dialect(),
            view,
            diagram,
            destructive_diagram,
            groups: Vec::new(),
            link: Link::Unwanted,
        }
    }

    fn diagram(&self, graph: Graph, state: &ViewState) -> Diagram {
        let has_order = self.plan.imported.as_ref().is_none_or(|imported| imported.has_order());
        let (title, has_waves) = match state.tab {
            Tab::Passes => ("How the graph is built", false),
            _ if shows_declarations(self.plan, state) => ("Dependencies", false),
            _ if !has_order => ("Overview", false),
            _ => (self.dialect().either("Apply order", "Deploy order"), true),
        };
        let near = state.neighbourhood.as_ref().map(|it| it.of.clone());
        Diagram { graph, title, has_waves, near, only: state.only.iter().copied().collect(), emphasis: None }
    }

    fn link(&self, base: &str, shared: &Shared, mut view: ViewState) -> Link {
        if shared.is_empty() {
            return Link::Unwanted;
        }
        shared.aliases.apply_to_view(&mut view);
        let (workspace, left_out) = (shared.workspace.clone(), shared.secrets.len());
        let fingerprint = Some(crate::fingerprint(self.plan));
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

    fn dialect(&self) -> Dialect {
        if self.plan.tool == Tool::CloudFormation { Dialect::CloudFormation } else { Dialect::Terraform }
    }
}

fn shows_declarations(plan: &Plan, state: &ViewState) -> bool {
    crate::scene::Source::wanted(plan, state).declarations
}

fn title(plan: &Plan) -> String {
    let format = plan.imported.as_ref().map(|imported| imported.format);
    let kind = match plan.mode {
        _ if format == Some(ImportFormat::State) => "state",
        _ if format == Some(ImportFormat::Dot) => "graph",
        _ if format == Some(ImportFormat::ApplyLog) => "apply",
        Mode::Normal => "plan",
        Mode::Destroy => "destroy plan",
        Mode::RefreshOnly => "refresh-only plan",
    };
    let part = if plan.is_partial { ", for part of the configuration" } else { "" };
    match plan.tool {
        Tool::OpenTofu => format!("OpenTofu {kind}{part}"),
        Tool::Terraform => format!("Terraform {kind}{part}"),
        Tool::CloudFormation => "CloudFormation change set".to_owned(),
    }
}
