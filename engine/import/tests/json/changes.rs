use planscope_plan::{Action, ChangeReason, CheckStatus, Mode, Plan, StatedReason, Tool};
use planscope_value::Path;
use serde_json::json;

use crate::support::{PLAN, caveats, change, entry, plan_of, problems, read, waits};

#[test]
fn a_plan_has_its_changes_drift_checks_and_outputs() {
    let plan = read(PLAN);
    let imported = plan.imported().unwrap();
    assert_eq!(imported.taken_for(plan.tool()), "a plan in JSON from OpenTofu 1.11.5");
    let totals = plan.totals();
    assert_eq!([totals.add, totals.change, totals.remove], [5, 1, 4]);
    let server = change(&plan, "module.server.terraform_data.this");
    assert_eq!(
        (server.action, &server.reason),
        (Action::DeleteThenCreate, &Some(ChangeReason::CannotUpdate))
    );
    assert_eq!(server.replace_paths, [Path::attribute("triggers_replace")]);
    assert!(!server.after.get("id").unwrap().is_known());
    let drift: Vec<_> = imported.drift.iter().map(|it| (it.address.as_str(), it.action)).collect();
    assert_eq!(drift, [("local_file.settings", Action::Delete)]);
    assert_eq!((plan.checks[0].address.as_str(), plan.checks[0].status), ("check.health", CheckStatus::Pass));
    assert!(plan.diagnostics.is_empty());
}

#[test]
fn whatever_is_marked_sensitive_stays_so() {
    let plan = read(PLAN);
    assert!(change(&plan, "random_password.database").before.get("result").unwrap().is_sensitive());
    assert!(change(&plan, "local_file.settings").after.get("content").unwrap().is_sensitive());
    let variables: Vec<_> =
        plan.variables.iter().map(|it| (it.name.as_str(), it.value.is_sensitive())).collect();
    assert_eq!(variables, [("api_key", true), ("image", false)]);
    let outputs: Vec<_> = plan.outputs.iter().map(|it| (it.name.as_str(), it.after.is_sensitive())).collect();
    assert_eq!(outputs, [("api_key", true), ("server", false)]);
}

#[test]
fn masks_reach_into_lists_and_one_that_does_not_fit_hides_the_whole() {
    let plan = plan_of(json!({ "resource_changes": [{ "address": "a_b.c", "change": {
        "actions": ["create"],
        "after": { "rule": [{ "key": "k", "port": 80 }], "zones": ["a", null], "odd": "text" },
        "after_unknown": { "rule": [{ "id": true }], "zones": [false, true] },
        "after_sensitive": { "rule": [{ "key": true }], "odd": [true] },
    }}]}));
    let change = &plan.changes[0];
    let hidden: Vec<String> = change.after.sensitive_paths().iter().map(ToString::to_string).collect();
    assert_eq!(hidden, ["odd", "rule[0].key"]);
    let mut unknown = Vec::new();
    change.after.walk(&mut |path, part| {
        unknown.extend((!part.is_known()).then(|| path.to_string()));
        true
    });
    assert_eq!(unknown, ["rule[0].id", "zones[1]"]);
    assert_eq!(*change.block_names, ["rule"]);
}

/// A plan that creates an object with one attribute. `value` stays text, which serde would round or refuse.
fn creating(name: &str, value: &str) -> Plan {
    let change = format!(r#"{{"actions":["create"],"after":{{"{name}":{value}}}}}"#);
    read(&format!(r#"{{"resource_changes":[{{"address":"a_b.c","change":{change}}}]}}"#))
}

#[test]
fn numbers_keep_every_digit() {
    let digits = "123456789012345678901234567890.5";
    assert_eq!(creating("n", digits).changes[0].after.get("n").unwrap().to_string(), digits);
}

#[test]
fn words_of_later_releases_are_unknown_and_not_guessed() {
    let mut odd_reason = entry("a_b.reason", &["delete"]);
    odd_reason["action_reason"] = json!("delete_because_tuesday");
    let plan =
        plan_of(json!({ "resource_changes": [entry("a_b.action", &["create", "polish"]), odd_reason] }));
    let stated = |reason| Some(ChangeReason::Stated(reason));
    assert_eq!(plan.changes[0].action, Action::Unknown);
    assert_eq!(plan.changes[0].reason, stated(StatedReason::UnfamiliarAction("create, polish".into())));
    assert_eq!(plan.changes[1].reason, stated(StatedReason::Unfamiliar("delete_because_tuesday".into())));
    let later = plan_of(json!({ "format_version": "2.0" }));
    assert!(problems(&later)[0].starts_with("Unknown format version"));
}

#[test]
fn deferred_changes_are_apart_from_the_rest() {
    let deferred = json!({ "reason": "instance_count_unknown", "resource_change": entry("module.a[*].a_b.c[*]", &["create"]) });
    let plan = plan_of(json!({ "deferred_changes": [deferred], "complete": false }));
    let deferred = &plan.imported().unwrap().deferred[0];
    assert_eq!(deferred.change.address.text(), "module.a[*].a_b.c[*]");
    assert_eq!(deferred.sentence(), "Its count or for_each is not known yet.");
    assert!(plan.changes.is_empty() && caveats(&plan).contains(&"incomplete"));
}

#[test]
fn an_action_runs_beside_the_change_that_triggers_it() {
    let run = |name: &str, event: &str, block: usize| {
        json!({
            "address": format!("action.a_run.{name}"),
            "config_values": { "key": "k" },
            "config_sensitive": { "key": true },
            "lifecycle_action_trigger": {
                "triggering_resource_address": "a_b.c",
                "action_trigger_event": event,
                "action_trigger_block_index": block,
            },
        })
    };
    let plan = plan_of(json!({
        "applyable": true,
        "resource_changes": [entry("a_b.c", &["update"])],
        "action_invocations": [run("drain", "BeforeUpdate", 0), run("notify", "AfterUpdate", 1)],
        "configuration": { "root_module": {
            "resources": [{ "mode": "managed", "type": "a_b", "name": "c" }],
            "actions": [{ "type": "a_run", "name": "drain" }, { "type": "a_run", "name": "notify" }],
        }},
    }));
    assert_eq!(plan.tool(), Tool::Terraform);
    assert!(plan.invocations[0].config.holds_sensitive());
    assert!(waits(&plan.apply_graph, "a_b.c", "action.a_run.drain triggered by a_b.c (apply - before)"));
    assert!(waits(&plan.apply_graph, "action.a_run.notify triggered by a_b.c (apply - after)", "a_b.c"));
}

#[test]
fn a_plan_of_0_12_has_no_marks_so_its_secrets_are_masked_by_name() {
    let document = json!({
        "format_version": "0.1",
        "terraform_version": "0.12.31",
        "planned_values": { "outputs": { "key": { "sensitive": true, "value": "k" } } },
        "output_changes": { "key": { "actions": ["create"], "after": "k" } },
        "resource_changes": [{
            "address": "aws_db_instance.main",
            "provider_name": "aws.east",
            "change": { "actions": ["create"], "after": { "password": "p", "secret_arn": "a" } },
        }],
    });
    let plan = read(&document.to_string());
    assert_eq!(plan.changes[0].after.sensitive_paths(), [Path::attribute("password")]);
    assert_eq!(plan.changes[0].provider, "registry.terraform.io/hashicorp/aws");
    assert!(plan.outputs[0].sensitive);
    assert_eq!(caveats(&plan), ["no_order", "unmarked_secrets"]);
}

#[test]
fn a_destroy_plan_and_a_failed_one_are_told() {
    assert_eq!(plan_of(json!({ "resource_changes": [entry("a_b.c", &["delete"])] })).mode, Mode::Destroy);
    assert_eq!(read(PLAN).mode, Mode::Normal);
    assert!(caveats(&plan_of(json!({ "errored": true }))).contains(&"errored"));
}

#[test]
fn a_value_nested_without_end_is_cut_with_a_warning() {
    let value = format!("{}1{}", "[".repeat(5000), "]".repeat(5000));
    assert!(problems(&creating("a", &value))[0].starts_with("A value is nested too deeply"));
}

#[test]
fn the_words_of_the_newest_releases_are_known() {
    let mut kept = entry("a_b.kept", &["forget"]);
    kept["action_reason"] = json!("forgot_because_lifecycle_destroy_in_state");
    let deferred = json!([{ "reason": "deferred_prereq", "action_invocation": {} }]);
    let plan = plan_of(json!({ "resource_changes": [kept], "deferred_action_invocations": deferred }));
    assert_eq!(plan.changes[0].reason, Some(ChangeReason::Stated(StatedReason::KeptByState)));
    assert_eq!(plan.diagnostics[0].summary, "Deferred action");
}
