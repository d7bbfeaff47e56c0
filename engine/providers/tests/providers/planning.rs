use planscope_value::Value;
use serde_json::json;

use crate::{Instance, edit, shown};

#[test]
fn a_create_has_defaults_the_providers_region_and_unknowns_with_origins() {
    let planned = Instance::resource("aws_sqs_queue").plan(None, json!({ "name": "jobs" })).value;
    assert_eq!(shown(&planned, "visibility_timeout_seconds"), 30);
    assert_eq!(shown(&planned, "region"), "eu-west-1");
    assert_eq!(planned.get("arn").unwrap().first_origin().unwrap().to_string(), "it.this.arn");
}

#[test]
fn a_verdict_can_hinge_on_a_sibling() {
    let instance = Instance::resource("aws_instance");
    let edit = |replaces| {
        let base = json!({ "ami": "ami-1", "user_data_replace_on_change": replaces });
        instance.edit(&base, json!({ "user_data": "a" }), json!({ "user_data": "b" }))
    };
    assert_eq!([edit(false), edit(true)], ["update", "replace for user_data"]);
}

#[test]
fn a_verdict_can_hinge_on_the_direction() {
    let disk = Instance::resource("google_compute_disk");
    let resize =
        |from, to| disk.edit(&json!({ "name": "data" }), json!({ "size": from }), json!({ "size": to }));
    assert_eq!([resize(10, 20), resize(20, 10)], ["update", "replace for size"]);
}

#[test]
fn a_network_load_balancer_can_only_gain_subnets() {
    let edit = |kind, from, to| {
        let base = json!({ "load_balancer_type": kind });
        Instance::resource("aws_lb").edit(&base, json!({ "subnets": from }), json!({ "subnets": to }))
    };
    assert_eq!(edit("network", json!(["a"]), json!(["a", "b"])), "update");
    assert_eq!(edit("network", json!(["a", "b"]), json!(["a"])), "replace for subnets");
    assert_eq!(edit("application", json!(["a", "b"]), json!(["a"])), "update");
}

#[test]
fn what_was_not_measured_may_replace() {
    let outcome = edit("aws_dynamodb_table", json!({}), json!({ "restore_source_name": "old" }));
    assert_eq!(outcome, "may replace for restore_source_name: NotMeasured");
}

#[test]
fn another_spelling_of_a_policy_is_no_change() {
    let policy = |text| json!({ "policy": text });
    let before = policy(r#"{"Statement":[{"Action":["a:A","a:B"],"Resource":["*"]}]}"#);
    let outcome = |after| edit("aws_iam_policy", before.clone(), policy(after));
    assert_eq!(outcome(r#"{ "Statement": { "Resource": "*", "Action": ["a:B", "a:A"] } }"#), "no-op");
    assert_eq!(outcome(r#"{"Statement":[{"Action":["a:A"],"Resource":["*"]}]}"#), "update");
}

#[test]
fn an_unset_attribute_keeps_a_computed_value_but_returns_to_a_default() {
    let unset = |before| edit("aws_sqs_queue", before, json!({}));
    assert_eq!(unset(json!({ "name": "jobs" })), "no-op");
    assert_eq!(unset(json!({ "visibility_timeout_seconds": 120 })), "update");
    assert_eq!(edit("aws_dynamodb_table", json!({ "table_class": "STANDARD" }), json!({})), "no-op");
}

#[test]
fn the_order_and_spelling_of_set_blocks_are_no_change() {
    let rules = |first, second| json!({ "ingress": [{ "protocol": first, "to_port": 53 }, { "protocol": second, "to_port": 53 }] });
    let outcome = |after| edit("aws_security_group", rules("tcp", "udp"), after);
    assert_eq!([outcome(rules("17", "TCP")), outcome(rules("tcp", "icmp"))], ["no-op", "update"]);
}

#[test]
fn tags_all_adds_the_default_tags() {
    let mut vpc = Instance::resource("aws_vpc");
    assert_eq!(shown(&vpc.plan(None, json!({})).value, "tags_all"), "<unknown>");
    vpc.provider_config = Value::from_json(&json!({ "default_tags": [{ "tags": { "a": "1", "b": "1" } }] }));
    assert_eq!(
        shown(&vpc.plan(None, json!({ "tags": { "b": "2" } })).value, "tags_all"),
        json!({ "a": "1", "b": "2" })
    );
}

#[test]
fn a_blank_tag_is_no_change() {
    let config = json!({ "tags": { "Name": "" } });
    assert_eq!(edit("aws_vpc", config.clone(), config), "no-op");
}

#[test]
fn a_resize_unsettles_only_a_public_address_that_exists() {
    let instance = Instance::resource("aws_instance");
    let public_ip = |public: bool| {
        let config = |size| json!({ "instance_type": size, "associate_public_ip_address": public });
        shown(&instance.plan(Some(&instance.apply(config("small"))), config("large")).value, "public_ip")
    };
    assert_eq!([public_ip(true), public_ip(false)], ["<unknown>", ""]);
}

#[test]
fn a_certificate_names_its_domains_before_apply() {
    let config = json!({ "domain_name": "a.test", "subject_alternative_names": ["b.test"], "validation_method": "DNS" });
    let certificate = Instance::resource("aws_acm_certificate");
    let options = shown(&certificate.plan(None, config.clone()).value, "domain_validation_options");
    assert_eq!([&options[0]["domain_name"], &options[1]["domain_name"]], ["a.test", "b.test"]);
    assert_eq!(certificate.edit(&config, json!({}), json!({})), "no-op");
}

#[test]
fn a_certificate_that_is_due_is_replaced_with_no_edit() {
    let hours = |hours| json!({ "validity_period_hours": hours });
    let edit = |base| Instance::resource("tls_self_signed_cert").edit(&base, json!({}), json!({}));
    assert_eq!([edit(hours(0)), edit(hours(24))], ["replace for ready_for_renewal", "no-op"]);
}

#[test]
fn terraform_data_updates_for_input_and_replaces_for_triggers() {
    let edit = |after| Instance::resource("terraform_data").edit(&json!({ "input": 1 }), json!({}), after);
    assert_eq!(edit(json!({})), "no-op");
    assert_eq!(edit(json!({ "input": "1" })), "update");
    assert_eq!(edit(json!({ "triggers_replace": [1] })), "replace for triggers_replace");
}

#[test]
fn each_kind_of_load_balancer_has_its_own_defaults() {
    let balancer = Instance::resource("aws_lb");
    let idle =
        |kind| shown(&balancer.plan(None, json!({ "load_balancer_type": kind })).value, "idle_timeout");
    assert_eq!([idle("application"), idle("network")], [json!(60), json!(null)]);
}

#[test]
fn a_new_offset_counts_from_the_old_base() {
    let offset = Instance::resource("time_offset");
    let planned = offset.plan(Some(&offset.apply(json!({ "offset_days": 1 }))), json!({ "offset_days": 3 }));
    assert_eq!(shown(&planned.value, "rfc3339"), "2026-01-04T00:00:00Z");
}

#[test]
fn a_subnetwork_widens_in_place() {
    let range = |range| json!({ "ip_cidr_range": range });
    let outcome = |to| edit("google_compute_subnetwork", range("10.0.0.0/20"), range(to));
    assert_eq!([outcome("10.0.0.0/16"), outcome("10.0.0.0/24")], ["update", "replace for ip_cidr_range"]);
}

#[test]
fn new_timeouts_alone_are_no_change() {
    assert_eq!(edit("aws_subnet", json!({}), json!({ "timeouts": { "create": "5m" } })), "no-op");
}

#[test]
fn a_service_account_knows_its_email_before_it_exists() {
    let written = json!({ "account_id": "shop-api", "project": "shop" });
    let planned = Instance::resource("google_service_account").plan(None, written).value;
    assert_eq!(shown(&planned, "member"), "serviceAccount:shop-api@shop.iam.gserviceaccount.com");
}

#[test]
fn an_argument_that_only_equals_a_stand_in_may_replace() {
    let (base, public) = (json!({ "ami": "ami-1" }), json!({ "associate_public_ip_address": true }));
    let instance = Instance::resource("aws_instance");
    assert_eq!(
        instance.edit(&base, json!({}), public.clone()),
        "may replace for associate_public_ip_address: Conditional"
    );
    assert_eq!(instance.edit(&base, public.clone(), public), "no-op");
}
