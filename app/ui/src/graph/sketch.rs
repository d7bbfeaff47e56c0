//! Nodes and edges with no element of their own, as a few SVG paths.

use std::collections::BTreeMap;

use leptos::prelude::*;
use planscope_look::Look;
use planscope_page_model::rectangles;
use planscope_protocol::{Action, Half, Node, NodeKind, Rect};

use super::drawing::Drawing;
use crate::parts::dialect;

#[component]
pub(super) fn Sketch(drawing: Drawing) -> impl IntoView {
    let (planner, visible) = (drawing.page.planner, drawing.visible);
    let indexes = Memo::new(move |_| visible.read().sketched_cards.clone());
    let cards = move || {
        let (scene, indexes) = (planner.scene(), indexes.read());
        let fading = drawing.fading.read();
        let nodes = indexes.iter().filter_map(|&index| Some((index, scene.graph.nodes.get(index)?)));
        blocks(nodes.map(|(index, node)| (node, node.rect, fading.fades(index))))
    };
    let boxes = Memo::new(move |_| {
        let (scene, visible) = (planner.scene(), visible.read());
        let modules = visible.sketched_boxes.iter().filter_map(|&index| scene.graph.modules.get(index));
        rectangles(modules.map(|module| module.rect))
    });
    let lines = Memo::new(move |_| visible.read().lines.clone());
    let lit_lines = Memo::new(move |_| visible.read().lit_lines.clone());
    let line_width = Memo::new(move |_| visible.read().line_width);
    let emphasis = move || drawing.fading.read().is_on().then_some("faded");
    view! {
        <svg class="edges sketch" aria-hidden="true" stroke-width=line_width>
            <path class="boxes" d=boxes />
            <path class="lines" data-emphasis=emphasis d=lines />
            <path class="lines" data-emphasis="lit" d=lit_lines />
            <g>{cards}</g>
        </svg>
    }
}

/// What a node's tone depends on.
type ToneKey = (NodeKind, Option<Action>, Option<Half>);

/// Draws nodes as plain rectangles, in one SVG path for each tone. Each node comes with its rectangle, and
/// whether it is faded.
pub(super) fn blocks<'a>(nodes: impl Iterator<Item = (&'a Node, Rect, bool)>) -> AnyView {
    let mut tones: Vec<(ToneKey, &'static str)> = Vec::new();
    let mut by_look: BTreeMap<_, Vec<Rect>> = BTreeMap::new();
    for (node, rect, is_faded) in nodes {
        // Thousands of nodes share a few tones, so each tone is looked up once.
        let kind = (node.kind, node.action, node.half);
        let known = tones.iter().find(|(other, _)| *other == kind).map(|&(_, tone)| tone);
        let tone = known.unwrap_or_else(|| Look::of_card(dialect(), node).tone);
        tones.extend(known.is_none().then_some((kind, tone)));
        by_look.entry((!is_faded, tone)).or_default().push(rect);
    }
    let path = |((is_plain, tone), rects): ((bool, &'static str), Vec<Rect>)| {
        view! { <path class="blocks" class:faded=!is_plain data-tone=tone d=rectangles(rects) /> }
    };
    by_look.into_iter().map(path).collect_view().into_any()
}
