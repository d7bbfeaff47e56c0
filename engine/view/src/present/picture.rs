//! Lays the scene out.

use std::rc::Rc;

use planscope_layout::{self as layout, Cluster, Diagram, Drawing, Size};
use planscope_look::card_size;
use planscope_plan::NodeKind;
use planscope_protocol::{Direction, Edge, Graph, ModuleBox, Node, Point, Rect, Wave};
use rustc_hash::FxHashMap;

use super::Presenter;
use crate::scene::{CardKind, Link, without_implied};

/// In a picture with more edges than this, the page asks for an edge's reasons when it needs them.
const MAX_EXPLAINED: usize = 500;

/// The last layout. The next one keeps its cards in the same order, so that they do not jump while the user types.
#[derive(Clone, Default)]
pub struct LayoutCache(Rc<LaidOut>);

#[derive(Default)]
struct LaidOut {
    ids: Vec<String>,
    /// The input of the layout, with `previous_rank` cleared so that it can be compared with the next.
    diagram: Diagram,
    drawing: Drawing,
}

impl LayoutCache {
    /// Lays the diagram out. Most edits change no card's size and no arrow, and then the last drawing is reused.
    fn lay_out(&mut self, cards: &[Node], mut diagram: Diagram) -> &Drawing {
        let last = &self.0;
        if last.diagram != diagram || !last.ids.iter().eq(cards.iter().map(|card| &card.id)) {
            let ranks: FxHashMap<&String, f64> =
                last.ids.iter().zip(last.drawing.nodes.iter().map(|placed| placed.rank)).collect();
            for (node, card) in diagram.nodes.iter_mut().zip(cards) {
                node.previous_rank = ranks.get(&card.id).copied();
            }
            let drawing = layout::draw(&diagram);
            diagram.nodes.iter_mut().for_each(|node| node.previous_rank = None);
            self.0 = Rc::new(LaidOut {
                ids: cards.iter().map(|card| card.id.clone()).collect(),
                diagram,
                drawing,
            });
        }
        &self.0.drawing
    }
}

impl Presenter<'_> {
    pub fn picture(&self, layouts: &mut LayoutCache) -> Graph {
        let scene = &self.scene;
        let mut nodes: Vec<Node> = scene.cards.iter().map(|card| self.card(card)).collect();
        let links = without_implied(nodes.len(), &scene.links.all);
        let drawing = layouts.lay_out(&nodes, self.diagram(&nodes, &links));
        for (node, placed) in nodes.iter_mut().zip(&drawing.nodes) {
            node.rect = rect(placed.rect);
        }
        let edge = |(&link, route)| self.edge(link, route, links.len() <= MAX_EXPLAINED);
        let modules = scene.frames.iter().zip(&drawing.clusters).filter_map(|(frame, placed)| {
            let (fold_key, label) =
                (frame.key.clone(), self.plan.key_aliases().apply(&frame.label).into_owned());
            let place = frame.module.as_ref().and_then(|module| self.module_place(module));
            Some(ModuleBox { fold_key, label, place, rect: rect((*placed)?) })
        });
        let direction = self.state.direction;
        let waves = drawing.bands.iter().map(|&band| rect(band)).map(|band| match direction {
            Direction::Down => Wave { start: band.y, end: band.y + band.height },
            Direction::Right => Wave { start: band.x, end: band.x + band.width },
        });
        Graph {
            direction,
            width: drawing.size.width.ceil() as f32,
            height: drawing.size.height.ceil() as f32,
            nodes,
            modules: modules.collect(),
            edges: links.iter().zip(&drawing.edges).map(edge).collect(),
            // A wave claims that its cards can run at once, which is not known for a file that holds no order.
            waves: waves.filter(|_| self.capabilities.has_order).collect(),
            cycle: self.cycle(&links),
        }
    }

    fn diagram(&self, nodes: &[Node], links: &[Link]) -> Diagram {
        let nodes = nodes.iter().zip(&self.scene.cards).map(|(node, card)| {
            let (width, height) = card_size(node);
            layout::Node {
                size: Size { width: width.into(), height: height.into() },
                cluster: card.frame,
                is_junction: card.kind == CardKind::Junction,
                previous_rank: None,
            }
        });
        let clusters = self.scene.frames.iter().map(|frame| {
            let width =
                (48.0 + 7.2 * self.plan.key_aliases().apply(&frame.label).chars().count() as f64).min(400.0);
            Cluster { parent: frame.parent, label: Size { width, height: ModuleBox::LABEL_HEIGHT.into() } }
        });
        Diagram {
            nodes: nodes.collect(),
            clusters: clusters.collect(),
            edges: links.iter().map(|link| (link.first, link.then)).collect(),
            near: self.replacement_pairs(),
            direction: match self.state.direction {
                Direction::Down => layout::Direction::Down,
                Direction::Right => layout::Direction::Right,
            },
        }
    }

    fn replacement_pairs(&self) -> Vec<(usize, usize)> {
        let scene = &self.scene;
        let pair = |(id, node): (_, &planscope_plan::Node)| {
            let NodeKind::Operation { change, .. } = node.kind else { return None };
            Some((scene.card_of(id)?, scene.card_of(scene.node_of(change)?)?))
        };
        let old_halves = scene.graph.nodes().filter(|(_, node)| node.removes());
        let mut pairs: Vec<_> = old_halves.filter_map(pair).filter(|(old, new)| old != new).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn edge(&self, link: Link, route: &layout::Route, is_explained: bool) -> Edge {
        let path = self.scene.links.path(&self.scene.graph, link);
        Edge {
            from: link.first as u32,
            to: link.then as u32,
            kind: self.edge_kind(&path),
            points: route.points.iter().map(|point| Point { x: short(point.x), y: short(point.y) }).collect(),
            reasons: if is_explained { self.edge_reasons(&path) } else { Vec::new() },
        }
    }

    /// The indices of the links on the scene's cycle, in the direction of the arrows.
    fn cycle(&self, links: &[Link]) -> Vec<u32> {
        let scene = &self.scene;
        let cards: Vec<usize> =
            scene.cycle.iter().rev().filter_map(|&edge| scene.card_of(scene.graph.edge(edge).to)).collect();
        let hops = cards.iter().zip(cards.iter().cycle().skip(1));
        let found = hops.filter_map(|(&first, &then)| {
            links.binary_search_by_key(&(then, first), |link| (link.then, link.first)).ok()
        });
        found.map(|index| index as u32).collect()
    }
}

/// Rounds to a tenth of a pixel, which is precise enough to draw.
fn short(length: f64) -> f32 {
    ((length * 10.0).round() / 10.0) as f32
}

fn rect(rect: layout::Rect) -> Rect {
    Rect { x: short(rect.x), y: short(rect.y), width: short(rect.width), height: short(rect.height) }
}
