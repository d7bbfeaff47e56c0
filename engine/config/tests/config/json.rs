use planscope_config::{ProvisionerWhen, Repetition};
use planscope_value::{Type, Value};

use crate::fixture::Loaded;

#[test]
fn strings_are_text_templates_or_references_by_their_place() {
    let loaded = Loaded::valid(
        r#"--- main.tf.json
{
  "//": "a comment",
  "variable": {"v": {"type": "list(string)", "default": ["${text}"]}},
  "provider": {"a": [{}, {"alias": "west"}]},
  "resource": {"a_x": {"r": {
    "count": "${length(var.v)}",
    "provider": "a.west",
    "depends_on": ["a_x.other"],
    "lifecycle": {"replace_triggered_by": ["a_x.other[count.index].id"]},
    "provisioner": [{"local-exec": {"when": "destroy", "command": "true"}}],
    "tags": {"${var.v[0]}": -1, "dynamic": "yes"},
    "outer": {"dynamic": {"inner": {"for_each": "${var.v}", "iterator": "it", "content": {}}}}
  }}}
}"#,
    );
    let default = loaded.configuration.root().module.variables["v"].default.as_ref().unwrap();
    assert_eq!(default.value, Value::list(Type::String, [Value::string("${text}")]));

    let resource = loaded.resource("a_x.r").unwrap();
    let Repetition::Count(count) = &resource.repetition else { panic!() };
    assert_eq!(loaded.text(count.references()[0].span()), "var.v");
    assert_eq!(resource.provider.local.to_string(), "a.west");
    assert_eq!(loaded.text(resource.depends_on[0].span), "a_x.other");
    assert_eq!(
        loaded.text(resource.lifecycle.replace_triggered_by[0].key.as_ref().unwrap().span),
        "count.index"
    );
    assert_eq!(resource.provisioners[0].when, ProvisionerWhen::Destroy);

    assert!(resource.body.from_json);
    assert_eq!(resource.body.attribute("tags").unwrap().expr.references().len(), 1);
    let dynamic = &resource.body.blocks[0].body.blocks[0];
    assert_eq!(dynamic.labels[0].text, "inner");
    assert_eq!(dynamic.body.attribute("iterator").unwrap().expr.as_keyword(), Some("it"));
}
