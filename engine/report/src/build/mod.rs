//! Builds a [`Report`] from a plan.

mod groups;
mod mask;
mod quotes;

use planscope_explain::Explainer;
use planscope_export::Excerpts;
use planscope_look::counted;
use planscope_plan::{ImportFormat, Mode, ModuleBump, Plan};
use planscope_protocol::{Export, ExportFormat, Graph, Outcome, Tab, ViewState};
use planscope_secrets::SecretScan;
use planscope_syntax::Source;
use planscope_view::{LayoutCache, Presenter, SourceMap, shows_declarations};

use self::quotes::SourceQuotes;
use crate::mermaid::is_legible;
use crate::{DESTRUCTIVE, Diagram, Report, ReportLink};

const MAX_BUMPS: usize = 10;
/// With more, Markdown would shorten the sentence in the middle of a name.
const MAX_BUMP_NAMES: usize = 10;

/// What a whole report needs to know of the files behind its plan.
pub struct ReportInputs<'a> {
    /// Traces the changes back to their causes.
    pub explainer: Explainer<'a>,
    /// The secrets in the files. The report masks them wherever a value repeats one.
    pub scan: &'a SecretScan<'a>,
    /// Finds a file among the inputs of `scan`. A file that was not scanned is never quoted.
    pub position_in_scan: &'a dyn Fn(&Source) -> Option<usize>,
}

impl Report {
    /// The picture that the user sees, for [`crate::svg`] and [`crate::mermaid`].
    pub fn of_picture(plan: &Plan, state: &ViewState, export: &Export) -> Self {
        Builder { plan, source_map: SourceMap::new(&plan.sources), export }.picture(state)
    }

    /// The whole plan, for [`crate::markdown`] and [`crate::html`]. The caller adds the link.
    pub fn of_plan(plan: &Plan, inputs: &ReportInputs<'_>, state: &ViewState, export: &Export) -> Self {
        Builder { plan, source_map: SourceMap::new(&plan.sources), export }.report(inputs, state)
    }

    /// The parts of `state` that a whole report follows. It ignores filters, since a reviewer would take what is
    /// missing for unchanged.
    pub fn view_state(state: &ViewState) -> ViewState {
        let (direction, folds, unfolded) = (state.direction, state.folds.clone(), state.unfolded);
        ViewState { direction, folds, unfolded, ..ViewState::default() }
    }
}

struct Builder<'a> {
    plan: &'a Plan,
    source_map: SourceMap,
    export: &'a Export,
}

impl Builder<'_> {
    /// The picture on the user's screen, with the notes that must go beside it.
    fn picture(&self, state: &ViewState) -> Report {
        let tab = if state.tab == Tab::Changes { Tab::ApplyOrder } else { state.tab };
        let state = ViewState { tab, play: None, ..state.clone() };
        let presenter = Presenter::new(self.plan, &self.source_map, &state);
        let on_show = self.export.graph.clone().filter(|graph| !graph.nodes.is_empty());
        let emphasis = self.export.emphasis.clone().filter(|_| on_show.is_some());
        let graph = on_show.unwrap_or_else(|| presenter.picture(&mut LayoutCache::default()));
        let mut report = self.around(&presenter, Diagram { emphasis, ..self.diagram(graph, &state) }, &state);
        mask::hide_keys(&mut report, self.plan);
        report
    }

    fn report(&self, inputs: &ReportInputs<'_>, state: &ViewState) -> Report {
        let whole = Report::view_state(state);
        let listing = ViewState { tab: Tab::Changes, ..whole.clone() };
        let presenter = Presenter::new(self.plan, &self.source_map, &listing);
        let diagram = self.diagram(presenter.picture(&mut LayoutCache::default()), &whole);
        let mut report = self.around(&presenter, diagram, &whole);
        report.view.changes = presenter.first_changes(usize::MAX);
        report.view.blind_spots = presenter.first_blind_spots(usize::MAX);
        if report.view.outcome != Outcome::Broken {
            let quotes = (self.export.format == ExportFormat::Html)
                .then_some(SourceQuotes { plan: self.plan, inputs });
            let ids: Vec<_> = presenter.listed_changes().map(|(id, _)| id).collect();
            let changes = &report.view.changes.resources;
            report.groups =
                groups::of(self.plan, &inputs.explainer, &self.source_map, changes, &ids, quotes.as_ref());
        }
        mask::hide_keys(&mut report, self.plan);
        inputs.scan.mask(mask::values(&mut report));
        report
    }

    fn around(&self, presenter: &Presenter<'_>, diagram: Diagram, state: &ViewState) -> Report {
        let mut view = presenter.view_without_graph();
        // An unknown `count` gives ghost changes. The page labels those, but a report's counts would pass for real,
        // so it shows none.
        if self.plan.has_errors() && self.plan.changes.iter().any(|change| change.is_ghost) {
            view.outcome = Outcome::Broken;
        }
        view.diagnostics =
            Excerpts::new(self.plan).diagnostics().iter().map(|it| presenter.diagnostic(it)).collect();
        let is_flowchart = matches!(self.export.format, ExportFormat::Mermaid | ExportFormat::Markdown);
        let needs_less = is_flowchart && state.only.is_empty() && !is_legible(&diagram.graph);
        let destroys = view.summary.iter().any(|tally| DESTRUCTIVE.contains(&tally.category));
        let destructive_diagram = (needs_less && destroys).then(|| {
            let state = ViewState { only: DESTRUCTIVE.into(), ..state.clone() };
            Presenter::new(self.plan, &self.source_map, &state).picture(&mut LayoutCache::default())
        });
        Report {
            title: title(self.plan),
            view,
            diagram,
            destructive_diagram,
            bumps: bumps(self.plan),
            groups: Vec::new(),
            link: ReportLink::Unwanted,
        }
    }

    fn diagram(&self, graph: Graph, state: &ViewState) -> Diagram {
        let (title, has_waves) = match state.tab {
            Tab::Passes => ("How the graph is built", false),
            _ if shows_declarations(self.plan, state) => ("Dependencies", false),
            _ if !self.plan.capabilities().has_order => ("Overview", false),
            _ => (self.plan.dialect().words().apply_order, true),
        };
        let near = state.neighbourhood.as_ref().map(|it| it.of.clone());
        Diagram { graph, title, has_waves, near, only: state.only.iter().copied().collect(), emphasis: None }
    }
}

fn bumps(plan: &Plan) -> Vec<Vec<String>> {
    let paragraph = |bump: &ModuleBump| [vec![bump.headline()], bump.details(MAX_BUMP_NAMES)].concat();
    let more = plan.bumps.len().checked_sub(MAX_BUMPS).filter(|&more| more > 0);
    let more = more.map(|more| vec![format!("Not listed: {}.", counted(more, "more new version"))]);
    let providers = plan.providers.iter().filter_map(|provider| Some(vec![provider.bump()?]));
    providers.chain(plan.bumps.iter().take(MAX_BUMPS).map(paragraph)).chain(more).collect()
}

fn title(plan: &Plan) -> String {
    let format = plan.imported().map(|imported| imported.format);
    let kind = match plan.mode {
        _ if format == Some(ImportFormat::State) => "state",
        _ if format == Some(ImportFormat::Dot) => "graph",
        _ if format == Some(ImportFormat::ApplyLog) => "apply",
        Mode::Normal => plan.dialect().words().plan,
        Mode::Destroy => "destroy plan",
        Mode::RefreshOnly => "refresh-only plan",
    };
    let part = if plan.is_partial { ", for part of the configuration" } else { "" };
    format!("{:?} {kind}{part}", plan.tool())
}
