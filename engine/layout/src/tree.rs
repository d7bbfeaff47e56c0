//! The nesting of clusters, the rows that each one spans, and the room that its frame takes.

use std::ops::Range;

use crate::{Diagram, Direction, Size};

/// The room between a cluster's outline and its contents.
pub(crate) const PADDING: f64 = 14.0;

pub(crate) struct ClusterTree {
    /// A parent comes before its children, so a reverse walk meets inner clusters first.
    pub(crate) clusters: Vec<Frame>,
    pub(crate) of_node: Vec<Option<usize>>,
}

pub(crate) struct Frame {
    pub(crate) parent: Option<usize>,
    /// The rows that the cluster spans. Empty if it holds no node.
    pub(crate) rows: Range<usize>,
    /// The label is at the top of the finished picture. For a drawing that will be transposed, that is the left
    /// side here.
    pub(crate) left_padding: f64,
    pub(crate) top_padding: f64,
    pub(crate) min_size: Size,
}

impl ClusterTree {
    pub(crate) fn new(diagram: &Diagram, row_of: &[usize]) -> Self {
        let mut clusters: Vec<Frame> = (diagram.clusters.iter().enumerate())
            .map(|(index, cluster)| {
                let header = cluster.label.height + PADDING / 2.0;
                let (left_padding, top_padding, min_size) = match diagram.direction {
                    Direction::Down => (PADDING, header.max(PADDING), cluster.label),
                    Direction::Right => (header.max(PADDING), PADDING, cluster.label.transposed()),
                };
                let parent = cluster.parent.filter(|&parent| parent < index);
                Frame { parent, rows: 0..0, left_padding, top_padding, min_size }
            })
            .collect();
        let of_node: Vec<_> = diagram.nodes.iter().map(|node| node.cluster).collect();
        for (cluster, &row) in of_node.iter().zip(row_of) {
            if let Some(cluster) = *cluster {
                clusters[cluster].cover(row..row + 1);
            }
        }
        for index in (0..clusters.len()).rev() {
            if let Some(parent) = clusters[index].parent {
                let rows = clusters[index].rows.clone();
                clusters[parent].cover(rows);
            }
        }
        Self { clusters, of_node }
    }

    /// The innermost cluster around both nodes.
    pub(crate) fn around(&self, first: usize, second: usize) -> Option<usize> {
        let (mut first, mut second) = (self.of_node[first]?, self.of_node[second]?);
        while first != second {
            let later = if first > second { &mut first } else { &mut second };
            *later = self.clusters[*later].parent?;
        }
        Some(first)
    }
}

impl Frame {
    fn cover(&mut self, rows: Range<usize>) {
        if self.rows.is_empty() {
            self.rows = rows;
        } else if !rows.is_empty() {
            self.rows = self.rows.start.min(rows.start)..self.rows.end.max(rows.end);
        }
    }
}
