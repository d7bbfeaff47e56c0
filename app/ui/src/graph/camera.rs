use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use planscope_page_model::{Scene, Size, Viewport};
use planscope_protocol::{Point, Rect, Tab};
use wasm_bindgen::prelude::*;

use crate::state::Planner;

/// Decides which part of the graph is on screen.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) viewport: RwSignal<Viewport>,
    /// Whether a move is animated. One that follows the pointer is not.
    pub(super) glides: RwSignal<bool>,
    pub(super) size: RwSignal<Size>,
    /// Whether the user has not moved since the graph was framed, so a resize may frame it again.
    is_framed: StoredValue<bool>,
    /// A card that is being folded or unfolded, by fold key, and where it was on screen.
    anchor: StoredValue<Option<(String, Point)>>,
    planner: Planner,
}

/// What was drawn last: the document's generation, the tab and the graph.
type Picture = (u32, Tab, Arc<Scene>);

impl Camera {
    pub(super) fn new(planner: Planner, canvas: NodeRef<html::Div>) -> Self {
        let camera = Self {
            viewport: RwSignal::default(),
            glides: RwSignal::new(false),
            size: RwSignal::default(),
            is_framed: StoredValue::new(true),
            anchor: StoredValue::new(None),
            planner,
        };
        canvas.on_load(move |canvas| camera.observe_size(canvas));
        Effect::new(move |last: Option<Option<Picture>>| {
            let last = last.flatten();
            let Some(shown) = planner.shown.get().filter(|shown| !shown.scene.graph.nodes.is_empty()) else {
                return last;
            };
            let picture = (shown.generation, shown.state.tab, shown.scene.clone());
            untrack(|| camera.follow(&picture, last));
            Some(picture)
        });
        camera
    }

    pub(super) fn steer(self, change: impl FnOnce(Viewport) -> Viewport) {
        self.is_framed.set_value(false);
        self.go(change(self.viewport.get_untracked()), false);
    }

    pub(super) fn zoom(self, factor: f32) {
        let Size { width, height } = self.size.get_untracked();
        self.steer(|viewport| viewport.zoomed(factor, Point { x: width / 2.0, y: height / 2.0 }));
        self.glides.set(true);
    }

    pub(super) fn fit(self) {
        self.steer(|_| untrack(|| Viewport::fitting(&self.planner.scene().graph, self.size.get())));
        self.glides.set(true);
    }

    pub(super) fn bring_into_view(self, rect: Rect) {
        self.go(self.viewport.get_untracked().showing(rect, self.size.get_untracked()), true);
    }

    /// Keeps the user's place through the change of layout that folding `key` brings.
    pub(super) fn hold(self, key: &str, rect: Rect) {
        self.anchor.set_value(Some((key.to_owned(), self.viewport.get_untracked().to_screen(rect.centre()))));
    }

    fn go(self, viewport: Viewport, glides: bool) {
        self.glides.set(glides);
        self.viewport.set(viewport);
    }

    fn frame(self, glides: bool) {
        self.is_framed.set_value(true);
        self.go(untrack(|| Viewport::opening(&self.planner.scene().graph, self.size.get())), glides);
    }

    /// An edit leaves the viewport alone. Only a different picture, or one out of sight, is framed.
    fn follow(self, (generation, tab, scene): &Picture, last: Option<Picture>) {
        let (viewport, size) = (self.viewport.get(), self.size.get());
        let anchor = self.anchor.try_update_value(Option::take).flatten();
        if let Some((rect, was_at)) = anchor.and_then(|(key, was_at)| Some((scene.fold_rect(&key)?, was_at)))
        {
            let is_at = viewport.to_screen(rect.centre());
            return self.go(viewport.panned(was_at.x - is_at.x, was_at.y - is_at.y), true);
        }
        let same_view = last.filter(|last| (last.0, last.1) == (*generation, *tab));
        let is_in_sight = scene.graph.nodes.iter().any(|node| viewport.shows(node.rect, size));
        // A pass or a lesson's edit can change the picture's whole shape, and all of it is there to be seen.
        let is_taught = self.planner.shown.read().as_ref().is_some_and(|shown| {
            *tab == Tab::Passes || shown.state.attempt.is_some() || !shown.state.spotlight.is_empty()
        });
        if (is_taught && self.is_framed.get_value())
            || !same_view.as_ref().is_some_and(|last| is_in_sight && scene.resembles(&last.2))
        {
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
