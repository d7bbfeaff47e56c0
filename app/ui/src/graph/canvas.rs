use leptos::prelude::*;
use leptos::{ev, html};
use planscope_page_model::{ArrowKey, SelectionChain, VisibleArea, VisibleSet};

use super::camera::Camera;
use super::drawing::Drawing;
use super::edge::{EdgeLine, EdgeTooltip};
use super::fading::Fading;
use super::gestures::Gestures;
use super::minimap::MinimapView;
use super::neighbourhood::neighbourhood_of;
use super::node::{Card, ModuleFrame, element_id};
use super::sketch::Sketch;
use super::waves::Waves;
use crate::browser::{is_typing, is_within};
use crate::parts::icon_button;
use crate::state::{Page, on_change, page};

const ZOOM_STEP: f32 = 1.25;
const PAN_STEP: f32 = 80.0;

#[component]
pub(super) fn Canvas(hidden: Memo<bool>) -> impl IntoView {
    let page = page();
    let planner = page.planner;
    let canvas = NodeRef::<html::Div>::new();
    let camera = Camera::new(page, canvas);
    let gestures = Gestures::new(camera);
    let selected = Memo::new(move |_| drawn_selection(page));
    let chain = Memo::new(move |_| selected_chain(page));
    let fading = Memo::new(move |_| match chain.read().as_ref() {
        _ if !page.find.read().is_empty() => {
            Fading::of_find(&planner.scene(), &page.find.read(), page.matches.read().as_ref())
        }
        Some(chain) => Fading::of_chain(&planner.scene(), chain),
        None => Fading::default(),
    });
    let visible = visible(page, camera, chain);
    let drawing = Drawing { page, camera, chain, fading, visible, tip: RwSignal::new(None) };

    let around = Memo::new(move |_| planner.shown.get().and_then(|shown| shown.state.neighbourhood.clone()));
    Effect::new(move || {
        let scene = untrack(|| planner.scene());
        camera.size.track();
        around.track();
        if let Some(node) = selected.read().as_ref().and_then(|id| scene.node(id)) {
            camera.bring_into_view(node.rect);
        }
    });
    let hide_tip = move || drawing.tip.maybe_update(|tip| tip.take().is_some());
    on_change(planner.shown, hide_tip);
    on_change(camera.viewport, hide_tip);
    window_event_listener(ev::keydown, move |event| {
        let is_ours = is_within(&event, ".canvas") || !is_within(&event, "body *");
        if is_ours && !hidden.get_untracked() && untrack(|| on_key(drawing, selected.get(), &event)) {
            event.prevent_default();
        }
    });
    let on_click = move |event: ev::MouseEvent| {
        if !gestures.dragged.get_value() && !is_within(&event, "button, .edge, .edge-tip, .minimap") {
            match untrack(|| sketched_at(drawing, super::gestures::position(&event))) {
                Some(id) => page.select(&id),
                None => page.document.select(None),
            }
            hide_tip();
        }
    };
    let transform = move || {
        let viewport = camera.viewport.get();
        format!("translate({}px, {}px) scale({})", viewport.x.round(), viewport.y.round(), viewport.scale)
    };
    let cards = Memo::new(move |_| visible.read().cards.clone());
    let arrows = Memo::new(move |_| visible.read().arrows.clone());
    let boxes = Memo::new(move |_| visible.read().boxes.clone());
    view! {
        <div
            class="canvas" node_ref=canvas tabindex="0" role="application"
            aria-activedescendant=move || chain.read().as_ref().map(|chain| element_id(chain.node))
            aria-label="Graph. Arrow keys walk along its edges. The Changes tab has the same plan as a list."
            hidden=hidden
            class:glides=camera.glides
            class:large=move || !planner.scene().is_small()
            on:pointerdown=move |event| gestures.press(&event)
            on:pointermove=move |event| gestures.drag(&event)
            on:pointerup=move |event| gestures.release(&event)
            on:pointercancel=move |event| gestures.release(&event)
            on:wheel=move |event| gestures.wheel(&event)
            on:click=on_click
        >
            <Waves camera />
            <div class="world" class:moving=camera.is_moving style:transform=transform>
                <Sketch drawing />
                <div><For each=move || boxes.get() key=String::clone children=move |key| view! { <ModuleFrame key drawing /> } /></div>
                <svg class="edges" aria-hidden="true">
                    <For each=move || arrows.get() key=String::clone children=move |key| view! { <EdgeLine key drawing /> } />
                </svg>
                <div><For each=move || cards.get() key=String::clone children=move |id| view! { <Card id drawing /> } /></div>
            </div>
            <EdgeTooltip drawing />
            <MinimapView drawing />
            <div class="zoom" hidden=move || planner.scene().graph.nodes.is_empty()>
                {icon_button("delete", "Zoom out", move || camera.zoom(1.0 / ZOOM_STEP))}
                {icon_button("fit", "Fit the whole graph", move || camera.fit())}
                {icon_button("create", "Zoom in", move || camera.zoom(ZOOM_STEP))}
            </div>
        </div>
    }
}

/// What is drawn of the graph. The set grows by a few elements a frame until it is complete.
fn visible(page: Page, camera: Camera, chain: Memo<Option<SelectionChain>>) -> Memo<VisibleSet> {
    let window = Memo::new(move |_| match page.planner.scene().is_small() {
        true => VisibleArea::default(),
        false => VisibleArea::around(camera.viewport.get(), camera.size.get()),
    });
    let (frame, is_awaited) = (Trigger::new(), StoredValue::new(false));
    Memo::new(move |last| {
        frame.track();
        let (scene, none) = (page.planner.scene(), VisibleSet::default());
        let visible = VisibleSet::new(&scene, window.get(), chain.read().as_ref(), last.unwrap_or(&none));
        if visible.is_growing && !std::mem::replace(&mut *is_awaited.write_value(), true) {
            request_animation_frame(move || {
                is_awaited.set_value(false);
                frame.notify();
            });
        }
        visible
    })
}

/// The id of the sketched node at a point of the screen. Such a node has no element that could take the
/// click.
fn sketched_at(drawing: Drawing, at: planscope_protocol::Point) -> Option<String> {
    let (scene, viewport) = (drawing.page.planner.scene(), drawing.camera.viewport.get());
    let visible = drawing.visible.read();
    let mut nodes = visible.sketched_cards.iter().filter_map(|&index| scene.graph.nodes.get(index));
    nodes.find(|node| viewport.puts_under(node.rect, at)).map(|node| node.id.clone())
}

pub(crate) fn selected_chain(page: Page) -> Option<SelectionChain> {
    let (scene, id) = (page.planner.scene(), drawn_selection(page)?);
    page.compared_node.get().and_then(|other| scene.between(&id, &other)).or_else(|| scene.chain(&id))
}

/// The drawn node that stands for the selection, which may be an instance inside it.
fn drawn_selection(page: Page) -> Option<String> {
    let (scene, selection) = (page.planner.scene(), page.document.selection.get()?);
    let stand_in = page.planner.selection_details().map(|details| details.node.clone());
    [Some(selection), stand_in].into_iter().flatten().find(|id| scene.node(id).is_some())
}

/// Handles a key on the canvas. Returns whether the key is one of its shortcuts.
fn on_key(drawing: Drawing, selected: Option<String>, event: &ev::KeyboardEvent) -> bool {
    if is_typing(event) || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return false;
    }
    let (page, camera, scene) = (drawing.page, drawing.camera, drawing.page.planner.scene());
    let (document, details) = (page.document, page.planner.selection_details());
    let walk =
        |step| scene.walk(selected.as_deref(), step).into_iter().for_each(|node| page.select(&node.id));
    let pan = |x: f32, y: f32| camera.steer(|viewport| viewport.panned(x * PAN_STEP, y * PAN_STEP));
    match event.key().as_str() {
        "ArrowUp" if event.shift_key() => pan(0.0, 1.0),
        "ArrowDown" if event.shift_key() => pan(0.0, -1.0),
        "ArrowLeft" if event.shift_key() => pan(1.0, 0.0),
        "ArrowRight" if event.shift_key() => pan(-1.0, 0.0),
        "ArrowUp" => walk(ArrowKey::Up),
        "ArrowDown" => walk(ArrowKey::Down),
        "ArrowLeft" => walk(ArrowKey::Left),
        "ArrowRight" => walk(ArrowKey::Right),
        "+" | "=" => camera.zoom(ZOOM_STEP),
        "-" => camera.zoom(1.0 / ZOOM_STEP),
        "0" => camera.fit(),
        "f" | "F" => {
            details.iter().flat_map(|it| &it.fold).for_each(|it| document.set_folded(&it.key, !it.folded))
        }
        "n" | "N" => {
            let centre = details.filter(|_| document.view.read().neighbourhood.is_none());
            document.view.write().neighbourhood = centre.as_deref().map(neighbourhood_of);
        }
        _ => return false,
    }
    true
}
