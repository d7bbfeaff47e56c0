use leptos::prelude::*;
use planscope_look::Arrow;
use planscope_protocol::{EdgeKind, Half, Lookup, LookupResult, Node, NodeKind};
use web_sys::MouseEvent;

use super::drawing::{Drawing, Tooltip};
use super::gestures::position;
use crate::parts::{prose, reason};

const MAX_REASONS: usize = 4;

#[component]
pub(super) fn EdgeLine(key: String, drawing: Drawing) -> impl IntoView {
    let (page, key, tip) = (drawing.page, StoredValue::new(key), drawing.tip);
    let planner = page.planner;
    let edge = Memo::new(move |_| planner.scene().edge(&key.read_value()).cloned().unwrap_or_default());
    let arrow = Memo::new(move |_| Arrow::along(&edge.read().points));
    let kind = move || match edge.read().kind {
        _ if planner.scene().edge_is_on_cycle(&key.read_value()) => "cycle",
        EdgeKind::Dependency => "dependency",
        EdgeKind::Destroy => "destroy",
        EdgeKind::Replacement => "replacement",
        EdgeKind::Check => "check",
    };
    let emphasis = move || match drawing.chain.read().as_ref() {
        _ if !page.find.read().is_empty() => Some("faded"),
        Some(chain) => Some(if chain.has_edge(&edge.read()) { "lit" } else { "faded" }),
        None => None,
    };
    let marks = crate::teach::marks();
    let mark = move || marks.read().edge(&key.read_value());
    let is_pinned = move || tip.read_untracked().as_ref().is_some_and(|tip| tip.is_pinned);
    let explain = move |event: &MouseEvent, is_pinned| {
        let (scene, edge) = (untrack(|| planner.scene()), edge.get_untracked());
        let nodes = [edge.from, edge.to].map(|node| scene.graph.nodes.get(node as usize));
        let [Some(from), Some(to)] = nodes else { return };
        let heading = format!("{} waits for {}", short_name(to), short_name(from));
        let ends = [from.id.clone(), to.id.clone()];
        tip.set(Some(Tooltip { at: position(event), heading, ends, reasons: edge.reasons, is_pinned }));
        reveal(drawing);
    };
    view! {
        <g
            class="edge" data-kind=kind data-emphasis=emphasis data-mark=mark
            on:mouseenter=move |event| if !is_pinned() { explain(&event, false) }
            on:mouseleave=move |_| if !is_pinned() { tip.set(None) }
            on:click=move |event| explain(&event, true)
        >
            <path class="reach" d=move || arrow.read().line.clone() />
            <path class="line" d=move || arrow.read().line.clone() />
            <path class="head" d=move || arrow.read().head.clone() />
        </g>
    }
}

/// Reveals the source line that causes the edge, if its tooltip is pinned.
fn reveal(drawing: Drawing) {
    let tip = drawing.tip.get_untracked().filter(|tip| tip.is_pinned);
    if let Some(place) = tip.and_then(|tip| tip.reasons.into_iter().find_map(|reason| reason.place)) {
        drawing.page.reveal(place, true);
    }
}

fn short_name(node: &Node) -> String {
    if node.kind == NodeKind::Junction {
        return "the junction".into();
    }
    let name = [node.caption.as_str(), &node.title].join(".");
    let old = if node.half == Some(Half::Old) { " (old copy)" } else { "" };
    format!("`{}`{old}", name.trim_start_matches('.'))
}

#[component]
pub(super) fn EdgeTooltip(drawing: Drawing) -> impl IntoView {
    let lookup = move || {
        let [from, to] = drawing.tip.get().filter(|tip| tip.reasons.is_empty())?.ends;
        Some(Lookup::Reasons { from, to })
    };
    drawing.page.planner.look_up(lookup, move |found| match found {
        LookupResult::Reasons(reasons) if !reasons.is_empty() => {
            drawing.tip.update(|tip| tip.iter_mut().for_each(|tip| tip.reasons.clone_from(&reasons)));
            reveal(drawing);
        }
        _ => {}
    });
    move || {
        let (tip, size) = (drawing.tip.get()?, drawing.camera.size.get_untracked());
        let more = tip.reasons.len().saturating_sub(MAX_REASONS);
        Some(view! {
            <div
                class="edge-tip" role="tooltip"
                class:pinned=tip.is_pinned
                class:above={tip.at.y > size.height * 0.6}
                style=format!("--x:{}px;top:{}px", tip.at.x, tip.at.y)
            >
                <p>{prose(&tip.heading)}</p>
                <ul class="reasons">
                    {tip.reasons.iter().take(MAX_REASONS).map(reason).collect_view()}
                    {(more > 0).then(|| view! { <li>"And "{more}" more."</li> })}
                </ul>
            </div>
        })
    }
}
