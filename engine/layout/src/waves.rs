//! Puts each node in the earliest wave that its predecessors allow.

pub(crate) struct Waves {
    pub(crate) of_node: Vec<usize>,
    pub(crate) count: usize,
    /// The nodes as a depth-first walk meets them, which draws a tree without crossings.
    pub(crate) discovered: Vec<usize>,
}

impl Waves {
    /// The ends of an edge with the earlier one first.
    pub(crate) fn downward(&self, (from, to): (usize, usize)) -> (usize, usize) {
        if self.of_node[from] <= self.of_node[to] { (from, to) } else { (to, from) }
    }
}

/// An edge that closes a cycle in the depth-first walk has no say in the waves.
pub(crate) fn assign(node_count: usize, edges: &[(usize, usize)]) -> Waves {
    let mut successors = vec![Vec::new(); node_count];
    let mut is_source = vec![true; node_count];
    for &(from, to) in edges {
        successors[from].push(to);
        is_source[to] = false;
    }
    let roots = (0..node_count).filter(|&node| is_source[node]).chain(0..node_count);
    let (discovered, finished) = walk(&successors, roots);

    let mut of_node = vec![0; node_count];
    let mut settled = vec![false; node_count];
    for &node in finished.iter().rev() {
        settled[node] = true;
        for &next in successors[node].iter().filter(|&&next| !settled[next]) {
            of_node[next] = of_node[next].max(of_node[node] + 1);
        }
    }
    let count = of_node.iter().max().map_or(0, |last| last + 1);
    Waves { of_node, count, discovered }
}

/// The nodes in the order in which a depth-first walk enters them, and in which it leaves them.
fn walk(successors: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> (Vec<usize>, Vec<usize>) {
    let (mut entered, mut left) = (Vec::new(), Vec::new());
    let mut seen = vec![false; successors.len()];
    let mut stack = Vec::new();
    for root in roots {
        if !std::mem::replace(&mut seen[root], true) {
            entered.push(root);
            stack.push((root, successors[root].iter()));
        }
        while let Some((node, rest)) = stack.last_mut() {
            if let Some(&next) = rest.find(|&&next| !seen[next]) {
                seen[next] = true;
                entered.push(next);
                stack.push((next, successors[next].iter()));
            } else {
                left.push(*node);
                stack.pop();
            }
        }
    }
    (entered, left)
}
