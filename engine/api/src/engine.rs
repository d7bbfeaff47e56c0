use std::cell::OnceCell;
use std::rc::Rc;

use planscope_cloudformation::Schemas;
use planscope_explain::MoveCache;
use planscope_plan::SimulatedApply;
use planscope_protocol::{Answer, Direction, Phase, Query, Reply, Request, Tab, ViewState};
use planscope_providers::PackError;
use planscope_terraform::{PlanStage, PriorCache, Session};
use planscope_view::{LayoutCache, Presenter, Scene, SourceMap};
use planscope_workspace::kind::SCHEMAS_FILE;
use planscope_workspace::remote::ModuleLibrary;
use planscope_workspace::{Input, Workspace};
use rustc_hash::FxHashMap;

use crate::options::Options;
use crate::packs::Packs;
use crate::planned::Planned;
use crate::{roots, unread};

/// Answers the page's requests.
///
/// It keeps the last plan, so that a change of tab, fold or selection does not plan again; that plan's Before
/// side, so that an edit to After does not work it out again; and the order of the last picture, so that
/// nodes keep their place. Nothing else depends on earlier requests.
#[derive(Default)]
pub struct Engine {
    packs: Packs,
    last: Option<LastPlan>,
    /// The Before side of `last`.
    cache: PriorCache,
    layouts: FxHashMap<(Tab, Direction), LayoutCache>,
}

struct LastPlan {
    workspace: Workspace,
    library: ModuleLibrary,
    planned: Planned,
    source_map: SourceMap,
    /// Worked out when the apply is first played.
    applied: OnceCell<SimulatedApply>,
    moves: MoveCache,
    /// The last scene, with its [`Scene::inputs`].
    scene: Option<(ViewState, Rc<Scene<'static>>)>,
}

impl Engine {
    /// On [`Reply::NeedPacks`], give each named pack to [`Engine::add_pack`] and ask again.
    pub fn answer(&mut self, request: &Request) -> Answer {
        self.answer_reporting(request, &|_| {})
    }

    /// Answers as [`Engine::answer`] does, and calls `on_phase` as each phase starts.
    pub fn answer_reporting(&mut self, request: &Request, on_phase: &dyn Fn(Phase)) -> Answer {
        Answer { id: request.id, reply: self.reply(request, on_phase) }
    }

    /// Takes the contents of `NAME.pack`, for a name from [`Reply::NeedPacks`].
    pub fn add_pack(&mut self, bytes: Vec<u8>) -> Result<(), PackError> {
        self.last = None;
        self.packs.add(bytes)
    }

    fn reply(&mut self, request: &Request, on_phase: &dyn Fn(Phase)) -> Reply {
        let workspace = &request.workspace;
        if self.packs.schemas.is_none() && workspace.is_stack() {
            return Reply::NeedPacks(vec![Schemas::PACK_NAME.to_owned()]);
        }
        self.last.take_if(|last| last.library != request.library);
        if !self.last.as_ref().is_some_and(|last| have_same_prior(&last.workspace, workspace)) {
            self.cache = PriorCache::default();
        }
        self.last.take_if(|last| last.workspace != *workspace);
        let LastPlan { planned, source_map, applied, moves, scene, .. } =
            self.last.get_or_insert_with(|| {
                let session =
                    Session { cache: Some(&mut self.cache), on_stage: &|stage| on_phase(phase_of(stage)) };
                LastPlan::new(request, &mut self.packs, session)
            });
        let plan = &planned.plan;
        let missing = self.packs.missing_for(plan);
        if !missing.is_empty() {
            return Reply::NeedPacks(missing);
        }

        if request.query == Query::View {
            on_phase(Phase::Drawing);
        }
        let inputs = Scene::inputs(&request.view);
        scene.take_if(|(last, _)| *last != inputs);
        let (_, scene) =
            scene.get_or_insert_with(|| (inputs, Scene::new(plan, &request.view).into_owned().into()));
        let presenter = Presenter::of_scene(plan, source_map, &request.view, scene.clone());
        let explainer = planned.explainer().with_cache(moves);
        match &request.query {
            Query::View => {
                let layouts = self.layouts.entry((request.view.tab, request.view.direction)).or_default();
                let mut view = presenter.view(layouts);
                let apply = || planned.apply(Session { cache: Some(&mut self.cache), ..Session::default() });
                view.teaching = presenter.teaching(|| applied.get_or_init(apply));
                if let Input::Configuration { .. } = planned.input {
                    unread::add_to(&mut view, workspace, plan);
                }
                view.concerns = presenter.concerns(&explainer);
                Reply::View(Box::new(view))
            }
            Query::Export(export) => {
                Reply::Export(planned.export(|| workspace.clone(), &request.view, export).text)
            }
            Query::Details { node } => Reply::Details(presenter.details(&explainer, node).map(Box::new)),
            Query::Share(options) => Reply::Shared(Box::new(planned.share(workspace, options))),
            Query::Folder { listing, root } => roots::answer(listing, root.as_ref()),
            Query::Grade(attempt) => Reply::Grade(presenter.grade(attempt)),
            Query::Lookup(lookup) => Reply::Lookup(Box::new(presenter.look_up(lookup))),
            Query::Explain(query) => Reply::Explain(Box::new(presenter.explain(&explainer, query))),
        }
    }
}

impl LastPlan {
    fn new(Request { workspace, library, .. }: &Request, packs: &mut Packs, session: Session<'_>) -> Self {
        let input = Input::of(workspace).with_modules(library, &workspace.settings.modules);
        packs.read_schemas(&input);
        let mut planned = Planned::new(input, Options::of(workspace), packs.clone(), session);
        if let Input::Stack { after, before } = &planned.input {
            planned.plan.diagnostics.extend(unread::of_stack(workspace, after, before.as_ref()));
        }
        Self {
            workspace: workspace.clone(),
            library: library.clone(),
            source_map: SourceMap::new(&planned.plan.sources),
            applied: OnceCell::new(),
            moves: MoveCache::default(),
            scene: None,
            planned,
        }
    }
}

/// Whether the two have the same files for what exists, so that the [`PriorCache`] of one serves the other.
fn have_same_prior(a: &Workspace, b: &Workspace) -> bool {
    let [a_schemas, b_schemas] = [a, b].map(|it| it.after.iter().find(|file| file.path == SCHEMAS_FILE));
    a.before == b.before
        && a_schemas == b_schemas
        && a.settings.modules == b.settings.modules
        && a.shared_attachments().eq(b.shared_attachments())
}

fn phase_of(stage: PlanStage) -> Phase {
    match stage {
        PlanStage::Reading => Phase::Reading,
        PlanStage::Before => Phase::Before,
        PlanStage::Planning => Phase::Planning,
        PlanStage::Ordering => Phase::Ordering,
    }
}
