//! The plan for people, laid out like `tofu plan`.

mod assumptions;
mod attributes;
mod blind_spots;
mod bumps;
mod change_set;
mod imported;
mod notation;
mod replay;
mod resources;
mod writer;

use std::collections::BTreeMap;

use planscope_plan::{Action, Change, CheckStatus, DiffEntry, Invocation, OutputChange, Plan};
use planscope_vocabulary::counted;

use self::assumptions::put_assumptions;
use self::attributes::DiffWriter;
pub use self::change_set::change_set_text;
use self::resources::{put_change, put_invocation, put_symbol};
pub use self::writer::{Color, TextOptions};
use self::writer::{Style, TextWriter};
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
    let mut out = TextWriter::new(options);
    if names::shows_changes(plan) {
        let imported = plan.imported();
        blind_spots::put_blind_spots(&mut out, plan);
        bumps::put_bumps(&mut out, plan);
        imported.inspect(|it| imported::put_drift(&mut out, plan, it));
        if plan.has_changes() {
            put_changes(&mut out, plan);
            put_values(&mut out, plan, "Changes to Outputs:", &plan.outputs);
        } else if !plan.capabilities().lists_changes {
            imported::put_inventory(&mut out, plan);
        } else {
            put_no_changes(&mut out, plan);
        }
        imported.inspect(|it| imported::put_deferred(&mut out, plan, it));
        put_ephemerals(&mut out, plan);
        put_checks(&mut out, plan);
        put_assumptions(&mut out, plan);
        imported::put_caveats(&mut out, plan);
    }
    out.finish()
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

fn put_no_changes(out: &mut TextWriter, plan: &Plan) {
    let Some(why) = plan.no_changes() else { return };
    let style = if why.is_misleading_alone() { Style::Yellow } else { Style::Green };
    out.style(style, &format!("{}.", why.heading())).put(" ").line(&why.sentence().replace('`', ""));
}

fn put_changes(out: &mut TextWriter, plan: &Plan) {
    let listed: Vec<&Change> = plan.changes.iter().filter(|change| change.is_listed()).collect();
    if listed.is_empty() && plan.invocations.is_empty() {
        if !plan.blind_spots.is_empty() {
            put_totals(out, plan, &listed);
        }
        return;
    }
    for (action, meaning) in LEGEND {
        if listed.iter().any(|change| change.action == action) {
            put_symbol(out, action).put(" ").line(meaning);
        }
    }
    let (tool, _) = names::tool(plan.tool());
    out.gap().line(&match plan.has_errors() {
        false => format!("{tool} would perform the following actions:"),
        true if !plan.capabilities().is_planned_here => {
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
        put_change(out, plan, change);
        for (is_before, when) in [(true, "before"), (false, "after")] {
            if let Some(invocations) = triggered.remove(&(change.address.as_str(), is_before)) {
                out.gap().line(&format!("    # Actions invoked {when} this change, in order:"));
                invocations.into_iter().for_each(|invocation| put_invocation(out, plan, invocation));
            }
        }
    }
    let direct = plan.invocations.iter().filter(|invocation| invocation.trigger.is_none());
    for invocation in direct.chain(triggered.into_values().flatten()) {
        out.gap().style(Style::Bold, &format!("  # {}", invocation.action)).line(" will be invoked");
        put_invocation(out, plan, invocation);
    }
    put_totals(out, plan, &listed);
}

fn put_totals(out: &mut TextWriter, plan: &Plan, listed: &[&Change]) {
    out.gap().style(Style::Bold, "Plan:").put(" ").line(&names::totals(plan));
    let is_doubtful = |change: &&&Change| change.action == Action::Update && !change.may_replace.is_empty();
    let doubtful = listed.iter().filter(is_doubtful).count();
    if doubtful > 0 {
        out.style(Style::Yellow, &format!("{} may turn out to replace.", counted(doubtful, "update"))).end();
    }
}

/// Writes the outputs, parameters or the like that change, if any do.
fn put_values(out: &mut TextWriter, plan: &Plan, heading: &str, values: &[OutputChange]) {
    let changed = values.iter().filter(|value| value.action != Action::NoOp);
    let entries: Vec<DiffEntry> =
        changed.map(|value| DiffEntry { name: value.qualified_name(), diff: value.diff() }).collect();
    if !entries.is_empty() {
        out.gap().style(Style::Bold, heading).end();
        DiffWriter { out, plan, subject: "", shows_unchanged: false }.outputs(&entries);
    }
}

fn put_ephemerals(out: &mut TextWriter, plan: &Plan) {
    let mut opened = plan.changes.iter().filter(|change| change.action == Action::Open).peekable();
    if opened.peek().is_some() {
        out.gap().style(Style::Bold, "Opened for the run, renewed if they expire, and then closed:").end();
    }
    for change in opened {
        out.spaces(2).put(change.address.text()).line(if change.reason.is_some() {
            " (only during apply)"
        } else {
            ""
        });
    }
}

fn put_checks(out: &mut TextWriter, plan: &Plan) {
    if plan.checks.is_empty() {
        return;
    }
    out.gap().style(Style::Bold, "Checks:").end();
    for check in &plan.checks {
        let mut failed =
            check.instances.iter().filter(|instance| instance.status >= CheckStatus::Fail).peekable();
        if failed.peek().is_none() {
            let is_assumed = check.instances.iter().any(|instance| !instance.assumptions.is_empty());
            put_status(out, check.status, &check.address, is_assumed);
        }
        for instance in failed {
            put_status(out, instance.status, &instance.address, !instance.assumptions.is_empty());
            for line in instance.problems.iter().flat_map(|problem| problem.lines()) {
                out.spaces(10).line(line);
            }
        }
    }
}

fn put_status(out: &mut TextWriter, status: CheckStatus, address: &str, is_assumed: bool) {
    let style = match status {
        CheckStatus::Pass => Style::Green,
        CheckStatus::Unknown => Style::Yellow,
        CheckStatus::Fail | CheckStatus::Error => Style::Red,
    };
    out.spaces(2).style(style, &format!("{:8}", status.name())).put(address);
    if is_assumed {
        out.put(" ").style(Style::Magenta, "(rests on assumptions)");
    }
    out.end();
}
