//! Outcomes, packs, and what carries over from one request to the next.

use planscope_protocol::{AssumptionKind, Outcome, Query, Reply};

use crate::page::{Page, files};

#[test]
fn the_outcome_tells_the_page_whether_to_keep_its_last_graph() {
    let outcome = |text| Page::new(text).view().outcome;
    assert_eq!(outcome("# nothing"), Outcome::Empty);
    assert_eq!(outcome("resource \"terraform_data\" \"a\" {}"), Outcome::Planned);
    assert_eq!(
        outcome("resource \"terraform_data\" \"a\" { input = terraform_data.gone.id }"),
        Outcome::Partial
    );
    assert_eq!(outcome("resource \"terraform_data\" \"a\" {"), Outcome::Broken);
}

#[test]
fn a_pack_is_asked_for_once() {
    let mut page = Page::new("resource \"random_pet\" \"a\" {}");
    assert_eq!(page.ask(Query::View), Reply::NeedPacks(vec!["random-3".to_owned()]));
    assert!(page.engine.add_pack(b"<!doctype html>".to_vec()).is_err());
    page.engine.add_pack(include_bytes!("../../../providers/packs/random-3.pack").to_vec()).unwrap();
    assert!(page.view().fingerprint.packs.contains_key("hashicorp/random"));
}

#[test]
fn a_required_variable_is_assumed_and_its_dependents_are_marked() {
    let view =
        Page::new("variable \"name\" {}\nresource \"terraform_data\" \"a\" { input = var.name }").view();
    let assumption = &view.assumptions[0];
    assert_eq!((assumption.key.as_str(), assumption.kind), ("var.name", AssumptionKind::Variable));
    assert_eq!(assumption.dependents[0].node, "terraform_data.a");
    assert!(view.graph.nodes[0].assumed);
}

#[test]
fn cards_keep_their_order_when_an_edit_would_swap_them() {
    let config = |parent: &str| {
        format!(
            "resource \"terraform_data\" \"a\" {{}}
            resource \"terraform_data\" \"b\" {{}}
            resource \"terraform_data\" \"c\" {{ input = terraform_data.{parent}.id }}"
        )
    };
    let b_is_left = |page: &mut Page| {
        let nodes = page.view().graph.nodes;
        nodes[1].rect.x < nodes[0].rect.x
    };
    assert!(!b_is_left(&mut Page::new(&config("a"))));
    let mut page = Page::new(&config("b"));
    assert!(b_is_left(&mut page));
    page.workspace.after = files(&config("a"));
    assert!(b_is_left(&mut page));
}

#[test]
fn only_the_packs_of_the_chosen_versions_are_asked_for() {
    let requiring = |version: &str| {
        format!(
            "terraform {{\n required_providers {{ aws = {{ version = \"{version}\" }} }}\n}}\n\
             resource \"aws_sqs_queue\" \"a\" {{}}"
        )
    };
    let need = |names: &[&str]| Reply::NeedPacks(names.iter().map(|&name| name.into()).collect());
    assert_eq!(Page::new(&requiring(">= 4.0")).ask(Query::View), need(&["aws-6"]));
    assert_eq!(Page::new(&requiring("~> 4.0")).ask(Query::View), need(&["aws-4"]));
    let mut bump = Page::changing(&requiring("~> 5.0"), &requiring("~> 6.0"));
    assert_eq!(bump.ask(Query::View), need(&["aws-5", "aws-6"]));
}
