//! Wheel, drag and pinch, as in a map.

use leptos::prelude::*;
use planscope_protocol::Point;
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use super::camera::Camera;
use crate::browser::closest;

/// A press that moves less than this is a click.
const MIN_DRAG_PIXELS: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Gestures {
    camera: Camera,
    /// The pointers that are down, by id.
    pointers: StoredValue<Vec<(i32, Point)>>,
    /// Whether the latest press became a drag, in which case the click that ends it means nothing.
    pub(super) dragged: StoredValue<bool>,
}

impl Gestures {
    pub(super) fn new(camera: Camera) -> Self {
        Self { camera, pointers: StoredValue::default(), dragged: StoredValue::new(false) }
    }

    pub(super) fn press(self, event: &PointerEvent) {
        if event.is_primary() {
            self.pointers.write_value().clear();
            self.dragged.set_value(false);
        }
        if event.button() <= 1 {
            self.pointers.write_value().push((event.pointer_id(), position(event)));
        }
    }

    pub(super) fn release(self, event: &PointerEvent) {
        self.pointers.write_value().retain(|(id, _)| *id != event.pointer_id());
    }

    pub(super) fn drag(self, event: &PointerEvent) {
        let mut pointers = self.pointers.write_value();
        let Some(index) = pointers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        let (from, to) = (pointers[index].1, position(event));
        if event.buttons() == 0 || !self.dragged.get_value() && distance(from, to) < MIN_DRAG_PIXELS {
            return;
        }
        // The pointer is captured only once it drags, so that a plain click still reaches the node under it.
        self.dragged.set_value(true);
        let _ = closest(event, ".canvas").map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        pointers[index].1 = to;
        match pointers.iter().find(|(id, _)| *id != event.pointer_id()) {
            Some(&(_, other)) => {
                let factor = distance(other, to).max(1.0) / distance(other, from).max(1.0);
                // A pinch zooms about the other finger, and then pans so that the graph follows the midpoint
                // of the two.
                let left_over = |from: f32, to: f32, other: f32| (to - other - (from - other) * factor) / 2.0;
                let (dx, dy) = (left_over(from.x, to.x, other.x), left_over(from.y, to.y, other.y));
                self.camera.steer(|viewport| viewport.zoomed(factor, other).panned(dx, dy));
            }
            None => self.camera.steer(|viewport| viewport.panned(to.x - from.x, to.y - from.y)),
        }
    }

    pub(super) fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 24.0 };
        let (dx, dy) = (event.delta_x() as f32 * unit, event.delta_y() as f32 * unit);
        if dx.abs() > dy.abs() {
            return self.camera.steer(|viewport| viewport.panned(-dx, 0.0));
        }
        // A pinch on a trackpad arrives as small steps with the control key set.
        let rate = if event.ctrl_key() { 0.01 } else { 0.002 };
        self.camera.steer(|viewport| viewport.zoomed((-dy * rate).clamp(-0.4, 0.4).exp(), position(event)));
    }
}

/// Where the pointer is, from the canvas's top left corner.
pub(super) fn position(event: &MouseEvent) -> Point {
    let corner = closest(event, ".canvas").map(|canvas| canvas.get_bounding_client_rect());
    let (left, top) = corner.map_or((0.0, 0.0), |corner| (corner.left() as f32, corner.top() as f32));
    Point { x: event.client_x() as f32 - left, y: event.client_y() as f32 - top }
}

fn distance(a: Point, b: Point) -> f32 {
    (a.x - b.x).hypot(a.y - b.y)
}
