use planscope_providers::DataFiles;
use planscope_providers::{ReadResult, TypeKind};
use planscope_syntax::{Diagnostic, Files, MemoryFiles};
use planscope_value::Value;
use serde_json::{Value as Json, json};

use crate::{ASSUMED, Instance, shown};

fn read(name: &str, written: Json) -> Result<ReadResult, Diagnostic> {
    read_again(name, written, None)
}

/// `stored` is the result that the state holds.
fn read_again(name: &str, written: Json, stored: Option<Json>) -> Result<ReadResult, Diagnostic> {
    let source = Instance::of(TypeKind::DataSource, name);
    let state = r#"{"outputs":{"ids":{"value":["a"],"type":["list","string"]}}}"#;
    let files = MemoryFiles::from_iter([("ok.txt", "ok\n"), ("hub.tfstate", state)]);
    let stored = stored.map(|stored| source.ty.read_state(&Value::from_json(&stored)));
    source
        .ty
        .read(&source.request(&source.config(written)), &Workspace(files), stored.as_ref(), &mut || ASSUMED)
}

#[test]
fn a_local_file_comes_from_the_workspace() {
    let file = read("local_file", json!({ "filename": "./ok.txt" })).unwrap();
    assert_eq!(shown(&file.value, "id"), "92a949fd41844e1bb8c6812cdea102708fde23a4");
    assert!(file.exact);
    assert_eq!(read("local_file", json!({ "filename": "gone.txt" })).unwrap_err().summary, "File not found");
    assert!(!read("local_file", json!({ "filename": "/elsewhere.txt" })).unwrap().exact);
}

#[test]
fn remote_state_is_exact_only_for_a_file_in_the_workspace() {
    let config =
        |backend| json!({ "backend": backend, "config": { "path": "hub.tfstate" }, "defaults": { "n": 1 } });
    let local = read("terraform_remote_state", config("local")).unwrap();
    assert_eq!(shown(&local.value, "outputs"), json!({ "ids": ["a"], "n": 1 }));
    let remote = read("terraform_remote_state", config("s3")).unwrap();
    assert!(
        remote.value.get("outputs").unwrap().attribute("ids").as_ref().is_some_and(Value::is_placeholder)
    );
}

#[test]
fn a_stored_result_counts_only_for_the_same_arguments() {
    let stored = json!({ "state": "available", "names": ["stored"] });
    let names = |state| {
        let zones = read_again("aws_availability_zones", json!({ "state": state }), Some(stored.clone()));
        shown(&zones.unwrap().value, "names")
    };
    assert_eq!(names("available"), json!(["stored"]));
    assert_eq!(names("impaired"), json!(["eu-west-1a", "eu-west-1b", "eu-west-1c"]));
}

#[test]
fn a_policy_document_merges_by_sid() {
    let config = json!({
        "source_policy_documents": [r#"{"Statement":[{"Sid":"A","Effect":"Deny"},{"Sid":"B","Effect":"Deny"}]}"#],
        "statement": [{ "sid": "A", "actions": ["s3:Get", "s3:Put"], "resources": ["home/&{aws:username}"] }],
    });
    let expected = concat!(
        r#"{"Version":"2012-10-17","Statement":[{"Sid":"A","Effect":"Allow","Action":["s3:Put","s3:Get"],"#,
        r#""Resource":"home/${aws:username}"},{"Sid":"B","Effect":"Deny"}]}"#,
    );
    assert_eq!(shown(&read("aws_iam_policy_document", config).unwrap().value, "minified_json"), expected);
    let twice = json!({ "statement": [{ "sid": "A" }, { "sid": "A" }] });
    assert_eq!(read("aws_iam_policy_document", twice).unwrap_err().summary, "Duplicate Sid");
}

#[test]
fn a_state_from_another_version_keeps_what_fits() {
    let written = Value::from_json(&json!({ "id": "vpc-1", "gone": 1, "tags": 5 }));
    let stored = Instance::resource("aws_vpc").ty.read_state(&written);
    assert_eq!(
        ["id", "gone", "tags"].map(|name| shown(&stored, name)),
        [json!("vpc-1"), Json::Null, Json::Null]
    );
}

struct Workspace(MemoryFiles);

impl Files for Workspace {
    fn read(&self, path: &str) -> Option<std::borrow::Cow<'_, [u8]>> {
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.0.list(folder)
    }
}

impl DataFiles for Workspace {
    fn sha256(&self, _: &str) -> Option<ecow::EcoString> {
        None
    }
}
