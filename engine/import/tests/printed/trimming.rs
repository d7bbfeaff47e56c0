//! A trimmed text, log, graph or change set reads the same as the original, and holds nothing that was skipped.

use serde_json::{Value as Json, json};

use crate::support::*;

const ACTIONS_PLAN: &str = include_str!("samples/actions-plan.txt");
const ACTIONS_LOG: &str = include_str!("samples/actions-apply.jsonl");
const APPLY_GRAPH: &str = include_str!("samples/apply.dot");
const NOISE: &str = "$ env\nTF_VAR_token=MARKER\n+ curl -H 'Authorization: MARKER' example.com\n# MARKER\n";

#[track_caller]
fn assert_trims(text: &str) -> String {
    let plan = read(text);
    let trimmed = planscope_import::trimmed(&plan).unwrap();
    let again = read(&trimmed);
    assert!(!trimmed.contains("MARKER"), "{trimmed}");
    assert_eq!(outline(&again), outline(&plan), "{trimmed}");
    assert_eq!(
        again.imported().map(|it| (it.format, &it.version)),
        plan.imported().map(|it| (it.format, &it.version))
    );
    trimmed
}

#[test]
fn what_stands_around_the_output_goes() {
    let samples =
        [PLAN, APPLY, OLD_PLAN, ACTIONS_PLAN, PLAN_LOG, APPLY_LOG, ACTIONS_LOG, APPLY_GRAPH, CHANGE_SET];
    for sample in samples {
        assert_trims(&format!("{NOISE}\n{sample}\n\n\n{NOISE}"));
    }
}

#[test]
fn what_stands_within_a_printed_plan_goes() {
    let trimmed = assert_trims(
        r#"Terraform v1.9.8 MARKER
### 1. project: `web` dir: `MARKER` workspace: `default` MARKER
random_id.key: Refreshing state... [id=MARKER]

Terraform will perform the following actions:

  # aws_instance.web will be imported
  # imported using resource identity: {
  #   account = "MARKER"
  # }
    resource "aws_instance" "web" {
        ami = "ami-1"
    }

export TOKEN=MARKER

  # random_id.key will be updated in-place
  ~ resource "random_id" "key" {
      # MARKER
      ~ length = 1 -> 2
  runner: sending MARKER
      # Warning: this attribute value will be marked as sensitive and will not
      # display in UI output after applying this change. The value is unchanged.
      ~ prefix = (sensitive value)
      + script = <<-EOT
            # a comment that is a value
        EOT
    }

Plan: 1 to import, 0 to add, 1 to change, 0 to destroy.

Changes to Outputs:
  + size = 2

random_id.key: Modifying... [id=MARKER]
random_id.key (local-exec): MARKER
╷
│ Error: Invalid value
│ 
│   with random_id.key,
│   on main.tf line 3, in resource "random_id" "key":
│    3:   prefix = "MARKER"
│     ├────────────────
│     │ var.prefix is "MARKER"
│ 
│ It is too long.
╵

Outputs:

token = "MARKER"
"#,
    );
    assert!(trimmed.contains("# a comment that is a value"));
    assert_eq!(problems(&read(&trimmed)).len(), 2);
}

#[test]
fn units_and_repeats_stay_apart() {
    let plan = without_colours(PLAN);
    let interleaved: String =
        plan.lines().map(|line| format!("[MARKER] {NOISE:?}\n[live/a] {line}\n[live/b] {line}\n")).collect();
    assert!(caveats(&read(&assert_trims(&interleaved))).contains(&"several_plans"));
    assert!(caveats(&read(&assert_trims(&format!("{plan}\n{NOISE}{plan}")))).contains(&"repeated"));
}

#[test]
fn a_file_that_is_cut_short_stays_so() {
    for sample in [PLAN, APPLY, OLD_PLAN, PLAN_LOG, APPLY_LOG, PLAN_GRAPH] {
        let sample = without_colours(sample);
        let ends = sample.char_indices().map(|(at, _)| at).step_by(149);
        for text in ends.map(|end| &sample[..end]) {
            let plan = read(text);
            if planscope_import::trimmed(&plan).is_none() {
                assert!(plan.changes.is_empty() && plan.plan_graph.node_bound() == 0, "{text}");
                continue;
            }
            assert_trims(text);
        }
    }
}

#[test]
fn a_log_loses_its_sentences_ids_and_values() {
    let resource = json!({ "addr": "random_id.key", "resource_key": "MARKER" });
    let message = |kind: &str, key: &str, body: Json| {
        format!("{}\n", json!({ "@level": "info", "@message": "MARKER", "type": kind, key: body }))
    };
    let snippet = json!({ "code": "MARKER", "values": [{ "statement": "MARKER" }] });
    assert_trims(
        &[
            APPLY_LOG.to_owned(),
            message("refresh_start", "hook", json!({ "resource": resource, "id_value": "MARKER" })),
            message("provision_progress", "hook", json!({ "resource": resource, "output": "MARKER" })),
            "{\"@level\":\"info\",MARKER\n".to_owned(),
            message("outputs", "outputs", json!({ "token": { "sensitive": false, "value": "MARKER" } })),
            message("diagnostic", "diagnostic", json!({ "summary": "Wrong", "snippet": snippet })),
        ]
        .concat(),
    );
}

#[test]
fn a_graph_loses_its_attributes_and_comments() {
    let graph =
        "digraph {\n// MARKER\n\"a.b[\\\"x\\\"]\" [label = \"MARKER\"]\n\"a.c\" -> \"a.b[\\\"x\\\"]\"\n}\n";
    assert_trims(&format!("{graph}digraph {{ \"MARKER\" }}\n"));
}

#[test]
fn a_change_set_loses_its_parameters_and_tags() {
    let mut document: Json = serde_json::from_str(CHANGE_SET).unwrap();
    document["Parameters"] = json!([{ "ParameterKey": "Token", "ParameterValue": "MARKER" }]);
    for key in ["Description", "Tags", "StackId", "ChangeSetId", "NextToken", "StatusReason"] {
        document[key] = "MARKER".into();
    }
    document["Changes"][0]["ResourceChange"]["ModuleInfo"] = "MARKER".into();
    assert_trims(&format!("{document:#}"));
}

#[test]
fn nothing_is_shared_of_what_cannot_be_read() {
    for text in [NOISE, &CHANGE_SET[..CHANGE_SET.len() / 2], "PK\x03\x04 tfplan"] {
        assert_eq!(planscope_import::trimmed(&read(text)), None);
    }
}
