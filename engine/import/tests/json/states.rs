use planscope_plan::{Action, ImportFormat};
use planscope_providers::Catalog;
use serde_json::json;

use crate::support::{SHOWN_STATE, STATE, caveats, change, problems, read, waits};

#[test]
fn both_forms_of_a_state_give_its_objects_and_their_dependencies() {
    for text in [STATE, SHOWN_STATE] {
        let plan = read(text);
        assert_eq!(plan.imported().unwrap().format, ImportFormat::State);
        assert_eq!(caveats(&plan), ["no_changes", "unmarked_secrets"]);
        assert!(plan.changes.iter().all(|change| change.action == Action::NoOp));
        let server = change(&plan, "module.server.terraform_data.this");
        assert_eq!(server.after.get("triggers_replace").unwrap().as_str(), Some("v1"));
        assert!(plan.sources.text(server.block.as_ref().unwrap().whole).contains(r#""v1""#));
        let server_block = "module.server.terraform_data.this (expand)";
        assert!(waits(&plan.plan_graph, "terraform_data.monitor (expand)", server_block));
        assert!(change(&plan, "local_file.settings").after.get("content").unwrap().is_sensitive());
        assert!(plan.outputs.iter().find(|it| it.name == "api_key").unwrap().after.is_sensitive());
    }
}

#[test]
fn a_provider_s_schema_masks_what_an_old_state_does_not_mark() {
    let state = json!({ "version": 4, "lineage": "l", "resources": [{
        "mode": "managed",
        "type": "random_password",
        "name": "a",
        "provider": "provider.random",
        "instances": [{ "status": "tainted", "attributes": { "result": "hunter2" } }],
    }]});
    let mut plan = read(&state.to_string());
    planscope_import::mask_by_schema(&mut plan, &Catalog::embedded());
    assert!(plan.changes[0].after.get("result").unwrap().is_sensitive());
    assert!(problems(&plan)[0].starts_with("Tainted object"));
}

#[test]
fn an_empty_state_is_read_and_an_encrypted_one_is_named() {
    let empty = read(r#"{"format_version":"1.0"}"#);
    assert!(!empty.has_errors() && empty.changes.is_empty());
    let encrypted = read(r#"{"serial":1,"lineage":"l","meta":{},"encrypted_data":"AAAA"}"#);
    assert_eq!(problems(&encrypted), ["Invalid state file: It is encrypted."]);
}
