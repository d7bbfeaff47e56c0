//! What keeps a large plan legible: bundles, neighbourhoods, and looking things up across folds.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use planscope_protocol::{
    Category, Graph, Lookup, LookupResult, Matches, Neighbourhood, NodeKind, Query, Reply, Row, Rows, Tab,
};

use crate::page::Page;

/// Blocks `r0`, `r1`…, each of which refers to the one that `parent` gives.
fn blocks(count: usize, parent: impl Fn(usize) -> Option<usize>) -> String {
    let block = |index| {
        let input = parent(index).map_or("1".to_owned(), |parent| format!("terraform_data.r{parent}.id"));
        format!("resource \"terraform_data\" \"r{index}\" {{ input = {input} }}\n")
    };
    (0..count).map(block).collect()
}

fn chain(count: usize) -> Page {
    Page::new(&blocks(count, |index| index.checked_sub(1)))
}

fn look_up(page: &mut Page, lookup: Lookup) -> LookupResult {
    match page.ask(Query::Lookup(lookup)) {
        Reply::Lookup(found) => *found,
        other => panic!("nothing found: {other:?}"),
    }
}

fn matches(page: &mut Page, text: &str) -> Matches {
    let LookupResult::Matches(matches) = look_up(page, Lookup::Matches { find: text.into(), limit: 8 })
    else {
        panic!()
    };
    matches
}

fn rows(page: &mut Page, find: &str, range: std::ops::Range<u32>) -> ([u32; 3], Vec<String>) {
    let LookupResult::Rows(Rows { counts, rows }) = look_up(page, Lookup::Rows { find: find.into(), range })
    else {
        panic!()
    };
    let name = |row| match row {
        Row::Resource(change) => change.address,
        Row::Check(check) => check.address,
        Row::Output(output) => output.name,
    };
    (counts, rows.into_iter().map(name).collect())
}

fn instances(graph: &Graph) -> u32 {
    graph.nodes.iter().map(|node| node.tallies.iter().map(|tally| tally.count).sum::<u32>().max(1)).sum()
}

#[test]
fn a_long_chain_opens_as_ranges_of_depth() {
    assert_snapshot!(chain(130).picture());
}

#[test]
fn a_crowd_of_several_types_is_bundled_by_type() {
    let block = |index: usize| format!("resource \"made_up{}\" \"r{index}\" {{}}\n", index.min(149) / 50);
    let mut page =
        Page::new(&((0..160).map(block).collect::<String>() + "resource \"made_rare\" \"one\" {}"));
    assert_eq!(page.ids(), ["made_rare.one", "(made_up0)", "(made_up1)", "(made_up2)"]);
}

#[test]
fn unfolding_any_shape_adds_few_cards_at_a_time_and_loses_none() {
    let shapes: [fn(usize) -> Option<usize>; 3] =
        [|_| None, |index| index.checked_sub(1), |index| (index > 0).then_some(index / 30)];
    for shape in shapes {
        let mut page = Page::new(&blocks(1500, shape));
        let mut cards = 0;
        loop {
            let graph = page.view().graph;
            assert!(graph.nodes.len() <= cards + 100, "{} cards after {cards}", graph.nodes.len());
            assert_eq!(instances(&graph), 1500);
            cards = graph.nodes.len();
            let Some(key) = graph.nodes.iter().find_map(|node| node.fold_key.as_deref()) else { break };
            page.fold(key, false);
            if page.state.folds.len() > 4 {
                break;
            }
        }
        page.state.unfolded = true;
        let graph = page.view().graph;
        assert_eq!((graph.nodes.len(), graph.modules.len()), (1500, 0));
    }
}

#[test]
fn a_neighbourhood_reaches_across_folds_and_narrows_the_list() {
    let mut page = chain(300);
    page.state.neighbourhood = Some(Neighbourhood { of: "terraform_data.r50".into(), steps: 2 });
    let near: Vec<String> = (48..=52).map(|index| format!("terraform_data.r{index}")).collect();
    assert_eq!(page.ids(), near);
    page.state.tab = Tab::Changes;
    assert_eq!(rows(&mut page, "", 0..10).1, near);
}

#[test]
fn the_centre_of_a_neighbourhood_is_drawn_although_it_does_not_change() {
    let before = blocks(2, |index| index.checked_sub(1));
    let mut page = Page::changing(&before, &blocks(3, |index| index.checked_sub(1)));
    page.state.neighbourhood = Some(Neighbourhood { of: "terraform_data.r1".into(), steps: 1 });
    assert_eq!(page.ids(), ["terraform_data.r2", "terraform_data.r1"]);
}

#[test]
fn a_neighbourhood_may_be_of_a_fold_and_is_ignored_for_what_is_gone() {
    let mut page = chain(300);
    let bundle = page.ids().into_iter().find(|id| id.contains("depth 51–100")).unwrap();
    page.state.neighbourhood = Some(Neighbourhood { of: bundle, steps: 1 });
    assert_eq!(page.ids().len(), 52);
    page.state.neighbourhood = Some(Neighbourhood { of: "terraform_data.gone".into(), steps: 1 });
    assert_eq!(instances(&page.view().graph), 300);
}

#[test]
fn the_centre_of_a_neighbourhood_is_drawn_alone_inside_its_module() {
    let mut page = Page::new(
        "module \"zone\" {\nsource = \"./zone\"\ncount = 40\n}
#- zone/main.tf
        resource \"terraform_data\" \"net\" {}
        resource \"terraform_data\" \"host\" {\ncount = 9\ninput = terraform_data.net.id\n}",
    );
    let of = "module.zone[7].terraform_data.host[3]";
    page.state.neighbourhood = Some(Neighbourhood { of: of.into(), steps: 1 });
    let ids = page.ids();
    assert!(ids.iter().any(|id| id == of) && !ids.iter().any(|id| id.contains("host[4]")), "{ids:?}");
}

#[test]
fn find_looks_inside_folds_and_past_filters() {
    let mut page = chain(300);
    let found = matches(&mut page, "r25");
    assert_eq!((found.count, found.best[0].label.as_str()), (11, "terraform_data.r25"));
    let counts: BTreeSet<u32> = found.folds.iter().map(|fold| fold.1).collect();
    assert_eq!(counts, [1, 10].into());
    assert_eq!(page.details(&found.best[0].node).kind, NodeKind::Resource);

    page.state.only.insert(Category::Delete);
    let found = matches(&mut page, "r25");
    assert_eq!((found.count, found.folds.len()), (11, 0));
}

#[test]
fn the_list_comes_in_rows_and_a_view_holds_only_its_start() {
    let mut page = Page::new(&(blocks(300, |_| None) + "output \"r29\" { value = 1 }"));
    page.state.tab = Tab::Changes;
    assert_eq!(page.view().changes.resources.len(), 100);
    assert_eq!(rows(&mut page, "", 299..310), ([300, 0, 1], vec!["terraform_data.r99".into(), "r29".into()]));
    assert_eq!(rows(&mut page, "r29", 0..1), ([11, 0, 1], vec!["terraform_data.r29".into()]));
}

#[test]
fn a_large_picture_gives_its_reasons_on_request() {
    let mut page = chain(600);
    page.state.unfolded = true;
    assert!(page.view().graph.edges.iter().all(|edge| edge.reasons.is_empty()));
    let lookup = Lookup::Reasons { from: "terraform_data.r7".into(), to: "terraform_data.r8".into() };
    let LookupResult::Reasons(reasons) = look_up(&mut page, lookup) else { panic!() };
    assert_eq!(reasons[0].place.as_ref().map(|place| place.line), Some(9));
}
