use std::cell::OnceCell;

use planscope_cloudformation::Schemas;
use planscope_explain::Explainer;
use planscope_plan::{Applied, Plan};
use planscope_protocol::{Answer, Direction, Query, Reply, Request, Tab, Workspace};
use planscope_providers::{Catalog, PackError};
use rustc_hash::FxHashMap;

use crate::places::Places;
use crate::planning::{apply_workspace, in_memory, plan_workspace};
use crate::present::{Presenter, Ranks};
use crate::stack::plan_stack;

/// Answers the page's requests.
///
/// It keeps the last plan, so that a change of tab, fold or selection does not plan again, and the order
/// of the last picture, so that nodes keep their place. Nothing else depends on earlier requests.
#[derive(Default)]
pub struct Engine {
    catalog: Catalog,
    schemas: Option<Schemas>,
    last: Option<Planned>,
    ranks: FxHashMap<(Tab, Direction), Ranks>,
}

struct Planned {
    workspace: Workspace,
    plan: Plan,
    places: Places,
    /// Worked out when the apply is first played.
    applied: OnceCell<Applied>,
}

impl Engine {
    /// On [`Reply::NeedPacks`], give each named pack to [`Engine::add_pack`] and ask again.
    pub fn answer(&mut self, request: &Request) -> Answer {
        Answer { id: request.id, reply: self.reply(request) }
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

    fn reply(&mut self, request: &Request) -> Reply {
        if self.schemas.is_none() && request.workspace.is_stack() {
            return Reply::NeedPacks(vec![Schemas::PACK_NAME.to_owned()]);
        }
        self.last.take_if(|last| last.workspace != request.workspace);
        let Planned { plan, places, applied, .. } = self.last.get_or_insert_with(|| {
            let stack = self.schemas.as_ref().and_then(|schemas| plan_stack(&request.workspace, schemas));
            let plan = stack.unwrap_or_else(|| plan_workspace(&request.workspace, &self.catalog));
            Planned {
                workspace: request.workspace.clone(),
                places: Places::new(&plan.sources),
                applied: OnceCell::new(),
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

        let presenter = Presenter::new(plan, places, &request.view);
        let (after, before) = (in_memory(&request.workspace.after), in_memory(&request.workspace.before));
        let explainer = Explainer::new(plan, &after, Some(&before));
        match &request.query {
            Query::View => {
                let ranks = self.ranks.entry((request.view.tab, request.view.direction)).or_default();
                let mut view = presenter.view(ranks);
                view.teaching = presenter
                    .teaching(|| applied.get_or_init(|| apply_workspace(&request.workspace, &self.catalog)));
                view.concerns = presenter.concerns(&explainer);
                Reply::View(Box::new(view))
            }
            Query::Details { node } => Reply::Details(presenter.details(&explainer, node).map(Box::new)),
            Query::Inquiry(inquiry) => Reply::Insight(Box::new(presenter.insight(&explainer, inquiry))),
        }
    }
}
