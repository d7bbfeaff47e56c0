use std::cmp::Reverse;

use planscope_protocol::{Direction, Graph, Point, Rect};

use crate::IndexedScene;

const SCALES: (f32, f32) = (0.02, 2.5);
/// Below this, the text on a card is hard to read.
const READABLE_SCALE: f32 = 0.78;
/// A graph opens whole if that needs no smaller scale than this.
const WHOLE_GRAPH_SCALE: f32 = 0.68;
const MARGIN: f32 = 16.0;

/// Which part of the graph is on screen: a point is drawn at `point * scale + (x, y)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewport {
    pub x: f32,
    pub y: f32,
    pub scale: f32,
}

/// The size of the canvas, in CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, scale: 1.0 }
    }
}

impl Viewport {
    /// The viewport that shows the whole graph, centred and never enlarged.
    pub fn fitting(graph: &Graph, size: Size) -> Self {
        let room = |canvas: f32, content: f32| (canvas - 2.0 * MARGIN) / content.max(1.0);
        let scale = room(size.width, graph.width).min(room(size.height, graph.height)).clamp(SCALES.0, 1.0);
        let centre = Point { x: graph.width / 2.0, y: graph.height / 2.0 };
        Self { scale, ..Self::default() }.centred_on(centre, size)
    }

    /// The first viewport for a graph: all of it if its text is then readable, and otherwise its beginning.
    pub fn opening(graph: &Graph, size: Size) -> Self {
        let whole = Self::fitting(graph, size);
        if whole.scale >= WHOLE_GRAPH_SCALE {
            return whole;
        }
        let (scale, is_down) = (READABLE_SCALE, graph.direction == Direction::Down);
        let along = |rect: &Rect| if is_down { rect.y } else { rect.x };
        // Centre on the node of the first wave that most others wait for, as it says most about the rest.
        let mut followers = vec![0; graph.nodes.len()];
        graph.edges.iter().for_each(|edge| followers[edge.from as usize] += 1);
        let first_wave_end = graph.waves.first().map_or(f32::INFINITY, |wave| wave.end);
        let early = graph.nodes.iter().zip(followers).filter(|(node, _)| along(&node.rect) < first_wave_end);
        let first = early.min_by_key(|(node, followers)| (Reverse(*followers), along(&node.rect) as u32));
        let centre = first.map(|(node, _)| node.rect).unwrap_or_default().centre();
        let focus = if is_down { Point { y: 0.0, ..centre } } else { Point { x: 0.0, ..centre } };
        let offset = |canvas: f32, content: f32, focus: f32| match canvas - content * scale {
            spare if spare >= 0.0 => spare / 2.0,
            spare => (canvas / 2.0 - focus * scale).clamp(spare - MARGIN, MARGIN),
        };
        let (x, y) = (offset(size.width, graph.width, focus.x), offset(size.height, graph.height, focus.y));
        Self { x, y, scale }
    }

    pub fn panned(self, dx: f32, dy: f32) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Zoomed by `factor`, with what is under the screen point `anchor` staying there.
    pub fn zoomed(self, factor: f32, anchor: Point) -> Self {
        let scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        let ratio = scale / self.scale;
        Self { x: anchor.x - (anchor.x - self.x) * ratio, y: anchor.y - (anchor.y - self.y) * ratio, scale }
    }

    pub fn to_screen(self, point: Point) -> Point {
        Point { x: point.x * self.scale + self.x, y: point.y * self.scale + self.y }
    }

    /// Keeps the user's place when the fold `key` opens or closes: its first card stays where it was on
    /// screen.
    pub fn holding(self, old: &IndexedScene, new: &IndexedScene, key: &str, size: Size) -> Option<Self> {
        let [was, is] = [old, new].map(|scene| scene.first_in(scene.fold_rect(key)?));
        let (was_at, is_at) = (self.to_screen(was?.centre()), self.to_screen(is?.centre()));
        Some(self.panned(was_at.x - is_at.x, was_at.y - is_at.y).showing(is?, size))
    }

    /// The part of the graph's plane that is on screen.
    pub fn seen(self, size: Size) -> Rect {
        let [x, y, width, height] =
            [-self.x, -self.y, size.width, size.height].map(|length| length / self.scale);
        Rect { x, y, width, height }
    }

    pub fn centred_on(self, point: Point, size: Size) -> Self {
        let centre = self.to_screen(point);
        self.panned(size.width / 2.0 - centre.x, size.height / 2.0 - centre.y)
    }

    /// Whether `rect` is drawn under the screen point.
    pub fn puts_under(self, rect: Rect, at: Point) -> bool {
        let corner = self.to_screen(Point { x: rect.x, y: rect.y });
        (0.0..=rect.width * self.scale).contains(&(at.x - corner.x))
            && (0.0..=rect.height * self.scale).contains(&(at.y - corner.y))
    }

    pub fn shows(self, rect: Rect, size: Size) -> bool {
        let corner = self.to_screen(Point { x: rect.x, y: rect.y });
        (0.0..=size.width - rect.width * self.scale).contains(&corner.x)
            && (0.0..=size.height - rect.height * self.scale).contains(&corner.y)
    }

    /// Unchanged if `rect` is on screen, and otherwise centred on it.
    pub fn showing(self, rect: Rect, size: Size) -> Self {
        if self.shows(rect, size) { self } else { self.centred_on(rect.centre(), size) }
    }
}
