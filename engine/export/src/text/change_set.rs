//! A change set for people, in CloudFormation's words.

use planscope_plan::{Action, Change, DiffEntry, OutputChange, Plan, Recreation, StackEntry};

use super::assumptions::put_assumptions;
use super::attributes::Attributes;
use super::page::{Ink, Page, TextOptions};
use crate::change_set::{action_name, listed};

/// The changes and assumptions, without the diagnostics. It is empty after an error, since AWS makes no change set.
pub fn change_set_text(plan: &Plan, options: TextOptions) -> String {
    let mut page = Page::new(options);
    let Some(stack) = plan.stack().filter(|_| !plan.has_errors()) else { return page.finish() };
    super::blind_spots::put_blind_spots(&mut page, plan);
    if stack.is_update {
        put_values(&mut page, plan, "Changes to Parameters, Mappings and Conditions:", &stack.sections);
    }
    for (change, entry) in listed(plan) {
        put_change(&mut page, plan, change, entry);
    }
    put_values(&mut page, plan, "Changes to Outputs:", &plan.outputs);
    if plan.has_changes() {
        page.gap()
            .ink(Ink::Bold, "Change set:")
            .put(" ")
            .line(&(totals(plan) + &crate::names::beyond_totals(plan)));
    } else {
        super::put_no_changes(page.gap(), plan);
    }
    put_assumptions(&mut page, plan);
    super::imported::put_caveats(&mut page, plan);
    page.finish()
}

fn put_change(page: &mut Page, plan: &Plan, change: &Change, entry: &StackEntry) {
    let (ink, symbol) = match change.action {
        Action::Create => (Ink::Green, "+"),
        Action::Update => (Ink::Yellow, "~"),
        Action::Delete | Action::Forget => (Ink::Red, "-"),
        Action::NoOp => (Ink::Faint, "←"),
        Action::Unknown => (Ink::Magenta, "?"),
        _ => (Ink::Magenta, "±"),
    };
    page.gap().spaces(2).ink(ink, symbol).put(" ").put(action_name(change.action)).put(" ");
    page.ink(Ink::Bold, change.address.text()).put(" ").ink(Ink::Faint, change.address.type_name());
    if !entry.details.is_empty() {
        let ink = match entry.recreation() {
            Recreation::Never => Ink::Faint,
            Recreation::Conditionally => Ink::Yellow,
            Recreation::Always => Ink::Red,
        };
        page.spaces(2).ink(ink, &format!("Replacement: {}", entry.replacement()));
    }
    if let Some(policy) = entry.policy_action() {
        page.spaces(2).ink(Ink::Red, &format!("PolicyAction: {policy}"));
    }
    page.end();
    if change.importing.is_some() {
        return;
    }
    if change.action != Action::Create || plan.stack().is_some_and(|stack| stack.is_update) {
        for (sentence, _) in entry.explain(change) {
            page.spaces(6).ink(Ink::Faint, &format!("# {}", sentence.replace('`', ""))).end();
        }
    }
    if change.action != Action::Forget {
        Attributes { page, plan, subject: change.address.text(), shows_unchanged: false }
            .body(&change.diff(), 8);
    }
}

fn put_values(page: &mut Page, plan: &Plan, heading: &str, values: &[OutputChange]) {
    let changed = values.iter().filter(|value| value.action != Action::NoOp);
    let entries: Vec<DiffEntry> =
        changed.map(|value| DiffEntry { name: value.name.clone(), diff: value.diff() }).collect();
    if !entries.is_empty() {
        page.gap().ink(Ink::Bold, heading).end();
        Attributes { page, plan, subject: "", shows_unchanged: false }.outputs(&entries);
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
