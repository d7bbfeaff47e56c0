//! SVG paths for edges.

use std::fmt::{self, Display, Formatter, Write};

use planscope_protocol::Point;

const HEAD_LENGTH: f32 = 7.0;
const HEAD_HALF_WIDTH: f32 = 3.8;

/// The SVG path data (`d`) for the line and the head of one arrow.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arrow {
    pub line: String,
    pub head: String,
}

impl Arrow {
    /// The arrow along an edge's [`planscope_protocol::Edge::points`]. The line stops where the head begins.
    pub fn along(points: &[Point]) -> Self {
        let [start, between @ .., tip] = points else { return Self::default() };
        let distance = |point: &Point| (tip.x - point.x).hypot(tip.y - point.y);
        let Some(from) = points.iter().rev().find(|point| distance(point) > 0.1) else {
            return Self::default();
        };
        let (dx, dy) = ((tip.x - from.x) / distance(from), (tip.y - from.y) / distance(from));
        let base = Point { x: tip.x - dx * HEAD_LENGTH, y: tip.y - dy * HEAD_LENGTH };
        let corner = |side: f32| Point { x: base.x - dy * side, y: base.y + dx * side };

        let curves =
            ["C"].into_iter().chain(std::iter::repeat(" ")).zip(between.iter().copied().chain([base]));
        Self {
            line: path([("M", *start)].into_iter().chain(curves)),
            head: path([("M", *tip), ("L", corner(-HEAD_HALF_WIDTH)), ("L", corner(HEAD_HALF_WIDTH))]) + "Z",
        }
    }
}

/// Each point comes with the command or space that goes before it.
fn path(points: impl IntoIterator<Item = (&'static str, Point)>) -> String {
    let mut path = String::new();
    for (before, Point { x, y }) in points {
        let _ = write!(path, "{before}{} {}", Tenths(x), Tenths(y));
    }
    path
}

/// Prints like `{:.1}`, but faster by using integers. A large picture has millions of coordinates.
struct Tenths(f32);

impl Display for Tenths {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let tenths = (f64::from(self.0) * 10.0).round_ties_even() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        write!(out, "{sign}{}.{}", size / 10, size % 10)
    }
}
