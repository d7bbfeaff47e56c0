use planscope_address::{AbsInstance, ModulePath, Reference, Target};
use planscope_config::address::AbsProvider;
use planscope_eval::Flavor;
use planscope_syntax::hcl::parse_traversal;

use crate::fixture::Loaded;

#[test]
fn addresses_read_back_and_sort_as_in_the_real_tools() {
    let sorted = [
        "data.z.z",
        "a.b",
        "a.b[2]",
        "a.b[10]",
        r#"a.b["$${\"é\n"]"#,
        "module.z.a.a",
        "module.a[0].module.b.a.a",
    ];
    let mut parsed: Vec<AbsInstance> = sorted.iter().rev().map(|text| text.parse().unwrap()).collect();
    parsed.sort();
    assert_eq!(parsed.iter().map(ToString::to_string).collect::<Vec<_>>(), sorted);
}

#[test]
fn malformed_targets_are_refused() {
    for text in
        ["", "a", "module", "module[0]", "data.a", "a.b.c", "a.b[x]", "a.b[1.5]", "a.b[0][1]", "a[0].b"]
    {
        assert_eq!(text.parse::<Target>().unwrap_err().summary, "Invalid address", "{text}");
    }
}

#[test]
fn only_the_last_step_of_a_target_stands_for_all_keys() {
    let instance: AbsInstance = "module.a[0].module.b[1].x.y[2]".parse().unwrap();
    let contains = |target: &&str| target.parse::<Target>().unwrap().contains(&instance);
    assert!(["module.a", "module.a[0].module.b", "module.a[0].module.b[1].x.y"].iter().all(contains));
    assert!(
        !["module.a[1]", "module.a.module.b", "module.a[0].module.b[1].x.y[3]", "x.y"].iter().any(contains)
    );
}

#[test]
fn a_reference_ends_with_its_subject() {
    let split = |text| {
        let reference = Reference::parse(&parse_traversal(text).unwrap()).ok()?;
        Some((reference.subject.to_string(), reference.rest.len()))
    };
    assert_eq!(split("var.a[0].b"), Some(("var.a".into(), 2)));
    assert_eq!(split("module.a[0].b.c"), Some(("module.a[0].b".into(), 1)));
    assert_eq!(split("data.a.b[\"k\"].c"), Some(("data.a.b[\"k\"]".into(), 1)));
    assert_eq!(split("resource.var.b.c"), Some(("var.b".into(), 1)));
    assert_eq!(split("self.id"), Some(("self".into(), 1)));
    for malformed in ["var", "var[\"a\"]", "word", "data.a", "module", "lazy.a"] {
        assert_eq!(split(malformed), None, "{malformed}");
    }
}

#[test]
fn provider_addresses_in_old_and_new_forms() {
    let read =
        |text| AbsProvider::parse(text, Flavor::Terraform).map(|(it, key)| format!("{it}{key}")).unwrap();
    let keyed = r#"module.a.provider["example.com/acme/x"].west["eu"]"#;
    assert_eq!(read(keyed), keyed);
    assert_eq!(read("provider.aws.west"), r#"provider["registry.terraform.io/hashicorp/aws"].west"#);
}

#[test]
fn moves_apply_in_every_instance_of_their_module() {
    let moved = |from: &str, to: &str, instance: &str| {
        let loaded = Loaded::valid(&format!("moved {{\n from = {from}\n to = {to}\n}}"));
        let block = &loaded.configuration.root().module.moved[0];
        let instance = format!("module.m[7].{instance}").parse().unwrap();
        let destination = block.destination(&ModulePath::root().child("m"), &instance)?;
        destination.to_string().strip_prefix("module.m[7].").map(String::from)
    };
    assert_eq!(moved("a.b", "module.c.a.d", "a.b[1]").unwrap(), "module.c.a.d[1]");
    assert_eq!(moved("a.b", "a.b[0]", "a.b").unwrap(), "a.b[0]");
    assert_eq!(moved("a.b", "a.b[0]", "a.b[1]"), None);
    assert_eq!(
        moved("module.x", "module.y", "module.x[1].module.z.a.b").unwrap(),
        "module.y[1].module.z.a.b"
    );
    assert_eq!(moved("module.x[1]", "module.y", "module.x[1].a.b").unwrap(), "module.y.a.b");
    assert_eq!(moved("module.x[1]", "module.y", "module.x[2].a.b"), None);
}
