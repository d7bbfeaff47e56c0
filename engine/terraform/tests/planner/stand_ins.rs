//! A stand-in never causes an error or a definite destroy, and never hides one that the user caused.

use planscope_plan::{Action, Doubt, Plan};
use planscope_terraform::Options;

use crate::support::{plan_with, requiring, state};

/// The changes, blind spots and errors, on one line.
fn verdicts(fixture: &str) -> String {
    let plan = planned(fixture);
    let changes = plan.changes.iter().filter(|change| change.action != Action::NoOp).map(|change| {
        let word = match (change.action, change.may_replace.first().map(|it| it.doubt)) {
            (action, _) if action.is_replace() => "Replace".into(),
            (_, Some(doubt)) => format!("{doubt:?}"),
            (action, None) => format!("{action:?}"),
        };
        format!("{word} {}", change.address)
    });
    let spots = plan.blind_spots.iter().map(|spot| format!("{} {}", spot.kind.name(), spot.address));
    let errors =
        plan.diagnostics.iter().filter(|it| it.is_error()).map(|it| format!("error: {}", it.summary));
    changes.chain(spots).chain(errors).collect::<Vec<_>>().join(", ").replace("terraform_data.", "")
}

fn planned(fixture: &str) -> Plan {
    plan_with(fixture, &Options { assume_variables: true, ..Options::default() })
}

const SHARED: &str = r#"
    #- both/shared.tf
    variable "on" { type = bool }
    variable "stage" { type = string }
    variable "zones" { type = map(string) }
    variable "options" { default = null }
    data "aws_availability_zones" "all" {}
    data "aws_caller_identity" "me" {}
    resource "terraform_data" "a" {}
    resource "terraform_data" "b" {}
    resource "acme_disk" "a" {}
    resource "acme_disk" "b" {}
    resource "terraform_data" "zonal" { count = length(data.aws_availability_zones.all.names) }
    resource "terraform_data" "keyed" { for_each = var.zones }
    locals { sizes = { small = 1 } }
"#;

fn edit(before: &str, after: &str) -> String {
    let block = |body: &str| format!("resource \"terraform_data\" \"it\" {{\n{body}\n}}");
    verdicts(&format!("{}\n#- before/main.tf\n{}{SHARED}", block(after), block(before)))
}

#[test]
fn what_fails_only_because_of_a_stand_in_plans() {
    for body in [
        r#"input = terraform_data.keyed["public"].id"#,
        "input = terraform_data.zonal[7].id",
        "input = var.on ? var.options.size : 0",
        "input = [for zone in var.zones : var.options.size]",
        "input = 0 / (length(var.zones) - 1)",
        "count = var.on ? 1 : 0\ninput = var.options.size",
        "count = var.on ? 1 : 0\ninput = \"size-${var.options}\"",
        "count = length(data.aws_availability_zones.all.names)\ninput = [\"only\"][count.index]",
        "count = length(var.zones) - 2",
        "for_each = var.zones\ninput = parseint(each.key, 10)",
        "for_each = var.on ? var.options : {}",
        r#"lifecycle { replace_triggered_by = [terraform_data.keyed["public"]] }"#,
    ] {
        assert_eq!(edit(body, body), "", "{body}");
    }
}

#[test]
fn a_mistake_beside_a_stand_in_is_still_an_error() {
    for (body, error) in [
        ("input = \"${var.stage}-${local.sizes.large}\"", "Unsupported attribute"),
        ("input = [var.stage, var.options.size]", "Unsupported attribute"),
        ("count = var.on ? 1 : 0\ninput = local.sizes[\"large\"]", "Invalid index"),
        ("count = var.on ? 1 : 0\ninput = upper(var.stage, 1)", "Too many arguments"),
        ("input = terraform_data.keyed[\"public\"].name", "Unsupported attribute"),
        ("for_each = data.aws_availability_zones.all.names", "Invalid for_each"),
    ] {
        assert!(edit("", body).ends_with(&format!("error: {error}")), "{body}: {}", edit("", body));
    }
}

#[test]
fn an_edit_of_an_excused_expression_shows() {
    let input = |key| format!("input = terraform_data.keyed[\"{key}\"].id");
    assert_eq!(edit(&input("public"), &input("private")), "Update it");
}

#[test]
fn a_replacement_is_certain_only_if_the_real_values_differ_too() {
    let account = "data.aws_caller_identity.me.account_id";
    for (before, after, verdict) in [
        ("\"111122223333\"", account, "StandIn it"),
        (account, "\"111122223333\"", "StandIn it"),
        (account, "data.aws_caller_identity.me.user_id", "StandIn it"),
        ("\"id-1\"", "terraform_data.a.id", "StandIn it"),
        ("acme_disk.a.zone", "acme_disk.b.zone", "StandIn it"),
        ("var.on ? 1 : 2", "var.on ? 3 : 2", "StandIn it"),
        ("terraform_data.a.id", "terraform_data.b.id", "Replace it"),
        ("terraform_data.zonal[0].id", "terraform_data.zonal[1].id", "Replace it"),
        ("acme_disk.a.id", "acme_disk.b.id", "Replace it"),
        ("\"/srv/app\"", "abspath(path.module)", "StandIn it"),
        ("base64gzip(\"a\")", "base64gzip(\"b\")", "Replace it"),
        ("null", "terraform_data.a.id", "Replace it"),
        ("\"${var.stage}-logs\"", "\"${var.stage}-audit\"", "Replace it"),
        ("[\"prod\", 1]", "[var.stage, 2]", "Replace it"),
    ] {
        let trigger = |value| format!("triggers_replace = {value}");
        assert_eq!(edit(&trigger(before), &trigger(after)), verdict, "{before} to {after}");
    }
}

#[test]
fn pinning_what_the_cloud_chose_may_replace_but_overriding_a_default_does() {
    let set = |ty: &str, required: &str, argument: &str| {
        let block = |argument| format!("resource \"{ty}\" \"it\" {{\n{required}\n{argument}\n}}");
        verdicts(&format!("{}\n#- before/main.tf\n{}", block(argument), block("")))
    };
    assert_eq!(set("aws_subnet", "vpc_id = \"v\"", "availability_zone = \"z\""), "StandIn aws_subnet.it");
    assert_eq!(
        set("aws_ebs_volume", "availability_zone = \"z\"", "encrypted = true"),
        "Replace aws_ebs_volume.it"
    );
}

#[test]
fn a_delete_is_certain_only_if_the_real_key_is_gone_too() {
    for (before, after, verdict) in [
        ("count = 1", "count = var.on ? 0 : 1", "doubtful_delete it[0]"),
        ("count = length(data.aws_availability_zones.all.names)", "count = 2", "doubtful_delete it[2]"),
        ("count = var.on ? 1 : 0", "count = 0", "Delete it[0]"),
        ("count = var.on && true ? 1 : 0", "count = var.on && false ? 1 : 0", "Delete it[0]"),
        ("for_each = toset([\"x\", var.stage])", "for_each = toset([var.stage])", "Delete it[\"x\"]"),
        ("for_each = toset([\"x\"])", "count = var.on ? 0 : 1", "Delete it[\"x\"]"),
    ] {
        assert_eq!(edit(before, after), verdict, "{before} to {after}");
    }
}

#[test]
fn against_a_state_doubt_follows_modules_triggers_and_unknowns() {
    let stored = |input: &str, trigger: &str| {
        let typed = |text: &str| format!(r#"{{"value": "{text}", "type": "string"}}"#);
        let (input, trigger) = (typed(input), typed(trigger));
        format!(
            r#"{{"attributes": {{"id": "1", "input": {input}, "output": {input}, "triggers_replace": {trigger}}}}}"#
        )
    };
    let config = r#"
        variable "stage" {}
        resource "terraform_data" "source" {
          input            = var.stage
          triggers_replace = "x"
        }
        resource "terraform_data" "reader" {
          input            = "x"
          triggers_replace = terraform_data.source.output
          lifecycle { prevent_destroy = true }
        }
        resource "terraform_data" "watcher" {
          input            = "x"
          triggers_replace = "x"
          lifecycle { replace_triggered_by = [terraform_data.source] }
        }
        data "acme_peers" "of_source" { depends_on = [terraform_data.source] }
        resource "terraform_data" "peer" { count = data.acme_peers.of_source.wanted ? 0 : 1 }
        module "optional" {
          source = "./m"
          count  = var.stage == "prod" ? 1 : 0
        }
        #- m/main.tf
        resource "terraform_data" "inner" {}"#;
    let state = state(&[
        ("terraform_data.source", &stored("prod", "x")),
        ("terraform_data.reader", &stored("x", "prod")),
        ("terraform_data.watcher", &stored("x", "x")),
        ("module.optional[0].terraform_data.inner", &stored("x", "x")),
    ]);
    assert_eq!(
        verdicts(&format!("{config}{state}")),
        "Read data.acme_peers.of_source, Create peer[0], StandIn reader, Update source, StandIn watcher, \
         doubtful_delete module.optional[0].inner"
    );
}

#[test]
fn a_state_of_another_major_version_gives_doubts_and_no_invented_change() {
    let plan = |constraint: &str, name: &str, schema_version: u32| {
        let config = requiring("hashicorp/aws", constraint)
            + &format!(
                r#"provider "aws" {{ region = "eu-north-1" }}
                resource "aws_cloudwatch_log_group" "g" {{ name = "{name}" }}"#
            );
        let object = format!(
            r#"{{"schema_version": {schema_version}, "attributes": {{"id": "old", "name": "old",
                 "retention_in_days": 0, "skip_destroy": false, "tags": {{}}, "tags_all": {{}}}}}}"#
        );
        verdicts(&format!("{config}{}", state(&[("aws_cloudwatch_log_group.g", &object)])))
    };
    assert_eq!(plan("~> 5.0", "old", 0), "");
    assert_eq!(plan(">= 5.0", "old", 0), "");
    assert_eq!(plan("~> 5.0", "new", 0), "Replace aws_cloudwatch_log_group.g");
    assert_eq!(plan("~> 3.0", "old", 0), "");
    assert_eq!(plan("~> 3.0", "new", 0), "OtherVersion aws_cloudwatch_log_group.g");
    assert_eq!(plan(">= 5.0", "new", 7), "OtherVersion aws_cloudwatch_log_group.g");
    assert_eq!(plan(">= 5.0", "new", 0), "Replace aws_cloudwatch_log_group.g");
}

#[test]
fn a_file_that_is_built_later_is_assumed_but_a_wrong_path_is_not() {
    let hash = |path: &str| format!("input = filemd5(\"{path}\")");
    for (before, after, verdict) in [
        ("generated/key.txt", "generated/key.txt", ""),
        ("out/api-1.zip", "out/api-2.zip", "Update it"),
        ("out/api.zip", "out/worker.zip", "Update it"),
        ("out/worker.zip", "out/wroker.zip", "Update it, error: No such file"),
        ("generated/key.txt", "notes.txt", "Update it, error: No such file"),
    ] {
        assert_eq!(edit(&hash(before), &hash(after)), verdict, "{before} to {after}");
    }
    let output =
        |path: &str, files: &str| verdicts(&format!("output \"o\" {{ value = filemd5(\"{path}\") }}{files}"));
    assert_eq!(output("worker.zip", "\n#- worker.py"), "");
    assert_eq!(output("wroker.zip", "\n#- worker.zip"), "error: No such file");
    assert_eq!(output("worker.zip", "\n#- before/worker.zip"), "error: No such file");
    assert_eq!(verdicts("#- both/main.tf\ndata \"local_file\" \"f\" { filename = \"key.txt\" }"), "");
}

#[test]
fn a_folder_that_is_built_later_deletes_nothing_for_sure() {
    let config = r#"resource "terraform_data" "page" { for_each = fileset("dist", "**") }"#;
    let state = state(&[("terraform_data.page", r#"{"index_key": "a.html", "attributes": {"id": "1"}}"#)]);
    assert_eq!(verdicts(&format!("{config}{state}")), "doubtful_delete page[\"a.html\"]");
}

#[test]
fn an_absolute_path_above_the_root_module_finds_its_file() {
    let plan =
        planned("output \"o\" { value = trimspace(file(abspath(\"../../a.txt\"))) }\n#- ../../a.txt\nfound");
    assert_eq!(plan.outputs[0].after, "found".into());
}

#[test]
fn a_read_fills_the_arguments_that_are_left_out() {
    let project = |provider: &str| {
        let config =
            "data \"google_project\" \"p\" {}\noutput \"o\" { value = data.google_project.p.project_id }";
        planned(&format!("{provider}\n{config}")).outputs[0].after.clone()
    };
    assert!(project("").is_provisional() && project("").as_str().is_some());
    let nested = r#"
        data "kubernetes_secret_v1" "s" {
          metadata { name = "s" }
        }
        output "o" { value = data.kubernetes_secret_v1.s.metadata[0].namespace }"#;
    assert!(planned(nested).outputs[0].after.as_str().is_some());
    assert_eq!(project("provider \"google\" { project = \"shop\" }"), "shop".into());
}

#[test]
fn a_block_with_no_schema_is_an_object_and_a_list() {
    let config = r#"
        resource "acme_account" "main" {
          auth {
            role { name = "reader" }
          }
        }
        output "all" {
          value = [
            acme_account.main.auth.role.name,
            acme_account.main.auth[0].role[0].name,
            acme_account.main.auth["role"][0].name,
            lookup(acme_account.main.auth.role, "name"),
          ]
        }"#;
    let role = r#"{"attributes": {"id": "1", "auth": {"role": {"name": "writer"}}}}"#;
    for prior in [String::new(), state(&[("acme_account.main", role)])] {
        let plan = planned(&format!("{config}{prior}"));
        assert_eq!(plan.outputs[0].after.to_string(), r#"["reader", "reader", "reader", "reader"]"#);
        assert!(plan.changes[0].may_replace.iter().all(|it| it.doubt == Doubt::NoPack));
    }
}

#[test]
fn an_element_of_a_set_has_blanks_for_what_it_leaves_out() {
    let files = r#"resource "aws_network_acl" "main" {
          vpc_id = "vpc-1"
          egress {
            action    = "deny"
            rule_no   = 1
            protocol  = "udp"
            from_port = 53
            to_port   = 53
          }
        }
        resource "aws_security_group" "main" {
          egress {
            protocol  = "udp"
            from_port = 53
            to_port   = 53
          }
        }"#;
    let plan = planned(files);
    let rule = |index: usize| plan.changes[index].after.to_json()["egress"][0].clone();
    assert_eq!(rule(0)["cidr_block"], "");
    assert!(rule(0)["icmp_code"].is_null());
    assert_eq!(rule(1)["cidr_blocks"].to_string(), "[]");
}
