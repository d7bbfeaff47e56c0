//! Turns a plan and its scene into the data that the page shows. Every value passes through [`diff`], which masks the
//! sensitive ones.

mod blind_spots;
mod cards;
mod changes;
mod details;
mod diff;
mod edges;
mod explain;
mod imported;
mod lookup;
mod marks;
mod modules;
mod neighbours;
mod notes;
mod picture;
mod stack;
mod teaching;

use std::rc::Rc;

use planscope_plan::{Capabilities, NoChanges, NodeKind, Plan};
use planscope_protocol::{self as protocol, Fingerprint, Graph, Outcome, Tab, View, ViewState, link};

pub use picture::LayoutCache;

use crate::actions::{all_actions, tally};
use crate::scene::Scene;
use crate::source_map::SourceMap;

pub struct Presenter<'a> {
    plan: &'a Plan,
    capabilities: Capabilities,
    source_map: &'a SourceMap,
    state: &'a ViewState,
    scene: Rc<Scene<'a>>,
    blind_spots: blind_spots::BlindSpots<'a>,
}

impl<'a> Presenter<'a> {
    pub fn new(plan: &'a Plan, source_map: &'a SourceMap, state: &'a ViewState) -> Self {
        Self::of_scene(plan, source_map, state, Rc::new(Scene::new(plan, state)))
    }

    pub fn of_scene(
        plan: &'a Plan,
        source_map: &'a SourceMap,
        state: &'a ViewState,
        scene: Rc<Scene<'a>>,
    ) -> Self {
        Self {
            plan,
            capabilities: plan.capabilities(),
            source_map,
            state,
            scene,
            blind_spots: blind_spots::BlindSpots::new(plan),
        }
    }

    /// `layouts` holds the last picture, which this one follows and then replaces.
    pub fn view(&self, layouts: &mut LayoutCache) -> View {
        let graph = match (self.state.tab, self.outcome()) {
            (Tab::Changes, _) => Graph::default(),
            // The page keeps showing the last good picture, so the cache must keep that one too.
            (_, Outcome::Broken) => self.picture(&mut layouts.clone()),
            _ => self.picture(layouts),
        };
        View { graph, ..self.view_without_graph() }
    }

    pub fn view_without_graph(&self) -> View {
        View {
            outcome: self.outcome(),
            has_syntax_errors: self.plan.has_syntax_errors,
            capabilities: self.capabilities,
            dialect: self.plan.dialect(),
            flavor: self.plan.flavor(),
            summary: tally(all_actions(self.plan).map(|(_, action)| action)),
            no_changes: self.plan.no_changes().map(|why| protocol::NoChanges {
                heading: why.heading().to_owned(),
                sentence: why.sentence(),
                is_due_to_options: matches!(why, NoChanges::Narrowed(_) | NoChanges::NothingToDestroy),
            }),
            graph: Graph::default(),
            is_narrowed: self.scene.is_narrowed,
            changes: self.first_changes(changes::MAX_IN_VIEW),
            blind_spots: self.first_blind_spots(changes::MAX_IN_VIEW),
            assumptions: self.assumptions(),
            modules: self.modules(),
            parameters: self.parameters(),
            diagnostics: self.diagnostics(),
            unread_files: Vec::new(),
            concerns: Vec::new(),
            blocks: self.block_marks(),
            hints: self.hints(),
            fingerprint: fingerprint(self.plan),
            teaching: Default::default(),
            imported: self.imported(),
            key_aliases: protocol::Aliases(self.plan.key_aliases().pairs()),
        }
    }

    fn notation(&self) -> diff::Notation {
        if self.plan.dialect().words().writes_hcl { diff::Notation::Hcl } else { diff::Notation::Template }
    }

    fn outcome(&self) -> Outcome {
        let plan = self.plan;
        if !plan.has_errors() {
            let is_blank = plan.plan_graph.nodes().next().is_none()
                && !plan.is_partial
                && plan.changes.is_empty()
                && plan.blind_spots.is_empty();
            return if is_blank && plan.outputs.is_empty() && self.capabilities.is_planned_here {
                Outcome::Empty
            } else {
                Outcome::Planned
            };
        }
        // The graph is worth showing if it is still true or shows the cause. An imported plan's errors are the real
        // run's, and the rest of what that run printed is still true.
        let shows_cause = !self.capabilities.is_planned_here
            || plan.is_fully_evaluated
            || !self.scene.cycle.is_empty()
            || plan.plan_graph.nodes().any(|(_, node)| node.kind == NodeKind::Missing)
            || plan.diagnostics.iter().all(|problem| !problem.is_error() || problem.address.is_some());
        if shows_cause && !plan.has_syntax_errors { Outcome::Partial } else { Outcome::Broken }
    }
}

/// A summary of the plan for a link to hold, so that the page can tell when the link gives a different result.
pub fn fingerprint(plan: &Plan) -> Fingerprint {
    let packs = plan.providers.iter().filter_map(|provider| {
        Some((short_source(&provider.source).to_owned(), provider.version.as_ref()?.to_string()))
    });
    Fingerprint {
        engine: env!("CARGO_PKG_VERSION").to_owned(),
        packs: packs.collect(),
        digest: link::digest(all_actions(plan)),
    }
}

/// A provider's source without its registry: `hashicorp/aws`.
fn short_source(source: &str) -> &str {
    source.split_once('/').filter(|(_, rest)| rest.contains('/')).map_or(source, |(_, rest)| rest)
}
