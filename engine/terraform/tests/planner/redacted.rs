//! A stand-in for a secret fails no condition and causes no error, and never hides an error of the user's.

use planscope_plan::{Action, CheckStatus};
use planscope_terraform::{Options, VariableArgument};

use crate::support::{plan, plan_edit, plan_with, summary};

const SECRETS: &str = r#"
    variable "secret" { default = "RedactedSecret01" }
    variable "pin" { default = 990099002 }
    locals {
      parts  = split(":", var.secret)
      length = length(var.secret)
      mixed  = { secret = var.secret, size = 1 }
    }
    module "m" {
      source = "./m"
      size   = local.length
    }
    #- m/main.tf
    variable "size" { type = number }
    output "twice" { value = var.size * 2 }
"#;

fn problems(fixture: &str) -> Vec<String> {
    plan(fixture).diagnostics.iter().map(|it| it.summary.to_string()).collect()
}

/// The same fixture must have a problem where its secrets are ordinary values.
#[track_caller]
fn assert_excused(fixture: &str) {
    let planned = plan(fixture);
    assert!(planned.diagnostics.is_empty(), "{fixture}\n{}", summary(&planned));
    assert!(planned.checks.iter().all(|check| check.status < CheckStatus::Fail), "{fixture}");
    let ordinary = fixture.replace("RedactedSecret", "OrdinaryString").replace("9900990", "1234567");
    assert!(!problems(&ordinary).is_empty(), "{fixture}");
}

fn rules(condition: &str) -> [String; 5] {
    let rule = format!("{{\ncondition = {condition}\nerror_message = \"No.\"\n}}");
    [
        format!(
            "variable \"v\" {{\ndefault = 1\nvalidation {}\n}}",
            rule.replacen("= ", "= var.v == 1 && ", 1)
        ),
        format!("resource \"terraform_data\" \"a\" {{\nlifecycle {{\nprecondition {rule}\n}}\n}}"),
        format!("resource \"terraform_data\" \"a\" {{\nlifecycle {{\npostcondition {rule}\n}}\n}}"),
        format!("output \"o\" {{\nvalue = 1\nprecondition {rule}\n}}"),
        format!("check \"c\" {{\nassert {rule}\n}}"),
    ]
    .map(|block| block + SECRETS)
}

#[test]
fn no_rule_fails_on_a_stand_in() {
    for condition in [
        "length(var.secret) >= 20",
        r#"can(regex("^sk_", var.secret))"#,
        r#"contains(["a", "b"], var.secret)"#,
        "var.pin < 10000",
        "local.length >= 20",
        "length(local.parts) == 2",
        r#"alltrue([for value in values(local.mixed) : length(tostring(value)) < 9])"#,
        "try(jsondecode(var.secret).user, null) != null",
        "module.m.twice > 50",
    ] {
        rules(condition).iter().for_each(|fixture| assert_excused(fixture));
    }
}

#[test]
fn a_rule_that_fails_whatever_the_secret_is_still_fails() {
    for condition in ["local.mixed.size > 1", "local.length > 1 && local.mixed.size > 1"] {
        for fixture in rules(condition) {
            assert_eq!(plan(&fixture).checks[0].status, CheckStatus::Fail, "{fixture}");
        }
    }
}

#[test]
fn no_expression_fails_on_a_stand_in() {
    for expression in [
        "jsondecode(var.secret).user",
        r#"base64decode("${var.secret}!")"#,
        r#"regex("^(.+)@(.+)$", var.secret)[1]"#,
        "yamldecode(var.secret).key",
        "cidrhost(var.secret, 1)",
        r#"split(":", var.secret)[1]"#,
        "local.parts[1]",
        "tonumber(var.secret)",
        "var.secret + 1",
        "{ a = 1 }[var.secret]",
        "[1][var.pin]",
        r#"rsadecrypt("AAAA", var.secret)"#,
        r#"jsondecode("RedactedSecret03")"#,
        r#"[for part in [local.parts] : part[1]]"#,
    ] {
        assert_excused(&format!("resource \"terraform_data\" \"a\" {{ input = {expression} }}{SECRETS}"));
    }
    assert_excused("locals { a = jsondecode(file(\"a\")).user }\n#- a\nRedactedSecret01");
}

#[test]
fn an_error_beside_a_stand_in_stays() {
    for expression in ["local.mixed.typo", r#"[var.secret, tonumber("x")]"#, r#"lookup({}, "a")"#] {
        assert_eq!(problems(&format!("locals {{ a = {expression} }}{SECRETS}")).len(), 1, "{expression}");
    }
}

#[test]
fn no_conversion_and_no_provider_fails_on_a_stand_in() {
    for block in [
        "module \"n\" {\nsource = \"./m\"\nsize = var.secret\n}",
        "module \"n\" {\ncount = 0\nsource = \"./m\"\nsize = \"RedactedSecret01\"\n}",
        r#"resource "terraform_data" "a" { count = var.secret }"#,
        r#"resource "terraform_data" "a" { for_each = yamldecode(var.secret) }"#,
        r#"resource "random_password" "a" { length = var.secret }"#,
        r#"resource "time_static" "a" { rfc3339 = var.secret }"#,
        r#"data "aws_iam_policy_document" "a" { source_policy_documents = [var.secret] }"#,
    ] {
        assert_excused(&format!("{block}{SECRETS}"));
    }
    let flag = VariableArgument::Value { name: "keys".into(), text: "RedactedSecret01".into() };
    let options = Options { variables: vec![flag], ..Options::default() };
    let plan = plan_with(r#"variable "keys" { type = map(string) }"#, &options);
    assert!(plan.diagnostics.is_empty(), "{}", summary(&plan));
}

#[test]
fn actions_stay_firm() {
    let before = r#"
        variable "secret" {
          default = "RedactedSecret01"
          validation {
            condition     = length(var.secret) > 20
            error_message = "Too short."
          }
        }
        resource "terraform_data" "a" { triggers_replace = var.secret }
        resource "terraform_data" "b" { triggers_replace = "${jsondecode(var.secret).user}-old" }"#;
    let actions = |old, new| {
        let plan = plan_edit(before, old, new, &Options::default());
        assert!(plan.diagnostics.is_empty(), "{}", summary(&plan));
        assert!(plan.assumptions.iter().any(|it| it.key == "secrets" && it.is_withheld));
        plan.changes.iter().map(|it| (it.action, it.may_replace.len())).collect::<Vec<_>>()
    };
    let (same, replaced) = ((Action::NoOp, 0), (Action::DeleteThenCreate, 0));
    assert_eq!(actions("-old", "-new"), [same, replaced]);
    assert_eq!(actions("Secret01", "Secret02"), [replaced, (Action::Update, 1)]);
}

#[test]
fn a_stand_in_is_followed_through_any_number_of_locals() {
    let links = (1..400).map(|n| format!("l{n} = max(local.l{0}, local.l{0})\n", n - 1));
    let chain: String = links.collect();
    assert_excused(&format!("locals {{\nl0 = local.length\n{chain}last = [1][local.l399]\n}}{SECRETS}"));
}

#[test]
fn a_stand_in_is_followed_through_instances_and_resources() {
    let sized = r#"
        resource "terraform_data" "s" { triggers_replace = { size = local.length, other = 1 } }
        resource "random_pet" "s" { keepers = { size = local.length } }
        resource "acme_thing" "s" { size = local.length }"#;
    let fixture = |arguments: &str, condition: &str| {
        let rule = format!("postcondition {{\ncondition = {condition}\nerror_message = \"No.\"\n}}");
        format!(
            "resource \"terraform_data\" \"a\" {{\n{arguments}\nlifecycle {{\n{rule}\n}}\n}}{sized}{SECRETS}"
        )
    };
    for (arguments, condition) in [
        (
            "for_each = { for k, v in local.mixed : k => length(tostring(v)) if k != \"size\" }",
            "each.value >= 20",
        ),
        ("for_each = toset([upper(var.secret)])", "length(each.key) >= 20"),
        ("for_each = { (md5(var.secret)) = 1 }", "each.key == \"a\""),
        ("triggers_replace = local.length", "self.triggers_replace >= 20"),
        ("", "terraform_data.s.triggers_replace.size >= 20"),
        ("", "random_pet.s.keepers.size >= 20"),
        ("", "acme_thing.s.size >= 20"),
    ] {
        assert_excused(&fixture(arguments, condition));
    }
    for (arguments, condition) in [
        ("for_each = { a = local.length }", "each.key == \"b\""),
        ("", "terraform_data.s.triggers_replace.other >= 20"),
    ] {
        assert_eq!(problems(&fixture(arguments, condition)), ["Postcondition failed"], "{condition}");
    }
    let block = "dynamic \"b\" {\nfor_each = [local.length]\ncontent { a = [1][b.value] }\n}";
    let planned = plan(&format!("resource \"acme_thing\" \"a\" {{\n{block}\n}}{SECRETS}"));
    assert!(!planned.has_errors(), "{}", summary(&planned));
}
