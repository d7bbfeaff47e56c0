//! Gives each row its range of `y`, and from that each node and cluster its rectangle.
//!
//! Between two rows lies a gap with no node in it. Edges move sideways only there.

use crate::columns::{Column, Columns, STACK_GAP};
use crate::layers::Item;
use crate::place::MARGIN;
use crate::tree::{ClusterTree, PADDING};
use crate::{Rect, Size};

const MIN_GAP: f64 = 52.0;
const MAX_GAP: f64 = 220.0;
/// The room above the first wave, where the page writes the wave's name.
const HEAD_ROOM: f64 = 36.0;

pub(crate) struct Bands {
    /// The `y` at which each row begins, including cluster frames. `bottoms` has where it ends.
    pub(crate) tops: Vec<f64>,
    pub(crate) bottoms: Vec<f64>,
    pub(crate) nodes: Vec<Rect>,
    pub(crate) clusters: Vec<Option<Rect>>,
    pub(crate) height: f64,
}

impl Bands {
    pub(crate) fn new(columns: &Columns, tree: &ClusterTree, sizes: &[Size]) -> Self {
        let rooms = frame_rooms(tree, columns.rows.len());
        let (mut tops, mut bottoms) = (Vec::new(), Vec::new());
        let mut nodes = vec![Rect::default(); sizes.len()];
        let mut top = HEAD_ROOM;
        for (row, room) in columns.rows.iter().zip(rooms) {
            let row = &columns.all[row.clone()];
            let mut bottom = top + room.above + room.min_height;
            for column in row.iter().filter(|column| column.kind == Item::Node) {
                let mut y = top + room.above;
                let width = column.items.iter().map(|&node| sizes[node].width).fold(0.0, f64::max);
                for &node in &column.items {
                    let height = sizes[node].height;
                    nodes[node] = Rect { x: column.x - width / 2.0, y, width, height };
                    bottom = bottom.max(y + height);
                    y += height + STACK_GAP;
                }
            }
            tops.push(top);
            bottoms.push(bottom + room.below);
            top = bottom + room.below + gap_below(row, columns);
        }
        let height = bottoms.last().map_or(0.0, |bottom| bottom + MARGIN);
        let clusters = cluster_rects(columns, tree, &nodes);
        Self { tops, bottoms, nodes, clusters, height }
    }

    /// One background band for each wave. Neighbouring bands meet in the middle of the gap between them.
    pub(crate) fn tiles(&self, wave_of_row: &[usize], width: f64) -> Vec<Rect> {
        let first_rows = (1..wave_of_row.len()).filter(|&row| wave_of_row[row - 1] != wave_of_row[row]);
        let seams = first_rows.map(|row| self.bottoms[row - 1].midpoint(self.tops[row]));
        let edges: Vec<f64> = [0.0].into_iter().chain(seams).chain([self.height]).collect();
        edges.windows(2).map(|pair| Rect { x: 0.0, y: pair[0], width, height: pair[1] - pair[0] }).collect()
    }
}

/// The height of the gap below a row. Links that travel far sideways get a taller gap, so that they do not lie flat
/// on one another.
fn gap_below(row: &[Column], columns: &Columns) -> f64 {
    let reaches =
        row.iter().flat_map(|upper| upper.below.iter().map(|&lower| columns.all[lower].x - upper.x));
    let reach = reaches.map(f64::abs).fold(0.0, f64::max);
    (MIN_GAP + (reach - 200.0) * 0.06).clamp(MIN_GAP, MAX_GAP).round()
}

/// The vertical room that cluster frames need in one row.
#[derive(Clone, Copy, Default)]
struct Room {
    above: f64,
    below: f64,
    /// The minimum height of the row's nodes, so that a cluster's label fits when it lies along the flow.
    min_height: f64,
}

fn frame_rooms(tree: &ClusterTree, row_count: usize) -> Vec<Room> {
    let mut rows = vec![Room::default(); row_count];
    let mut inner = vec![Room::default(); tree.clusters.len()];
    for (index, frame) in tree.clusters.iter().enumerate().rev().filter(|(_, frame)| !frame.rows.is_empty()) {
        let (above, below) = (inner[index].above + frame.top_padding, inner[index].below + PADDING);
        let (first, last) = (frame.rows.start, frame.rows.end - 1);
        rows[first].above = rows[first].above.max(above);
        rows[last].below = rows[last].below.max(below);
        let share = (frame.min_size.height - frame.top_padding - PADDING) / frame.rows.len() as f64;
        rows[frame.rows.clone()].iter_mut().for_each(|room| room.min_height = room.min_height.max(share));
        let Some(parent) = frame.parent else { continue };
        if tree.clusters[parent].rows.start == first {
            inner[parent].above = inner[parent].above.max(above);
        }
        if tree.clusters[parent].rows.end == frame.rows.end {
            inner[parent].below = inner[parent].below.max(below);
        }
    }
    rows
}

fn cluster_rects(columns: &Columns, tree: &ClusterTree, nodes: &[Rect]) -> Vec<Option<Rect>> {
    let mut contents: Vec<Option<(f64, f64)>> = vec![None; tree.clusters.len()];
    let hold = |contents: &mut [Option<(f64, f64)>], cluster: Option<usize>, rect: &Rect| {
        if let Some(cluster) = cluster {
            let (top, bottom) = contents[cluster].unwrap_or((rect.y, rect.bottom()));
            contents[cluster] = Some((top.min(rect.y), bottom.max(rect.bottom())));
        }
    };
    nodes.iter().zip(&tree.of_node).for_each(|(rect, &cluster)| hold(&mut contents, cluster, rect));

    let mut rects = vec![None::<Rect>; tree.clusters.len()];
    for (index, frame) in tree.clusters.iter().enumerate().rev() {
        let Some((top, bottom)) = contents[index] else { continue };
        let y = top - frame.top_padding;
        let height = (bottom + PADDING - y).max(frame.min_size.height);
        hold(&mut contents, frame.parent, rects[index].insert(Rect { y, height, ..Rect::default() }));
    }
    for column in &columns.all {
        let (Item::Left(cluster) | Item::Right(cluster)) = column.kind else { continue };
        match (&mut rects[cluster], column.kind) {
            (Some(rect), Item::Left(_)) => rect.x = column.x,
            (Some(rect), _) => rect.width = column.x - rect.x,
            (None, _) => {}
        }
    }
    rects
}
