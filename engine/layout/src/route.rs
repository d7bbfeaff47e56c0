//! Routes the edges. They run straight down inside a wave and curve only in the gaps, so they never cross a node.

use crate::bands::Bands;
use crate::columns::Columns;
use crate::layers::{Course, Layers};
use crate::place::MARGIN;
use crate::waves::Waves;
use crate::{Diagram, Point, Route};

const PORT_GAP: f64 = 16.0;
/// The fraction of a node's side over which its ports, the points where edges attach, may spread.
const PORT_SHARE: f64 = 0.6;
const CORNER: f64 = 8.0;
/// The length of the straight end of an edge, which keeps the arrowhead square to the node.
const STUB: f64 = 7.0;
/// How far apart two edges between the same nodes run when they point opposite ways.
const RETURN_SHIFT: f64 = 4.0;

/// The routes, and the width of the drawing with any edges that go round its outside.
pub(crate) fn all(
    diagram: &Diagram,
    waves: &Waves,
    layers: &Layers,
    columns: &Columns,
    bands: &Bands,
    width: f64,
) -> (Vec<Route>, f64) {
    let router = Router::new(layers, columns, bands, width);
    let routes = diagram.edges.iter().zip(&layers.courses).map(|(&edge, course)| {
        let (upper, lower) = waves.downward(edge);
        let backward = lower == edge.0;
        let mut points = router.route(upper, lower, course, backward).0;
        if backward {
            points.reverse();
        }
        Route { points, backward }
    });
    let outside = layers.courses.iter().any(|course| matches!(course, Course::Outside));
    (routes.collect(), if outside { width + MARGIN } else { width })
}

struct Router<'a> {
    layers: &'a Layers,
    columns: &'a Columns,
    bands: &'a Bands,
    outside: f64,
    /// For each node, the `x` of the items that it links to in the row above, sorted and without repeats.
    above: Vec<Vec<f64>>,
    below: Vec<Vec<f64>>,
    /// For each item, the last of the consecutive items that lie straight below it. A route skips such a run in one
    /// go.
    straight_until: Vec<usize>,
}

impl<'a> Router<'a> {
    fn new(layers: &'a Layers, columns: &'a Columns, bands: &'a Bands, outside: f64) -> Self {
        let mut straight_until: Vec<usize> = (0..layers.items.len()).collect();
        for item in (1..layers.items.len()).rev() {
            if columns.x(item - 1) == columns.x(item) {
                straight_until[item - 1] = straight_until[item];
            }
        }
        let (above, below) = (Vec::new(), Vec::new());
        let mut router = Self { layers, columns, bands, outside, above, below, straight_until };
        router.above = router.neighbour_positions(&layers.above, Self::exit_line);
        router.below = router.neighbour_positions(&layers.below, Self::entry_line);
        router
    }

    fn neighbour_positions(&self, neighbours: &[Vec<usize>], line: fn(&Self, usize) -> f64) -> Vec<Vec<f64>> {
        let positions = |items: &Vec<usize>| {
            let mut positions: Vec<f64> = items.iter().map(|&item| line(self, item)).collect();
            positions.sort_unstable_by(f64::total_cmp);
            positions.dedup();
            positions
        };
        neighbours.iter().take(self.bands.nodes.len()).map(positions).collect()
    }

    /// The `x` at which edges to the item enter its wave, before they spread over ports.
    fn entry_line(&self, item: usize) -> f64 {
        self.columns.x(item)
            + self.columns.lanes.get(item).copied().flatten().map_or(0.0, |lanes| lanes.arriving)
    }

    fn exit_line(&self, item: usize) -> f64 {
        self.columns.x(item)
            + self.columns.lanes.get(item).copied().flatten().map_or(0.0, |lanes| lanes.leaving)
    }

    /// The `x` at which the link to `other` attaches to the node. Links spread along the side in the order of their
    /// other ends, `others`.
    fn port(&self, node: usize, others: &[f64], other: f64) -> f64 {
        let rect = &self.bands.nodes[node];
        // A node too small for two ports, such as a junction, has one in the middle.
        let span = if rect.width < PORT_GAP { 0.0 } else { rect.width * PORT_SHARE };
        let gaps = others.len().saturating_sub(1) as f64;
        let index = (others.partition_point(|&x| x < other) as f64).min(gaps);
        rect.centre().x + (index - gaps / 2.0) * PORT_GAP.min(span / gaps.max(1.0))
    }

    fn route(&self, upper: usize, lower: usize, course: &Course, backward: bool) -> Spline {
        let shift = if backward { RETURN_SHIFT } else { 0.0 };
        let (first_row, last_row) = (self.layers.row_of[upper], self.layers.row_of[lower]);
        match course {
            Course::SelfLoop => self.self_loop(upper),
            Course::Outside => {
                let mut path = self.leave(upper, self.outside, shift);
                self.cross_gap(&mut path, first_row, self.outside);
                self.arrive(&mut path, lower, self.outside, shift);
                path
            }
            Course::Through(items) => {
                let (next, previous) =
                    if items.is_empty() { (lower, upper) } else { (items.start, items.end - 1) };
                let mut path = self.leave(upper, self.entry_line(next), shift);
                let mut item = items.start;
                while item < items.end {
                    self.cross_gap(&mut path, self.layers.row_of[item] - 1, self.columns.x(item));
                    item = self.straight_until[item] + 1;
                }
                debug_assert_eq!(last_row - first_row, items.len() + 1);
                self.arrive(&mut path, lower, self.exit_line(previous), shift);
                path
            }
        }
    }

    fn leave(&self, node: usize, towards: f64, shift: f64) -> Spline {
        let rect = &self.bands.nodes[node];
        if self.columns.lanes[node].is_none() {
            let x = self.port(node, &self.below[node], towards) + shift;
            return Spline(vec![Point { x, y: rect.bottom() }]);
        }
        let corner = Point { x: self.exit_line(node), y: rect.centre().y + shift };
        let mut path = Spline(vec![Point { x: rect.right(), ..corner }]);
        path.line(Point { x: (corner.x - CORNER).max(rect.right()), ..corner });
        path.bend(corner, Point { y: corner.y + CORNER, ..corner });
        path
    }

    fn arrive(&self, path: &mut Spline, node: usize, from: f64, shift: f64) {
        let rect = &self.bands.nodes[node];
        let row_above = self.layers.row_of[node] - 1;
        if self.columns.lanes[node].is_none() {
            let x = self.port(node, &self.above[node], from) + shift;
            self.cross_gap(path, row_above, x);
            return path.line(Point { x, y: rect.y });
        }
        let corner = Point { x: self.entry_line(node), y: rect.centre().y + shift };
        self.cross_gap(path, row_above, corner.x);
        path.line(Point { y: corner.y - CORNER, ..corner });
        path.bend(corner, Point { x: (corner.x + CORNER).min(rect.x), ..corner });
        path.line(Point { x: rect.x, ..corner });
    }

    /// Extends the path down to the gap below `row`, and curves across the gap to `x`.
    fn cross_gap(&self, path: &mut Spline, row: usize, x: f64) {
        let start = Point { x: path.end().x, y: self.bands.bottoms[row] };
        if start.x != x {
            let end = Point { x, y: self.bands.tops[row + 1] - STUB };
            let y = start.y.midpoint(end.y);
            path.line(start);
            path.0.extend([Point { y, ..start }, Point { y, ..end }, end]);
        }
    }

    fn self_loop(&self, node: usize) -> Spline {
        let rect = &self.bands.nodes[node];
        let (x, y, reach) = (rect.right(), rect.centre().y, rect.height / 4.0);
        let at = |right: f64, down: f64| Point { x: x + right, y: y + down };
        Spline(vec![at(0.0, -reach), at(18.0, -reach), at(18.0, reach), at(0.0, reach)])
    }
}

/// A chain of cubic curves, as in [`Route::points`].
struct Spline(Vec<Point>);

impl Spline {
    fn end(&self) -> Point {
        self.0.last().copied().unwrap_or_default()
    }

    fn line(&mut self, to: Point) {
        let from = self.end();
        if from != to {
            let middle = Point { x: from.x.midpoint(to.x), y: from.y.midpoint(to.y) };
            self.0.extend([middle, middle, to]);
        }
    }

    fn bend(&mut self, corner: Point, to: Point) {
        self.0.extend([corner, corner, to]);
    }
}
