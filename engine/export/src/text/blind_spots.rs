//! The list of blind spots, which comes before the changes.

use planscope_plan::{BlindSpot, Plan};
use planscope_vocabulary::{counted, first_of};

use super::attributes::DiffWriter;
use super::resources::put_symbol;
use super::writer::{Style, TextWriter};
use crate::names::Range;

const MAX_DEPENDENTS: usize = 8;

pub(super) fn put_blind_spots(out: &mut TextWriter, plan: &Plan) {
    if plan.blind_spots.is_empty() {
        return;
    }
    let count = counted(plan.blind_spots.len(), "blind spot");
    out.style(Style::Yellow, "Not seen:")
        .line(&format!(" {count}, where more may change than is listed here."));
    plan.blind_spots.iter().for_each(|spot| put_blind_spot(out, plan, spot));
    let mut seen = Vec::new();
    for advice in plan.blind_spots.iter().filter_map(BlindSpot::advice) {
        if !seen.contains(&advice) {
            seen.push(advice);
            out.gap().spaces(2).style(Style::Faint, advice).end();
        }
    }
    out.gap();
}

fn put_blind_spot(out: &mut TextWriter, plan: &Plan, spot: &BlindSpot) {
    let action = spot.action().unwrap_or(planscope_plan::Action::Unknown);
    put_symbol(out.gap(), action).put(" ").style(Style::Bold, &spot.address);
    if let Some(range) = Range::of(plan, spot.span) {
        out.put(" ").style(Style::Faint, &format!("# {range}"));
    }
    out.end().spaces(6);
    match action.destroys() {
        true => out.style(Style::Red, &spot.sentence()).end(),
        false => out.line(&spot.sentence()),
    };
    let inputs = spot.diff();
    if inputs.iter().any(|input| input.diff.is_notable()) {
        DiffWriter { out, plan, subject: &spot.address, shows_unchanged: false }.body(&inputs, 8);
    }
    if !spot.dependents.is_empty() {
        out.spaces(6).line(&format!("May change with it: {}.", first_of(&spot.dependents, MAX_DEPENDENTS)));
    }
}
