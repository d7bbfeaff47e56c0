//! Answers the page's lookups: searches by name, pages of the list of changes, and the reasons for an edge.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use planscope_look::name_matches;
use planscope_plan::Suffix;
use planscope_protocol::{Lookup, LookupResult, Matches, Reason, Row, Rows};

use super::Presenter;
use super::cards::reference;
use super::details::change_reference;
use crate::scene::CardKind;

impl Presenter<'_> {
    pub fn look_up(&self, lookup: &Lookup) -> LookupResult {
        match lookup {
            Lookup::Matches { find, limit } => LookupResult::Matches(self.matches(find, *limit as usize)),
            Lookup::Rows { find, range } => LookupResult::Rows(self.rows(find, range)),
            Lookup::Reasons { from, to } => LookupResult::Reasons(self.reasons_between(from, to)),
        }
    }

    fn matches(&self, text: &str, max: usize) -> Matches {
        let scene = &self.scene;
        let mut best = Vec::new();
        let mut in_folds: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        let mut addresses = BTreeSet::new();
        for (index, card) in scene.cards.iter().enumerate() {
            if matches!(card.kind, CardKind::Single | CardKind::Instances | CardKind::Module | CardKind::Call)
                && name_matches(&card.id, text)
            {
                let node = card.members.first().map(|&member| scene.graph.node(member));
                let declared = node.filter(|it| it.suffix == Suffix::Expand && it.name == card.id.as_str());
                best.push((declared.map_or(card.id.as_str(), |it| &it.address), Match::Card(index)));
            }
            for &member in card.members.iter().filter(|_| card.kind != CardKind::Junction) {
                let address = scene.graph.node(member).address.as_str();
                if name_matches(address, text) {
                    let is_new = addresses.insert(address);
                    if card.kind != CardKind::Single {
                        in_folds.entry(index).or_default().insert(address);
                        best.extend(is_new.then_some((address, Match::Folded(member))));
                    }
                }
            }
        }
        for (_, change) in self.plan.reported_changes() {
            if name_matches(change.address.text(), text) && addresses.insert(change.address.text()) {
                best.push((change.address.text(), Match::Hidden(change)));
            }
        }
        let count = best.len() as u32;
        // The shortest name is the nearest to what was typed: `r1` before `r10`.
        best.sort_by_key(|&(name, _)| (name.len(), name));
        let mention = |(name, found): (&str, Match<'_>)| match found {
            Match::Card(index) => reference(self.card(&scene.cards[index]), name),
            Match::Folded(node) => {
                let face = planscope_protocol::Node { id: name.to_owned(), half: None, ..self.single(node) };
                reference(face, name)
            }
            Match::Hidden(change) => change_reference(change),
        };
        let fold =
            |(index, found): (usize, BTreeSet<&str>)| (scene.cards[index].id.clone(), found.len() as u32);
        Matches {
            count,
            best: best.into_iter().take(max).map(mention).collect(),
            folds: in_folds.into_iter().map(fold).collect(),
        }
    }

    fn rows(&self, find: &str, range: &Range<u32>) -> Rows {
        let changes: Vec<_> =
            self.listed_changes().filter(|(_, change)| name_matches(change.address.text(), find)).collect();
        let mut rest = self.listed_with(Vec::new());
        rest.resources.retain(|run| name_matches(&run.address, find));
        rest.checks.retain(|check| name_matches(&check.address, find));
        rest.outputs.retain(|output| name_matches(&output.name, find));
        let counts = [changes.len() + rest.resources.len(), rest.checks.len(), rest.outputs.len()];

        let (start, length) = (range.start as usize, range.len());
        let resources = changes.iter().skip(start).take(length);
        let others = (rest.resources.into_iter().map(Row::Resource))
            .chain(rest.checks.into_iter().map(Row::Check))
            .chain(rest.outputs.into_iter().map(Row::Output));
        let rows = resources
            .map(|&(id, change)| Row::Resource(self.change(Some(id), change, true)))
            .chain(others.skip(start.saturating_sub(changes.len())));
        Rows { counts: counts.map(|count| count as u32), rows: rows.take(length).collect() }
    }

    fn reasons_between(&self, from: &str, to: &str) -> Vec<Reason> {
        let scene = &self.scene;
        let mut links = scene.links.all.iter();
        let link = links.find(|link| scene.cards[link.first].id == from && scene.cards[link.then].id == to);
        link.map(|&link| self.edge_reasons(&scene.links.path(&scene.graph, link))).unwrap_or_default()
    }
}

enum Match<'a> {
    Card(usize),
    Folded(planscope_graph::NodeId),
    /// A change with no card, because it is unchanged, filtered out or outside the neighbourhood.
    Hidden(&'a planscope_plan::Change),
}
