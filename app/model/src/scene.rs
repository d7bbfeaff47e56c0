use std::collections::HashMap;

use planscope_protocol::{Direction, Edge, Graph, Node, Point, Rect};

/// A graph with the indexes that drawing and walking it need.
#[derive(Debug, Default)]
pub struct Scene {
    pub graph: Graph,
    node_by_id: HashMap<String, usize>,
    edge_by_key: HashMap<String, usize>,
    /// For each node, the nodes that it waits for and the nodes that wait for it.
    earlier: Vec<Vec<usize>>,
    later: Vec<Vec<usize>>,
}

/// A move of the selection by an arrow key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Up,
    Down,
    Left,
    Right,
}

/// One node with all that is upstream and downstream of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chain {
    pub node: usize,
    /// The other end, if only what lies between two nodes is meant.
    pub other: Option<usize>,
    upstream: Vec<bool>,
    downstream: Vec<bool>,
}

impl Scene {
    pub fn new(mut graph: Graph) -> Self {
        let count = graph.nodes.len();
        graph.edges.retain(|edge| (edge.from.max(edge.to) as usize) < count);
        let node_by_id =
            graph.nodes.iter().enumerate().map(|(index, node)| (node.id.clone(), index)).collect();
        let (mut earlier, mut later) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut edge_by_key = HashMap::new();
        for (index, edge) in graph.edges.iter().enumerate() {
            let (from, to) = (edge.from as usize, edge.to as usize);
            later[from].push(to);
            earlier[to].push(from);
            edge_by_key.insert(Self::edge_key(&graph.nodes[from].id, &graph.nodes[to].id), index);
        }
        Self { graph, node_by_id, edge_by_key, earlier, later }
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

    /// A name for each edge that it keeps from one plan to the next.
    pub fn edge_keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = self.edge_by_key.keys().cloned().collect();
        keys.sort_unstable();
        keys
    }

    pub fn edge(&self, key: &str) -> Option<&Edge> {
        self.graph.edges.get(*self.edge_by_key.get(key)?)
    }

    pub fn edge_is_on_cycle(&self, key: &str) -> bool {
        self.edge_by_key.get(key).is_some_and(|index| self.graph.cycle.contains(&(*index as u32)))
    }

    pub fn node_is_on_cycle(&self, id: &str) -> bool {
        let mut edges = self.graph.cycle.iter().filter_map(|edge| self.graph.edges.get(*edge as usize));
        self.index_of(id).is_some_and(|node| edges.any(|edge| edge.from as usize == node))
    }

    /// Where the thing with this fold key is drawn, open or folded.
    pub fn fold_rect(&self, key: &str) -> Option<Rect> {
        let open = self.graph.modules.iter().find(|module| module.fold_key == key).map(|module| module.rect);
        let is_it =
            |node: &&Node| node.fold_key.as_deref() == Some(key) || node.id.contains(&format!("{key}["));
        open.or_else(|| self.graph.nodes.iter().find(is_it).map(|node| node.rect))
    }

    /// Whether this reads as an edit of `previous` and not as another picture.
    pub fn resembles(&self, previous: &Self) -> bool {
        let kept = self.graph.nodes.iter().filter(|node| previous.index_of(&node.id).is_some()).count();
        self.graph.direction == previous.graph.direction
            && kept * 2 >= self.graph.nodes.len().max(previous.graph.nodes.len())
    }

    pub fn chain(&self, id: &str) -> Option<Chain> {
        let node = self.index_of(id)?;
        Some(Chain {
            node,
            other: None,
            upstream: reach(node, &self.earlier),
            downstream: reach(node, &self.later),
        })
    }

    /// Two nodes, and all that lies on a way from one to the other.
    pub fn between(&self, id: &str, other: &str) -> Option<Chain> {
        let (mut chain, far) = (self.chain(id)?, self.chain(other)?);
        for (near, far) in [(&mut chain.upstream, &far.downstream), (&mut chain.downstream, &far.upstream)] {
            near.iter_mut().zip(far).for_each(|(near, far)| *near &= far);
        }
        Some(Chain { other: Some(far.node), ..chain })
    }

    /// Along the graph's direction, the nearest node over an edge; across it, the next in the wave.
    /// With nothing selected, the first node.
    pub fn step(&self, from: Option<&str>, step: Step) -> Option<&Node> {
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
        let forward = matches!(step, Step::Down | Step::Right);
        if matches!(step, Step::Up | Step::Down) == down {
            let neighbours = if forward { &self.later[from] } else { &self.earlier[from] };
            return nearest(&mut neighbours.iter().copied(), here);
        }
        let beside = |node: &usize| if forward { at(*node).x > here.x } else { at(*node).x < here.x };
        nearest(&mut all.filter(beside), here)
    }
}

impl Chain {
    pub fn is_end(&self, node: usize) -> bool {
        node == self.node || Some(node) == self.other
    }

    pub fn has_node(&self, node: usize) -> bool {
        self.is_end(node)
            || self.upstream.get(node) == Some(&true)
            || self.downstream.get(node) == Some(&true)
    }

    /// An edge that only skips the chain's own node is not part of it.
    pub fn has_edge(&self, edge: &Edge) -> bool {
        let holds_both =
            |side: &Vec<bool>| [edge.from, edge.to].iter().all(|&end| side.get(end as usize) == Some(&true));
        holds_both(&self.upstream) || holds_both(&self.downstream)
    }
}

fn reach(start: usize, neighbours: &[Vec<usize>]) -> Vec<bool> {
    let mut reached = vec![false; neighbours.len()];
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(&neighbours[node]);
        }
    }
    reached
}
