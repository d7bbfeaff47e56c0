//! Stacks and module boxes.

use insta::assert_snapshot;
use planscope_protocol::{NodeKind, Tab};

use crate::page::Page;

fn fan(count: usize, version: usize) -> String {
    format!(
        "resource \"terraform_data\" \"a\" {{\ncount = {count}\ninput = count.index < 2 ? {version} : 0\n}}
        resource \"terraform_data\" \"b\" {{\ncount = {count}\ninput = terraform_data.a[count.index].id\n}}"
    )
}

#[test]
fn like_instances_stack_with_a_count_for_each_action() {
    assert_snapshot!(Page::changing(&fan(4, 1), &fan(30, 2)).picture());
}

#[test]
fn a_few_instances_stay_apart_until_folded() {
    let mut page = Page::new(&fan(2, 1));
    assert_eq!(page.ids().len(), 4);
    page.fold("terraform_data.a", true);
    assert_eq!(page.ids(), ["terraform_data.a", "terraform_data.b[0]", "terraform_data.b[1]"]);
}

#[test]
fn many_wait_for_many_through_one_junction() {
    let mut page = Page::new(&fan(100, 1));
    page.fold("terraform_data.a", false);
    page.fold("terraform_data.b", false);
    let graph = page.view().graph;
    assert_eq!(graph.nodes.iter().filter(|node| node.kind == NodeKind::Junction).count(), 1);
    assert_eq!((graph.edges.len(), graph.waves.len()), (200, 2));
}

#[test]
fn a_fold_that_would_close_a_false_loop_is_split() {
    let mut page = Page::new(
        "module \"app\" {\nsource = \"./app\"\nlate = terraform_data.between.id\n}
        resource \"terraform_data\" \"between\" { input = module.app.early }
#- app/main.tf
        variable \"late\" {}
        resource \"terraform_data\" \"first\" {}
        resource \"terraform_data\" \"second\" { input = terraform_data.first.id }
        resource \"terraform_data\" \"last\" { input = var.late }
        output \"early\" { value = terraform_data.second.id }",
    );
    assert_eq!(page.view().graph.modules[0].fold_key, "module.app");
    page.fold("module.app", true);
    assert_snapshot!(page.picture());
}

#[test]
fn a_large_plan_opens_folded_and_unfolds_a_level_at_a_time() {
    let mut page = Page::new(
        "module \"zone\" {\nsource = \"./zone\"\nfor_each = toset([for n in range(40) : \"eu.west[${n}]\"])\n}
#- zone/main.tf
        resource \"terraform_data\" \"net\" {}
        resource \"terraform_data\" \"host\" { input = terraform_data.net.id }",
    );
    assert_snapshot!(page.picture());
    page.fold("module.zone[*]", false);
    assert_eq!(page.ids().len(), 40);
    page.fold("module.zone[\"eu.west[7]\"]", false);
    let graph = page.view().graph;
    assert_eq!(graph.nodes.len(), 41);
    assert_eq!(graph.modules[1].label, "module.zone[\"eu.west[7]\"]");
}

#[test]
fn blocks_with_no_instances_fold_aside_and_order_passes_through_them() {
    let block = |index: usize| {
        let count = usize::from(index == 1 || index == 10);
        format!(
            "resource \"terraform_data\" \"r{index}\" {{\ncount = {count}\ndepends_on = [terraform_data.r{}]\n}}\n",
            index - 1
        )
    };
    let first = "resource \"terraform_data\" \"r0\" {}\n".to_owned();
    let mut page = Page::new(&(first + &(1..=10).map(block).collect::<String>()));
    page.state.tab = Tab::Dependencies;
    let graph = page.view().graph;
    assert_eq!((graph.nodes.len(), graph.edges.len()), (4, 2));
    let key = &graph.nodes[3].id;
    assert_eq!(page.details(key).members.len(), 8);
    page.fold(key, false);
    assert_eq!(page.ids().len(), 11);
}
