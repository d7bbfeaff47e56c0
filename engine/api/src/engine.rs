use std::cell::OnceCell;
use std::rc::Rc;

use planscope_cloudformation::Schemas;
use planscope_explain::{Explainer, MoveCache};
use planscope_plan::{Applied, Plan};
use planscope_protocol::{Answer, Direction, Phase, Query, Reply, Request, Tab, ViewState, Workspace};
use planscope_providers::{Catalog, PackError};
use planscope_terraform::PriorCache;
use planscope_view::{Places, Presenter, Ranks, Scene};
use rustc_hash::FxHashMap;

use crate::planning::{Packs, apply_workspace, have_same_prior, in_memory};

/// Answers the page's requests.
///
/// It keeps the last plan, so that a change of tab, fold or selection does not plan again; that plan's Before
/// side, so that an edit to After does not work it out again; and the order of the last picture, so that
/// nodes keep their place. Nothing else depends on earlier requests.
#[derive(Default)]
pub struct Engine {
    catalog: Catalog,
    schemas: Option<Schemas>,
    last: Option<Planned>,
    /// Of the Before side of `last`.
    cache: PriorCache,
    ranks: FxHashMap<(Tab, Direction), Ranks>,
}

struct Planned {
    workspace: Workspace,
    plan: Plan,
    places: Places,
    /// Worked out when the apply is first played.
    applied: OnceCell<Applied>,
    moves: MoveCache,
    /// The last scene, with its [`Scene::inputs`].
    scene: Option<(ViewState, Rc<Scene<'static>>)>,
}

impl Engine {
    /// On [`Reply::NeedPacks`], give each named pack to [`Engine::add_pack`] and ask again.
    pub fn answer(&mut self, request: &Request) -> Answer {
        self.answer_reporting(request, &|_| {})
    }

    /// The same, and calls `on_phase` as each phase starts.
    pub fn answer_reporting(&mut self, request: &Request, on_phase: &dyn Fn(Phase)) -> Answer {
        Answer { id: request.id, reply: self.reply(request, on_phase) }
    }

    /// Takes the contents of `NAME.pack`, for a name from [`Reply::NeedPacks`].
    pub fn add_pack(&mut self, bytes: Vec<u8>) -> Result<(), PackError> {
        self.last = None;
        match Schemas::from_pack(&bytes) {
            Some(schemas) => self.schemas = Some(schemas),
            None => self.catalog.add_pack(bytes)?,
        }
        Ok(())
    }

    fn reply(&mut self, request: &Request, on_phase: &dyn Fn(Phase)) -> Reply {
        if self.schemas.is_none() && request.workspace.is_stack() {
            return Reply::NeedPacks(vec![Schemas::PACK_NAME.to_owned()]);
        }
        if !self.last.as_ref().is_some_and(|last| have_same_prior(&last.workspace, &request.workspace)) {
            self.cache = PriorCache::default();
        }
        self.last.take_if(|last| last.workspace != request.workspace);
        let packs = Packs { catalog: &self.catalog, schemas: self.schemas.as_ref() };
        let Planned { plan, places, applied, moves, scene, .. } = self.last.get_or_insert_with(|| {
            let plan = packs.plan_in(&request.workspace, &mut self.cache, on_phase);
            Planned {
                workspace: request.workspace.clone(),
                places: Places::new(&plan.sources),
                applied: OnceCell::new(),
                moves: MoveCache::default(),
                scene: None,
                plan,
            }
        });

        let sources = plan.providers.iter().map(|provider| &provider.source);
        let mut missing: Vec<String> =
            sources.filter_map(|source| self.catalog.missing_pack(source)).map(String::from).collect();
        if !missing.is_empty() {
            missing.sort_unstable();
            missing.dedup();
            return Reply::NeedPacks(missing);
        }

        if request.query == Query::View {
            on_phase(Phase::Drawing);
        }
        let inputs = Scene::inputs(&request.view);
        scene.take_if(|(last, _)| *last != inputs);
        let (_, scene) =
            scene.get_or_insert_with(|| (inputs, Scene::new(plan, &request.view).into_owned().into()));
        let presenter = Presenter::of_scene(plan, places, &request.view, scene.clone());
        let (after, before) = (in_memory(&request.workspace.after), in_memory(&request.workspace.before));
        let explainer = Explainer::new(plan, &after, Some(&before)).with_cache(moves);
        match &request.query {
            Query::View => {
                let ranks = self.ranks.entry((request.view.tab, request.view.direction)).or_default();
                let mut view = presenter.view(ranks);
                // Only the real apply can fill in the unknowns of a real plan.
                let apply = || match plan.imported() {
                    Some(_) => Applied { checks: plan.checks.clone(), ..Applied::default() },
                    None => apply_workspace(&request.workspace, &self.catalog, &mut self.cache),
                };
                view.teaching = presenter.teaching(|| applied.get_or_init(apply));
                crate::unread::add_to(&mut view, &request.workspace, plan);
                view.concerns = presenter.concerns(&explainer);
                Reply::View(Box::new(view))
            }
            Query::Export(export) => {
                let inputs = || request.workspace.clone();
                Reply::Export(crate::export::export_with(packs, plan, inputs, &request.view, export).text)
            }
            Query::Details { node } => Reply::Details(presenter.details(&explainer, node).map(Box::new)),
            Query::Share(lesson) => {
                Reply::Shared(Box::new(crate::share::share_with(packs, &request.workspace, plan, lesson)))
            }
            Query::Grade(attempt) => Reply::Grade(presenter.grade(attempt)),
            Query::Lookup(lookup) => Reply::Lookup(Box::new(presenter.look_up(lookup))),
            Query::Explain(inquiry) => Reply::Explain(Box::new(presenter.insight(&explainer, inquiry))),
        }
    }
}
