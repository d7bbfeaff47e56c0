//! What the stepper, the player and a lesson light up in the graph.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use planscope_page_model::IndexedScene;
use planscope_protocol::{Edge, EffectKind, Passes, Play};

use super::job_progress::{CardMark, JobProgress};
use super::player::Player;
use crate::state::Page;

#[derive(Default, PartialEq)]
pub(crate) struct Marks {
    cards: HashMap<String, CardMark>,
    /// By [`IndexedScene::edge_key`].
    edges: HashMap<String, &'static str>,
    /// The mark of every other card and edge.
    rest: Option<&'static str>,
}

pub(super) fn start(page: Page, player: Player) {
    provide_context(Memo::new(move |_| {
        let view = page.planner.view();
        let teaching = &view.teaching;
        match (&teaching.passes, &teaching.play) {
            (Some(passes), _) => Marks::of_passes(passes),
            (_, Some(play)) => Marks::of_play(play, player.time.get()),
            _ if teaching.spotlight.is_empty() || page.document.selection.read().is_some() => {
                Marks::default()
            }
            _ => Marks::of_spotlight(&teaching.spotlight, &page.planner.scene()),
        }
    }));
}

pub(crate) fn marks() -> Memo<Marks> {
    expect_context()
}

pub(super) fn of_touch(touch: EffectKind) -> CardMark {
    match touch {
        EffectKind::Added => ("added", "added"),
        EffectKind::Reversed => ("reversed", "reversed"),
        EffectKind::Removed => ("removed", "removed"),
        EffectKind::Chosen => ("chosen", "chosen"),
        EffectKind::PassedOver => ("passed-over", "passed over"),
    }
}

impl Marks {
    pub(crate) fn card(&self, id: &str) -> Option<CardMark> {
        self.cards.get(id).copied().or(self.rest.map(|rest| (rest, "")))
    }

    pub(crate) fn edge(&self, key: &str) -> Option<&'static str> {
        self.edges.get(key).copied().or(self.rest)
    }

    fn of_passes(passes: &Passes) -> Self {
        let mut cards: HashMap<String, CardMark> =
            passes.cards.iter().map(|(id, touch)| (id.clone(), of_touch(*touch))).collect();
        let races = || passes.races.iter();
        cards.extend(races().filter_map(|race| Some((race.first.clone()?, ("awaited", "should go first")))));
        cards.extend(races().filter_map(|race| Some((race.then.clone()?, ("race", "too early")))));
        let arrows = passes.arrows.iter();
        let edges = arrows.map(|(first, then, it)| (IndexedScene::edge_key(first, then), of_touch(*it).0));
        Self { cards, edges: edges.collect(), rest: None }
    }

    fn of_play(play: &Play, time: u32) -> Self {
        let mut statuses: HashMap<&String, JobProgress> = HashMap::new();
        for (card, job) in play.jobs.iter().filter_map(|job| Some((job.card.as_ref()?, job))) {
            let status = statuses.entry(card).or_insert(JobProgress::Done);
            *status = JobProgress::of(job, time).max(*status);
        }
        let chain = play.chain.windows(2).map(|pair| (IndexedScene::edge_key(&pair[0], &pair[1]), "chain"));
        Self {
            cards: statuses.into_iter().map(|(card, status)| (card.clone(), status.mark())).collect(),
            edges: chain.collect(),
            rest: None,
        }
    }

    fn of_spotlight(ids: &[String], scene: &IndexedScene) -> Self {
        let lit: HashSet<&String> = ids.iter().collect();
        let id = |node: u32| Some(&scene.graph.nodes.get(node as usize)?.id).filter(|id| lit.contains(id));
        let mark = |edge: &Edge| Some((IndexedScene::edge_key(id(edge.from)?, id(edge.to)?), "lit"));
        Self {
            cards: ids.iter().map(|id| (id.clone(), ("lit", ""))).collect(),
            edges: scene.graph.edges.iter().filter_map(mark).collect(),
            rest: Some("dim"),
        }
    }
}
