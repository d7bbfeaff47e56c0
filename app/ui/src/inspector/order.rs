//! The order between the selected node and any other.

use leptos::prelude::*;
use planscope_protocol::{ExplainQuery, Node, NodeKind};

use crate::parts::{aliased, explanations, section};
use crate::state::Page;

/// A longer list is too long to choose from. Shift-clicking reaches every node.
const MAX_OPTIONS: usize = 500;

pub(super) fn order_section(page: Page, node: &str) -> AnyView {
    let (scene, other) = (untrack(|| page.planner.scene()), page.compared_node);
    let others = scene.graph.nodes.iter().filter(|it| it.id != node && it.kind != NodeKind::Junction);
    let option = |node: &Node| {
        let (id, label) = (node.id.clone(), aliased(node.short_name.as_ref().unwrap_or(&node.id)));
        view! { <option value=id.clone() prop:selected=move || other.read().as_ref() == Some(&id)>{label}</option> }
    };
    let options: Vec<_> = others.take(MAX_OPTIONS).map(option).collect();
    if options.is_empty() || scene.node(node).is_none() {
        return ().into_any();
    }
    let one = node.to_owned();
    let reply =
        page.planner.explain(move || Some(ExplainQuery::Order { one: one.clone(), other: other.get()? }));
    let choose = move |event| other.set(Some(event_target_value(&event)).filter(|id| !id.is_empty()));
    let host = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        if let Some(host) = host.get().filter(|_| reply.read().is_some()) {
            request_animation_frame(move || crate::browser::scroll_into_view(&host));
        }
    });
    let body = view! {
        <div class="pairing" node_ref=host>
            <select aria-label="Compare with" on:change=choose>
                <option value="">"Choose another node, or Shift-click one"</option>
                {options}
            </select>
            <div aria-live="polite">{move || reply.get().map(|reply| explanations(&reply))}</div>
        </div>
    };
    section("Which goes first?", vec![body.into_any()])
}
