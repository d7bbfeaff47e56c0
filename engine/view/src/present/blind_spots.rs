//! Presents blind spots in the list of changes, on cards and in the inspector.

use planscope_explain::Explainer;
use planscope_graph::NodeId;
use planscope_plan as plan;
use planscope_protocol::{Action, BlindSpot, Details, NodeKind, NodeRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Presenter;
use super::diff::{self, Owner};
use crate::actions::{action_of_blind_spot, most_drastic};

const MAX_IN_DETAILS: usize = 10;

/// A plan's blind spots by the block that declares them.
#[derive(Default)]
pub(super) struct BlindSpots<'a> {
    by_block: FxHashMap<&'a str, Vec<&'a plan::BlindSpot>>,
    dependents: FxHashSet<&'a str>,
}

impl<'a> BlindSpots<'a> {
    pub(super) fn new(plan: &'a plan::Plan) -> Self {
        let mut index = Self::default();
        for spot in &plan.blind_spots {
            let of_block = index.by_block.entry(&spot.block).or_default();
            // The instances of a block share their dependents.
            if of_block.is_empty() {
                index.dependents.extend(spot.dependents.iter().map(|it| it.as_str()));
            }
            of_block.push(spot);
        }
        index
    }

    pub(super) fn of(&self, block: &str) -> &[&'a plan::BlindSpot] {
        self.by_block.get(block).map_or(&[], Vec::as_slice)
    }

    /// The action on the card of a module whose files are missing. If its instances have different actions, it is
    /// "not seen".
    pub(super) fn action(&self, node: &plan::Node) -> Option<Action> {
        if node.kind != plan::NodeKind::RemoteModule {
            return None;
        }
        let mut actions = self.of(&node.address).iter().map(|spot| action_of_blind_spot(spot));
        match actions.next() {
            Some(first) => Some(if actions.all(|action| action == first) { first } else { Action::NotSeen }),
            None => self.dependents.contains(node.address.as_str()).then_some(Action::MayChange),
        }
    }
}

impl Presenter<'_> {
    pub fn first_blind_spots(&self, max: usize) -> Vec<BlindSpot> {
        // Many blind spots have the same advice, so only the first of them keeps it.
        let mut told = FxHashSet::default();
        let once =
            |spot: BlindSpot| BlindSpot { advice: spot.advice.filter(|it| told.insert(it.clone())), ..spot };
        self.plan.blind_spots.iter().take(max).map(|spot| self.blind_spot(spot)).map(once).collect()
    }

    fn blind_spot(&self, spot: &plan::BlindSpot) -> BlindSpot {
        let dependent = |address: &planscope_plan::Address| NodeRef {
            node: address.to_string(),
            label: address.to_string(),
            kind: NodeKind::Resource,
            action: Some(Action::MayChange),
            half: None,
        };
        let place_of = |name: &str| self.source_map.of(spot.argument(name));
        BlindSpot {
            address: spot.address.to_string(),
            node: spot.block.to_string(),
            action: action_of_blind_spot(spot),
            sentence: spot.sentence(),
            advice: spot.advice().map(String::from),
            diff: diff::lines(self.notation(), &spot.diff(), Owner::Other, place_of),
            place: self.source_map.of(spot.span),
            dependents: spot.dependents.iter().map(dependent).collect(),
        }
    }

    /// One [`Action::NotSeen`] for each blind spot of the closed modules among the nodes.
    pub(super) fn unseen_in(&self, nodes: &[NodeId]) -> impl Iterator<Item = Action> {
        let nodes = nodes.iter().map(|&node| self.scene.graph.node(node));
        let closed = nodes.filter(|node| node.kind == plan::NodeKind::RemoteModule);
        closed.flat_map(|node| self.blind_spots.of(&node.address)).map(|_| Action::NotSeen)
    }

    /// The most drastic action among a block's blind spots, for its mark in the editor's gutter.
    pub(super) fn unseen_action(&self, block: &str) -> Option<Action> {
        most_drastic(self.blind_spots.of(block).iter().map(|spot| action_of_blind_spot(spot)))
    }

    /// The details of a blind spot that has no node, such as a backend's.
    pub(super) fn blind_spot_head(&self, block: &str) -> Option<Details> {
        let spot = self.blind_spots.of(block).first()?;
        let (node, address) = (block.to_owned(), block.to_owned());
        Some(Details { node, address, place: self.source_map.of(spot.span), ..Details::default() })
    }

    pub(super) fn explain_blind_spots(&self, explainer: &Explainer<'_>, details: &mut Details) {
        let spots = self.blind_spots.of(&details.address);
        let Some(first) = spots.first() else { return };
        details.blind_spots = spots.iter().take(MAX_IN_DETAILS).map(|spot| self.blind_spot(spot)).collect();
        // `blind_spots` already has each sentence, its dependents and its advice, so only the chain back to the edit
        // is added.
        let causes = self.reasons(explainer.edits_behind(first));
        if details.kind == NodeKind::RemoteModule {
            details.why = causes;
        }
        let offer = Some(explainer.blind_spot(first)).filter(|answer| !answer.moved_blocks.is_empty());
        details.explanations.splice(0..0, self.explanations(Vec::from_iter(offer)));
    }
}
