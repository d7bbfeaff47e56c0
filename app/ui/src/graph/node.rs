use leptos::prelude::*;
use planscope_look::Look;
use planscope_protocol::{Action, Node, NodeKind, Rect};

use super::drawing::Drawing;
use crate::parts::{aria, dialect, glyph, icon, tally_chips};

/// Keyed by id, so a node keeps its element from plan to plan and glides to its new place.
#[component]
pub(super) fn Card(id: String, drawing: Drawing) -> impl IntoView {
    let (page, id) = (drawing.page, StoredValue::new(id));
    let planner = page.planner;
    let node = Memo::new(move |_| planner.scene().node(&id.read_value()).cloned().unwrap_or_default());
    let index = Memo::new(move |_| planner.scene().index_of(&id.read_value()).unwrap_or_default());
    let face = Memo::new(move |_| Node { rect: Rect::default(), place: None, ..node.get() });
    let is_selected = move || drawing.chain.read().as_ref().is_some_and(|chain| chain.is_end(index.get()));
    let is_faded = move || drawing.fading.read().fades(index.get());
    let marks = crate::teach::marks();
    let mark = Memo::new(move |_| marks.read().card(&id.read_value()));
    let mark_label = move || {
        let (mark, word) = match drawing.fading.read().matches_inside(index.get()) {
            Some(count) => ("found", format!("{count} found")),
            None => mark.get().filter(|it| !it.1.is_empty()).map(|(mark, word)| (mark, word.to_owned()))?,
        };
        Some(view! { <span class="mark" data-mark=mark>{word}</span> })
    };
    let unfold = move || {
        if let Some(key) = node.get_untracked().fold_key {
            page.document.set_folded(&key, false);
        }
    };
    let on_click = move |event: web_sys::MouseEvent| {
        let selected = drawing.chain.read_untracked().as_ref().map(|chain| chain.node);
        if crate::browser::is_within(&event, ".unfold") {
            unfold()
        } else if event.shift_key() && selected.is_some_and(|node| node != index.get_untracked()) {
            page.compared_node.set(Some(id.get_value()));
            page.panes.inspector_tab.set(crate::state::InspectorTab::Details);
        } else {
            page.select(&id.get_value())
        }
    };
    view! {
        <button
            class="node" id=move || is_selected().then(|| element_id(index.get()))
            tabindex="-1"
            data-node=id.get_value()
            data-action=move || node.read().action.map(Action::log_name)
            data-shape=move || shape(node.read().kind)
            data-tone=move || Look::of_card(dialect(), &node.read()).tone
            data-mark=move || mark.get().map(|(mark, _)| mark)
            aria-pressed=move || aria(is_selected())
            class:faded=is_faded
            class:half=move || node.read().half.is_some()
            class:on-cycle=move || planner.scene().node_is_on_cycle(&id.read_value())
            style=move || placement(node.read().rect)
            on:click=on_click
            on:dblclick=move |_| unfold()
        >
            {move || card_face(&face.read())}
            {mark_label}
        </button>
    }
}

/// The DOM id by which the canvas tells a screen reader which card is selected.
pub(super) fn element_id(node: usize) -> String {
    format!("card-{node}")
}

fn shape(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Resource
        | NodeKind::Data
        | NodeKind::Ephemeral
        | NodeKind::Invocation
        | NodeKind::Check(_) => "card",
        NodeKind::Variable | NodeKind::Local | NodeKind::Output | NodeKind::Provider => "helper",
        NodeKind::Instances | NodeKind::FoldedModule | NodeKind::Bundle => "stack",
        NodeKind::Gate => "gate",
        NodeKind::Junction => "junction",
        NodeKind::RemoteModule => "closed",
        NodeKind::Missing => "missing",
    }
}

fn card_face(node: &Node) -> AnyView {
    if node.kind == NodeKind::Junction {
        return view! { <span role="img" aria-label="Junction"></span> }.into_any();
    }
    if node.kind == NodeKind::Gate {
        return view! {
            <svg viewBox="0 0 176 40" preserveAspectRatio="none" aria-hidden="true"><path d="M1 20 16 1H160L175 20 160 39H16Z" /></svg>
            <span class="title">{icon("gate")}{node.title.clone()}</span>
        }
        .into_any();
    }
    view! {
        {glyph(Look::of_card(dialect(), node))}
        <span class="lines" title=format!("{} {}", node.caption, node.title)>
            <span class="caption">{node.caption.clone()}</span>
            <span class="name">
                <span class="title">{node.title.clone()}</span>
                {planscope_look::shown_note(node).map(String::from).map(|note| view! { <span class="note">{note}</span> })}
            </span>
            {(!node.tallies.is_empty()).then(|| tally_chips(&node.tallies))}
        </span>
        {node.fold_key.is_some().then(|| view! { <span class="unfold" title="Unfold">{icon("unfold")}</span> })}
        {node.assumed.then(|| view! { <span class="assumed-mark" title="Rests on an assumption">"≈"</span> })}
    }
    .into_any()
}

#[component]
pub(super) fn ModuleFrame(key: String, drawing: Drawing) -> impl IntoView {
    let module = Memo::new(move |_| {
        let scene = drawing.page.planner.scene();
        scene.graph.modules.iter().find(|module| module.fold_key == key).cloned().unwrap_or_default()
    });
    let fold = move |_| drawing.page.document.set_folded(&module.get_untracked().fold_key, true);
    let show_label = move |_| {
        drawing.camera.bring_into_view(Rect { width: 28.0, height: 28.0, ..module.read_untracked().rect })
    };
    view! {
        <div class="module" style=move || placement(module.read().rect)>
            <button aria-label=move || format!("Fold {}", module.read().label) title="Fold this" on:click=fold on:keyup=show_label>
                {icon("chevron")}
                <span>{move || module.read().label.clone()}</span>
            </button>
        </div>
    }
}

fn placement(Rect { x, y, width, height }: Rect) -> String {
    format!("translate:{}px {}px;width:{width}px;height:{height}px", x.round(), y.round())
}
