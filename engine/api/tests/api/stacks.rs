use planscope_protocol::{Query, Reply};

use crate::page::Page;

const BEFORE: &str = "---
Parameters: {Name: {Type: String, Default: a}, Key: {Type: String, NoEcho: true, Default: hunter2}}
Resources:
  Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}
  Url: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Queue, Description: !Ref Key}}
  Logs: {Type: AWS::S3::Bucket, DeletionPolicy: Retain}
";

fn page() -> Page {
    let mut page = Page::changing(BEFORE, BEFORE.rsplit_once("  Logs").unwrap().0);
    page.workspace.settings.stack.parameters.insert("Name".into(), "b".into());
    assert_eq!(page.ask(Query::View), Reply::NeedPacks(vec!["cloudformation".into()]));
    page.engine.add_pack(include_bytes!("../../../providers/packs/cloudformation.pack").to_vec()).unwrap();
    page
}

#[test]
fn a_template_is_drawn_as_a_change_set_whatever_its_file_is_called() {
    insta::assert_snapshot!(page().picture());
}

#[test]
fn a_replacement_is_traced_to_its_parameter() {
    let why: Vec<String> = page().details("Queue").why.into_iter().map(|reason| reason.text).collect();
    assert_eq!(
        why[..3],
        [
            "The parameter `Name` is given `\"b\"`, and was `\"a\"`.",
            "`QueueName` of `Queue` reads `Name`, so it changes from `\"a\"` to `\"b\"`.",
            "Changing `QueueName` requires replacement, so `Queue` is replaced."
        ]
    );
}

#[test]
fn no_answer_holds_a_no_echo_value() {
    let mut page = page();
    page.state.tab = planscope_protocol::Tab::Changes;
    page.state.show_unchanged = true;
    let answers = format!("{:?}", (page.view(), page.details("Url"), page.details("Parameters.Key")));
    assert!(answers.contains("Description") && !answers.contains("hunter2"));
}
