use std::collections::BTreeMap;

use planscope_address::{AbsInstance, Address, InstanceKey, Item, ResourceMode, Section};

const NESTED: &str = r#"module.a["x.y[\"z"].module.b[0].data.c_d.e["k"]"#;

#[test]
fn keys_may_hold_dots_brackets_and_quotes() {
    let address = Address::parse(NESTED);
    assert_eq!((address.mode(), address.type_name().as_str()), (ResourceMode::Data, "c_d"));
    assert_eq!(address.key(), &InstanceKey::String("k".into()));
    assert_eq!((address.local(), address.local_block()), (r#"data.c_d.e["k"]"#, "data.c_d.e"));
    assert_eq!(address.block(), r#"module.a["x.y[\"z"].module.b[0].data.c_d.e"#);
    assert_eq!(address.without_keys(), "module.a.module.b.data.c_d.e");
    let modules: Vec<&str> = address.module().lineage().into_iter().map(Address::local).collect();
    assert_eq!(modules, [r#"module.a["x.y[\"z"]"#, "module.b[0]"]);
}

#[test]
fn an_instance_converts_both_ways() {
    let instance: AbsInstance = NESTED.parse().unwrap();
    assert_eq!(Address::from(&instance), NESTED);
    assert_eq!(Address::parse(NESTED).to_instance(), Some(instance));
}

#[test]
fn each_kind_is_read_inside_its_module() {
    for (local, item) in [
        ("var.a", Item::Variable("a".into())),
        ("local.a", Item::Local("a".into())),
        ("output.a", Item::Output("a".into())),
        ("check.a", Item::Check("a".into())),
        ("module.a", Item::Module("a".into())),
        (
            r#"provider["h/n/aws"].west"#,
            Item::Provider { source: "h/n/aws".into(), alias: Some("west".into()) },
        ),
        ("provider.aws", Item::Other("provider.aws".into())),
        ("a.b.c", Item::Other("a.b.c".into())),
    ] {
        let text = format!("module.m[1].{local}");
        let address = Address::parse(&text);
        assert_eq!((address.item(), address.module().as_str()), (&item, "module.m[1]"));
        assert_eq!(address, text);
    }
    assert_eq!(Address::parse("action.a.b[0]").mode(), ResourceMode::Action);
    assert_eq!(Address::parse("(execute checks)").item(), &Item::Other("(execute checks)".into()));
}

#[test]
fn a_root_prints_like_a_module() {
    let address = Address::parse("module.a[0].b.c").in_root("prod");
    assert_eq!(address, "module.prod.module.a[0].b.c");
    assert_eq!(address.lineage()[0].item(), &Item::Root("prod".into()));
}

#[test]
fn typed_text_names_an_address_with_all_its_keys_or_none() {
    let address = Address::parse("module.a[0].b.c[1]");
    for typed in ["module.a", "module.a[0]", "module.a[0].b.c", "module.a.b.c", "module.a[0].b.c[1]"] {
        assert!(address.is_named_by(typed), "{typed}");
    }
    for typed in ["module.a[1]", "module.ab", "module.a.b.c[1]", "b.c"] {
        assert!(!address.is_named_by(typed), "{typed}");
    }
}

#[test]
fn text_finds_an_address_in_a_map() {
    let map =
        BTreeMap::from([(Section::Outputs.address("Url"), 1), (Section::Resources.address("Queue"), 2)]);
    assert_eq!((map.get("Outputs.Url"), map.get("Queue")), (Some(&1), Some(&2)));
}

#[test]
fn very_deep_modules_keep_their_text_in_few_levels() {
    let text = "module.a.".repeat(50_000) + "b.c";
    let module = std::iter::repeat_n("a".into(), 50_000).collect::<planscope_address::ModulePath>();
    let address = Address::from(&module).child(Item::Other("b.c".into()));
    assert_eq!(address.in_root("r").without_keys(), format!("module.r.{text}"));
    assert!(address.ancestors().count() < 200);
}
