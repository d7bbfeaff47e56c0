//! The assumptions that the changes rest on, and a count of the others.

use planscope_plan::{Assumption, Plan};
use planscope_vocabulary::other_assumptions;

use super::page::{Ink, Page};
use crate::names;

/// How many of an assumption's dependents are named.
const NAMED_DEPENDENTS: usize = 3;

/// How many characters of an assumption's value are shown.
const VALUE_WIDTH: usize = 200;

pub(super) fn put_assumptions(page: &mut Page, plan: &Plan) {
    let wanted = plan.assumptions.iter().zip(plan.assumptions_behind_changes());
    let listed: Vec<&Assumption> =
        wanted.filter(|(_, is_behind)| *is_behind || page.is_verbose).map(|it| it.0).collect();
    if !listed.is_empty() {
        page.gap().ink(Ink::Bold, "Assumptions:").end();
        listed.iter().for_each(|assumption| put_assumption(page, plan, assumption));
    }
    if let Some(others) = other_assumptions(listed.len(), plan.assumptions.len()) {
        page.gap().ink(Ink::Faint, &format!("{others} --verbose lists all.")).end();
    }
    if listed.iter().any(|assumption| assumption.value.is_some() && !assumption.set_by_user) {
        page.gap().line(match plan.stack() {
            Some(_) => {
                "To set one, put its key and value in a JSON object, and pass that with --assume=FILE."
            }
            None => "To set one, put a line of \"key\" = value in a file, and pass it with --assume=FILE.",
        });
    }
}

fn put_assumed_value(page: &mut Page, value: &planscope_value::Value) {
    let text = value.to_string();
    let cut = text.char_indices().nth(VALUE_WIDTH).map(|(offset, _)| offset);
    page.put(" = ").put(&text[..cut.unwrap_or(text.len())]).put(cut.map_or("", |_| "..."));
}

fn put_assumption(page: &mut Page, plan: &Plan, assumption: &Assumption) {
    page.spaces(2).ink(Ink::Magenta, &assumption.key);
    if let Some(value) = &assumption.value {
        put_assumed_value(page, &assumption.shown(value));
    }
    if let Some(range) = names::Range::of(plan, assumption.span) {
        page.put(" ").ink(Ink::Faint, &format!("# {range}"));
    }
    page.end().spaces(6).line(assumption.explanation());
    if let Some(before) = assumption.distinct_before() {
        put_assumed_value(page.spaces(6).put("Before"), &assumption.shown(&before.value));
        page.end();
    }
    let (named, others) = assumption.dependents.split_at(assumption.dependents.len().min(NAMED_DEPENDENTS));
    if !named.is_empty() {
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        page.spaces(6).line(&format!("It bears on {}{more}.", named.join(", ")));
    }
}
