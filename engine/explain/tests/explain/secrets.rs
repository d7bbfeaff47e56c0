use planscope_syntax::Span;

use crate::support::Scenario;

const FIXTURE: &str = r#"
variable "token" {
  default   = "hunter«1|2»"
  sensitive = true
}
variable "keyed" {
  default   = { hunter3 = «1|2» }
  sensitive = true
}
variable "given" { sensitive = true }
locals {
  keys  = [for key, value in var.keyed : "${key}${value}"]
  table = { (upper(var.token)) = 1 }
  late  = sensitive(lower("HUNTER«4|5»"))
}
res direct { triggers_replace = "a-${var.token}" }
res nested { input = { open = 1, closed = var.keyed } }
res lookup { input = local.table[upper(var.token)] }
res late { triggers_replace = local.late }
res «old|new» { input = sensitive("hunter6") }
res unknown { input = sensitive({ hunter7 = res.late.id }) }
output "o" {
  value     = lower("HUNTER«8|9»")
  sensitive = true
}
resource "acme_vault" "a" {
  dynamic "entry" {
    for_each = var.keyed
    content { name = entry.key }
  }
}
#- terraform.tfvars
given = { hunter10 = "hunter«11|12»" }"#;

#[test]
fn no_answer_hover_or_result_holds_a_secret() {
    let scenario = Scenario::new(FIXTURE);
    assert!(!scenario.plan.has_errors(), "{:?}", scenario.plan.diagnostics);
    let explainer = scenario.explainer();
    let mut said: String =
        scenario.plan.plan_graph.nodes().map(|(_, node)| scenario.why(&node.address)).collect();
    assert!(said.contains("You changed `var.token` (the value is sensitive)."), "{said}");
    for text in [
        "var.token",
        "[var.keyed]",
        "keys(var.keyed)",
        "local.table",
        "terraform_data.nested",
        "tonumber(var.token)",
        "{}[var.token]",
        "file(var.token)",
    ] {
        said += &format!("{:?}", explainer.evaluate("", text));
    }
    for (file, source) in scenario.plan.sources.iter() {
        let hovers = (0..source.text().len()).filter_map(|at| explainer.hover(Span::new(file, at, at + 1)));
        said.extend(hovers.map(|hover| format!("{hover:?}\n")));
    }
    assert!(said.contains("Hover {") && said.contains("(sensitive value)"));
    assert_eq!(said.lines().find(|line| line.to_lowercase().contains("hunter")), None);
}

#[test]
fn a_plain_value_that_flows_into_a_secret_is_not_quoted() {
    let answer =
        Scenario::new("locals { plain = \"hunter«1|2»\" }\nres a { input = sensitive(local.plain) }")
            .why("res.a");
    assert!(answer.contains("You changed `local.plain`") && !answer.contains("hunter"), "{answer}");
}
