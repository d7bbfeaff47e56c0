use leptos::prelude::*;
use planscope_page_model::Minimap;
use planscope_protocol::{Point, Rect};
use web_sys::{Element, PointerEvent};

use super::drawing::Drawing;
use super::sketch::blocks;

/// It is hard to get lost among fewer nodes than this.
const MIN_MAPPED: usize = 16;

/// A map of the whole graph, shown while part of it is off screen. A press or a drag on it moves the view
/// there.
#[component]
pub(super) fn MinimapView(drawing: Drawing) -> impl IntoView {
    let (planner, camera) = (drawing.page.planner, drawing.camera);
    let map = Memo::new(move |_| Minimap::of(&planner.scene().graph));
    let seen = Memo::new(move |_| map.get().place(camera.viewport.get().seen(camera.size.get()), 4.0));
    let is_needed = Memo::new(move |_| {
        let (seen, size) = (seen.get(), map.get().size);
        planner.scene().graph.nodes.len() >= MIN_MAPPED
            && seen.width * seen.height < 0.9 * size.width * size.height
    });
    let spots = move || {
        let (scene, fading) = (planner.scene(), drawing.fading.read());
        let spots = map.get().spots(&scene.graph).into_iter();
        blocks(spots.map(|(index, rect)| (&scene.graph.nodes[index], rect, fading.fades(index))))
    };
    let steer = move |event: PointerEvent| {
        event.stop_propagation();
        if event.buttons() == 1 {
            let at = Point { x: event.offset_x() as f32, y: event.offset_y() as f32 };
            let (at, size) = (map.get_untracked().to_graph(at), camera.size.get_untracked());
            camera.steer(|viewport| viewport.centred_on(at, size));
        }
    };
    let press = move |event: PointerEvent| {
        let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        steer(event);
    };
    let frame = move || {
        let Rect { x, y, width, height } = seen.get();
        format!("translate:{x:.1}px {y:.1}px;width:{width:.0}px;height:{height:.0}px")
    };
    let size = move || map.with(|map| format!("width:{}px;height:{}px", map.size.width, map.size.height));
    view! {
        <div
            class="minimap" title="The whole graph. Click or drag to move." aria-hidden="true"
            hidden=move || !is_needed.get() style=size on:pointerdown=press on:pointermove=steer
        >
            <svg>{spots}</svg>
            <div class="seen" style=frame></div>
        </div>
    }
}
