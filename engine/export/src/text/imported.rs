//! What only a plan that a real tool made has: its drift, its deferred changes, and what it cannot tell.

use planscope_plan::{Change, DiffEntry, ImportedFile, Plan};
use planscope_vocabulary::counted;

use super::attributes::DiffWriter;
use super::resources::{as_note, put_body};
use super::writer::{Style, TextWriter};

/// Lists the contents of a state or a graph, which have no changes.
pub(super) fn put_inventory(out: &mut TextWriter, plan: &Plan) {
    if plan.changes.is_empty() && plan.plan_graph.node_bound() > 0 {
        let (nodes, edges) = (plan.plan_graph.nodes().count(), plan.plan_graph.edges().count());
        out.line(&format!(
            "{} and {}. `planscope graph` draws them.",
            counted(nodes, "node"),
            counted(edges, "edge")
        ));
        return;
    }
    for change in &plan.changes {
        let deposed =
            change.deposed.as_ref().map(|key| format!(" (deposed object {key})")).unwrap_or_default();
        out.gap().style(Style::Bold, &format!("  # {}{deposed}", change.address)).end();
        put_body(out, plan, change, true);
    }
    out.gap().style(Style::Bold, "In all:").put(" ").put(&counted(plan.changes.len(), "object")).line(".");
    if !plan.outputs.is_empty() {
        let entries = plan.outputs.iter().map(|it| DiffEntry { name: it.qualified_name(), diff: it.diff() });
        out.gap().style(Style::Bold, "Outputs:").end();
        DiffWriter { out, plan, subject: "", shows_unchanged: true }.body(&Vec::from_iter(entries), 4);
    }
}

pub(super) fn put_drift(out: &mut TextWriter, plan: &Plan, imported: &ImportedFile) {
    let entries = imported.drift.iter().map(|change| (change, change.drift_words().to_owned()));
    put_section(out, plan, "Changed outside the tool since the last apply:", entries);
}

pub(super) fn put_deferred(out: &mut TextWriter, plan: &Plan, imported: &ImportedFile) {
    let entries =
        imported.deferred.iter().map(|it| (&it.change, format!("is deferred: {}", as_note(&it.sentence()))));
    put_section(out, plan, "Put off to a later plan:", entries);
}

fn put_section<'a>(
    out: &mut TextWriter,
    plan: &Plan,
    title: &str,
    entries: impl Iterator<Item = (&'a Change, String)>,
) {
    for (index, (change, words)) in entries.enumerate() {
        if index == 0 {
            out.gap().style(Style::Bold, title).end();
        }
        out.gap().style(Style::Bold, &format!("  # {}", change.address)).put(" ").line(&words);
        put_body(out, plan, change, false);
        out.gap();
    }
}

pub(super) fn put_caveats(out: &mut TextWriter, plan: &Plan) {
    let Some(imported) = plan.imported() else { return };
    imported.replay.iter().for_each(|replay| super::replay::put_replay(out, replay));
    out.gap().style(Style::Bold, &format!("Read as {}.", imported.taken_for(plan.tool()))).end();
    for caveat in &imported.caveats {
        out.spaces(2).line(caveat.sentence.as_str());
    }
}
