//! Masks secrets in a report, which more people read than read its files.

use planscope_plan::Plan;
use planscope_protocol::{Change, View};

use crate::Report;

/// The texts that may repeat a secret value.
pub(super) fn values(report: &mut Report) -> impl Iterator<Item = &mut String> {
    let View { changes, blind_spots, assumptions, diagnostics, .. } = &mut report.view;
    let resources = changes.resources.iter_mut().flat_map(|change| &mut change.diff);
    let spots = blind_spots.iter_mut().flat_map(|spot| &mut spot.diff);
    let lines = resources.chain(spots).chain(changes.outputs.iter_mut().flat_map(|output| &mut output.diff));
    let values = lines.flat_map(|line| {
        let shown = [&mut line.before, &mut line.after].into_iter().flatten();
        shown.map(|shown| &mut shown.text).chain([&mut line.name])
    });
    let assumed = assumptions.iter_mut().flat_map(|it| {
        let sides = [&mut it.before, &mut it.after].into_iter().flatten();
        sides.map(|side| &mut side.value).chain([&mut it.value])
    });
    let problems = diagnostics.iter_mut().flat_map(|it| &mut it.detail);
    let causes =
        report.groups.iter_mut().flat_map(|group| &mut group.causes).map(|cause| &mut cause.reason.text);
    values.chain(causes).chain(assumed.flatten()).chain(problems).chain(report.bumps.iter_mut().flatten())
}

/// Replaces each instance key that is a secret with its alias.
pub(super) fn hide_keys(report: &mut Report, plan: &Plan) {
    if plan.key_aliases().is_empty() {
        return;
    }
    let mut hide = |text: &mut String| plan.key_aliases().apply_to(text);
    values(report).for_each(&mut hide);
    let Report { view, diagram, destructive_diagram, groups, .. } = report;
    addresses_in(view).for_each(&mut hide);
    let graphs = destructive_diagram.iter_mut().chain([&mut diagram.graph]);
    graphs
        .flat_map(|graph| &mut graph.nodes)
        .map(|node| &mut node.id)
        .chain(&mut diagram.near)
        .for_each(&mut hide);
    for group in groups {
        group
            .causes
            .iter_mut()
            .flat_map(|cause| &mut cause.source)
            .chain(&mut group.assumed)
            .for_each(&mut hide);
    }
}

/// The texts that may hold an address, apart from those of [`values`].
fn addresses_in(view: &mut View) -> impl Iterator<Item = &mut String> {
    let asides = view.imported.iter_mut().flat_map(|it| it.drift.iter_mut().chain(&mut it.deferred));
    let changes = view.changes.resources.iter_mut().chain(asides).flat_map(|change| {
        let Change { address, reason, moved_from, import_id, generated_config, .. } = change;
        [reason, moved_from, import_id, generated_config].into_iter().flatten().chain([address])
    });
    let checks = (view.changes.checks.iter_mut())
        .flat_map(|it| it.messages.iter_mut().map(|message| &mut message.text).chain([&mut it.address]));
    let spots = view.blind_spots.iter_mut().flat_map(|it| {
        let dependents = it.dependents.iter_mut().map(|node| &mut node.label);
        dependents.chain([&mut it.address, &mut it.sentence]).chain(&mut it.advice)
    });
    let assumed = view.assumptions.iter_mut().flat_map(|it| {
        let dependents = it.dependents.iter_mut().map(|node| &mut node.label);
        dependents.chain([&mut it.key, &mut it.why]).chain(&mut it.refusal)
    });
    changes
        .chain(checks)
        .chain(spots)
        .chain(assumed)
        .chain(view.no_changes.iter_mut().map(|it| &mut it.sentence))
}
