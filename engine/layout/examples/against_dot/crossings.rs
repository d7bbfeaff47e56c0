//! Counts crossings from the drawn curves alone, so that any two layouts are counted alike.

use std::collections::HashSet;

use planscope_layout::Point;

/// An edge's nodes, and its chain of cubic Bézier curves.
pub(crate) type Curve = ((usize, usize), Vec<Point>);

const STEPS: u8 = 8;

struct Segment {
    edge: usize,
    top: Point,
    bottom: Point,
}

/// Counts the pairs of edges that cross and have no node in common. Crossing a trunk counts once for each edge in
/// it.
pub(crate) fn count(curves: &[Curve]) -> usize {
    let mut segments: Vec<Segment> = Vec::new();
    for (edge, (_, points)) in curves.iter().enumerate() {
        let samples: Vec<Point> = points.windows(4).step_by(3).flat_map(samples).collect();
        segments.extend(samples.windows(2).map(|ends| {
            let first = usize::from(ends[0].y > ends[1].y);
            Segment { edge, top: ends[first], bottom: ends[1 - first] }
        }));
    }
    segments.sort_by(|a, b| a.top.y.total_cmp(&b.top.y));
    let mut pairs = HashSet::new();
    for (index, one) in segments.iter().enumerate() {
        let (from, to) = curves[one.edge].0;
        for other in segments[index + 1..].iter().take_while(|other| other.top.y <= one.bottom.y) {
            let ends = curves[other.edge].0;
            if straddles(one, other)
                && straddles(other, one)
                && ![ends.0, ends.1].iter().any(|&end| end == from || end == to)
            {
                pairs.insert((one.edge.min(other.edge), one.edge.max(other.edge)));
            }
        }
    }
    pairs.len()
}

fn samples(curve: &[Point]) -> impl Iterator<Item = Point> {
    (0..=STEPS).map(move |step| {
        let t = f64::from(step) / f64::from(STEPS);
        let towards = |a: Point, b: Point| Point { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
        let [a, b, c] = [0, 1, 2].map(|index| towards(curve[index], curve[index + 1]));
        towards(towards(a, b), towards(b, c))
    })
}

/// Whether the ends of `other` lie on both sides of the line through `one`.
fn straddles(one: &Segment, other: &Segment) -> bool {
    let (dx, dy) = (one.bottom.x - one.top.x, one.bottom.y - one.top.y);
    let is_left = |point: Point| dx * (point.y - one.top.y) > dy * (point.x - one.top.x);
    is_left(other.top) != is_left(other.bottom)
}
