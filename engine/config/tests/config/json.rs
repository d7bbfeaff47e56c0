use planscope_config::{ProvisionerWhen, Repetition};
use planscope_eval::Flavor;
use planscope_value::{Type, Value};

use crate::fixture::Loaded;

#[test]
fn strings_are_text_templates_or_references_by_their_place() {
    let loaded = Loaded::valid(
        r#"#- main.tf.json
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

#[test]
fn a_key_may_repeat_for_blocks_and_for_nothing_else() {
    let file = |body: &str| format!("#- main.tf.json\n{{\"resource\": {{\"a_x\": {{\"r\": {body}}}}}}}");
    let loaded =
        Loaded::valid(&file(r#"{"rule": {"n": 1}, "rule": [{"n": 2}], "outer": {"in": {}, "in": {}}}"#));
    let blocks = &loaded.resource("a_x.r").unwrap().body.blocks;
    let kinds: Vec<_> = blocks.iter().map(|it| (it.kind.text.as_str(), it.body.blocks.len())).collect();
    assert_eq!(kinds, [("rule", 0), ("rule", 0), ("outer", 2)]);
    assert_eq!(first_problem(&file(r#"{"n": 1, "n": 2}"#)), "Argument set twice");
    assert_eq!(first_problem(&file(r#"{"tags": {"a": 1, "a": 2}}"#)), "Key set twice");
}

#[test]
fn a_file_needs_its_object_its_labels_and_to_be_text() {
    for (text, summary) in [
        ("null", "JSON object expected"),
        (r#"{"resource": {"a_x": {}}}"#, "Missing block label"),
        ("{\0}\0", "Not a text file"),
    ] {
        assert_eq!(first_problem(&format!("#- main.tf.json\n{text}")), summary);
    }
}

fn first_problem(fixture: &str) -> String {
    Loaded::new(fixture, Flavor::OpenTofu).diagnostics[0].summary.to_string()
}
