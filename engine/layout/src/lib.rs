//! Draws a directed graph in layers, with nested boxes (*clusters*). It knows nothing of plans.
//!
//! A *wave* is a layer: the nodes that can run at the same time. [`draw`] lists the phases in order. They all
//! assume that the graph flows down, so `x` runs across a wave and `y` along the flow. A drawing that flows right
//! is the same drawing, transposed.

#![doc(hidden)]

mod bands;
mod columns;
mod crossings;
mod geometry;
mod layers;
mod order;
mod place;
mod route;
mod separation;
mod strands;
mod tree;
mod waves;

pub use geometry::{Point, Rect, Size};

/// What to draw. Nodes, clusters and edges are named by their index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub clusters: Vec<Cluster>,
    /// Each edge leads from the earlier node to the later one. Both ends must be indexes of `nodes`.
    pub edges: Vec<(usize, usize)>,
    /// Pairs of nodes to keep in line with each other where that costs little.
    pub near: Vec<(usize, usize)>,
    pub direction: Direction,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub size: Size,
    /// The innermost box around the node.
    pub cluster: Option<usize>,
    /// Whether the node is only a meeting point of edges. It gets no wave of its own, but lies at the end of its
    /// latest predecessor's wave.
    pub is_junction: bool,
    /// The node's [`PlacedNode::rank`] in the previous drawing, if it was in it.
    pub previous_rank: Option<f64>,
}

/// A labelled box around nodes and other boxes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// The box around this one, which must come earlier in the list.
    pub parent: Option<usize>,
    /// The room to keep free in the top left corner.
    pub label: Size,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Down,
    Right,
}

/// A finished drawing, with its top left corner at the origin. Its lists have the same order as those of the
/// [`Diagram`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub size: Size,
    pub nodes: Vec<PlacedNode>,
    /// `None` for a cluster with no node in it.
    pub clusters: Vec<Option<Rect>>,
    pub edges: Vec<Route>,
    /// One background band for each wave. Together they cover the drawing.
    pub bands: Vec<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedNode {
    /// The node's position and size. In a stack, a node is widened to match the others.
    pub rect: Rect,
    /// The earliest wave that the node's predecessors allow, from 0.
    pub wave: usize,
    /// Hand this back as [`Node::previous_rank`] to keep the node's place in the next drawing.
    pub rank: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// A chain of cubic Bézier curves: the start, then two control points and an end for each curve.
    pub points: Vec<Point>,
    /// The edge closes a cycle, and so runs against the flow.
    pub backward: bool,
}

/// Draws the diagram. The same diagram always gives the same drawing.
pub fn draw(diagram: &Diagram) -> Drawing {
    if diagram.nodes.is_empty() {
        return Drawing { clusters: vec![None; diagram.clusters.len()], ..Drawing::default() };
    }
    let turned = diagram.direction == Direction::Right;
    let sizes: Vec<Size> =
        diagram.nodes.iter().map(|node| if turned { node.size.transposed() } else { node.size }).collect();

    let waves = waves::assign(diagram);
    let tree = tree::ClusterTree::new(diagram, &waves.row_of);
    let mut layers = layers::Layers::new(diagram, &waves, &tree);
    order::untangle(&mut layers, diagram);
    let mut columns = columns::Columns::new(&layers, &sizes, diagram.direction);
    let width = place::spread(&mut columns, &tree, &diagram.near);
    let bands = bands::Bands::new(&columns, &tree, &sizes);
    let (edges, width) = route::all(diagram, &waves, &layers, &columns, &bands, width);

    let nodes = (bands.nodes.iter().enumerate())
        .map(|(node, &rect)| PlacedNode {
            rect,
            wave: waves.of_row[waves.row_of[node]],
            rank: columns.rank(node),
        })
        .collect();
    let size = Size { width, height: bands.height };
    let mut drawing =
        Drawing { size, nodes, edges, bands: bands.tiles(&waves.of_row, width), clusters: bands.clusters };
    if turned {
        drawing.transpose();
    }
    drawing
}

impl Drawing {
    fn transpose(&mut self) {
        self.size = self.size.transposed();
        let nodes = self.nodes.iter_mut().map(|node| &mut node.rect);
        for rect in nodes.chain(self.clusters.iter_mut().flatten()).chain(&mut self.bands) {
            *rect = rect.transposed();
        }
        for point in self.edges.iter_mut().flat_map(|route| &mut route.points) {
            *point = Point { x: point.y, y: point.x };
        }
    }
}
