//! Why a replacement creates first, even if its block does not say so, and why a destroy is refused.

use planscope_graph::{EdgeId, NodeId};
use planscope_plan::{Action, Change, ChangeId, Mode, NodeKind};
use planscope_syntax::{Side, Span};
use rustc_hash::FxHashSet;

use crate::{Explainer, Explanation, ExplanationStep, Topic, hops};

const SPREAD: &str = "An old object that is kept until the end still needs all that it depends on. So the setting \
    spreads to those too, even to a block that sets it to `false`.";

impl Explainer<'_> {
    /// Explains which block's `create_before_destroy` applies to the change. `None` if none does.
    pub fn create_before_destroy(&self, id: ChangeId) -> Option<Explanation> {
        let change = self.plan.change(id).filter(|change| change.deposed.is_none())?;
        let setting = *self.plan.late_destroys.get(&id)?;
        let address = &change.address;
        let question = match change.action {
            Action::CreateThenDelete => {
                format!("Why is the new `{address}` created before the old one is destroyed?")
            }
            _ => format!(
                "Why is `{address}` destroyed only after the creates and updates that it is linked to?"
            ),
        };
        let is_own = |span| change.block.as_ref().is_some_and(|block| block.whole.contains(span));
        let steps = match setting.filter(|_| change.action == Action::CreateThenDelete) {
            Some(span) if is_own(span) => {
                vec![ExplanationStep::of(change, "Its block sets `create_before_destroy`.").at(span)]
            }
            Some(span) => self.inheritance(change, span)?,
            None => {
                let setter = setting.and_then(|span| self.trace(Side::Before)?.declared_at(span));
                let source = match setter {
                    Some(setter) if setter == address.without_keys() => String::new(),
                    Some(setter) => format!(", inherited from `{setter}`, which depended on it"),
                    None => ", its own or inherited from something that depended on it".to_owned(),
                };
                let text = format!(
                    "When it was last applied, it had `create_before_destroy`{source}. The state remembers that, so it is \
                     kept until the end."
                );
                vec![ExplanationStep::of(change, text).at(setting)]
            }
        };
        Some(Explanation::new(question, steps))
    }

    /// Explains the `prevent_destroy` that forbids the change. `None` if there is none.
    pub fn prevent_destroy(&self, id: ChangeId) -> Option<Explanation> {
        let change = self.plan.change(id).filter(|change| change.deposed.is_none())?;
        let setting = *self.plan.prevented_destroys.get(&change.address)?;
        let step = ExplanationStep::of(
            change,
            "Its block sets `prevent_destroy`, so no part of the plan can be applied.",
        );
        let keep = match (self.plan.mode, change.action) {
            (Mode::Destroy, _) => "To keep it, leave it out with the `-target` or `-exclude` option.",
            (_, Action::Delete) => {
                "To keep it, undo that edit. If it only has a new address, add a `moved` block."
            }
            _ => "To keep it, undo what replaces it.",
        };
        let question = format!("Why does `{}` stop the plan?", change.address);
        Some(Explanation {
            advice: vec![
                ExplanationStep::new(keep, None),
                ExplanationStep::new("To let it go, remove `prevent_destroy`.", setting),
            ],
            topic: Topic::Obstacle,
            ..Explanation::new(question, vec![step.at(setting)])
        })
    }

    /// One answer for each `prevent_destroy` that stops the plan. It starts with why the first such instance is
    /// destroyed.
    pub fn prevented_destroys(&self) -> impl Iterator<Item = Explanation> {
        let mut settings = FxHashSet::default();
        let firsts =
            self.plan.prevented_destroys.iter().filter(move |(_, setting)| settings.insert(**setting));
        firsts.filter_map(|(address, _)| {
            let (id, _) = self.change_at(address)?;
            let mut answer = self.prevent_destroy(id)?;
            answer.steps.splice(0..0, self.change(id)?.steps);
            Some(answer)
        })
    }

    fn inheritance(&self, change: &Change, setting: Span) -> Option<Vec<ExplanationStep>> {
        let graph = &self.plan.plan_graph;
        let block = change.address.without_keys();
        // A module that is called twice has two nodes for one block, so several nodes may hold the setting.
        let setters = graph.nodes().filter(|(_, node)| {
            matches!(node.kind, NodeKind::Block { .. })
                && node.span.is_some_and(|span| span.contains(setting))
        });
        let setters: Vec<NodeId> = setters.map(|(id, _)| id).collect();
        let path: Vec<EdgeId> =
            graph.path_between(&setters, |node| graph.node(node).address == block).unwrap_or_default();
        let mut steps = vec![match path.first() {
            Some(&edge) => {
                let setter = &graph.node(graph.edge(edge).from).address;
                ExplanationStep::new(format!("`{setter}` sets `create_before_destroy`."), setting)
                    .about(setter)
            }
            None => {
                ExplanationStep::new("A resource that depends on it sets `create_before_destroy`.", setting)
            }
        }];
        steps.extend(hops(graph, &path, &|_| false));
        steps.push(ExplanationStep::of(
            change,
            format!("{SPREAD} That is how `{}` inherits it.", change.address),
        ));
        Some(steps)
    }
}
