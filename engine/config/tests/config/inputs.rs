use planscope_config::{LoadOptions, VariableArgument};
use planscope_value::Value;

use crate::fixture::Loaded;

fn value(name: &str, text: &str) -> VariableArgument {
    VariableArgument::Value { name: name.into(), text: text.into() }
}

#[test]
fn each_source_beats_those_before_it() {
    let declarations: String = ('a'..='g').map(|name| format!("variable \"{name}\" {{}}\n")).collect();
    let fixture = declarations
        + r#"#- terraform.tfvars
b = "2"
c = "2"
#- terraform.tfvars.json
{"c": "3", "d": "3"}
#- a.auto.tfvars.json
{"d": "4", "e": "4"}
#- b.auto.tfvars
e = "5"
f = "5"
#- extra.tfvars
g = "7"
"#;
    let options = LoadOptions {
        environment: ["TF_VAR_a", "TF_VAR_b", "TF_VAR_other"].map(|name| (name.into(), "1".into())).into(),
        variables: vec![value("f", "6"), value("g", "6"), VariableArgument::File("./extra.tfvars".into())],
        ..LoadOptions::default()
    };
    let loaded = Loaded::with(&fixture, &options);
    assert_eq!(loaded.report(), "");
    let inputs = &loaded.configuration.inputs;
    assert_eq!(inputs.values().filter_map(|input| input.value.as_str()).collect::<String>(), "1234567");
    assert_eq!(loaded.text(inputs["g"].span().unwrap()), "\"7\"");
}

#[test]
fn the_declared_type_decides_whether_text_is_parsed() {
    let fixture = "variable \"a\" {}\nvariable \"b\" { type = string }\nvariable \"c\" { type = any }\n";
    let variables = ["a", "b", "c"].map(|name| value(name, "[true]")).into();
    let loaded = Loaded::with(fixture, &LoadOptions { variables, ..LoadOptions::default() });
    let values: Vec<Value> = loaded.configuration.inputs.into_values().map(|input| input.value).collect();
    assert_eq!(values, [Value::string("[true]"), Value::string("[true]"), Value::tuple([Value::bool(true)])]);
}

#[test]
fn bad_inputs_name_their_cause() {
    let fixture = r#"variable "zones" { type = list(string) }
variable "region" {}
#- terraform.tfvars
regoin = "eu"
region = var.other
variable "x" {}
"#;
    let variables =
        vec![value("zones", "[a"), value("size", "1"), VariableArgument::File("prod.tfvars".into())];
    insta::assert_snapshot!(
        Loaded::with(fixture, &LoadOptions { variables, ..LoadOptions::default() }).report()
    );
}
