//! Which nodes and arrows are drawn.

use insta::assert_snapshot;
use planscope_protocol::{Category, Helper, Outcome, Tab};

use crate::page::Page;

const CHAIN: &str = r#"variable "size" { default = 1 }
resource "terraform_data" "a" { input = var.size }
locals { id = terraform_data.a.output }
resource "terraform_data" "b" { input = local.id }
resource "terraform_data" "c" { input = [terraform_data.a.output, terraform_data.b.id] }
"#;

#[test]
fn edges_pass_through_helpers_and_implied_ones_are_left_out() {
    assert_snapshot!(Page::new(CHAIN).picture());
}

#[test]
fn helpers_are_drawn_when_asked_for() {
    let mut page = Page::new(CHAIN);
    page.state.tab = Tab::Dependencies;
    page.state.helpers.extend([Helper::Variables, Helper::Locals]);
    assert_snapshot!(page.picture());
}

#[test]
fn a_short_name_keeps_only_what_tells_cards_apart() {
    let config = |version: u32| {
        format!(
            "resource \"terraform_data\" \"a\" {{\ntriggers_replace = {version}\nlifecycle {{ create_before_destroy = true }}\n}}"
        )
    };
    let mut page = Page::changing(&config(1), &config(2));
    let short_names =
        |page: &mut Page| Vec::from_iter(page.view().graph.nodes.into_iter().map(|it| it.short_name));
    assert_eq!(short_names(&mut page), [None, Some("terraform_data.a (destroy)".into())]);
    page.state.tab = Tab::Dependencies;
    assert_eq!(short_names(&mut page), [Some("terraform_data.a".into())]);
}

#[test]
fn order_passes_through_what_is_unchanged_or_filtered_out() {
    let config = |version: u32| {
        format!(
            "resource \"terraform_data\" \"a\" {{ input = {version} }}
            resource \"terraform_data\" \"b\" {{ depends_on = [terraform_data.a] }}\n"
        )
    };
    let added = "resource \"terraform_data\" \"c\" { input = terraform_data.b.id }";
    let mut page = Page::changing(&config(1), &(config(2) + added));
    let hidden = page.picture();
    page.state.show_unchanged = true;
    assert_snapshot!(format!("{hidden}\nwith unchanged\n{}", page.picture()));
    page.state.only.insert(Category::Create);
    assert_eq!(page.ids(), ["terraform_data.c"]);
}

#[test]
fn a_replacement_is_two_cards_and_checks_follow_the_gate() {
    let config = |version: u32| {
        format!(
            r#"resource "terraform_data" "group" {{
              triggers_replace = {version}
              lifecycle {{ create_before_destroy = true }}
            }}
            resource "terraform_data" "web" {{ input = terraform_data.group.id }}
            check "health" {{
              data "probe_site" "site" {{ url = "https://shop.example" }}
              assert {{
                condition     = data.probe_site.site.up
                error_message = "The shop is down."
              }}
            }}"#
        )
    };
    assert_snapshot!(Page::changing(&config(1), &config(2)).picture());
}

#[test]
fn a_move_has_a_card_although_nothing_runs() {
    let after =
        "resource \"terraform_data\" \"b\" {}\nmoved {\nfrom = terraform_data.a\nto = terraform_data.b\n}";
    assert_snapshot!(Page::changing("resource \"terraform_data\" \"a\" {}", after).picture());
}

#[test]
fn a_cycle_is_a_closed_loop_that_shows_its_hidden_hops() {
    let view = Page::new(
        "resource \"terraform_data\" \"a\" { input = local.b }
        locals { b = terraform_data.b.id }
        resource \"terraform_data\" \"b\" { input = terraform_data.a.id }",
    )
    .view();
    assert_eq!(view.outcome, Outcome::Partial);
    let hops: Vec<_> = view.graph.cycle.iter().map(|&edge| &view.graph.edges[edge as usize]).collect();
    assert_eq!(hops.len(), 3);
    assert!((0..3).all(|hop| hops[hop].to == hops[(hop + 1) % 3].from));
}

#[test]
fn reduction_holds_across_a_long_chain() {
    let block = |index: usize| {
        let earlier = [index.checked_sub(1), index.checked_sub(7), (index > 0).then_some(0)];
        let names: Vec<String> =
            earlier.iter().flatten().map(|other| format!("terraform_data.r{other}")).collect();
        format!("resource \"terraform_data\" \"r{index}\" {{ depends_on = [{}] }}\n", names.join(", "))
    };
    let mut page = Page::new(&(0..2200).map(block).collect::<String>());
    page.state.unfolded = true;
    let graph = page.view().graph;
    assert_eq!((graph.nodes.len(), graph.edges.len(), graph.waves.len()), (2200, 2199, 2200));
}

#[test]
fn undeclared_variables_are_drawn_only_while_they_are_few() {
    let cards = |count: usize| {
        let names: Vec<String> = (0..count).map(|index| format!("var.v{index}")).collect();
        Page::new(&format!("resource \"terraform_data\" \"a\" {{ input = [{}] }}", names.join(", ")))
            .ids()
            .len()
    };
    assert_eq!((cards(2), cards(20)), (3, 1));
}
