use std::collections::HashMap;

use planscope_protocol::{Direction, Edge, Graph, Node, Point, Rect};

/// A graph with no more nodes than this is always drawn whole.
const MAX_SMALL_GRAPH_NODES: usize = 120;

/// A graph with the indexes that drawing and walking it need.
#[derive(Debug, Default)]
pub struct IndexedScene {
    pub graph: Graph,
    node_by_id: HashMap<String, usize>,
    /// By the index of the edge.
    pub(crate) edge_bounds: Vec<Rect>,
    earlier: Adjacency,
    later: Adjacency,
}

/// For each node, its incoming or its outgoing edges, as linked lists in two flat vectors.
#[derive(Debug, Default)]
struct Adjacency {
    /// By node, the index of its first edge.
    first: Vec<Option<usize>>,
    /// By edge, the next edge of the same node, and the node at the edge's other end.
    links: Vec<(Option<usize>, usize)>,
}

impl Adjacency {
    fn new(graph: &Graph, ends: fn(&Edge) -> (u32, u32)) -> Self {
        let mut first = vec![None; graph.nodes.len()];
        let link =
            |(index, (own, other)): (usize, (u32, u32))| (first[own as usize].replace(index), other as usize);
        let links = graph.edges.iter().map(ends).enumerate().map(link).collect();
        Self { first, links }
    }

    fn edges(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first[node], |&edge| self.links[edge].0)
    }

    fn nodes(&self, node: usize) -> impl Iterator<Item = usize> {
        self.edges(node).map(|edge| self.links[edge].1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArrowKey {
    Up,
    Down,
    Left,
    Right,
}

/// The selected node, with all that it waits for and all that waits for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SelectionChain {
    pub node: usize,
    /// A second selected node. The chain then holds only the paths between the two.
    pub other: Option<usize>,
    upstream: Vec<bool>,
    downstream: Vec<bool>,
}

impl IndexedScene {
    pub fn new(mut graph: Graph) -> Self {
        let count = graph.nodes.len();
        graph.edges.retain(|edge| (edge.from.max(edge.to) as usize) < count);
        let node_by_id =
            graph.nodes.iter().enumerate().map(|(index, node)| (node.id.clone(), index)).collect();
        let earlier = Adjacency::new(&graph, |edge| (edge.to, edge.from));
        let later = Adjacency::new(&graph, |edge| (edge.from, edge.to));
        let edge_bounds = graph.edges.iter().map(|edge| bounds(&edge.points)).collect();
        Self { graph, node_by_id, edge_bounds, earlier, later }
    }

    pub fn is_small(&self) -> bool {
        self.graph.nodes.len() <= MAX_SMALL_GRAPH_NODES
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.node_by_id.get(id).copied()
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.graph.nodes.get(self.index_of(id)?)
    }

    /// The key of the edge between the nodes with these ids.
    pub fn edge_key(first: &str, then: &str) -> String {
        format!("{first}\n{then}")
    }

    /// The edge's key, which stays the same from one plan to the next, unlike its index.
    pub(crate) fn key_of(&self, edge: &Edge) -> String {
        Self::edge_key(&self.graph.nodes[edge.from as usize].id, &self.graph.nodes[edge.to as usize].id)
    }

    /// Searches the edges of both nodes in step, because either one may have thousands.
    fn edge_index(&self, key: &str) -> Option<usize> {
        let (first, then) = key.split_once('\n')?;
        let (first, then) = (self.index_of(first)?, self.index_of(then)?);
        let mut candidates =
            self.later.edges(first).zip(self.earlier.edges(then)).flat_map(<[usize; 2]>::from);
        candidates.find(|&edge| (self.earlier.links[edge].1, self.later.links[edge].1) == (first, then))
    }

    pub fn edge(&self, key: &str) -> Option<&Edge> {
        self.graph.edges.get(self.edge_index(key)?)
    }

    pub fn edge_is_on_cycle(&self, key: &str) -> bool {
        self.edge_index(key).is_some_and(|index| self.graph.cycle.contains(&(index as u32)))
    }

    pub fn node_is_on_cycle(&self, id: &str) -> bool {
        let mut edges = self.graph.cycle.iter().filter_map(|edge| self.graph.edges.get(*edge as usize));
        self.index_of(id).is_some_and(|node| edges.any(|edge| edge.from as usize == node))
    }

    /// Where the module or the group of instances with this fold key is drawn, open or folded.
    pub(crate) fn fold_rect(&self, key: &str) -> Option<Rect> {
        let open = self.graph.modules.iter().find(|module| module.fold_key == key).map(|module| module.rect);
        let is_it =
            |node: &&Node| [&node.fold_key, &node.instance_of].iter().any(|it| it.as_deref() == Some(key));
        open.or_else(|| self.graph.nodes.iter().find(is_it).map(|node| node.rect))
    }

    /// The rectangle of the first card inside `fold`, in the graph's direction.
    pub(crate) fn first_in(&self, fold: Rect) -> Option<Rect> {
        let is_inside = |rect: &Rect| {
            (fold.x..fold.x + fold.width).contains(&rect.x)
                && (fold.y..fold.y + fold.height).contains(&rect.y)
        };
        let order = |rect: &Rect| match self.graph.direction {
            Direction::Down => (rect.y as u32, rect.x as u32),
            Direction::Right => (rect.x as u32, rect.y as u32),
        };
        self.graph.nodes.iter().map(|node| node.rect).filter(is_inside).min_by_key(order)
    }

    /// Whether this looks like an edit of `previous`: it has the same direction and shares half of the nodes.
    pub fn resembles(&self, previous: &Self) -> bool {
        let is_kept = |(index, node): &(usize, &Node)| {
            previous.graph.nodes.get(*index).is_some_and(|old| old.id == node.id)
                || previous.index_of(&node.id).is_some()
        };
        let kept = self.graph.nodes.iter().enumerate().filter(is_kept).count();
        self.graph.direction == previous.graph.direction
            && kept * 2 >= self.graph.nodes.len().max(previous.graph.nodes.len())
    }

    pub fn chain(&self, id: &str) -> Option<SelectionChain> {
        let node = self.index_of(id)?;
        let (upstream, downstream) = (reach(node, &self.earlier), reach(node, &self.later));
        Some(SelectionChain { node, other: None, upstream, downstream })
    }

    /// The two nodes, with every path from one to the other.
    pub fn between(&self, id: &str, other: &str) -> Option<SelectionChain> {
        let (mut chain, far) = (self.chain(id)?, self.chain(other)?);
        for (near, far) in [(&mut chain.upstream, &far.downstream), (&mut chain.downstream, &far.upstream)] {
            near.iter_mut().zip(far).for_each(|(near, far)| *near &= far);
        }
        Some(SelectionChain { other: Some(far.node), ..chain })
    }

    /// The node that an arrow key selects. Along the graph's direction that is the nearest node over an edge,
    /// and across it the next node in the wave. With nothing selected, it is the first node.
    pub fn walk(&self, from: Option<&str>, arrow: ArrowKey) -> Option<&Node> {
        let down = self.graph.direction == Direction::Down;
        // `y` runs along the graph's direction and `x` across it.
        let at = |node: usize| match self.graph.nodes[node].rect.centre() {
            centre if down => centre,
            centre => Point { x: centre.y, y: centre.x },
        };
        let nearest = |nodes: &mut dyn Iterator<Item = usize>, to: Point| {
            let distance = |node: usize| (at(node).x - to.x).abs() + 1000.0 * (at(node).y - to.y).abs();
            nodes.min_by(|a, b| distance(*a).total_cmp(&distance(*b))).map(|node| &self.graph.nodes[node])
        };
        let mut all = 0..self.graph.nodes.len();
        let Some(from) = from.and_then(|id| self.index_of(id)) else {
            return nearest(&mut all, Point::default());
        };
        let here = at(from);
        let forward = matches!(arrow, ArrowKey::Down | ArrowKey::Right);
        if matches!(arrow, ArrowKey::Up | ArrowKey::Down) == down {
            let neighbours = if forward { &self.later } else { &self.earlier };
            return nearest(&mut neighbours.nodes(from), here);
        }
        let beside = |node: &usize| if forward { at(*node).x > here.x } else { at(*node).x < here.x };
        nearest(&mut all.filter(beside), here)
    }
}

impl SelectionChain {
    pub fn is_end(&self, node: usize) -> bool {
        node == self.node || Some(node) == self.other
    }

    pub fn has_node(&self, node: usize) -> bool {
        self.is_end(node) || [&self.upstream, &self.downstream].iter().any(|it| it.get(node) == Some(&true))
    }

    /// An edge that bypasses the selected node, from upstream to downstream, is not part of the chain.
    pub fn has_edge(&self, edge: &Edge) -> bool {
        let holds_both =
            |side: &Vec<bool>| [edge.from, edge.to].iter().all(|&end| side.get(end as usize) == Some(&true));
        holds_both(&self.upstream) || holds_both(&self.downstream)
    }
}

fn reach(start: usize, neighbours: &Adjacency) -> Vec<bool> {
    let mut reached = vec![false; neighbours.first.len()];
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(neighbours.nodes(node));
        }
    }
    reached
}

/// The smallest rectangle that holds all of the points.
pub(crate) fn bounds(points: &[Point]) -> Rect {
    let Some(&first) = points.first() else { return Rect::default() };
    let (mut least, mut most) = (first, first);
    for point in points {
        // `f32::min` is a call in wasm, and this runs for every curve.
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        least = Point { x: lesser(least.x, point.x), y: lesser(least.y, point.y) };
        most = Point { x: -lesser(-most.x, -point.x), y: -lesser(-most.y, -point.y) };
    }
    Rect { x: least.x, y: least.y, width: most.x - least.x, height: most.y - least.y }
}
