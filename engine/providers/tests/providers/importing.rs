use planscope_syntax::Diagnostic;
use planscope_value::Value;
use serde_json::json;

use crate::{ASSUMED, Instance, shown};

fn import(name: &str, id: &str) -> Result<Value, Diagnostic> {
    let instance = Instance::resource(name);
    instance.ty.import(&instance.request(&Value::NULL), id, &mut || ASSUMED)
}

#[test]
fn an_id_that_describes_the_object_is_taken_apart() {
    let id = import("random_id", "web-,AQI").unwrap();
    assert_eq!(
        ["hex", "dec", "byte_length"].map(|name| shown(&id, name)),
        [json!("web-0102"), json!("web-258"), json!(2)]
    );
    assert_eq!(shown(&import("time_static", "2020-02-12T06:36:13Z").unwrap(), "unix"), 1_581_489_373);
    assert_eq!(import("random_integer", "8443").unwrap_err().summary, "Invalid import id");
    assert_eq!(import("null_resource", "1").unwrap_err().summary, "Import is not supported");
}

#[test]
fn a_cloud_object_is_assumed_around_its_id() {
    let vpc = import("aws_vpc", "vpc-1").unwrap();
    assert_eq!(shown(&vpc, "id"), "vpc-1");
    assert_eq!(vpc.get("arn").unwrap().marks().assumptions(), [ASSUMED]);
}

#[test]
fn only_a_null_resource_moves_to_terraform_data() {
    let (data, source) =
        (Instance::resource("terraform_data"), Value::from_json(&json!({ "triggers": { "a": "1" } })));
    assert_eq!(
        shown(&data.ty.move_from("null_resource", &source).unwrap(), "triggers_replace"),
        json!({ "a": "1" })
    );
    assert!(data.ty.move_from("random_pet", &source).is_err());
}
