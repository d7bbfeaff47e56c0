//! Puts each node in the earliest wave that its predecessors allow.

use crate::Diagram;

/// The row of each node, and the wave of each row. A wave is one row, followed by further rows for any junctions in
/// it.
pub(crate) struct Waves {
    pub(crate) row_of: Vec<usize>,
    pub(crate) of_row: Vec<usize>,
    /// The nodes in depth-first order. Starting from this order, a tree is drawn without crossings.
    pub(crate) discovered: Vec<usize>,
}

impl Waves {
    /// The ends of an edge, with the upper one first.
    pub(crate) fn downward(&self, (from, to): (usize, usize)) -> (usize, usize) {
        if self.row_of[from] <= self.row_of[to] { (from, to) } else { (to, from) }
    }
}

/// Assigns the waves. An edge that closes a cycle in the depth-first walk is ignored.
pub(crate) fn assign(diagram: &Diagram) -> Waves {
    let node_count = diagram.nodes.len();
    let mut successors = vec![Vec::new(); node_count];
    let mut is_source = vec![true; node_count];
    for &(from, to) in &diagram.edges {
        successors[from].push(to);
        is_source[to] = false;
    }
    let roots = (0..node_count).filter(|&node| is_source[node]).chain(0..node_count);
    let (discovered, finished) = walk(&successors, roots);

    // A level is a wave and a row within it.
    let mut level = vec![(0, 0); node_count];
    let mut settled = vec![false; node_count];
    for &node in finished.iter().rev() {
        settled[node] = true;
        let (wave, row) = level[node];
        for &next in successors[node].iter().filter(|&&next| !settled[next]) {
            let earliest = if diagram.nodes[next].is_junction { (wave, row + 1) } else { (wave + 1, 0) };
            level[next] = level[next].max(earliest);
        }
    }
    let mut rows = level.clone();
    rows.sort_unstable();
    rows.dedup();
    let row_of = level.iter().map(|level| rows.partition_point(|row| row < level)).collect();
    Waves { row_of, of_row: rows.iter().map(|&(wave, _)| wave).collect(), discovered }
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
