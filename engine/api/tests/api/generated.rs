//! In generated configurations, whatever the page lets the user ask about has an answer with a line.

use planscope_differential::generate;
use planscope_protocol::{DisplayKind, ExplainQuery, File, Reason, Tab};
use planscope_terraform::Flavor;

use crate::explaining::explain;
use crate::page::Page;

fn pages() -> impl Iterator<Item = (u64, Page)> {
    (0..40).map(|seed| {
        let (case, mut page) = (generate(seed, Flavor::OpenTofu), Page::default());
        [page.workspace.before, page.workspace.after] = [case.before, case.after]
            .map(|side| side.0.iter().map(|file| File::new(file.path(), file.text())).collect());
        page.fetch_packs();
        (seed, page)
    })
}

fn has_line(reasons: &[Reason]) -> bool {
    reasons.iter().any(|reason| reason.place.is_some())
}

#[test]
fn every_drawn_arrow_has_a_reason() {
    let mut count = 0;
    for (seed, mut page) in pages() {
        for tab in [Tab::ApplyOrder, Tab::Dependencies] {
            page.state.tab = tab;
            let graph = page.view().graph;
            for edge in &graph.edges {
                let ends = [edge.from, edge.to].map(|node| &graph.nodes[node as usize].id);
                assert!(has_line(&edge.reasons), "seed {seed}: {ends:?} {:?}", edge.reasons);
                count += 1;
            }
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn every_listed_change_and_each_of_its_unknowns_has_an_answer() {
    let mut count = 0;
    for (seed, mut page) in pages() {
        page.state.tab = Tab::Changes;
        let changes = page.view().changes;
        for change in &changes.resources {
            assert!(has_line(&page.details(&change.address).why), "seed {seed}: {}", change.address);
        }
        let diffs =
            changes.resources.iter().map(|it| &it.diff).chain(changes.outputs.iter().map(|it| &it.diff));
        let rows = diffs
            .flatten()
            .filter(|row| row.after.as_ref().is_some_and(|it| it.kind == DisplayKind::KnownAfterApply));
        for row in rows {
            let unknown = row.unknown.clone().unwrap_or_else(|| panic!("seed {seed}: {row:?}"));
            let answers = explain(&mut page, ExplainQuery::Unknown(unknown)).explanations;
            assert!(answers.iter().any(|answer| has_line(&answer.steps)), "seed {seed}: {row:?}");
            count += 1;
        }
    }
    assert!(count > 200, "{count}");
}
