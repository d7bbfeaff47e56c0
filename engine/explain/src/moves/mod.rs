//! Offers `moved` blocks for a destroy and a create that look like one object under a new address.

mod check;
mod modules;
mod offers;
mod pair;
mod pairing;
mod references;
mod rekeyed;
mod stack;

use std::cell::OnceCell;

use planscope_plan::{Address, Mode};

use crate::{Explainer, Explanation};

/// The objects of one block or module that seem to have changed only their address.
#[derive(Debug, Clone)]
pub struct Move {
    /// Each old address with its new one.
    pub pairs: Vec<(Address, Address)>,
    /// The explanation, which holds the `moved` blocks.
    pub explanation: Explanation,
}

pub(crate) fn moved_block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")
}

/// Caches the moves of one plan. Finding them takes further plans, so a host that asks often should keep this.
#[derive(Default)]
pub struct MoveCache(OnceCell<Vec<Move>>);

impl<'a> Explainer<'a> {
    /// Uses `cache` for the moves. A cache must never be shared between different plans.
    pub fn with_cache(self, cache: &'a MoveCache) -> Self {
        Self { shared_moves: Some(cache), ..self }
    }

    pub fn moves(&self) -> &[Move] {
        self.shared_moves.unwrap_or(&self.own_moves).0.get_or_init(|| self.find_moves())
    }

    fn find_moves(&self) -> Vec<Move> {
        let plan = self.plan;
        if let Some(stack) = plan.stack() {
            return stack::renames(plan, stack);
        }
        if plan.mode != Mode::Normal {
            return Vec::new();
        }
        let try_moves = |blocks: &str| plan.provenance.as_ref()?.try_moves(plan, self.after.files?, blocks);
        check::checked_offers(plan, &try_moves).into_iter().filter_map(offers::MoveOffer::explained).collect()
    }
}
