//! Which version of a provider each side gets, and what a bump does.

use planscope_plan::Plan;
use planscope_terraform::Options;

use crate::support::{plan, plan_edit, requiring, state, summary, unseen};

const NOTHING: [&str; 0] = [];
const AWS: &str = r#"provider "aws" { region = "eu-north-1" }
resource "aws_cloudwatch_log_group" "g" { name = "g" }
"#;

fn majors(plan: &Plan) -> Vec<&str> {
    let versions = plan.providers.iter().flat_map(|it| it.before_version.iter().chain(&it.version));
    versions.filter_map(|version| version.split('.').next()).collect()
}

fn lock(version: &str) -> String {
    format!(
        "\n#- .terraform.lock.hcl\nprovider \"registry.opentofu.org/hashicorp/aws\" {{ version = \"{version}\" }}"
    )
}

fn edited(before: &str, old: &str, new: &str) -> Vec<String> {
    unseen(&plan_edit(before, old, new, &Options::default()))
}

#[test]
fn the_lock_file_chooses_first_then_the_constraint_then_the_state() {
    let object = r#"{"attributes": {"arn": "a", "id": "g", "kms_key_id": "", "log_group_class": "STANDARD", "name": "g",
        "name_prefix": "", "retention_in_days": 0, "skip_destroy": false, "tags": {}, "tags_all": {}}}"#;
    let of_aws_5 = state(&[("aws_cloudwatch_log_group.g", object)]);
    for (constraint, rest, major) in [
        (">= 4.0", String::new(), "6"),
        (">= 4.0", lock("4.20.0"), "4"),
        ("~> 5.31", String::new(), "5"),
        // `init -upgrade` would replace this entry.
        ("~> 5.31", lock("4.20.0"), "5"),
        (">= 4.0", of_aws_5.clone(), "5"),
        ("~> 6.0", of_aws_5.clone(), "6"),
        (">= 4.0", lock("6.2.0") + &of_aws_5, "6"),
    ] {
        let plan = plan(&(requiring("hashicorp/aws", constraint) + AWS + &rest));
        assert_eq!(majors(&plan), [major], "{constraint} {rest}");
        if rest.contains("state.json") {
            assert_eq!(unseen(&plan), NOTHING, "{constraint} {rest}");
        }
    }
}

#[test]
fn aws_6_adds_the_region_and_keeps_user_data_as_text_without_a_change() {
    let instance = r#"resource "aws_instance" "i" {
      ami           = "ami-1"
      instance_type = "t3.micro"
      user_data     = "echo hello"
      user_data_replace_on_change = true
    }"#;
    let before = requiring("hashicorp/aws", "~> 5.0") + AWS + instance;
    let bump = plan_edit(&before, "~> 5.0", "~> 6.0", &Options::default());
    assert_eq!((majors(&bump), unseen(&bump)), (vec!["5", "6"], vec![]));
}

#[test]
fn a_bump_refuses_a_removed_argument() {
    let before = requiring("hashicorp/aws", "~> 5.0") + r#"resource "aws_eip" "a" { vpc = true }"#;
    assert!(!plan(&before).has_errors());
    let text = summary(&plan_edit(&before, "~> 5.0", "~> 6.0", &Options::default()));
    assert!(text.contains("Error at main.tf:6: Unsupported argument"), "{text}");
}

#[test]
fn a_bump_plans_a_changed_default() {
    let before = requiring("hashicorp/azurerm", "~> 3.0")
        + r#"resource "azurerm_storage_account" "a" {
          name                     = "logs"
          resource_group_name      = "g"
          location                 = "westeurope"
          account_tier             = "Standard"
          account_replication_type = "LRS"
        }"#;
    let bump = plan_edit(&before, "~> 3.0", "~> 4.0", &Options::default());
    assert_eq!(unseen(&bump), ["Update azurerm_storage_account.a"]);
    let replication =
        |object: &planscope_value::Value| object.get("cross_tenant_replication_enabled")?.as_bool();
    let change = &bump.changes[0];
    assert_eq!((replication(&change.before), replication(&change.after)), (Some(true), Some(false)));
}

#[test]
fn a_chart_bump_is_an_update_in_both_major_versions_of_helm() {
    for constraint in ["~> 2.0", "~> 3.0"] {
        let before = requiring("hashicorp/helm", constraint)
            + "resource \"helm_release\" \"a\" {\n name = \"a\"\n chart = \"c\"\n version = \"1.1.0\"\n}";
        let bump = plan_edit(&before, "1.1.0", "1.2.0", &Options::default());
        assert_eq!(summary(&bump).lines().next(), Some("Update helm_release.a"));
        assert_eq!(edited(&before, "name = \"a\"", "name = \"b\""), ["DeleteThenCreate helm_release.a"]);
    }
}

#[test]
fn google_beta_is_in_doubt_only_about_what_googles_pack_lacks() {
    let before = r#"resource "google_pubsub_topic" "a" {
      provider  = google-beta
      name      = "one"
      only_beta = 1
    }"#;
    let first_line = |old, new| {
        let text = summary(&plan_edit(before, old, new, &Options::default()));
        text.lines().next().unwrap().to_owned()
    };
    assert!(first_line("one", "two").starts_with("DeleteThenCreate google_pubsub_topic.a"));
    assert_eq!(first_line("= 1", "= 2"), "Update google_pubsub_topic.a | may replace by only_beta");
}

#[test]
fn another_spelling_of_the_same_value_is_no_change() {
    let subnet = r#"resource "google_compute_subnetwork" "a" {
      name          = "a"
      ip_cidr_range = "10.0.0.0/24"
      network       = "https://www.googleapis.com/compute/v1/projects/p/global/networks/main"
    }"#;
    let claim = r#"resource "kubernetes_persistent_volume_claim_v1" "a" {
      metadata { name = "a" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources { requests = { storage = "1Gi" } }
      }
    }"#;
    let group = "resource \"azurerm_resource_group\" \"a\" {\n name = \"a\"\n location = \"West Europe\"\n}";
    let link = "https://www.googleapis.com/compute/v1/projects/p/global/networks/main";
    for (before, old, same, other) in [
        (subnet, link, "projects/p/global/networks/main", "projects/p/global/networks/spare"),
        (subnet, link, "main", "spare"),
        (claim, "1Gi", "1024Mi", "2048Mi"),
        (group, "West Europe", "westeurope", "northeurope"),
    ] {
        assert_eq!(edited(before, old, same), NOTHING, "{same}");
        assert_eq!(edited(before, old, other).len(), 1, "{other}");
    }
}

#[test]
fn a_group_id_in_the_argument_for_names_is_pointed_out() {
    let instance = |argument: &str| {
        summary(&plan(&format!(
            r#"resource "aws_instance" "i" {{
              ami           = "ami-1"
              instance_type = "t3.micro"
              subnet_id     = "subnet-1"
              {argument}    = ["sg-0123456789abcdef0"]
            }}"#
        )))
    };
    assert!(instance("security_groups").contains("vpc_security_group_ids"));
    assert_eq!(instance("vpc_security_group_ids"), "Create aws_instance.i\n");
}

#[test]
fn a_stand_in_for_what_only_the_older_version_computes_is_no_change() {
    let instance = "resource \"aws_instance\" \"i\" {\n ami = \"ami-1\"\n instance_type = \"t3.micro\"\n}";
    let topic = "resource \"google_pubsub_topic\" \"t\" { name = \"t\" }";
    let google = "provider \"google\" { add_terraform_attribution_label = false }\n".to_owned() + topic;
    assert_eq!(edited(&(requiring("hashicorp/aws", "~> 5.0") + AWS + instance), "5.0", "6.0"), NOTHING);
    let routes = r#"resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
    resource "aws_internet_gateway" "g" { vpc_id = aws_vpc.v.id }
    resource "aws_route_table" "t" {
      vpc_id = aws_vpc.v.id
      route {
        cidr_block = "0.0.0.0/0"
        gateway_id = aws_internet_gateway.g.id
      }
    }"#;
    assert_eq!(edited(&(requiring("hashicorp/aws", "~> 5.0") + AWS + routes), "5.0", "6.0"), NOTHING);
    assert_eq!(edited(&(requiring("hashicorp/google", "~> 5.0") + &google), "5.0", "6.0"), NOTHING);
}

#[test]
fn an_open_constraint_gets_the_newest_version_that_knows_the_names_in_use() {
    let eip = |constraint, argument| {
        format!("{}{AWS}resource \"aws_eip\" \"a\" {{ {argument} }}", requiring("hashicorp/aws", constraint))
    };
    let migration = plan(&eip("«>= 5.0|>= 6.0»", "«vpc = true|domain = \"vpc\"»"));
    assert_eq!((majors(&migration), unseen(&migration)), (vec!["5", "6"], vec![]));

    let old = plan(&eip(">= 4.0", "vpc = true"));
    assert_eq!(majors(&old), ["5"]);
    assert!(
        summary(&old).contains("Warning at main.tf:8: Written for an older provider"),
        "{}",
        summary(&old)
    );
    let misspelt = plan(&eip(">= 4.0", "vcp = true"));
    assert_eq!((majors(&misspelt), misspelt.has_errors()), (vec!["6"], true));
    assert!(plan(&(eip(">= 4.0", "vpc = true") + &lock("6.2.0"))).has_errors());
}
