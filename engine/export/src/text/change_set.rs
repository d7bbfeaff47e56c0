//! A change set for people, in CloudFormation's words.

use planscope_plan::{Action, Change, Plan, Recreation, StackEntry};

use super::assumptions::put_assumptions;
use super::attributes::DiffWriter;
use super::put_values;
use super::writer::{Style, TextOptions, TextWriter};
use crate::change_set::{action_name, listed};

/// The changes and assumptions, without the diagnostics. It is empty after an error, since AWS makes no change set.
pub fn change_set_text(plan: &Plan, options: TextOptions) -> String {
    let mut out = TextWriter::new(options);
    let Some(stack) = plan.stack().filter(|_| !plan.has_errors()) else { return out.finish() };
    super::blind_spots::put_blind_spots(&mut out, plan);
    if stack.is_update {
        put_values(&mut out, plan, "Changes to Parameters, Mappings and Conditions:", &stack.sections);
    }
    for (change, entry) in listed(plan) {
        put_change(&mut out, plan, change, entry);
    }
    put_values(&mut out, plan, "Changes to Outputs:", &plan.outputs);
    if plan.has_changes() {
        out.gap()
            .style(Style::Bold, "Change set:")
            .put(" ")
            .line(&(totals(plan) + &crate::names::beyond_totals(plan)));
    } else {
        super::put_no_changes(out.gap(), plan);
    }
    put_assumptions(&mut out, plan);
    super::imported::put_caveats(&mut out, plan);
    out.finish()
}

fn put_change(out: &mut TextWriter, plan: &Plan, change: &Change, entry: &StackEntry) {
    let (style, symbol) = match change.action {
        Action::Create => (Style::Green, "+"),
        Action::Update => (Style::Yellow, "~"),
        Action::Delete | Action::Forget => (Style::Red, "-"),
        Action::NoOp => (Style::Faint, "←"),
        Action::Unknown => (Style::Magenta, "?"),
        _ => (Style::Magenta, "±"),
    };
    out.gap().spaces(2).style(style, symbol).put(" ").put(action_name(change.action)).put(" ");
    out.style(Style::Bold, change.address.text()).put(" ").style(Style::Faint, change.address.type_name());
    if !entry.details.is_empty() {
        let style = match entry.recreation() {
            Recreation::Never => Style::Faint,
            Recreation::Conditionally => Style::Yellow,
            Recreation::Always => Style::Red,
        };
        out.spaces(2).style(style, &format!("Replacement: {}", entry.replacement()));
    }
    if let Some(policy) = entry.policy_action() {
        out.spaces(2).style(Style::Red, &format!("PolicyAction: {policy}"));
    }
    out.end();
    if change.importing.is_some() {
        return;
    }
    if change.action != Action::Create || plan.stack().is_some_and(|stack| stack.is_update) {
        for (sentence, _) in entry.explain(change) {
            out.spaces(6).style(Style::Faint, &format!("# {}", sentence.replace('`', ""))).end();
        }
    }
    if change.action != Action::Forget {
        DiffWriter { out, plan, subject: change.address.text(), shows_unchanged: false }
            .body(&change.diff(), 8);
    }
}

fn totals(plan: &Plan) -> String {
    let acting = |name| listed(plan).filter(|(change, _)| action_name(change.action) == name).count();
    let counts = [(Recreation::Always, "replaced"), (Recreation::Conditionally, "conditionally replaced")];
    let parts = counts.iter().filter_map(|&(recreation, words)| {
        let count = listed(plan).filter(|(_, entry)| entry.recreation() == recreation).count();
        (count > 0).then(|| format!("{count} {words}"))
    });
    let parts: Vec<String> = parts.collect();
    let replaced = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    let rare = [("Import", "to import"), ("Dynamic", "to be decided during the update")].into_iter();
    let rare: String = rare
        .filter(|&(name, _)| acting(name) > 0)
        .map(|(name, words)| format!(", {} {words}", acting(name)))
        .collect();
    format!(
        "{} to add, {} to modify{replaced}, {} to remove{rare}.",
        acting("Add"),
        acting("Modify"),
        acting("Remove")
    )
}
