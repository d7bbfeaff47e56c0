//! Diagrams for tests: plain ones from a list of edges, and random ones from a seed.

use planscope_layout::{Cluster, Diagram, Direction, Node, Size};

pub(crate) fn diagram(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Diagram {
    let node = Node { size: Size { width: 180.0, height: 50.0 }, ..Node::default() };
    Diagram { nodes: vec![node; count], edges: edges.into_iter().collect(), ..Diagram::default() }
}

pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn size(&mut self, width: usize, height: usize) -> Size {
        Size { width: (60 + self.below(width)) as f64, height: (24 + self.below(height)) as f64 }
    }

    /// An index below `bound`, or none.
    fn pick(&mut self, bound: usize) -> Option<usize> {
        self.below(bound + 1).checked_sub(1)
    }
}

/// A diagram with a random mix of sizes, nested clusters, previous ranks and directions. Every third seed has
/// cycles, and every hundredth is large enough for deep stacks and long trunks.
pub(crate) fn random(seed: u64) -> Diagram {
    let mut random = Random(seed);
    let count = if seed % 100 == 2 { 400 } else { 1 + random.below(60) };
    let clusters: Vec<Cluster> = (0..random.below(7))
        .map(|index| Cluster { parent: random.pick(index), label: random.size(300, 8) })
        .collect();
    let nodes = (0..count)
        .map(|_| Node {
            size: random.size(200, 40),
            cluster: random.pick(clusters.len()),
            is_junction: random.below(12) == 0,
            previous_rank: random.pick(3).filter(|_| seed % 4 == 1).map(|_| random.below(1000) as f64),
        })
        .collect();
    let (edge_count, near_count) = (random.below(2 * count), random.below(3));
    let mut pairs = |many| (0..many).map(|_| (random.below(count), random.below(count))).collect::<Vec<_>>();
    let (mut edges, near) = (pairs(edge_count), pairs(near_count));
    if !seed.is_multiple_of(3) {
        edges = edges.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b))).collect();
    }
    let direction = if seed % 5 < 2 { Direction::Right } else { Direction::Down };
    Diagram { nodes, clusters, edges, near, direction }
}
