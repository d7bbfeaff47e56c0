use planscope_import::{Graphs, read_output};
use planscope_plan::{Change, Diff, DiffAction, DiffEntry, DiffShape, OrderGraph, Plan};
use planscope_workspace::{File, Side};

pub(crate) const PLAN: &str = include_str!("samples/terraform-plan.txt");
pub(crate) const APPLY: &str = include_str!("samples/tofu-apply.txt");
pub(crate) const OLD_PLAN: &str = include_str!("samples/old-plan.txt");
pub(crate) const PLAN_LOG: &str = include_str!("samples/tofu-plan.jsonl");
pub(crate) const APPLY_LOG: &str = include_str!("samples/terraform-apply.jsonl");
pub(crate) const PLAN_GRAPH: &str = include_str!("samples/plan.dot");
pub(crate) const CHANGE_SET: &str = include_str!("samples/change-set.json");

pub(crate) fn read(text: &str) -> Plan {
    read_output(Side::After, File::new("pasted", text), Graphs::Build { source: None })
}

pub(crate) fn without_colours(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

/// Each diagnostic's line and summary.
pub(crate) fn problems(plan: &Plan) -> Vec<(u32, &str)> {
    let line = |span: planscope_syntax::Span| Some(plan.sources.get(span.file)?.position(span.start).line);
    plan.diagnostics.iter().map(|it| (it.span.and_then(line).unwrap_or(0), it.summary.as_str())).collect()
}

pub(crate) fn caveats(plan: &Plan) -> Vec<&str> {
    plan.imported().into_iter().flat_map(|it| &it.caveats).map(|caveat| caveat.kind.name()).collect()
}

pub(crate) fn addresses(plan: &Plan) -> Vec<&str> {
    plan.changes.iter().map(|change| change.address.as_str()).collect()
}

pub(crate) fn edges(graph: &OrderGraph) -> Vec<String> {
    let name = |node| &graph.node(node).name;
    graph.edges().map(|edge| format!("{} -> {}", name(edge.from), name(edge.to))).collect()
}

/// Everything that was read, as text and without spans.
pub(crate) fn outline(plan: &Plan) -> String {
    let mut lines = vec![format!("{:?}, {:?}, {:?}", plan.tool(), plan.mode, caveats(plan))];
    let drift = plan.imported().into_iter().flat_map(|it| &it.drift);
    for (label, change) in drift.map(|it| ("drift ", it)).chain(plan.changes.iter().map(|it| ("", it))) {
        lines.push(format!("{label}{}", heading(change)));
        add_entries(&mut lines, &change.diff(), 1);
    }
    for output in &plan.outputs {
        lines.push(format!("output {}: {:?}", output.name, output.action));
        add_diff(&mut lines, "", &output.diff(), 1);
    }
    for run in &plan.invocations {
        let trigger = run.trigger.as_ref().map(|it| (it.event, it.resource.as_str()));
        lines.push(format!("{} {trigger:?} {}", run.action, run.config));
    }
    for run in plan.imported().into_iter().flat_map(|it| &it.replay).flat_map(|it| &it.runs) {
        lines
            .push(format!("{}..{} {:?} {} {:?}", run.start, run.end, run.operation, run.address, run.ending));
    }
    lines.extend(edges(&plan.plan_graph));
    for it in &plan.diagnostics {
        lines.push(format!("{:?} {} {:?} {:?}", it.severity, it.summary, it.address, it.detail));
    }
    lines.join("\n")
}

fn heading(change: &Change) -> String {
    let mut words = vec![format!("{}: {:?}", change.address, change.action)];
    words.extend(change.reason.iter().map(|reason| format!("{reason:?}")));
    words.extend(change.deposed.iter().map(|key| format!("deposed {key}")));
    words.extend(change.previous_address.iter().map(|address| format!("from {address}")));
    words.extend(change.importing.iter().map(|import| format!("importing {}", import.id)));
    words.extend(change.replace_paths.iter().map(|path| format!("forced by {path}")));
    words.extend(change.may_replace.iter().map(|it| format!("perhaps forced by {}", it.path)));
    words.join(", ")
}

fn add_entries(lines: &mut Vec<String>, entries: &[DiffEntry], depth: usize) {
    entries.iter().for_each(|entry| add_diff(lines, &entry.name, &entry.diff, depth));
}

fn add_diff(lines: &mut Vec<String>, name: &str, diff: &Diff, depth: usize) {
    let sign = match diff.action {
        DiffAction::Created => '+',
        DiffAction::Removed => '-',
        DiffAction::Updated => '~',
        DiffAction::Unchanged => '=',
    };
    let (shape, entries, parts): (String, &[DiffEntry], Vec<&Diff>) = match &diff.shape {
        DiffShape::Object(entries) | DiffShape::Map(entries) => ("{}".into(), entries, Vec::new()),
        DiffShape::List(parts) => ("[]".into(), &[], parts.iter().collect()),
        DiffShape::Blocks(parts) => ("blocks".into(), &[], parts.iter().collect()),
        DiffShape::Json(content) => ("json".into(), &[], vec![content]),
        DiffShape::Swap { before, after } => ("swap".into(), &[], vec![before, after]),
        DiffShape::Unknown(_) => ("unknown".into(), &[], Vec::new()),
        other => (format!("{other:?}"), &[], Vec::new()),
    };
    let forcing = if diff.forces_replacement { " forces" } else { "" };
    lines.push(format!("{}{sign} {}{forcing}", "  ".repeat(depth), format!("{name} {shape}").trim_start()));
    add_entries(lines, entries, depth + 1);
    parts.into_iter().for_each(|part| add_diff(lines, "", part, depth + 1));
}
