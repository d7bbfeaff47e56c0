//! The inspector and the Changes list.

use insta::assert_snapshot;
use planscope_protocol::{Query, Reply, Tab};

use crate::page::{Page, diff, inspector};

fn page() -> Page {
    let config = |name: &str| {
        format!(
            r#"resource "terraform_data" "group" {{
              triggers_replace = "{name}"
              input            = {{ ports = [80, 443], name = "{name}" }}
            }}
            resource "terraform_data" "web" {{
              count = 9
              input = terraform_data.group.id
            }}
            resource "terraform_data" "idle" {{}}
            output "name" {{ value = "{name}" }}"#
        )
    };
    Page::changing(&config("web"), &config("web-v2"))
}

#[test]
fn a_replacement_names_the_edit_that_forces_it() {
    assert_snapshot!(inspector(&page().details("terraform_data.group")));
}

#[test]
fn an_instance_inside_a_stack_has_its_own_details() {
    assert_snapshot!(inspector(&page().details("terraform_data.web[3]")));
}

#[test]
fn a_stack_lists_its_members_and_their_shared_reason() {
    assert_snapshot!(inspector(&page().details("terraform_data.web")));
}

#[test]
fn a_selection_survives_a_change_of_tab() {
    let mut page = page();
    page.state.tab = Tab::Dependencies;
    let drawn = page.details("terraform_data.group (destroy)").node;
    assert!(page.ids().contains(&drawn));
    page.state.tab = Tab::ApplyOrder;
    assert_eq!(page.details(&drawn).node, "terraform_data.group");
    assert_eq!(page.ask(Query::Details { node: "terraform_data.nothing".to_owned() }), Reply::Details(None));
}

#[test]
fn every_name_in_a_view_has_details() {
    for tab in [Tab::ApplyOrder, Tab::Dependencies, Tab::Changes] {
        let mut page = page();
        page.state.tab = tab;
        let view = page.view();
        let marked = view.blocks.iter().map(|block| &block.node);
        let listed = view.changes.resources.iter().map(|change| &change.node);
        for name in marked.chain(listed).chain(view.graph.nodes.iter().map(|node| &node.id)) {
            assert!(!page.details(name).address.is_empty(), "{name}");
        }
    }
}

#[test]
fn the_changes_tab_has_diffs_and_leaves_out_what_is_unchanged() {
    let mut page = page();
    page.state.tab = Tab::Changes;
    let changes = page.view().changes;
    assert_eq!(changes.resources.len(), 10);
    assert_snapshot!(diff(&changes.resources[1].diff) + &diff(&changes.outputs[0].diff));
}

#[test]
fn a_lone_nested_block_has_one_heading() {
    let mut page = Page::new("resource \"probe_site\" \"a\" {\ntimeouts { create = \"5m\" }\n}");
    let lines = page.details("probe_site.a").change.unwrap().diff;
    let rows: Vec<_> = lines
        .iter()
        .skip_while(|line| line.name != "timeouts")
        .map(|line| (line.depth, line.name.as_str()))
        .collect();
    assert_eq!(rows, [(0, "timeouts"), (1, "create")]);
}

#[test]
fn a_remote_module_names_the_folder_for_its_files_whatever_its_keys() {
    let mut page = Page::new(
        r#"
module "a" {
  source   = "./a"
  for_each = toset(["x.\"]"])
}
#- a/main.tf
module "b" { source = "acme/b/aws" }"#,
    );
    assert_eq!(
        page.details(r#"module.a["x.\"]"].module.b"#).attached_folder.as_deref(),
        Some("attached/a.b")
    );
}
