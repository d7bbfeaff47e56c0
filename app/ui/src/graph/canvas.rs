use leptos::prelude::*;
use leptos::{ev, html};
use planscope_page_model::{Chain, Step};
use planscope_protocol::{Direction, Point, Rect, Tab};

use super::camera::Camera;
use super::edge::{EdgeLine, EdgeTip, Tip};
use super::gestures::Gestures;
use super::node::{Card, ModuleFrame};
use crate::browser::{is_typing, is_within};
use crate::parts::icon_button;
use crate::state::{Page, page};

const ZOOM_STEP: f32 = 1.25;

/// What the nodes and edges of the canvas share.
#[derive(Clone, Copy)]
pub(super) struct Drawing {
    pub(super) page: Page,
    pub(super) camera: Camera,
    /// The selected node and all that it is tied to. The rest fades.
    pub(super) chain: Memo<Option<Chain>>,
    pub(super) tip: RwSignal<Option<Tip>>,
}

impl Drawing {
    pub(super) fn set_folded(self, key: &str, rect: Rect, folded: bool) {
        self.camera.hold(key, rect);
        self.page.document.set_folded(key, folded);
    }
}

#[component]
pub(super) fn Canvas(hidden: Memo<bool>) -> impl IntoView {
    let page = page();
    let planner = page.planner;
    let canvas = NodeRef::<html::Div>::new();
    let camera = Camera::new(planner, canvas);
    let gestures = Gestures::new(camera);
    let selected = Memo::new(move |_| drawn_selection(page));
    let chain = Memo::new(move |_| {
        let (scene, id) = (planner.scene(), selected.get()?);
        page.inquiries.other.get().and_then(|other| scene.between(&id, &other)).or_else(|| scene.chain(&id))
    });
    let drawing = Drawing { page, camera, chain, tip: RwSignal::new(None) };

    Effect::new(move || {
        let scene = untrack(|| planner.scene());
        camera.size.track();
        if let Some(node) = selected.read().as_ref().and_then(|id| scene.node(id)) {
            camera.bring_into_view(node.rect);
        }
    });
    Effect::watch(
        move || (planner.shown.track(), camera.viewport.track()),
        move |_, _, _| drawing.tip.set(None),
        false,
    );
    window_event_listener(ev::keydown, move |event| {
        let is_ours = is_within(&event, ".canvas") || !is_within(&event, "body *");
        if is_ours && !hidden.get_untracked() && untrack(|| on_key(drawing, selected.get(), &event)) {
            event.prevent_default();
        }
    });
    let on_click = move |event: ev::MouseEvent| {
        if !gestures.dragged.get_value() && !is_within(&event, "button, .edge, .edge-tip") {
            page.document.select(None);
            drawing.tip.set(None);
        }
    };
    let transform = move || {
        let viewport = camera.viewport.get();
        format!("translate({}px, {}px) scale({})", viewport.x.round(), viewport.y.round(), viewport.scale)
    };
    let node_ids = move || planner.scene().graph.nodes.iter().map(|node| node.id.clone()).collect::<Vec<_>>();
    let module_keys = move || {
        planner.scene().graph.modules.iter().map(|module| module.fold_key.clone()).collect::<Vec<_>>()
    };
    view! {
        <div
            class="canvas" node_ref=canvas tabindex="0" role="group"
            aria-label="Graph. Arrow keys walk along its edges. The Changes tab has the same plan as a list."
            hidden=hidden
            class:glides=camera.glides
            on:pointerdown=move |event| gestures.press(&event)
            on:pointermove=move |event| gestures.drag(&event)
            on:pointerup=move |event| gestures.release(&event)
            on:pointercancel=move |event| gestures.release(&event)
            on:wheel=move |event| gestures.wheel(&event)
            on:click=on_click
        >
            <Waves camera />
            <div class="world" style:transform=transform>
                <div><For each=module_keys key=String::clone children=move |key| view! { <ModuleFrame key drawing /> } /></div>
                <svg class="edges" aria-hidden="true">
                    <For each=move || planner.scene().edge_keys() key=String::clone children=move |key| view! { <EdgeLine key drawing /> } />
                </svg>
                <div><For each=node_ids key=String::clone children=move |id| view! { <Card id drawing /> } /></div>
            </div>
            <EdgeTip drawing />
            <div class="zoom" hidden=move || planner.scene().graph.nodes.is_empty()>
                {icon_button("delete", "Zoom out", move || camera.zoom(1.0 / ZOOM_STEP))}
                {icon_button("fit", "Fit the whole graph", move || camera.fit())}
                {icon_button("create", "Zoom in", move || camera.zoom(ZOOM_STEP))}
            </div>
        </div>
    }
}

/// The drawn node that stands for the selection, which may be an instance inside it.
fn drawn_selection(page: Page) -> Option<String> {
    let (scene, selection) = (page.planner.scene(), page.document.selection.get()?);
    let stand_in = page.planner.selection_details().map(|details| details.node.clone());
    [Some(selection), stand_in].into_iter().flatten().find(|id| scene.node(id).is_some())
}

/// Returns whether the key meant something.
fn on_key(drawing: Drawing, selected: Option<String>, event: &ev::KeyboardEvent) -> bool {
    if is_typing(event) || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return false;
    }
    let (page, camera, scene) = (drawing.page, drawing.camera, drawing.page.planner.scene());
    let walk =
        |step| scene.step(selected.as_deref(), step).into_iter().for_each(|node| page.select(&node.id));
    match event.key().as_str() {
        "ArrowUp" => walk(Step::Up),
        "ArrowDown" => walk(Step::Down),
        "ArrowLeft" => walk(Step::Left),
        "ArrowRight" => walk(Step::Right),
        "+" | "=" => camera.zoom(ZOOM_STEP),
        "-" => camera.zoom(1.0 / ZOOM_STEP),
        "0" => camera.fit(),
        "f" => {
            let fold = page.planner.selection_details().and_then(|details| details.fold.clone());
            if let Some((fold, node)) = fold.zip(selected.as_deref().and_then(|id| scene.node(id))) {
                drawing.set_folded(&fold.key, node.rect, !fold.folded);
            }
        }
        _ => return false,
    }
    true
}

/// The bands are drawn in screen space, so that they span the canvas and their labels stay in view.
#[component]
fn Waves(camera: Camera) -> impl IntoView {
    let planner = page().planner;
    let count = Memo::new(move |_| {
        let shown = planner.shown.read();
        shown
            .as_ref()
            .filter(|shown| shown.state.tab == Tab::ApplyOrder)
            .map_or(0, |shown| shown.scene.graph.waves.len())
    });
    let band = move |index: usize| {
        let style = move || {
            let (scene, viewport) = (planner.scene(), camera.viewport.get());
            let wave = scene.graph.waves.get(index).copied().unwrap_or_default();
            let (start, length) = (
                viewport.to_screen(Point { x: wave.start, y: wave.start }),
                (wave.end - wave.start) * viewport.scale,
            );
            match scene.graph.direction {
                Direction::Down => format!("top:{}px;height:{length}px;left:0;right:0", start.y),
                Direction::Right => format!("left:{}px;width:{length}px;top:0;bottom:0", start.x),
            }
        };
        view! { <div class="wave" style=style><span>"Wave "{index + 1}</span></div> }
    };
    view! { <div class="waves" aria-hidden="true"><For each=move || 0..count.get() key=|index| *index children=band /></div> }
}
