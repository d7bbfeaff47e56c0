use planscope_syntax::Span;

use crate::support::Scenario;

const FIXTURE: &str = r#"
variable "zones" { default = ["a", "b"] }
locals { loud = [for zone in var.zones : upper(zone)] }
res subnet {
  count = length(var.zones)
  input = "net-${var.zones[count.index]}"
}
module "app" { source = "./app" }
#- app/main.tf
locals { name = "app" }
output "name" { value = local.name }"#;

#[test]
fn the_console_sees_what_the_configuration_sees() {
    let scenario = Scenario::new(FIXTURE);
    let evaluate = |module, text| scenario.explainer().evaluate(module, text);
    assert_eq!(evaluate("", "local.loud").unwrap().text, r#"["A", "B"]"#);
    assert_eq!(
        evaluate("", "\"${module.app.name}/${terraform_data.subnet[1].input}\"").unwrap().text,
        r#""app/net-b""#
    );
    assert_eq!(scenario.explainer().modules(), ["module.app"]);
    assert_eq!(evaluate("module.app", "local.name").unwrap().text, r#""app""#);
    assert_eq!(
        evaluate("", "terraform_data.subnet[0].id").unwrap().notes,
        ["It waits for `terraform_data.subnet[0].id`."]
    );
    assert_eq!(evaluate("", "var.zone").unwrap_err().hint.unwrap(), "Did you mean \"var.zones\"?");
    for (module, wrong) in [("", "count.index"), ("", "1 +"), ("", ""), ("", "local.name"), ("module.b", "1")]
    {
        assert!(evaluate(module, wrong).is_err(), "{wrong}");
    }
}

/// What the pointer shows at the start of `text`, in the one file that has it.
fn hover(scenario: &Scenario, text: &str) -> Option<String> {
    let sources = &scenario.plan.sources;
    let (file, start) =
        sources.iter().find_map(|(file, source)| Some((file, source.text().find(text)?))).unwrap();
    let hover = scenario.explainer().hover(Span::new(file, start, start + 1))?;
    let values = hover.values.iter().map(|(instance, value)| format!("{instance} {}", value.text));
    let more = if hover.more > 0 { format!(" +{}", hover.more) } else { String::new() };
    Some(format!("{}:{}{more}", sources.text(hover.span), values.collect::<Vec<_>>().join(", ")))
}

#[test]
fn the_pointer_gets_the_innermost_expression_that_has_a_value() {
    let scenario = Scenario::new(FIXTURE);
    assert_eq!(hover(&scenario, "length").unwrap(), "length(var.zones): 2");
    assert_eq!(hover(&scenario, "for zone").unwrap(), r#"[for zone in var.zones : upper(zone)]: ["A", "B"]"#);
    assert_eq!(
        hover(&scenario, "input").unwrap(),
        r#"input:terraform_data.subnet[0] "net-a", terraform_data.subnet[1] "net-b""#
    );
    assert_eq!(hover(&scenario, "\"./app"), None);
}

#[test]
fn inside_a_loop_the_pointer_gets_a_value_for_each_turn() {
    let scenario = Scenario::new(
        r#"
locals {
  rules = { ssh = [22], web = [80, 443] }
  even  = [for n in range(20) : n * 10 if n % 2 == 0]
}
resource "acme_firewall" "a" {
  dynamic "rule" {
    for_each = local.rules
    content {
      name = upper(rule.key)
      size = length(local.even)
      dynamic "port" {
        for_each = rule.value
        iterator = each_port
        content { number = each_port.value }
      }
    }
  }
}"#,
    );
    let hover = |text| hover(&scenario, text).unwrap().replace("acme_firewall.a ", "");
    assert_eq!(hover("upper"), r#"upper(rule.key):rule["ssh"] "SSH", rule["web"] "WEB""#);
    assert_eq!(hover("length"), "length(local.even): 10");
    assert_eq!(hover("rule.value"), r#"rule.value:rule["ssh"] [22], rule["web"] [80, 443]"#);
    assert_eq!(
        hover("each_port.value"),
        r#"each_port.value:rule["ssh"] each_port[0] 22, rule["web"] each_port[0] 80, rule["web"] each_port[1] 443"#
    );
    assert_eq!(hover("* 10"), "n * 10:n[0] 0, n[2] 20, n[4] 40, n[6] 60 +6");
}

#[test]
fn the_pointer_works_in_json_and_in_variable_files() {
    let scenario = Scenario::new(
        r#"
variable "size" { type = object({ cpus = number, disk = optional(number, 20) }) }
variable "zone" {}
#- terraform.tfvars
size = { cpus = "2" }
zone = "first"
#- last.auto.tfvars.json
{ "zone": "${second}" }
#- more.tf.json
{ "resource": { "terraform_data": { "a": { "input": "\"disk\" ${var.size.disk + 1}" } } } }"#,
    );
    let hover = |text| hover(&scenario, text).unwrap();
    assert_eq!(hover("size = { cpus = \""), r#"size = { cpus = "2" }: { cpus = 2, disk = 20 }"#);
    assert_eq!(hover("first"), r#"zone = "first":Overridden. var.zone is: "$${second}""#);
    assert_eq!(hover("second"), r#""zone": "${second}": "$${second}""#);
    assert_eq!(hover("var.size.disk"), "var.size.disk: 20");
    assert_eq!(hover("+ 1"), "var.size.disk + 1: 21");
}
