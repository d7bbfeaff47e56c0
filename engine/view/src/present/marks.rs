//! The marks in the editor's gutter, and the hints after its lines.

use std::collections::BTreeMap;

use planscope_look::{FORCES_REPLACEMENT, MAY_FORCE_REPLACEMENT};
use planscope_plan::{ChangeReason, NodeKind};
use planscope_protocol::{Action, BlockMark, Hint};
use planscope_syntax::Span;
use planscope_value::Path;

use super::Presenter;
use super::changes::argument;
use crate::actions::{action_of, most_drastic};

/// The node that a cursor in a block selects. A node that is drawn is preferred to a hidden one.
struct Mark<'a> {
    node: &'a str,
    is_drawn: bool,
    action: Option<Action>,
}

impl Presenter<'_> {
    /// One mark for each block of source, even if several module calls and many instances share the block.
    pub(super) fn block_marks(&self) -> Vec<BlockMark> {
        let scene = &self.scene;
        let declared = self.plan.plan_graph.nodes().filter_map(|(_, node)| {
            // These two have no block of their own: a missing node's span is a reference to it, and a module's end
            // has the span of its start.
            let span = node.span.filter(|_| !matches!(node.kind, NodeKind::Missing | NodeKind::ModuleEnd))?;
            let drawn = scene.node_named(&node.name).and_then(|id| scene.drawn_as(id));
            let name = if node.kind == NodeKind::ModuleStart { node.address.text() } else { &node.name };
            Some((
                span,
                Mark {
                    node: drawn.unwrap_or(name),
                    is_drawn: drawn.is_some(),
                    action: self.unseen_action(&node.address),
                },
            ))
        });
        let changed = self.plan.reported_changes().filter_map(|(id, change)| {
            let drawn = scene.node_of(id).and_then(|node| scene.drawn_as(node));
            let action = Some(action_of(change)).filter(|&action| action != Action::NoOp);
            let mark =
                Mark { node: drawn.unwrap_or(change.address.text()), is_drawn: drawn.is_some(), action };
            Some((change.block.as_ref()?.whole, mark))
        });

        let mut marks: BTreeMap<Span, Mark<'_>> = BTreeMap::new();
        for (span, new) in declared.chain(changed) {
            let mark = marks.entry(span).or_insert(Mark { ..new });
            if new.is_drawn && !mark.is_drawn {
                (mark.node, mark.is_drawn) = (new.node, true);
            }
            mark.action = most_drastic(mark.action.into_iter().chain(new.action));
        }
        let placed = marks.into_iter().filter_map(|(span, mark)| {
            Some(BlockMark {
                place: self.source_map.of(span)?,
                node: mark.node.to_owned(),
                action: mark.action,
            })
        });
        placed.collect()
    }

    pub(super) fn hints(&self) -> Vec<Hint> {
        let mut hints: BTreeMap<Span, (&str, Action)> = BTreeMap::new();
        for (_, change) in self.plan.reported_changes() {
            let span_of = |path: &Path| argument(change, path.first()?.name()?);
            for span in change.may_replace.iter().filter_map(|doubtful| span_of(&doubtful.path)) {
                hints.entry(span).or_insert((MAY_FORCE_REPLACEMENT, Action::MayReplace));
            }
            let forcing = change.replace_paths.iter().filter_map(span_of);
            hints.extend(forcing.map(|span| (span, (FORCES_REPLACEMENT, action_of(change)))));
            if let Some(ChangeReason::Triggered { span, .. }) = change.reason {
                hints.insert(span, ("triggers replacement", action_of(change)));
            }
        }
        let placed = hints.into_iter().filter_map(|(span, (text, action))| {
            Some(Hint { place: self.source_map.of(span)?, text: text.to_owned(), action })
        });
        placed.collect()
    }
}
