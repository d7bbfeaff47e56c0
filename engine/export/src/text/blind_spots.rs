//! What the plan cannot see, which goes before all that it can.

use planscope_plan::{BlindSpot, Plan};
use planscope_vocabulary::{counted, first_of};

use super::attributes::Attributes;
use super::page::{Ink, Page};
use super::resources::put_symbol;
use crate::names::Range;

const NAMED_DEPENDENTS: usize = 8;

pub(super) fn put_blind_spots(page: &mut Page, plan: &Plan) {
    if plan.blind_spots.is_empty() {
        return;
    }
    let count = counted(plan.blind_spots.len(), "blind spot");
    page.ink(Ink::Yellow, "Not seen:").line(&format!(" {count}, where more may change than is listed here."));
    plan.blind_spots.iter().for_each(|spot| put_blind_spot(page, plan, spot));
    let mut told = Vec::new();
    for advice in plan.blind_spots.iter().filter_map(BlindSpot::advice) {
        if !told.contains(&advice) {
            told.push(advice);
            page.gap().spaces(2).ink(Ink::Faint, advice).end();
        }
    }
    page.gap();
}

fn put_blind_spot(page: &mut Page, plan: &Plan, spot: &BlindSpot) {
    let action = spot.action().unwrap_or(planscope_plan::Action::Unknown);
    put_symbol(page.gap(), action).put(" ").ink(Ink::Bold, &spot.address);
    if let Some(range) = Range::of(plan, spot.span) {
        page.put(" ").ink(Ink::Faint, &format!("# {range}"));
    }
    page.end().spaces(6);
    match action.destroys() {
        true => page.ink(Ink::Red, &spot.sentence()).end(),
        false => page.line(&spot.sentence()),
    };
    let inputs = spot.diff();
    if inputs.iter().any(|input| input.diff.is_notable()) {
        Attributes { page, plan, subject: &spot.address, shows_unchanged: false }.body(&inputs, 8);
    }
    if !spot.dependents.is_empty() {
        page.spaces(6)
            .line(&format!("May change with it: {}.", first_of(&spot.dependents, NAMED_DEPENDENTS)));
    }
}
