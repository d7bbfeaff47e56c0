//! SVG paths for edges.

use planscope_protocol::Point;

const HEAD_LENGTH: f32 = 7.0;
const HEAD_HALF_WIDTH: f32 = 3.8;

/// The `d` attributes of one edge.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arrow {
    pub line: String,
    pub head: String,
}

impl Arrow {
    /// Takes [`planscope_protocol::Edge::points`]. The line stops where the head begins.
    pub fn along(points: &[Point]) -> Self {
        let [start, between @ .., tip] = points else { return Self::default() };
        let distance = |point: &Point| (tip.x - point.x).hypot(tip.y - point.y);
        let Some(from) = points.iter().rev().find(|point| distance(point) > 0.1) else {
            return Self::default();
        };
        let (dx, dy) = ((tip.x - from.x) / distance(from), (tip.y - from.y) / distance(from));
        let base = Point { x: tip.x - dx * HEAD_LENGTH, y: tip.y - dy * HEAD_LENGTH };
        let corner = |side: f32| Point { x: base.x - dy * side, y: base.y + dx * side };

        let text = |point: &Point| format!("{:.1} {:.1}", point.x, point.y);
        let curves: Vec<String> = between.iter().chain([&base]).map(text).collect();
        Self {
            line: format!("M{}C{}", text(start), curves.join(" ")),
            head: format!(
                "M{}L{}L{}Z",
                text(tip),
                text(&corner(-HEAD_HALF_WIDTH)),
                text(&corner(HEAD_HALF_WIDTH))
            ),
        }
    }
}
