//! The whole graph in a corner of the canvas.

use std::collections::BTreeMap;

use planscope_protocol::{Graph, Point, Rect};

use crate::Size;

const MAX_SIZE: Size = Size { width: 128.0, height: 112.0 };
/// The map of a long, thin graph is stretched to this many pixels across, or it would be a line.
const MIN_SIDE: f32 = 36.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Minimap {
    pub size: Size,
    /// The factors from the graph's pixels to the map's, for each axis.
    scale: Point,
}

impl Minimap {
    pub fn of(graph: &Graph) -> Self {
        let (width, height) = (graph.width.max(1.0), graph.height.max(1.0));
        let even = (MAX_SIZE.width / width).min(MAX_SIZE.height / height);
        let side = |length: f32| (length * even).max(MIN_SIDE).round();
        let size = Size { width: side(width), height: side(height) };
        Self { size, scale: Point { x: size.width / width, y: size.height / height } }
    }

    /// Converts a rectangle of the graph to one inside the map, at least `min_side` pixels wide and high.
    pub fn place(&self, rect: Rect, min_side: f32) -> Rect {
        let span = |start: f32, length: f32, scale: f32, whole: f32| {
            let (first, last) = ((start * scale).max(0.0), ((start + length) * scale).min(whole));
            (first.min(whole - min_side), (last - first).max(min_side))
        };
        let (x, width) = span(rect.x, rect.width, self.scale.x, self.size.width);
        let (y, height) = span(rect.y, rect.height, self.scale.y, self.size.height);
        Rect { x, y, width, height }
    }

    pub fn to_graph(&self, point: Point) -> Point {
        Point {
            x: point.x.clamp(0.0, self.size.width) / self.scale.x,
            y: point.y.clamp(0.0, self.size.height) / self.scale.y,
        }
    }

    /// The index and rectangle of one node for each square of 2 by 2 pixels, so that a huge graph draws few.
    pub fn spots(&self, graph: &Graph) -> Vec<(usize, Rect)> {
        let mut spots = BTreeMap::new();
        for (index, node) in graph.nodes.iter().enumerate() {
            let spot = |length: f32, scale: f32| (length * scale) as u32 / 2;
            spots.entry((spot(node.rect.x, self.scale.x), spot(node.rect.y, self.scale.y))).or_insert(index);
        }
        spots.into_values().map(|index| (index, self.place(graph.nodes[index].rect, 2.0))).collect()
    }
}
