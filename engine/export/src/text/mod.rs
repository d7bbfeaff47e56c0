//! The plan for people, laid out like `tofu plan`.

mod assumptions;
mod attributes;
mod blind_spots;
mod change_set;
mod imported;
mod notation;
mod page;
mod replay;
mod resources;

use std::collections::BTreeMap;

use planscope_plan::{Action, Change, CheckStatus, DiffEntry, Invocation, Plan};
use planscope_vocabulary::counted;

use self::assumptions::put_assumptions;
use self::attributes::Attributes;
pub use self::change_set::change_set_text;
pub use self::page::{Color, TextOptions};
use self::page::{Ink, Page};
use self::resources::{put_change, put_invocation, put_symbol};
use crate::names;
use crate::printable::quoted;

const LEGEND: [(Action, &str); 8] = [
    (Action::Create, "create"),
    (Action::Update, "update in-place"),
    (Action::Delete, "destroy"),
    (Action::DeleteThenCreate, "destroy and then create replacement"),
    (Action::CreateThenDelete, "create replacement and then destroy"),
    (Action::CreateThenForget, "create replacement and then forget"),
    (Action::Read, "read (data resources)"),
    (Action::Forget, "forget"),
];

/// The changes, outputs, checks and assumptions, without the diagnostics. It is empty if errors
/// leave nothing worth showing.
pub fn plan_text(plan: &Plan, options: TextOptions) -> String {
    let mut text = text_with_keys(plan, options);
    plan.key_aliases().apply_to(&mut text);
    text
}

fn text_with_keys(plan: &Plan, options: TextOptions) -> String {
    let mut page = Page::new(options);
    if names::shows_changes(plan) {
        let imported = plan.imported();
        blind_spots::put_blind_spots(&mut page, plan);
        imported.inspect(|it| imported::put_drift(&mut page, plan, it));
        if plan.has_changes() {
            put_changes(&mut page, plan);
            put_outputs(&mut page, plan);
        } else if imported.is_some_and(|it| !it.lists_changes()) {
            imported::put_inventory(&mut page, plan);
        } else {
            put_no_changes(&mut page, plan);
        }
        imported.inspect(|it| imported::put_deferred(&mut page, plan, it));
        put_ephemerals(&mut page, plan);
        put_checks(&mut page, plan);
        put_assumptions(&mut page, plan);
        imported::put_caveats(&mut page, plan);
    }
    page.finish()
}

/// The file that `--generate-config-out` writes. `None` if every import has its block already.
pub fn generated_config(plan: &Plan) -> Option<String> {
    let blocks: String = (plan.changes.iter())
        .filter_map(|change| {
            let import = change.importing.as_ref()?;
            Some(format!(
                "\n# Imported from {}\n{}\n",
                quoted(&import.id),
                import.generated_config.as_ref()?.trim_end()
            ))
        })
        .collect();
    let heading =
        "# Written by planscope, which did not read the real objects. Check every value before you apply.\n";
    (!blocks.is_empty()).then(|| format!("{heading}{blocks}"))
}

fn put_no_changes(page: &mut Page, plan: &Plan) {
    let Some(why) = plan.no_changes() else { return };
    let ink = if why.is_misleading_alone() { Ink::Yellow } else { Ink::Green };
    page.ink(ink, &format!("{}.", why.heading())).put(" ").line(&why.sentence().replace('`', ""));
}

fn put_changes(page: &mut Page, plan: &Plan) {
    let listed: Vec<&Change> = plan.changes.iter().filter(|change| change.is_listed()).collect();
    if listed.is_empty() && plan.invocations.is_empty() {
        if !plan.blind_spots.is_empty() {
            put_totals(page, plan, &listed);
        }
        return;
    }
    for (action, meaning) in LEGEND {
        if listed.iter().any(|change| change.action == action) {
            put_symbol(page, action).put(" ").line(meaning);
        }
    }
    let (tool, _) = names::tool(plan.tool());
    page.gap().line(&match plan.has_errors() {
        false => format!("{tool} would perform the following actions:"),
        true if plan.imported().is_some() => {
            format!("{tool} reported errors, and had planned the following actions:")
        }
        true => format!("{tool} would refuse this plan. But for its errors, it holds the following actions:"),
    });
    let mut triggered: BTreeMap<(&str, bool), Vec<&Invocation>> = BTreeMap::new();
    for invocation in &plan.invocations {
        if let Some(trigger) = &invocation.trigger {
            triggered
                .entry((trigger.resource.text(), trigger.event.is_before()))
                .or_default()
                .push(invocation);
        }
    }
    for change in &listed {
        put_change(page, plan, change);
        for (is_before, when) in [(true, "before"), (false, "after")] {
            if let Some(invocations) = triggered.remove(&(change.address.as_str(), is_before)) {
                page.gap().line(&format!("    # Actions invoked {when} this change, in order:"));
                invocations.into_iter().for_each(|invocation| put_invocation(page, plan, invocation));
            }
        }
    }
    let direct = plan.invocations.iter().filter(|invocation| invocation.trigger.is_none());
    for invocation in direct.chain(triggered.into_values().flatten()) {
        page.gap().ink(Ink::Bold, &format!("  # {}", invocation.action)).line(" will be invoked");
        put_invocation(page, plan, invocation);
    }
    put_totals(page, plan, &listed);
}

fn put_totals(page: &mut Page, plan: &Plan, listed: &[&Change]) {
    page.gap().ink(Ink::Bold, "Plan:").put(" ").line(&names::totals(plan));
    let is_doubtful = |change: &&&Change| change.action == Action::Update && !change.may_replace.is_empty();
    let doubtful = listed.iter().filter(is_doubtful).count();
    if doubtful > 0 {
        page.ink(Ink::Yellow, &format!("{} may turn out to replace.", counted(doubtful, "update"))).end();
    }
}

fn put_outputs(page: &mut Page, plan: &Plan) {
    if plan.outputs.iter().all(|output| output.action == Action::NoOp) {
        return;
    }
    let entries: Vec<DiffEntry> = (plan.outputs.iter().filter(|output| output.action != Action::NoOp))
        .map(|output| DiffEntry { name: output.name.clone(), diff: output.diff() })
        .collect();
    page.gap().ink(Ink::Bold, "Changes to Outputs:").end();
    Attributes { page, plan, subject: "", shows_unchanged: false }.outputs(&entries);
}

fn put_ephemerals(page: &mut Page, plan: &Plan) {
    let mut opened = plan.changes.iter().filter(|change| change.action == Action::Open).peekable();
    if opened.peek().is_some() {
        page.gap().ink(Ink::Bold, "Opened for the run, renewed if they expire, and then closed:").end();
    }
    for change in opened {
        page.spaces(2).put(change.address.text()).line(if change.reason.is_some() {
            " (only during apply)"
        } else {
            ""
        });
    }
}

fn put_checks(page: &mut Page, plan: &Plan) {
    if plan.checks.is_empty() {
        return;
    }
    page.gap().ink(Ink::Bold, "Checks:").end();
    for check in &plan.checks {
        let mut failed =
            check.instances.iter().filter(|instance| instance.status >= CheckStatus::Fail).peekable();
        if failed.peek().is_none() {
            let is_assumed = check.instances.iter().any(|instance| !instance.assumptions.is_empty());
            put_status(page, check.status, &check.address, is_assumed);
        }
        for instance in failed {
            put_status(page, instance.status, &instance.address, !instance.assumptions.is_empty());
            for line in instance.problems.iter().flat_map(|problem| problem.lines()) {
                page.spaces(10).line(line);
            }
        }
    }
}

fn put_status(page: &mut Page, status: CheckStatus, address: &str, is_assumed: bool) {
    let ink = match status {
        CheckStatus::Pass => Ink::Green,
        CheckStatus::Unknown => Ink::Yellow,
        CheckStatus::Fail | CheckStatus::Error => Ink::Red,
    };
    page.spaces(2).ink(ink, &format!("{:8}", status.name())).put(address);
    if is_assumed {
        page.put(" ").ink(Ink::Magenta, "(rests on assumptions)");
    }
    page.end();
}
