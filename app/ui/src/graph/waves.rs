use leptos::prelude::*;
use planscope_protocol::{Direction, Point, Tab};

use super::camera::Camera;
use crate::state::page;

/// More bands than this on screen are stripes too thin to tell apart.
const MAX_WAVES: usize = 48;

/// The bands are drawn in screen space, so that they span the canvas and their labels stay in view.
#[component]
pub(super) fn Waves(camera: Camera) -> impl IntoView {
    let planner = page().planner;
    let on_screen = Memo::new(move |_| {
        let Some(shown) = planner.shown.get().filter(|shown| shown.state.tab == Tab::ApplyOrder) else {
            return 0..0;
        };
        let (graph, seen) = (&shown.scene.graph, camera.viewport.get().seen(camera.size.get()));
        if graph.waves.len() <= MAX_WAVES / 2 {
            return 0..graph.waves.len();
        }
        let (start, length) =
            if graph.direction == Direction::Down { (seen.y, seen.height) } else { (seen.x, seen.width) };
        let first = graph.waves.partition_point(|wave| wave.end < start);
        let end = graph.waves.partition_point(|wave| wave.start <= start + length);
        if end > first + MAX_WAVES { 0..0 } else { first..end }
    });
    let band = move |index: usize| {
        let style = move || {
            let (scene, viewport) = (planner.scene(), camera.viewport.get());
            let wave = scene.graph.waves.get(index).copied().unwrap_or_default();
            let start = viewport.to_screen(Point { x: wave.start, y: wave.start });
            let length = (wave.end - wave.start) * viewport.scale;
            match scene.graph.direction {
                Direction::Down => {
                    format!("translate:0 {:.0}px;height:{length:.0}px;left:0;right:0", start.y)
                }
                Direction::Right => format!("translate:{:.0}px;width:{length:.0}px;top:0;bottom:0", start.x),
            }
        };
        view! { <div class="wave" class:shaded=index.is_multiple_of(2) style=style><span>"Wave "{index + 1}</span></div> }
    };
    view! { <div class="waves" aria-hidden="true"><For each=move || on_screen.get() key=|index| *index children=band /></div> }
}
