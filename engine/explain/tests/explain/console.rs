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

#[test]
fn the_pointer_gets_the_innermost_expression_that_has_a_value() {
    let scenario = Scenario::new(FIXTURE);
    let (file, source) = scenario.plan.sources.iter().find(|(_, source)| source.path == "main.tf").unwrap();
    let hover = |text: &str| {
        let start = source.text().find(text).unwrap();
        let hover = scenario.explainer().hover(Span::new(file, start, start + 1))?;
        let values = hover.values.iter().map(|(instance, value)| format!("{instance} {}", value.text));
        Some(format!("{}:{}", scenario.plan.sources.text(hover.span), values.collect::<String>()))
    };
    assert_eq!(hover("length").unwrap(), "length(var.zones): 2");
    assert_eq!(hover("zone)").unwrap(), r#"[for zone in var.zones : upper(zone)]: ["A", "B"]"#);
    assert_eq!(
        hover("input").unwrap(),
        r#"input:terraform_data.subnet[0] "net-a"terraform_data.subnet[1] "net-b""#
    );
    assert_eq!(hover("\"./app"), None);
}
