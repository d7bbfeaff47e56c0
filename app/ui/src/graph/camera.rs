use std::sync::Arc;
use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use planscope_page_model::client::Planned;
use planscope_page_model::{Size, Viewport};
use planscope_protocol::{Point, Rect, Tab};
use wasm_bindgen::prelude::*;

use crate::reactive::Timeout;
use crate::state::Page;

const STILL_AFTER: Duration = Duration::from_millis(200);

/// Decides which part of the graph is on screen.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) viewport: RwSignal<Viewport>,
    /// Whether a move is animated. One that follows the pointer is not.
    pub(super) glides: RwSignal<bool>,
    pub(super) size: RwSignal<Size>,
    /// Whether the viewport is still the one that `frame` chose. Only then may a resize choose another.
    is_framed: StoredValue<bool>,
    /// Whether the user is panning or zooming. The browser then moves the painted layer without repainting
    /// it.
    pub(super) is_moving: RwSignal<bool>,
    still_timer: Timeout,
    page: Page,
}

impl Camera {
    pub(super) fn new(page: Page, canvas: NodeRef<html::Div>) -> Self {
        let camera = Self {
            viewport: RwSignal::default(),
            glides: RwSignal::new(false),
            size: RwSignal::default(),
            is_framed: StoredValue::new(true),
            is_moving: RwSignal::new(false),
            still_timer: Timeout::default(),
            page,
        };
        canvas.on_load(move |canvas| camera.observe_size(canvas));
        Effect::new(move |last: Option<Option<Arc<Planned>>>| {
            let last = last.flatten();
            let shown = page.planner.shown.get().filter(|shown| !shown.scene.graph.nodes.is_empty());
            let Some(shown) = shown else { return last };
            untrack(|| camera.follow(&shown, last.as_deref()));
            Some(shown)
        });
        camera
    }

    /// Moves the viewport at the user's wish.
    pub(super) fn steer(self, change: impl FnOnce(Viewport) -> Viewport) {
        self.is_framed.set_value(false);
        self.go(change(self.viewport.get_untracked()), false);
        self.still_timer.start(STILL_AFTER, move || self.is_moving.set(false));
        self.is_moving.set(true);
    }

    pub(super) fn zoom(self, factor: f32) {
        let Size { width, height } = self.size.get_untracked();
        self.steer(|viewport| viewport.zoomed(factor, Point { x: width / 2.0, y: height / 2.0 }));
        self.glides.set(true);
    }

    pub(super) fn fit(self) {
        self.steer(|_| untrack(|| Viewport::fitting(&self.page.planner.scene().graph, self.size.get())));
        self.glides.set(true);
    }

    pub(super) fn bring_into_view(self, rect: Rect) {
        self.go(self.viewport.get_untracked().showing(rect, self.size.get_untracked()), true);
    }

    fn go(self, viewport: Viewport, glides: bool) {
        self.glides.set(glides);
        self.viewport.set(viewport);
    }

    /// Goes to the viewport with which the graph opens.
    fn frame(self, glides: bool) {
        self.is_framed.set_value(true);
        self.go(untrack(|| Viewport::opening(&self.page.planner.scene().graph, self.size.get())), glides);
    }

    /// Adjusts the viewport to a new plan. An edit leaves it alone, unless the picture is very different or
    /// has moved off screen.
    fn follow(self, shown: &Planned, last: Option<&Planned>) {
        let (viewport, size) = (self.viewport.get(), self.size.get());
        let Planned { scene, state, generation, .. } = shown;
        let same_view = last.filter(|last| (last.generation, last.state.tab) == (*generation, state.tab));
        let held = same_view.and_then(|last| {
            let mut refolded = state.folds.iter().filter(|&(key, is)| last.state.folds.get(key) != Some(is));
            refolded.find_map(|(key, _)| viewport.holding(&last.scene, scene, key, size))
        });
        if let Some(held) = held {
            self.is_framed.set_value(false);
            return self.go(held, true);
        }
        let is_on_screen = scene.graph.nodes.iter().any(|node| viewport.shows(node.rect, size));
        // A pass or a lesson's edit can change the picture's whole shape, and the learner should see all of
        // it.
        let has_lesson = self.page.document.lesson.read_untracked().is_some();
        let is_taught = state.tab == Tab::Passes || has_lesson || !state.spotlight.is_empty();
        let is_edit = |last: &Planned| {
            is_on_screen && last.state.neighbourhood == state.neighbourhood && scene.resembles(&last.scene)
        };
        if (is_taught && self.is_framed.get_value()) || !same_view.is_some_and(is_edit) {
            self.frame(same_view.is_some());
        }
    }

    fn observe_size(self, canvas: web_sys::HtmlDivElement) {
        let element = canvas.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            let size = Size { width: element.client_width() as f32, height: element.client_height() as f32 };
            // A hidden canvas has no size, and keeps its viewport for when it is back.
            if size.width > 0.0 && size != self.size.get_untracked() {
                self.size.set(size);
                if self.is_framed.get_value() {
                    self.frame(false);
                }
            }
        });
        if let Ok(observer) = web_sys::ResizeObserver::new(on_resize.into_js_value().unchecked_ref()) {
            observer.observe(&canvas);
        }
    }
}
