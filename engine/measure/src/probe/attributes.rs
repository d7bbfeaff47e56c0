//! Measures the attributes of one block, but not its nested blocks.

use planscope_providers::pack::{Presence, Verdict};

use super::{Effect, Prober, Site, State, Step, is_within};
use crate::plugin::Complaint;
use crate::tree::Tree;
use planscope_providers::pack::outline::Field;

/// An attribute to measure, with the sample values that it is changed between.
struct Subject<'a> {
    field: &'a Field,
    values: Vec<Tree>,
    /// Whether the block's base configuration leaves the attribute unset.
    optional: bool,
}

/// The result of one step of [`Prober::tour`].
struct Leg {
    step: Step,
    /// The names of the attributes that took part.
    moved: Vec<String>,
    outcome: Result<Effect, Vec<Complaint>>,
}

impl<'a> Prober<'a> {
    pub(super) fn measure_attributes(&mut self, site: &Site<'a>, base: &State) {
        let mut samples = self.samples(site);
        let mut subjects = Vec::new();
        for field in site.measurable() {
            let Some(mut values) = samples.remove(&field.name) else { continue };
            let path = site.to(field);
            let optional = *base.config.at(&path) == Tree::Null;
            // The first sample must be the configured value or, if there is none, differ from the default.
            let default = base.planned.at(&path);
            let has_default = !default.is_zero() && *default != Tree::Unknown;
            let start = values.iter().position(|value| match optional {
                true => value != default && (has_default || !value.is_zero()),
                false => value == base.config.at(&path),
            });
            values.rotate_left(start.unwrap_or(0));
            subjects.push(Subject { field, values, optional });
        }
        let (alone, together): (Vec<_>, Vec<_>) =
            subjects.into_iter().partition(|subject| self.seeds.goes_alone(&site.dotted(subject.field)));
        self.measure_together(site, base, together);
        alone.into_iter().for_each(|subject| self.measure_alone(site, base, subject));
    }

    fn measure_together(&mut self, site: &Site<'a>, base: &State, mut subjects: Vec<Subject<'a>>) {
        if subjects.len() <= 1 {
            return subjects.into_iter().for_each(|subject| self.measure_alone(site, base, subject));
        }
        let legs = self.tour(site, base, &subjects);
        let fields: Vec<_> = subjects.iter().map(|subject| subject.field).collect();
        let paths: Vec<_> = fields.iter().map(|field| site.dotted(field)).collect();
        let is_clear = |leg: &Leg| match &leg.outcome {
            Ok(effect) => {
                effect.replaced.iter().all(|replaced| paths.iter().any(|path| is_within(replaced, path)))
                    && site
                        .side_effects(&fields, effect)
                        .all(|path| leg.step == Step::Unknown && path == "tags_all")
            }
            Err(_) => false,
        };
        let Some(unclear) = legs.iter().find(|leg| !is_clear(leg)) else {
            return subjects.into_iter().for_each(|subject| self.conclude(site, base, subject, &legs));
        };
        let complaints = unclear.outcome.as_ref().err().map_or(&[][..], Vec::as_slice);
        let is_named = |subject: &Subject<'_>| complaints.iter().any(|c| c.mentions(&subject.field.name));
        let (alone, rest) = match &unclear.outcome {
            Err(_) if subjects.iter().any(is_named) => subjects.into_iter().partition(is_named),
            Err(_) if subjects.len() > 3 => {
                let half = subjects.split_off(subjects.len() / 2);
                self.measure_together(site, base, half);
                (Vec::new(), subjects)
            }
            _ => (subjects, Vec::new()),
        };
        alone.into_iter().for_each(|subject| self.measure_alone(site, base, subject));
        self.measure_together(site, base, rest);
    }

    /// Records an attribute's verdicts from a tour that changed its siblings too. An update can be trusted. A
    /// replacement or an ignored change may be caused by a sibling, so the attribute is then measured alone.
    fn conclude(&mut self, site: &Site<'a>, base: &State, subject: Subject<'a>, legs: &[Leg]) {
        let (field, path) = (subject.field, site.dotted(subject.field));
        let mut doubtful = false;
        let mut updates = Vec::new();
        for leg in legs.iter().filter(|leg| leg.moved.contains(&field.name)) {
            let Ok(effect) = &leg.outcome else { continue };
            let step = subject.orient(leg.step);
            let verdict = self.in_place(site, field, effect);
            if effect.replaced.iter().any(|replaced| is_within(replaced, &path)) {
                self.seen(site, field).replaced_in_company.insert(step);
                doubtful = true;
            }
            let kept = step == Step::Unset && field.presence == Presence::OptionalComputed;
            doubtful |= verdict == Verdict::Ignored && !kept;
            updates.push((step, verdict));
        }
        if doubtful {
            return self.measure_alone(site, base, subject);
        }
        for (step, verdict) in updates {
            self.seen(site, field).verdicts.entry(step).or_default().insert(verdict);
        }
    }

    /// Measures one attribute by itself. If the provider objects, it tries again with the siblings that the error
    /// names, or with other values.
    fn measure_alone(&mut self, site: &Site<'a>, base: &State, mut subject: Subject<'a>) {
        let field = subject.field;
        let mut base = base.clone();
        for _ in 0..=super::REPAIRS {
            let legs = self.tour(site, &base, std::slice::from_ref(&subject));
            for leg in &legs {
                if let Ok(effect) = &leg.outcome {
                    self.note(site, field, subject.orient(leg.step), effect);
                }
            }
            let Some(Err(complaints)) = legs.first().map(|leg| &leg.outcome) else { return };
            let repaired = self.repair(site, &base.config, complaints, Some(&field.name));
            match repaired.and_then(|config| self.created(config)) {
                Some(repaired) => base = repaired,
                None if subject.optional && subject.values.len() > 2 => drop(subject.values.remove(0)),
                None if !subject.optional && subject.values.len() > 2 => drop(subject.values.remove(1)),
                None => return,
            }
        }
    }

    /// Changes all the subjects together through every [`Step`]. With several subjects, it stops at the
    /// provider's first error.
    fn tour(&mut self, site: &Site<'a>, base: &State, subjects: &[Subject<'a>]) -> Vec<Leg> {
        let mut legs: Vec<Leg> = Vec::new();
        let mut go = |step, from: &State, value: &dyn Fn(&Subject<'_>) -> Option<Tree>| {
            if subjects.len() > 1 && legs.last().is_some_and(|leg| leg.outcome.is_err()) {
                return None;
            }
            let (mut config, mut moved) = (from.config.clone(), Vec::new());
            for subject in subjects {
                if let Some(value) = value(subject) {
                    config.set(&site.to(subject.field), value);
                    moved.push(subject.field.name.clone());
                }
            }
            if moved.is_empty() {
                return Some(from.clone());
            }
            let outcome = self.change(from, config);
            let reached = outcome.as_ref().ok().map(|effect| effect.state.clone());
            legs.push(Leg { step, moved, outcome });
            reached
        };
        let first = |subject: &Subject<'_>| subject.values.first().cloned();
        if let Some(at_a) = go(Step::Set, base, &|subject| first(subject).filter(|_| subject.optional)) {
            if let Some(mut state) = go(Step::Raise, &at_a, &|subject| subject.values.get(1).cloned()) {
                go(Step::Lower, &state, &|subject| first(subject).filter(|_| subject.values.len() > 1));
                for index in 2..subjects.iter().map(|subject| subject.values.len()).max().unwrap_or(0) {
                    let from = if index == 2 { &at_a } else { &state };
                    state = go(Step::Wander, from, &|subject| subject.values.get(index).cloned())
                        .unwrap_or(state);
                }
            }
            let may_be_unset = |subject: &Subject<'_>| subject.field.presence != Presence::Required;
            go(Step::Unset, &at_a, &|subject| {
                (may_be_unset(subject) && subject.optional).then_some(Tree::Null)
            });
            go(Step::Unknown, &at_a, &|_| Some(Tree::Unknown));
        }
        legs
    }
}

impl Subject<'_> {
    /// Swaps `Raise` and `Lower` if the samples descend, because in a pack raising makes a value larger or true.
    fn orient(&self, step: Step) -> Step {
        let descends = match &self.values[..] {
            [Tree::Bool(a), Tree::Bool(b), ..] => a > b,
            [Tree::Number(a), Tree::Number(b), ..] => a > b,
            [Tree::List(a), Tree::List(b), ..] => a.len() > b.len(),
            [Tree::Map(a), Tree::Map(b), ..] => a.len() > b.len(),
            _ => false,
        };
        match step {
            Step::Raise if descends => Step::Lower,
            Step::Lower if descends => Step::Raise,
            _ => step,
        }
    }
}
