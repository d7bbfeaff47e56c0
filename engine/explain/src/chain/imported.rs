//! The chain through a plan that a real tool made.
//!
//! Nothing was evaluated, so there is no edit to find and no value to follow. What can be said is what the plan
//! states, and which changes an argument refers to.

use std::collections::VecDeque;

use planscope_graph::NodeId;
use planscope_plan::{
    Action, Address, CaveatKind, Change, ChangeId, ChangeReason, EdgeKind, ImportedFile, NodeKind, ValueRef,
};
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::Span;
use planscope_value::Value;
use rustc_hash::FxHashSet;

use super::{Cause, ChainLink, ValueCause, outcome};
use crate::explanation::capitalized;
use crate::values::quoted;
use crate::{Explainer, ExplanationStep};

/// Replaces the usual last step of an explanation where that would claim more than the imported file says.
pub(super) fn stated_cause(imported: &ImportedFile, change: &Change) -> Option<ExplanationStep> {
    let (address, outcome) = (&change.address, outcome(change));
    let has_values = !change.before.is_null() || !change.after.is_null();
    let text = match (change.action, &change.reason) {
        (Action::NoOp, _) if imported.has(CaveatKind::NoChanges) => {
            format!("The file lists `{address}`, and plans nothing for it.")
        }
        (_, Some(ChangeReason::CannotUpdate)) if change.replace_paths.is_empty() => format!(
            "The provider cannot make the change in place, so `{address}` is {outcome}. The file does not say which \
             attribute is the cause."
        ),
        (Action::Update, None)
            if !has_values || change.before == change.after && !change.after.holds_sensitive() =>
        {
            format!("`{address}` is updated in place. The file does not show what changes.")
        }
        (_, Some(ChangeReason::Requested)) => {
            format!("The plan was made with the `-replace` option for `{address}`, so it is {outcome}.")
        }
        (action, None) if action.is_replace() => {
            format!("`{address}` is {outcome}. The file does not say why.")
        }
        _ => return None,
    };
    Some(ExplanationStep::of(change, text))
}

impl Explainer<'_> {
    pub(super) fn imported_flow(&self, cause: &ValueCause) -> Option<ChainLink> {
        let ValueRef { address, path, .. } = &cause.part;
        let change = self.change_at(address);
        let output = self.plan.outputs.iter().find(|it| address.root_output() == Some(&it.qualified_name()));
        let (before, after, name, written) = match (change, output) {
            (Some((_, change)), _) => {
                let root = path.first().and_then(|step| step.name());
                let mut arguments = change.block.iter().flat_map(|block| &block.arguments);
                let written = arguments.find(|(name, _)| Some(name) == root).map(|&(_, span)| span);
                let name =
                    if path.is_empty() { format!("`{address}`") } else { format!("`{path}` of `{address}`") };
                (&change.before, &change.after, name, written)
            }
            (None, Some(output)) => (
                &output.before,
                &output.after,
                format!("the output `{}`", output.qualified_name()),
                output.span,
            ),
            (None, None) => return None,
        };
        let context = change.map_or_else(
            || NameContext::of_address(address),
            |(_, it)| NameContext::of_type(it.address.type_name()),
        );
        let header = change.and_then(|(_, change)| Some(change.block.as_ref()?.header));
        let step = |text: String| ExplanationStep::new(capitalized(&text), written.or(header)).about(address);
        let [old, new] =
            [before, after].map(|side| concealed_by_name(side, context).part(path).unwrap_or(Value::NULL));
        if new.is_wholly_known() {
            let is_secret = old.holds_secret() || new.holds_secret();
            let quote = |value: &Value| quoted(value).filter(|_| !is_secret && !value.is_null());
            return Some(ChainLink::root(step(match (quote(&old), quote(&new)) {
                (Some(old), Some(new)) if old != new => {
                    format!("the plan changes {name} from {old} to {new}.")
                }
                (None, Some(new)) => format!("the plan sets {name} to {new}."),
                _ if old == new => format!("the plan keeps {name} as it is."),
                _ if new.is_null() => format!("the plan removes {name}."),
                _ => format!("the plan changes {name}."),
            })));
        }
        if let Some((id, span)) = written.and_then(|written| self.unknown_source(address, written)) {
            let source = &self.plan.change(id)?.address;
            let text = format!("{name} draws on `{source}`, whose new values are not all known yet.");
            return Some(ChainLink::new(step(text).at(span), Some(Cause::Change(id))));
        }
        Some(match change.filter(|_| !cause.is_blamed && written.is_none()) {
            Some((id, _)) => ChainLink::new(
                step(format!("{name} is known only once that is done.")),
                Some(Cause::Change(id)),
            ),
            None => ChainLink::root(step(format!(
                "{name} is known only after apply. The file does not say what it waits for."
            ))),
        })
    }

    /// Follows the references in the text at `written` to the nearest change that has unknowns. Returns that
    /// change, and the span of the first reference on the way.
    fn unknown_source(&self, address: &Address, written: Span) -> Option<(ChangeId, Span)> {
        let graph = &self.plan.plan_graph;
        let block = address.without_keys();
        let (start, _) = graph.nodes().find(|(_, node)| node.address == block)?;
        let references = |node: NodeId| {
            let edges = graph
                .waits_for(node)
                .filter(|edge| matches!(edge.reason.kind, EdgeKind::Reference | EdgeKind::ModuleContents));
            let mut found: Vec<_> = edges.filter_map(|edge| Some((edge.reason.span?, edge.to))).collect();
            found.sort();
            found
        };
        let own = references(start).into_iter().filter(|(span, _)| written.contains(*span));
        let mut pending: VecDeque<_> = own.map(|(span, node)| (span, span, node)).collect();
        let mut seen = FxHashSet::default();
        while let Some((first, last, node)) = pending.pop_front() {
            if let NodeKind::Block { changes, .. } = &graph.node(node).kind {
                if let Some(id) = self.awaited_instance(address, changes, last) {
                    return Some((id, first));
                }
            } else if seen.insert(node) {
                let is_whole_module = graph.node(node).kind == NodeKind::ModuleEnd;
                let onward = references(node).into_iter();
                let onward =
                    onward.filter(|&(_, to)| !is_whole_module || graph.node(to).kind == NodeKind::Output);
                pending.extend(onward.map(|(span, to)| (first, span, to)));
            }
        }
        None
    }

    /// Picks one of `changes` in which the attribute that `reference` names is unknown. It prefers an instance that
    /// the reference names, then one with the module and key of `user`.
    fn awaited_instance(&self, user: &str, changes: &[ChangeId], reference: Span) -> Option<ChangeId> {
        let user = self.change_at(user).map(|(_, change)| &change.address);
        // The span may stop before the attribute's name, so read on to the end of the traversal.
        let rest = self.plan.sources.get(reference.file)?.text().get(reference.start as usize..)?;
        let is_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-');
        let length = reference.range().len();
        let written = &rest[..rest
            .get(length..)?
            .find(|it| !is_name(it) && it != '.')
            .map_or(rest.len(), |end| length + end)];
        let plain = without_indexes(&written.replace('\\', ""));
        let instances = changes.iter().filter_map(|&id| Some((id, self.plan.change(id)?)));
        let awaited = instances.filter(|(_, change)| {
            let own = format!("{}.{}.", change.address.type_name(), change.address.name());
            let attribute = plain.split_once(&own).and_then(|(_, rest)| rest.split('.').next());
            let value = attribute.map_or(Some(change.after.clone()), |name| change.after.attribute(name));
            value.is_some_and(|value| !value.is_wholly_known())
        });
        let similarity = |change: &Change| {
            let is_named = written.replace('\\', "").contains(change.address.local());
            let is_alike = user
                .map(|user| (user.module() == change.address.module(), user.key() == change.address.key()));
            (is_named, is_alike)
        };
        awaited.min_by_key(|(_, change)| std::cmp::Reverse(similarity(change))).map(|(id, _)| id)
    }
}

/// Source text without what stands in brackets: `aws_subnet.a[count.index].id` gives `aws_subnet.a.id`.
fn without_indexes(source: &str) -> String {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let is_outside = |&character: &char| {
        is_quoted ^= character == '"';
        depth += usize::from(character == '[' && !is_quoted);
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(character == ']' && !is_quoted));
        is_outside
    };
    source.chars().filter(is_outside).collect()
}
