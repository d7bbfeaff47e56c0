//! Decides which parts of a large graph get DOM elements of their own. The rest is *sketched*: drawn as plain
//! shapes in a few SVG paths.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use planscope_protocol::{Edge, Rect};

use crate::scene::bounds;
use crate::{IndexedScene, SelectionChain, Size, Viewport};

/// Below this scale no text can be read, so a large graph is a sketch.
const MIN_DETAILED_SCALE: f32 = 0.45;
const MAX_CARDS: usize = 600;
const MAX_ARROWS: usize = 200;
const MAX_BOXES: usize = 60;
/// Creating more elements of one kind than this would hold up a frame.
const NEW_PER_FRAME: usize = 12;
/// More lines than this are a grey blur that says nothing, and is slow to paint.
const MAX_SKETCHED_CURVES: usize = 600;
/// If more edges than this cross the area, only those with both ends in it get elements. The browser would
/// paint the whole length of the others.
const DENSE_EDGE_COUNT: usize = 300;

/// The part of the graph that is on screen or about to be. It moves in steps, so that most frames of a pan
/// change nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct VisibleArea {
    area: Rect,
    /// Whether the zoom is close enough for text to be read.
    is_near: bool,
    /// The width of sketched lines, in the graph's pixels. On screen it is just under one pixel, which
    /// browsers paint far faster.
    line_width: f32,
}

impl VisibleArea {
    pub fn around(viewport: Viewport, size: Size) -> Self {
        let is_near = viewport.scale >= MIN_DETAILED_SCALE;
        let pixel = viewport.scale.recip().log2().floor().exp2();
        let step = pixel * if is_near { 96.0 } else { 384.0 };
        let seen = viewport.seen(size);
        let span = |start: f32, length: f32| {
            let first = ((start / step).floor() - 1.0) * step;
            (first, (((start + length) / step).ceil() + 1.0) * step - first)
        };
        let ((x, width), (y, height)) = (span(seen.x, seen.width), span(seen.y, seen.height));
        Self { area: Rect { x, y, width, height }, is_near, line_width: pixel }
    }

    fn meets(&self, rect: Rect) -> bool {
        let area = self.area;
        rect.x <= area.x + area.width
            && area.x <= rect.x + rect.width
            && rect.y <= area.y + area.height
            && area.y <= rect.y + rect.height
    }
}

/// What is drawn of a graph in one frame.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct VisibleSet {
    /// The ids of nodes, the keys of edges and the fold keys of boxes that have elements.
    pub cards: Vec<String>,
    pub arrows: Vec<String>,
    pub boxes: Vec<String>,
    /// The indexes of the nodes and boxes in the visible area that have no elements.
    pub sketched_cards: Vec<usize>,
    pub sketched_boxes: Vec<usize>,
    /// SVG paths of the edges that have no elements: those in the selection's chain, and the rest.
    pub lit_lines: String,
    pub lines: String,
    pub line_width: f32,
    /// Whether more elements are due, so that the set must be computed again in the next frame.
    pub is_growing: bool,
}

impl VisibleSet {
    pub fn new(
        scene: &IndexedScene,
        window: VisibleArea,
        chain: Option<&SelectionChain>,
        last: &Self,
    ) -> Self {
        let graph = &scene.graph;
        if scene.is_small() {
            let arrows = graph.edges.iter().map(|edge| scene.key_of(edge)).collect();
            return Self {
                cards: newcomers_last(graph.nodes.iter().map(|node| node.id.clone()).collect(), &last.cards),
                arrows: newcomers_last(arrows, &last.arrows),
                boxes: graph.modules.iter().map(|module| module.fold_key.clone()).collect(),
                ..Self::default()
            };
        }
        let mut visible = Self::default();
        let is_in: Vec<bool> = graph.nodes.iter().map(|node| window.meets(node.rect)).collect();
        let nodes: Vec<usize> = (0..is_in.len()).filter(|&node| is_in[node]).collect();
        let room = |most: usize| if window.is_near && nodes.len() <= MAX_CARDS { most } else { 0 };

        let mut cards = ElementBudget::new(&last.cards, room(MAX_CARDS));
        visible.sketched_cards = nodes.clone();
        visible.sketched_cards.retain(|&node| !cards.admits(|| graph.nodes[node].id.clone()));

        let mut boxes = ElementBudget::new(&last.boxes, room(MAX_BOXES));
        visible.sketched_boxes.extend((0..graph.modules.len()).filter(|&index| {
            let module = &graph.modules[index];
            window.meets(module.rect) && !boxes.admits(|| module.fold_key.clone())
        }));

        // Edges with both ends in view get their elements first, as the user is most likely to point at them.
        let ends_in = |edge: &Edge| u8::from(is_in[edge.from as usize]) + u8::from(is_in[edge.to as usize]);
        let passing = graph.edges.iter().zip(&scene.edge_bounds).filter(|(_, bounds)| window.meets(**bounds));
        let passing: Vec<&Edge> = passing.map(|(edge, _)| edge).collect();
        let mut arrows = ElementBudget::new(&last.arrows, room(MAX_ARROWS));
        let (mut lit, mut rest) = (SketchedCurves::default(), SketchedCurves::default());
        for ends in [2, 1, 0] {
            for &edge in passing.iter().filter(|edge| ends_in(edge) == ends) {
                let is_lit = chain.is_some_and(|chain| chain.has_edge(edge));
                let least_ends = if passing.len() > DENSE_EDGE_COUNT && !is_lit { 2 } else { 1 };
                if ends < least_ends || !arrows.admits(|| scene.key_of(edge)) {
                    if is_lit { &mut lit } else { &mut rest }.add(edge, window);
                }
            }
        }
        Self {
            is_growing: cards.is_growing || boxes.is_growing || arrows.is_growing,
            cards: newcomers_last(cards.admitted, &last.cards),
            arrows: newcomers_last(arrows.admitted, &last.arrows),
            // Boxes keep the graph's order, because an inner box must be painted after the one around it.
            boxes: boxes.admitted,
            lit_lines: lit.path(window),
            lines: rest.path(window),
            line_width: window.line_width,
            ..visible
        }
    }
}

/// Limits the elements of one kind: it admits those that the last frame had, and a few new ones.
struct ElementBudget<'a> {
    known: HashSet<&'a str>,
    admitted: Vec<String>,
    room: usize,
    newcomers: usize,
    is_growing: bool,
}

impl<'a> ElementBudget<'a> {
    fn new(known: &'a [String], room: usize) -> Self {
        let known = known.iter().map(String::as_str).collect();
        Self { known, admitted: Vec::new(), room, newcomers: 0, is_growing: false }
    }

    fn admits(&mut self, key: impl FnOnce() -> String) -> bool {
        let Some(room) = self.room.checked_sub(1) else { return false };
        self.room = room;
        let key = key();
        if !self.known.contains(key.as_str()) {
            self.newcomers += 1;
            if self.newcomers > NEW_PER_FRAME {
                self.is_growing = true;
                return false;
            }
        }
        self.admitted.push(key);
        true
    }
}

/// Sorts new keys after the known ones, which keep their order. Leptos moves every element that follows a new
/// one, and the browser then fades those in where they should glide.
pub(crate) fn newcomers_last(mut keys: Vec<String>, known: &[String]) -> Vec<String> {
    let places: HashMap<&String, usize> = known.iter().zip(0..).collect();
    keys.sort_by_cached_key(|key| places.get(key).copied().unwrap_or(usize::MAX));
    keys
}

/// Bézier curves in whole pixels. Edges often run together, so a set removes many repeats.
#[derive(Default)]
struct SketchedCurves {
    curves: BTreeSet<[i32; 8]>,
    /// How many curves were added, repeats included.
    gathered: usize,
}

impl SketchedCurves {
    fn is_full(&self) -> bool {
        self.curves.len() > MAX_SKETCHED_CURVES || self.gathered > 10 * MAX_SKETCHED_CURVES
    }

    /// An edge is taken whole or not at all, as a part of one would lead nowhere.
    fn add(&mut self, edge: &Edge, window: VisibleArea) {
        if self.is_full() {
            return;
        }
        for curve in edge.points.windows(4).step_by(3).filter(|curve| window.meets(bounds(curve))) {
            self.curves.insert(std::array::from_fn(|at| [curve[at / 2].x, curve[at / 2].y][at % 2] as i32));
            self.gathered += 1;
        }
    }

    /// If there are too many lines, a close view draws the first of them, and a far view draws none.
    fn path(self, window: VisibleArea) -> String {
        if self.is_full() && !window.is_near {
            return String::new();
        }
        let mut path = String::new();
        for [a, b, c, d, e, f, g, h] in self.curves {
            let _ = if a == g || b == h {
                write!(path, "M{a} {b} {g} {h}")
            } else {
                write!(path, "M{a} {b}C{c} {d} {e} {f} {g} {h}")
            };
        }
        path
    }
}

/// One SVG path of many rectangles, in whole units.
pub fn rectangles(rects: impl IntoIterator<Item = Rect>) -> String {
    let mut path = String::new();
    for Rect { x, y, width, height } in rects {
        let [x, y, width, height] = [x, y, width, height].map(|length| length as i32);
        let _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
    }
    path
}
