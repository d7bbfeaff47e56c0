//! Trimmed plan JSON or state JSON reads the same as the original, and holds nothing that the views do not show.

use planscope_import::trimmed;
use planscope_plan::{Action, OrderGraph, Plan};
use serde_json::{Value as Json, json};

use crate::support::*;

/// Everything that the views show. For a plan, that excludes the values of unchanged resources.
fn shown(plan: &Plan) -> Vec<String> {
    let imported = plan.imported().unwrap();
    let mut lines = vec![format!("{:?}", (plan.tool(), plan.mode, imported.format, &imported.version))];
    for change in plan.changes.iter().chain(&plan.reads).chain(&imported.drift) {
        lines.push(format!("{} {:?} {:?}", change.address, change.action, change.reason));
        if change.is_listed() || !imported.lists_changes() {
            lines.push(format!("{:?} {:?} {:?}", change.diff(), change.before, change.after));
        }
    }
    for output in &plan.outputs {
        let values = (output.action != Action::NoOp || !imported.lists_changes()).then(|| output.diff());
        lines.push(format!("{} {:?} {} {values:?}", output.name, output.action, output.sensitive));
    }
    lines.extend(plan.checks.iter().map(|it| format!("{} {:?} {:?}", it.address, it.status, it.instances)));
    let edges = |graph: &OrderGraph| {
        let name = |node| &graph.node(node).name;
        format!("{:?}", Vec::from_iter(graph.edges().map(|edge| (name(edge.from), name(edge.to)))))
    };
    lines.extend([edges(&plan.plan_graph), edges(&plan.apply_graph), caveats(plan).join(" ")]);
    lines.extend(plan.diagnostics.iter().map(|it| it.summary.to_string()));
    lines
}

#[track_caller]
fn assert_trims(text: &str) -> String {
    let plan = read(text);
    let trimmed = trimmed(&plan).unwrap();
    assert!(!trimmed.contains("MARKER"), "{trimmed}");
    assert_eq!(shown(&read(&trimmed)), shown(&plan));
    trimmed
}

/// Adds an unknown key to each object of the format itself, but not to values or to maps keyed by the user's names.
fn plant(json: &mut Json, is_named: bool) {
    const VALUES: [&str; 11] = [
        "before",
        "after",
        "after_unknown",
        "before_sensitive",
        "after_sensitive",
        "sensitive_values",
        "value",
        "type",
        "attributes",
        "expressions",
        "sensitive_attributes",
    ];
    const NAMED: [&str; 5] = ["outputs", "output_changes", "variables", "module_calls", "provider_config"];
    json.as_array_mut().into_iter().flatten().for_each(|element| plant(element, false));
    let Some(members) = json.as_object_mut() else { return };
    let is_object = members.contains_key("mode");
    for (key, part) in members.iter_mut() {
        let is_value = VALUES.contains(&key.as_str()) || (is_object && key == "values");
        if !is_value {
            plant(part, NAMED.contains(&key.as_str()));
        }
    }
    if !is_named {
        members.insert("written_by_a_later_release".into(), "MARKER".into());
    }
}

#[test]
fn unknown_keys_and_what_stands_around_the_document_go() {
    for sample in [PLAN, SHOWN_STATE, STATE] {
        let mut document: Json = serde_json::from_str(sample).unwrap();
        plant(&mut document, false);
        assert_trims(&format!("TOKEN=MARKER\n{document}\nMARKER\n"));
        let stamped = format!("{document:#}").replace('\n', "\n2026-01-31T12:00:00Z ");
        assert_trims(&format!("2026-01-31T12:00:00Z {stamped}"));
        assert_trims(&format!("{document}\n{document}\n"));
    }
}

#[test]
fn a_plan_keeps_only_the_values_of_its_listed_changes() {
    let (secret, big) = (json!({ "token": "MARKER" }), "123456789012345678901234567890");
    let body = |action: &str, value: &Json| json!({ "actions": [action], "before": value, "after": value });
    let object =
        json!({ "mode": "managed", "type": "a_b", "name": "same", "values": secret, "identity": secret });
    let values =
        json!({ "outputs": { "same": { "value": "MARKER" } }, "root_module": { "resources": [object] } });
    let constant = json!({ "constant_value": { "references": ["MARKER"] } });
    let arguments =
        json!({ "token": constant, "block": [{ "x": constant, "y": { "references": ["a_b.same"] } }] });
    let document = json!({
        "format_version": "1.2",
        "variables": { "token": { "value": "MARKER" } },
        "planned_values": values,
        "prior_state": { "values": values },
        "resource_changes": [
            { "address": "a_b.same", "change": body("no-op", &secret) },
            { "address": "data.a_b.gone", "change": { "actions": ["delete"], "before": secret } },
            { "address": "a_b.new", "previous_address": "a_b.old", "change": body("no-op", &json!({ "size": 77 })) },
        ],
        "output_changes": { "same": body("no-op", &secret) },
        "configuration": {
            "provider_config": { "a": { "name": "a", "expressions": { "token": constant } } },
            "root_module": {
                "variables": { "token": { "default": "MARKER", "description": "MARKER" } },
                "outputs": { "same": { "expression": constant, "description": "MARKER" } },
                "resources": [
                    { "mode": "managed", "type": "a_b", "name": "same", "count_expression": constant },
                    { "mode": "managed", "type": "a_b", "name": "new", "expressions": arguments,
                      "provisioners": [{ "type": "local-exec", "expressions": { "command": constant } }] },
                ],
                "module_calls": {
                    "m": { "source": "git::https://MARKER@example.com", "expressions": arguments, "module": {} },
                },
            },
        },
    });
    let trimmed = assert_trims(&document.to_string().replace("77", big));
    assert!(trimmed.contains(big));
    assert!(waits(&read(&trimmed).plan_graph, "a_b.new (expand)", "a_b.same (expand)"));
}

#[test]
fn a_state_loses_what_only_the_tools_use() {
    let mut state: Json = serde_json::from_str(STATE).unwrap();
    (state["lineage"], state["check_results"]) = ("MARKER".into(), json!(["MARKER"]));
    let object = &mut state["resources"][0]["instances"][0];
    (object["private"], object["identity"]) = ("MARKER".into(), json!({ "account": "MARKER" }));
    assert_trims(&state.to_string());
}

#[test]
fn nothing_is_shared_of_a_damaged_document() {
    for sample in [PLAN, SHOWN_STATE, STATE] {
        assert_eq!(trimmed(&read(&sample[..sample.len() / 2])), None);
    }
}
