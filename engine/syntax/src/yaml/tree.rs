//! Nests the nodes of a YAML document as the parser's events arrive. What a node is, is up to the caller.

use std::collections::BTreeMap;

/// `N` is a finished node, and `H` is what the caller keeps about a collection until it ends.
pub struct Tree<N, H> {
    /// Each sequence or mapping that is still open, with its nodes so far. A mapping's keys and values alternate.
    pub open: Vec<(H, Vec<N>)>,
    pub root: Option<N>,
    anchors: BTreeMap<usize, N>,
}

impl<N, H> Default for Tree<N, H> {
    fn default() -> Self {
        Self { open: Vec::new(), root: None, anchors: BTreeMap::new() }
    }
}

impl<N: Clone, H> Tree<N, H> {
    /// The node that an alias stands for. `None` if the alias is inside that node, which is then not finished.
    pub fn aliased(&self, anchor: usize) -> Option<&N> {
        self.anchors.get(&anchor)
    }

    /// Adds a node to the innermost open collection, or makes it the root. The parser's `anchor` is 0 for none.
    pub fn add(&mut self, node: N, anchor: usize) {
        self.anchors.extend((anchor != 0).then(|| (anchor, node.clone())));
        match self.open.last_mut() {
            Some((_, nodes)) => nodes.push(node),
            None => self.root = Some(node),
        }
    }
}
