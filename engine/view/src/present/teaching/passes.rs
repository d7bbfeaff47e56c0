//! Presents the pass stepper. The effect of a pass is the difference between the scenes before and after it.

use planscope_graph::Remark;
use planscope_protocol::{Effect, EffectKind, Pass, Passes, Race, Reason};
use planscope_simulate::{PassReplay, find_races, is_switchable, mention};
use planscope_vocabulary::counted;
use rustc_hash::FxHashSet;

use crate::present::Presenter;
use crate::scene::{CardKind, Link, Scene};

const MAX_EFFECTS: usize = 40;
/// A larger graph gets no summaries, since each pass's summary needs two scenes.
const MAX_SUMMARISED_NODES: usize = 2000;

/// The ids of the card that goes first and of the card that follows.
type Arrow<'a> = (&'a str, &'a str);

impl Presenter<'_> {
    pub(super) fn passes(&self) -> Passes {
        let replay = PassReplay::new(self.plan, &self.state.passes);
        let all = replay.graph.passes().iter().zip(&replay.off).map(|(pass, &is_off)| Pass {
            name: pass.label.name.to_owned(),
            rule: pass.label.rule.to_owned(),
            is_switchable: is_switchable(replay.graph, pass),
            is_off,
            is_idle: pass.events.is_empty(),
            summary: pass.label.rule.split_inclusive(". ").next().unwrap_or_default().to_owned(),
        });
        let mut passes = Passes {
            all: all.collect(),
            at: replay.at.map(|at| at as u32),
            is_plan_graph: replay.is_plan_graph,
            ..Passes::default()
        };
        self.list_effects(&replay, &mut passes);
        if replay.at.is_none() && replay.graph.node_bound() <= MAX_SUMMARISED_NODES {
            for (at, pass) in passes.all.iter_mut().enumerate().filter(|(_, it)| !it.is_idle && !it.is_off) {
                let mut effects = Passes::default();
                self.list_effects(
                    &PassReplay { at: Some(at), off: replay.off.clone(), ..replay },
                    &mut effects,
                );
                pass.summary = summary(&effects);
            }
        }
        if replay.off.contains(&true) {
            self.list_races(&replay, &mut passes);
        }
        passes
    }

    fn list_effects(&self, replay: &PassReplay<'_>, passes: &mut Passes) {
        let Some(pass) = replay.pass().filter(|_| replay.at.is_some_and(|at| !replay.off[at])) else {
            return;
        };
        self.list_remarks(&pass.remarks, passes);
        let [before, after] = [replay.before(), replay.after()].map(|source| {
            Presenter::of_scene(
                self.plan,
                self.source_map,
                self.state,
                Scene::of(self.plan, self.state, source.into()).into(),
            )
        });
        after.list_own(&before.scene, EffectKind::Added, passes);
        before.list_own(&after.scene, EffectKind::Removed, passes);
        passes.effects.sort_by_key(|effect| effect.kind);
    }

    fn list_remarks(&self, remarks: &[Remark], passes: &mut Passes) {
        let graph = &self.scene.graph;
        for remark in remarks {
            let (node, kind) = (
                graph.node(remark.node),
                if remark.chosen { EffectKind::Chosen } else { EffectKind::PassedOver },
            );
            passes.cards.extend(self.card_id(remark.node).map(|card| (card, kind)));
            list(passes, kind, || {
                let other = remark
                    .other
                    .map(|other| format!("{} ", mention(graph.node(other), self.plan.dialect())))
                    .unwrap_or_default();
                self.source_map.reason(
                    format!("{}: {other}{}", mention(node, self.plan.dialect()), remark.why),
                    node.span,
                )
            });
        }
    }

    /// Lists the cards and arrows that this scene has and `other` lacks. An arrow that `other` has in the opposite
    /// direction is listed once, as reversed.
    fn list_own(&self, other: &Scene<'_>, kind: EffectKind, passes: &mut Passes) {
        let scene = &self.scene;
        let known: FxHashSet<&str> = other.cards.iter().map(|card| card.id.as_str()).collect();
        for card in
            scene.cards.iter().filter(|card| card.kind != CardKind::Junction && !known.contains(&*card.id))
        {
            passes.cards.push((card.id.clone(), kind));
            let node = scene.graph.node(card.members[0]);
            let name = if card.kind == CardKind::Single {
                mention(node, self.plan.dialect())
            } else {
                format!("`{}`", card.id)
            };
            list(passes, kind, || self.source_map.reason(name, node.span));
        }
        let (ours, theirs) = (arrows(scene), arrows(other));
        for &link in &scene.links.all {
            let (first, then) = arrow(scene, link);
            let is_turned = theirs.contains(&(then, first)) && !ours.contains(&(then, first));
            if theirs.contains(&(first, then)) || (is_turned && kind == EffectKind::Removed) {
                continue;
            }
            let kind = if is_turned { EffectKind::Reversed } else { kind };
            passes.arrows.push((first.to_owned(), then.to_owned(), kind));
            list(passes, kind, || self.arrow_reason(link));
        }
    }

    fn arrow_reason(&self, link: Link) -> Reason {
        let reasons = self.edge_reasons(&self.scene.links.path(&self.scene.graph, link));
        let place = reasons.iter().find_map(|reason| reason.place.clone());
        Reason {
            text: reasons.iter().map(|reason| reason.text.as_str()).collect::<Vec<_>>().join(" "),
            place,
        }
    }

    fn list_races(&self, replay: &PassReplay<'_>, passes: &mut Passes) {
        let (races, has_more) =
            find_races(&replay.intact(), &replay.after().graph, replay.is_plan_graph, self.plan.dialect());
        passes.has_more_races = has_more;
        passes.races.extend(races.into_iter().map(|race| Race {
            first: self.card_id(race.first),
            then: self.card_id(race.then),
            reason: self.source_map.reason(race.sentence, replay.graph.node(race.then).span),
        }));
    }
}

fn summary(effects: &Passes) -> String {
    let sentence = |(kind, verb)| {
        let cards = effects.cards.iter().filter(|card| card.1 == kind).count();
        let arrows = effects.arrows.iter().filter(|arrow| arrow.2 == kind).count();
        let counts = [(cards, "card"), (arrows, "arrow")].into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<String> = counts.map(|(count, noun)| counted(count, noun)).collect();
        (!counts.is_empty()).then(|| format!("{verb} {}.", counts.join(" and ")))
    };
    let verbs =
        [(EffectKind::Added, "Adds"), (EffectKind::Reversed, "Reverses"), (EffectKind::Removed, "Removes")];
    let sentences: Vec<String> = verbs.into_iter().filter_map(sentence).collect();
    if sentences.is_empty() { "Changes nothing on show.".to_owned() } else { sentences.join(" ") }
}

fn list(passes: &mut Passes, kind: EffectKind, reason: impl FnOnce() -> Reason) {
    if passes.effects.len() == MAX_EFFECTS {
        passes.unlisted += 1;
        return;
    }
    let reason = reason();
    match passes.effects.iter_mut().find(|it| it.kind == kind && it.reason == reason) {
        Some(same) => same.count += 1,
        None => passes.effects.push(Effect { kind, reason, count: 1 }),
    }
}

fn arrow<'a>(scene: &'a Scene<'_>, link: Link) -> Arrow<'a> {
    (&scene.cards[link.first].id, &scene.cards[link.then].id)
}

fn arrows<'a>(scene: &'a Scene<'_>) -> FxHashSet<Arrow<'a>> {
    scene.links.all.iter().map(|&link| arrow(scene, link)).collect()
}
