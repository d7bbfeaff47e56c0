//! Links the cards through the hidden nodes between them, and remembers the path that each link stands for.

use planscope_graph::{Edge, EdgeId, NodeId};
use planscope_plan::{EdgeReason, OrderGraph};
use rustc_hash::FxHashSet;

use super::{Card, CardKind, cards_by_node};

/// A hidden node with more cards than this on both sides is drawn as a junction, which takes n + m links instead of n
/// × m.
const MAX_BYPASSED: usize = 8;
/// The most edges of a link's path that are followed to explain it.
const MAX_PATH: usize = 32;

/// The card `then` waits for the card `first`.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) first: usize,
    pub(crate) then: usize,
    /// The first edge of the path from `then` to `first`.
    edge: EdgeId,
}

pub(crate) struct Links {
    /// One link for each pair of cards, sorted by `then`.
    pub(crate) all: Vec<Link>,
    /// For each hidden node, the nearest cards that it waits for, sorted by card.
    routes: Vec<Vec<Route>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    card: usize,
    hops: u32,
    edge: EdgeId,
}

impl Links {
    pub(super) fn new(graph: &OrderGraph, cards: &[Card]) -> Self {
        let card_of = cards_by_node(graph, cards);
        let mut routes = vec![Vec::new(); graph.node_bound()];
        for node in hidden_in_order(graph, &card_of) {
            routes[node.index()] = shortest_routes(graph.waits_for(node), &card_of, &routes);
        }
        let mut all = Vec::new();
        for (then, card) in cards.iter().enumerate() {
            let edges = card.members.iter().flat_map(|&member| graph.waits_for(member));
            // A single node that waits for itself is a real cycle. An edge between two members of a fold is not
            // drawn.
            let routes = shortest_routes(edges, &card_of, &routes).into_iter();
            let routes = routes.filter(|route| route.card != then || card.kind == CardKind::Single);
            all.extend(routes.map(|route| Link { first: route.card, then, edge: route.edge }));
        }
        Self { all, routes }
    }

    /// The edges that the link stands for, from the card that waits. A very long path is cut short.
    pub(crate) fn path(&self, graph: &OrderGraph, link: Link) -> Vec<EdgeId> {
        let onward = |&edge: &EdgeId| {
            let routes = &self.routes[graph.edge(edge).to.index()];
            Some(routes[routes.binary_search_by_key(&link.first, |route| route.card).ok()?].edge)
        };
        std::iter::successors(Some(link.edge), onward).take(MAX_PATH).collect()
    }
}

pub(super) fn add_junctions(graph: &OrderGraph, cards: &mut Vec<Card>) {
    let mut card_of = cards_by_node(graph, cards);
    let hidden = hidden_in_order(graph, &card_of);
    let mut after = vec![Vec::new(); graph.node_bound()];
    for &node in hidden.iter().rev() {
        after[node.index()] = nearest_cards(graph.holds_up(node).map(|edge| edge.from), &card_of, &after);
    }
    let mut before = vec![Vec::new(); graph.node_bound()];
    for node in hidden {
        before[node.index()] = nearest_cards(graph.waits_for(node).map(|edge| edge.to), &card_of, &before);
        if before[node.index()].len().min(after[node.index()].len()) > MAX_BYPASSED {
            let frame_of = |card: &usize| cards[*card].frame;
            let mut frames = before[node.index()].iter().chain(&after[node.index()]).map(frame_of);
            let frame = frames.next().flatten().filter(|&frame| frames.all(|other| other == Some(frame)));
            card_of[node.index()] = Some(cards.len());
            let (id, members) = (graph.node(node).name.to_string(), vec![node]);
            cards.push(Card { id, kind: CardKind::Junction, members, frame, ..Card::default() });
        }
    }
}

/// The nearest cards at or beyond `nodes`. It stops once there are more than [`MAX_BYPASSED`].
fn nearest_cards(
    nodes: impl Iterator<Item = NodeId>,
    card_of: &[Option<usize>],
    beyond: &[Vec<usize>],
) -> Vec<usize> {
    let mut found = Vec::new();
    for node in nodes {
        let cards =
            card_of[node.index()].as_ref().map_or(beyond[node.index()].as_slice(), std::slice::from_ref);
        for &card in cards {
            if found.len() <= MAX_BYPASSED && !found.contains(&card) {
                found.push(card);
            }
        }
    }
    found
}

fn shortest_routes<'a>(
    edges: impl Iterator<Item = Edge<'a, EdgeReason>>,
    card_of: &[Option<usize>],
    beyond: &[Vec<Route>],
) -> Vec<Route> {
    let mut targets: Vec<(NodeId, EdgeId)> = edges.map(|edge| (edge.to, edge.id)).collect();
    targets.sort_unstable();
    targets.dedup_by_key(|&mut (target, _)| target);
    let mut routes = Vec::new();
    for (target, edge) in targets {
        routes.extend(card_of[target.index()].map(|card| Route { card, hops: 1, edge }));
        routes.extend(beyond[target.index()].iter().map(|route| Route {
            card: route.card,
            hops: route.hops + 1,
            edge,
        }));
    }
    routes.sort_unstable();
    routes.dedup_by_key(|route| route.card);
    routes
}

/// The hidden nodes that some card waits for, each after the hidden nodes that it waits for.
fn hidden_in_order(graph: &OrderGraph, card_of: &[Option<usize>]) -> Vec<NodeId> {
    let hidden_targets = |node| {
        let targets = graph.waits_for(node).map(|edge| edge.to);
        targets.filter(|target| card_of[target.index()].is_none()).map(|target| (target, false))
    };
    let shown = graph.nodes().map(|(node, _)| node).filter(|node| card_of[node.index()].is_some());
    let mut pending: Vec<(NodeId, bool)> = shown.flat_map(hidden_targets).collect();
    let (mut order, mut entered) = (Vec::new(), FxHashSet::default());
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            order.push(node);
        } else if entered.insert(node) {
            pending.push((node, true));
            pending.extend(hidden_targets(node));
        }
    }
    order
}

/// The transitive reduction: the links that no longer path implies. Every link on a cycle is kept.
pub(crate) fn without_implied(card_count: usize, links: &[Link]) -> Vec<Link> {
    let edges: Vec<_> = links.iter().map(|link| (link.then, link.first)).collect();
    let implied = planscope_graph::implied_edges(card_count, &edges);
    links.iter().zip(implied).filter(|&(_, implied)| !implied).map(|(&link, _)| link).collect()
}
