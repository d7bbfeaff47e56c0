//! A state that is trimmed for sharing gives the same plan, and holds nothing that the plan does not need.

use planscope_plan::{Action, Plan};
use planscope_terraform::{Options, aligned_state, trimmed_state};
use serde_json::{Value as Json, json};

use crate::support::{apply_order, plan_with, summary};

/// Each object is an address such as `data.TYPE.NAME` or `TYPE.NAME.0`, and its attributes.
fn state(objects: &[(&str, Json)], outputs: &[(&str, &str)]) -> String {
    let resource = |(address, attributes): &(&str, Json)| {
        let (mode, rest) = address.strip_prefix("data.").map_or(("managed", *address), |rest| ("data", rest));
        let parts: Vec<&str> = rest.split('.').collect();
        let provider = match parts[0].split('_').next() {
            Some("terraform") => "terraform.io/builtin/terraform".to_owned(),
            name => format!("registry.terraform.io/hashicorp/{}", name.unwrap_or_default()),
        };
        let key = parts.get(2).and_then(|key| key.parse::<u32>().ok());
        let object =
            json!({ "index_key": key, "attributes": attributes, "private": "MARKER", "identity": "MARKER" });
        let provider = format!("provider[\"{provider}\"]");
        json!({ "mode": mode, "type": parts[0], "name": parts[1], "provider": provider, "instances": [object] })
    };
    let outputs = outputs.iter().map(|(name, value)| (*name, json!({ "value": value, "type": "string" })));
    let (resources, outputs): (Json, Json) = (objects.iter().map(resource).collect(), outputs.collect());
    json!({ "version": 4, "lineage": "MARKER", "check_results": ["MARKER"], "outputs": outputs, "resources": resources })
        .to_string()
}

fn typed(text: &str) -> Json {
    json!({ "value": text, "type": "string" })
}

fn plan(source: &str, state: &str, options: &Options) -> Plan {
    plan_with(&format!("{source}\n#- state.json\n{state}"), options)
}

fn shown(plan: &Plan) -> String {
    let diffs = plan.changes.iter().filter(|change| change.is_listed()).map(|change| change.diff());
    format!("{}{}{:?}", summary(plan), apply_order(plan), Vec::from_iter(diffs))
}

/// Returns the plan's summary.
#[track_caller]
fn assert_trims(source: &str, state: &str, options: &Options) -> String {
    let original = plan(source, state, options);
    let trimmed = trimmed_state(state, &original).unwrap_or_default();
    assert!(!trimmed.contains("MARKER"), "{trimmed}");
    let again = plan(source, &trimmed, options);
    assert_eq!(shown(&again), shown(&original), "{trimmed}");
    assert_eq!(aligned_state(&trimmed, &original, &again), None);
    summary(&original)
}

#[test]
fn an_unchanged_object_keeps_what_is_set_or_referred_to() {
    let source = r#"
        resource "acme_db" "plain" {
          size     = 2
          password = "initial"
          lifecycle {
            ignore_changes = [password]
            postcondition {
              condition     = self.status == "up"
              error_message = "It is down."
            }
          }
        }
        resource "acme_db" "counted" { count = 1 }
        resource "acme_db" "whole" {}
        resource "acme_db" "edited" { size = 3 }
        resource "terraform_data" "user" {
          count      = 1
          input      = [acme_db.plain.host, acme_db.counted[count.index].host, acme_db.counted[*].port, jsonencode(acme_db.whole)]
          depends_on = [acme_db.plain, acme_db.counted]
        }
        output "token" { value = "same" }"#;
    let objects = [
        (
            "acme_db.plain",
            json!({ "id": "a", "size": 2, "host": "h", "status": "up", "password": "MARKER", "token": "MARKER" }),
        ),
        ("acme_db.counted.0", json!({ "id": "b", "host": "i", "port": 5, "token": "MARKER" })),
        ("acme_db.whole", json!({ "id": "c", "anything": "read" })),
        ("acme_db.edited", json!({ "id": "d", "size": 2, "shown": "in the diff" })),
        ("acme_db.gone", json!({ "id": "e", "shown": "in the diff" })),
        ("data.acme_secret.gone", json!({ "id": "MARKER" })),
    ];
    let summary = assert_trims(source, &state(&objects, &[("token", "same")]), &Options::default());
    assert!(summary.contains("NoOp acme_db.plain") && summary.contains("NoOp output.token"), "{summary}");
}

#[test]
fn another_stacks_outputs_are_kept_only_if_named() {
    let source = r#"
        data "terraform_remote_state" "unused" { backend = "s3" }
        data "terraform_remote_state" "direct" { backend = "s3" }
        data "terraform_remote_state" "passed" { backend = "s3" }
        locals { passed = data.terraform_remote_state.passed.outputs }
        resource "terraform_data" "user" { input = [data.terraform_remote_state.direct.outputs.vpc, local.passed.zone] }"#;
    let result = |named: &str, other: &str| {
        let ty = json!(["object", { named: "string", other: "string" }]);
        json!({ "backend": "s3", "outputs": { "value": { named: "x", other: "MARKER" }, "type": ty } })
    };
    let objects = [
        ("data.terraform_remote_state.unused", result("MARKER", "vpc")),
        ("data.terraform_remote_state.direct", result("vpc", "zone")),
        ("data.terraform_remote_state.passed", result("zone", "MARKER_key")),
    ];
    let summary = assert_trims(source, &state(&objects, &[]), &Options::default());
    assert!(!summary.contains("Assumed"), "{summary}");
}

#[test]
fn what_a_partial_plan_leaves_out_keeps_only_its_address() {
    let source = r#"
        resource "acme_db" "needed" {}
        resource "acme_db" "target" { peer = acme_db.needed.host }
        resource "acme_db" "other" { peer = acme_db.needed.token }
        data "acme_secret" "other" {}
        output "other" { value = acme_db.other.id }"#;
    let objects = [
        ("acme_db.needed", json!({ "id": "a", "host": "h", "token": "MARKER" })),
        ("acme_db.other", json!({ "id": "MARKER", "peer": "MARKER", "tags": { "a": "MARKER" } })),
        ("acme_db.gone", json!({ "id": "MARKER" })),
        ("data.acme_secret.other", json!({ "id": "MARKER" })),
    ];
    let options = Options { targets: vec!["acme_db.target".into()], ..Options::default() };
    assert_trims(source, &state(&objects, &[("other", "MARKER")]), &options);
}

#[test]
fn nothing_is_shared_of_a_state_that_does_not_parse() {
    let text = r#"{"version": 4, "resources": [{"mode": "MARKER""#;
    assert_eq!(trimmed_state(text, &plan("", text, &Options::default())), None);
}

#[test]
fn aligning_mends_false_changes_and_keeps_true_ones() {
    let source = |secret: &str| {
        format!(
            r#"locals {{ secret = "{secret}" }}
            data "acme_lookup" "found" {{ token = upper(local.secret) }}
            resource "terraform_data" "first" {{
              input            = upper(local.secret)
              triggers_replace = upper(local.secret)
            }}
            resource "terraform_data" "second" {{ input = "${{terraform_data.first.output}}!" }}
            resource "acme_db" "edited" {{
              url  = "db://${{upper(local.secret)}}@${{data.acme_lookup.found.host}}"
              size = 3
            }}
            output "same" {{ value = terraform_data.second.output }}"#
        )
    };
    let (plain, longer) = (typed("HUNTER"), typed("HUNTER!"));
    let objects = [
        ("data.acme_lookup.found", json!({ "token": "HUNTER", "host": "h" })),
        (
            "terraform_data.first",
            json!({ "id": "a", "input": plain, "output": plain, "triggers_replace": plain }),
        ),
        ("terraform_data.second", json!({ "id": "b", "input": longer, "output": longer })),
        ("acme_db.edited", json!({ "id": "c", "url": "db://HUNTER@h", "size": 2 })),
    ];
    let (options, mut text) = (Options::default(), state(&objects, &[("same", "HUNTER!")]));
    let original = plan(&source("hunter"), &text, &options);
    text = trimmed_state(&text, &original).unwrap();
    let actions = |plan: &Plan| {
        Vec::from_iter(plan.changes.iter().map(|it| it.action).chain(plan.outputs.iter().map(|it| it.action)))
    };
    assert_eq!(actions(&original), [Action::Update, Action::NoOp, Action::NoOp, Action::NoOp]);
    let mut shared = plan(&source("stand-in"), &text, &options);
    assert_ne!(actions(&shared), actions(&original));
    for _ in 0..3 {
        text = aligned_state(&text, &original, &shared).unwrap_or(text);
        shared = plan(&source("stand-in"), &text, &options);
    }
    assert_eq!(actions(&shared), actions(&original), "{text}");
    assert_eq!(aligned_state(&text, &original, &shared), None);
    assert!(!text.contains("HUNTER"), "{text}");
}
