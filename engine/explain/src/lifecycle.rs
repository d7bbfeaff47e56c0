//! Why a replacement creates first, even if its block does not say so.

use planscope_graph::{EdgeId, NodeId};
use planscope_plan::{Action, Change, ChangeId, NodeKind, paths};
use planscope_syntax::Span;

use crate::{Explainer, Explanation, Step, hops};

const SPREAD: &str = "The setting spreads to everything that a resource depends on, even to a block that sets it to \
    `false`. The old dependent stays until the end, and what it uses cannot be destroyed before it.";

impl Explainer<'_> {
    /// Whose `create_before_destroy` holds for the change. `None` if none does.
    pub fn create_before_destroy(&self, id: ChangeId) -> Option<Explanation> {
        let change = self.plan.change(id).filter(|change| change.deposed.is_none())?;
        let setting = *self.plan.late_destroys.get(&id)?;
        let address = &change.address;
        let question = match change.action {
            Action::CreateThenDelete => {
                format!("Why is the new `{address}` created before the old one is destroyed?")
            }
            _ => format!("Why is `{address}` destroyed only after the changes around it?"),
        };
        let is_own = |span| change.block.as_ref().is_some_and(|block| block.whole.contains(span));
        let steps = match setting.filter(|_| change.action == Action::CreateThenDelete) {
            Some(span) if is_own(span) => {
                vec![Step::of(change, "Its block sets `create_before_destroy`.").at(span)]
            }
            Some(span) => self.inheritance(change, span)?,
            None => {
                let text = "When it was last applied, `create_before_destroy` was set on it or on something that \
                            depended on it. The state remembers that.";
                vec![Step::of(change, text).at(setting)]
            }
        };
        Some(Explanation::new(question, steps))
    }

    fn inheritance(&self, change: &Change, setting: Span) -> Option<Vec<Step>> {
        let graph = &self.plan.plan_graph;
        let block = paths::without_keys(&change.address.text);
        // Several calls of one module share their source.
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
                Step::new(format!("`{setter}` sets `create_before_destroy`."), setting).about(setter)
            }
            None => Step::new("A resource that depends on it sets `create_before_destroy`.", setting),
        }];
        steps.extend(hops(graph, &path, &|_| false));
        steps.push(Step::of(change, format!("So `{}` inherits it. {SPREAD}", change.address)));
        Some(steps)
    }
}
