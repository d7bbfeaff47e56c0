use planscope_address::InstanceKey;
use planscope_config::State;
use planscope_eval::Flavor;
use planscope_value::PathStep;

const STATE: &str = r#"{
  "version": 4,
  "outputs": {"name": {"value": "x", "type": "string", "sensitive": true}},
  "resources": [{
    "module": "module.a[\"k\"]", "mode": "managed", "type": "a_x", "name": "r",
    "provider": "provider[\"example.com/acme/a\"]",
    "instances": [
      {"index_key": 0, "status": "tainted", "attributes": {"id": "1"}, "dependencies": ["b.c", "module.a.d.e"],
       "sensitive_attributes": [[{"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"value": "k", "type": "string"}}]]},
      {"index_key": 0, "deposed": "00ff", "attributes": {"id": "2"}, "dependencies": ["module.a.d.e"], "create_before_destroy": true}
    ]
  }]
}"#;

#[test]
fn objects_share_their_dependencies() {
    let state = State::parse(STATE, Flavor::OpenTofu).unwrap();
    assert_eq!(state.resources[0].address.to_string(), "module.a[\"k\"].a_x.r");
    assert_eq!(
        state.dependencies.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["b.c", "module.a.d.e"]
    );
    let [current, deposed] = state.resources[0].objects.as_slice() else { panic!() };
    assert_eq!(
        (&current.key, current.tainted, &*current.dependencies),
        (&InstanceKey::Int(0), true, &[0, 1][..])
    );
    assert_eq!(current.sensitive_paths, [[PathStep::Attribute("tags".into()), PathStep::Key("k".into())]]);
    assert_eq!((deposed.deposed.as_deref(), &*deposed.dependencies), (Some("00ff"), &[1][..]));
    assert!(deposed.create_before_destroy && state.outputs["name"].sensitive);
}

#[test]
fn what_is_no_usable_state_says_why() {
    let texts = [
        &STATE[..120],
        &STATE.replace("\"deposed\": \"00ff\",", ""),
        &STATE.replace("true}\n", "\"secret\"}\n"),
        r#"{"version": 3, "modules": []}"#,
        r#"{"version": 5, "resources": {}}"#,
        r#"{"version": 3, "backend": {"type": "s3"}}"#,
        r#"{"format_version": "1.0", "values": {}}"#,
        r#"{"encrypted_data": "AAAA"}"#,
        "Acquiring state lock.\n{}",
    ];
    let details = texts.map(|text| State::parse(text, Flavor::OpenTofu).unwrap_err().detail);
    insta::assert_snapshot!(details.join("\n"));
}
