//! Presents the results of `planscope_simulate` in terms of the cards that are drawn.

mod grade;
mod passes;
mod play;
mod replay;

use planscope_graph::NodeId;
use planscope_plan::SimulatedApply;
use planscope_protocol::{Reason, Tab, Teaching};
use planscope_simulate::{Sentence, named, verb};

use super::Presenter;

impl Presenter<'_> {
    /// The parts of a view for the player, the pass stepper and lessons. `applied` is called only if the apply is
    /// played.
    pub fn teaching<'a>(&self, applied: impl FnOnce() -> &'a SimulatedApply) -> Teaching {
        let state = self.state;
        let can_play = state.tab == Tab::ApplyOrder && !self.plan.has_errors();
        let lit = state.spotlight.iter().flat_map(|name| named(&self.scene.graph, name));
        let replay = self.plan.imported().and_then(|imported| imported.replay.as_ref());
        Teaching {
            spotlight: self.card_ids(lit),
            passes: (state.tab == Tab::Passes).then(|| self.passes()),
            play: state.play.as_ref().and_then(|play| match replay {
                Some(replay) => (state.tab == Tab::ApplyOrder).then(|| self.replay(replay)),
                None => can_play.then(|| self.play(play, applied())),
            }),
            is_replay: replay.is_some(),
        }
    }

    fn card_id(&self, node: NodeId) -> Option<String> {
        self.scene.drawn_as(node).map(String::from)
    }

    fn card_ids(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<String> {
        let mut ids: Vec<String> = nodes.into_iter().filter_map(|node| self.card_id(node)).collect();
        ids.dedup();
        ids
    }

    /// Prose for a node's job, such as `` create `aws_vpc.main` ``.
    fn job_label(&self, node: NodeId) -> String {
        let node = self.scene.graph.node(node);
        format!("{} `{}`", verb(node, self.plan.dialect()).base, node.address)
    }

    fn sentence(&self, (text, span): Sentence) -> Reason {
        self.source_map.reason(text, span)
    }
}
