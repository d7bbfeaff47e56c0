//! Splits folds that would draw a false cycle. If part of module `a` goes before `b` and part goes after, folding `a`
//! into one card makes a loop that the plan does not have.

use std::collections::BTreeMap;

use planscope_graph::NodeId;
use planscope_plan::OrderGraph;

use super::{Card, CardKind, Links, cards_by_node};

/// The cards, with each fold that lies on a loop split into parts. `None` if there is nothing to split.
pub(super) fn split_false_loops(graph: &OrderGraph, cards: &[Card], links: &Links) -> Option<Vec<Card>> {
    let component =
        planscope_graph::component_numbers(cards.len(), links.all.iter().map(|link| (link.then, link.first)));
    let mut sizes = vec![0; cards.len()];
    component.iter().for_each(|&number| sizes[number] += 1);
    let on_loop = |card: usize| sizes[component[card]] > 1;
    if !(0..cards.len()).any(|card| on_loop(card) && cards[card].members.len() > 1) {
        return None;
    }
    let mut card_of = cards_by_node(graph, cards);
    card_of.iter_mut().for_each(|card| *card = card.filter(|&card| on_loop(card)));
    let crossings = crossings(graph, &card_of);
    let split = |(index, card): (usize, &Card)| {
        if on_loop(index) { parts(card, &crossings) } else { vec![card.clone()] }
    };
    Some(cards.iter().enumerate().flat_map(split).collect())
}

/// How often the paths to a node cross from one card on a loop to another, at most. Members of a fold with different
/// counts go in different parts.
#[derive(Clone, Copy, Default)]
struct Crossings {
    count: usize,
    /// The card that the paths with that count were in last. `None` if no path has been in any.
    last: Option<LastCard>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LastCard {
    Card(usize),
    Several,
}

fn crossings(graph: &OrderGraph, card_of: &[Option<usize>]) -> Vec<Crossings> {
    let mut crossings = vec![Crossings::default(); graph.node_bound()];
    for node in graph.components().into_iter().flatten() {
        let mut best = Crossings::default();
        for earlier in graph.waits_for(node).map(|edge| crossings[edge.to.index()]) {
            if best.last.is_none() || earlier.count > best.count {
                best = earlier;
            } else if earlier.last.is_some() && earlier.count == best.count && earlier.last != best.last {
                best.last = Some(LastCard::Several);
            }
        }
        if let Some(own) = card_of[node.index()].map(LastCard::Card) {
            best = Crossings {
                count: best.count + usize::from(best.last.is_some_and(|last| last != own)),
                last: Some(own),
            };
        }
        crossings[node.index()] = best;
    }
    crossings
}

fn parts(card: &Card, crossings: &[Crossings]) -> Vec<Card> {
    let mut by_crossings: BTreeMap<usize, Vec<NodeId>> = BTreeMap::new();
    for &member in &card.members {
        by_crossings.entry(crossings[member.index()].count).or_default().push(member);
    }
    let count = by_crossings.len();
    let part = |(members, number): (Vec<NodeId>, usize)| Card {
        id: if number == 1 { card.id.clone() } else { format!("{} (part {number})", card.id) },
        members,
        part: (count > 1 && card.kind != CardKind::Single).then_some((number, count)),
        fold_key: card.fold_key.clone(),
        module: card.module.clone(),
        ..*card
    };
    by_crossings.into_values().zip(1..).map(part).collect()
}
