//! The assumptions that the changes rest on, and a count of the others.

use planscope_plan::{Assumption, Plan};
use planscope_vocabulary::{first_of, other_assumptions};

use super::notation::Notation;
use super::writer::{Style, TextWriter};
use crate::names;

/// How many of an assumption's dependents are named.
const MAX_DEPENDENTS: usize = 3;

/// How many characters of an assumption's value are shown.
const MAX_VALUE_WIDTH: usize = 200;

pub(super) fn put_assumptions(out: &mut TextWriter, plan: &Plan) {
    let wanted = plan.assumptions.iter().zip(plan.assumptions_behind_changes());
    let listed: Vec<&Assumption> =
        wanted.filter(|(_, is_behind)| *is_behind || out.is_verbose).map(|it| it.0).collect();
    if !listed.is_empty() {
        out.gap().style(Style::Bold, "Assumptions:").end();
        listed.iter().for_each(|assumption| put_assumption(out, plan, assumption));
    }
    if let Some(others) = other_assumptions(listed.len(), plan.assumptions.len()) {
        out.gap().style(Style::Faint, &format!("{others} --verbose lists all.")).end();
    }
    if listed.iter().any(|assumption| assumption.value.is_some() && !assumption.set_by_user) {
        out.gap().line(Notation::of(plan).how_to_assume);
    }
}

fn put_assumed_value(out: &mut TextWriter, value: &planscope_value::Value) {
    let text = value.to_string();
    let cut = text.char_indices().nth(MAX_VALUE_WIDTH).map(|(offset, _)| offset);
    out.put(" = ").put(&text[..cut.unwrap_or(text.len())]).put(cut.map_or("", |_| "..."));
}

fn put_assumption(out: &mut TextWriter, plan: &Plan, assumption: &Assumption) {
    out.spaces(2).style(Style::Magenta, &assumption.key);
    if let Some(value) = &assumption.value {
        put_assumed_value(out, &assumption.shown(value));
    }
    if let Some(range) = names::Range::of(plan, assumption.span) {
        out.put(" ").style(Style::Faint, &format!("# {range}"));
    }
    out.end().spaces(6).line(assumption.explanation());
    if let Some(before) = assumption.distinct_before() {
        put_assumed_value(out.spaces(6).put("Before"), &assumption.shown(&before.value));
        out.end();
    }
    if !assumption.dependents.is_empty() {
        out.spaces(6).line(&format!("It bears on {}.", first_of(&assumption.dependents, MAX_DEPENDENTS)));
    }
}
