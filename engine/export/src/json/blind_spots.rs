//! Blind spots, as every machine-readable format has them.

use planscope_plan::{BlindSpot, Plan};
use serde::Serialize;

use crate::names::Range;

#[derive(Serialize)]
pub(crate) struct BlindSpotEntry<'a> {
    address: &'a str,
    kind: &'static str,
    sentence: String,
    range: Option<Range<'a>>,
    /// The names of the inputs that differ.
    inputs: Vec<String>,
    dependents: Vec<&'a str>,
}

impl<'a> BlindSpotEntry<'a> {
    pub(crate) fn all(plan: &'a Plan) -> Vec<Self> {
        plan.blind_spots.iter().map(|spot| Self::new(plan, spot)).collect()
    }

    pub(crate) fn new(plan: &'a Plan, spot: &'a BlindSpot) -> Self {
        let differing = spot.diff().into_iter().filter(|entry| entry.diff.is_notable());
        Self {
            address: &spot.address,
            kind: spot.kind.name(),
            sentence: spot.sentence(),
            range: Range::of(plan, spot.span),
            inputs: differing.map(|entry| entry.name.into()).collect(),
            dependents: spot.dependents.iter().map(|dependent| dependent.as_str()).collect(),
        }
    }
}
