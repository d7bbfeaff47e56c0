//! Measures how a provider plans one resource type, by asking it to plan made-up changes.
//!
//! A block that is being measured is a [`Site`]. Its attributes are changed together, since most only update. Any
//! that forces replacement or has a side effect is then changed alone. Its nested blocks follow.

mod attributes;
mod candidates;
mod samples;
mod session;
mod spelling;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use planscope_providers::pack::{Fallback, Nesting, Presence, Spelling, Tidy, Verdict, is_within, join};
use serde::{Deserialize, Serialize};

use crate::objects::NestedObjects;
use crate::plugin::Complaint;
use crate::tree::Tree;
use crate::written::Seeds;
use planscope_providers::pack::outline::{Block, Field, Nested, TypeSchema};
use samples::Samples;
pub(crate) use session::Provider;
use session::Session;

/// Part of the cache key of each measurement. Raise it when the method changes, to measure everything again.
pub(crate) const METHOD: u32 = 3;
/// A few giant types have thousands of blocks. Only this many are measured, outermost first.
const MAX_SITES: usize = 260;
const REPAIRS: usize = 3;

/// Everything that was observed about one resource type.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) legacy: bool,
    /// The observations for each field, by its dotted path.
    pub(crate) fields: BTreeMap<String, Seen>,
    pub(crate) calls: u32,
    pub(crate) crashes: u32,
    pub(crate) complaints: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub(crate) fallback: Fallback,
    pub(crate) verdicts: BTreeMap<Step, BTreeSet<Verdict>>,
    /// The steps that forced replacement while the field's siblings were changed too.
    pub(crate) replaced_in_company: BTreeSet<Step>,
    pub(crate) unsettles: BTreeSet<String>,
    pub(crate) ignores: BTreeSet<Spelling>,
    pub(crate) tidies: BTreeSet<Tidy>,
}

impl Seen {
    /// Whether a change to a known value was an update.
    pub(crate) fn was_updated(&self) -> bool {
        let mut known = self.verdicts.iter().filter(|(change, _)| **change != Step::Unknown);
        known.any(|(_, answers)| answers.contains(&Verdict::Update))
    }
}

/// A way to change a field. Its sample values are called A, B and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Step {
    Set,
    /// From A to B.
    Raise,
    Lower,
    Unset,
    Unknown,
    /// Through the samples after B, if there are any.
    Wander,
}

/// A block that is being measured, and its path from the top of the resource.
#[derive(Clone)]
struct Site<'a> {
    path: Vec<&'a str>,
    block: &'a Block,
    /// The length of the path to the outermost set around the block, if any. Any change inside a set makes a new
    /// element of that set.
    set_depth: Option<usize>,
}

/// A configuration, and the value that the provider planned for it.
#[derive(Clone)]
struct State {
    config: Tree,
    planned: Tree,
}

/// The effect of one change, less anything that also happens when nothing changes.
struct Effect {
    prior: Tree,
    state: State,
    replaced: BTreeSet<String>,
    unsettled: BTreeSet<String>,
}

struct Prober<'a> {
    session: Session<'a>,
    seeds: &'a Seeds<'a>,
    samples: BTreeMap<String, Samples>,
    fields: BTreeMap<String, Seen>,
    /// The paths that force replacement, or turn unknown, even when nothing changes.
    noise: BTreeSet<String>,
}

pub(crate) fn measure(provider: &mut Provider, schema: &TypeSchema, seeds: &Seeds<'_>) -> Measurement {
    let session = Session::new(provider, schema);
    let mut prober =
        Prober { session, seeds, samples: BTreeMap::new(), fields: BTreeMap::new(), noise: BTreeSet::new() };
    prober.walk(Site { path: Vec::new(), block: &schema.block, set_depth: None });
    let Session { legacy, calls, crashes, complaints, .. } = prober.session;
    Measurement { legacy, fields: prober.fields, calls, crashes, complaints }
}

/// What the provider does when one configuration is applied and then edited into another.
pub(crate) fn edit(
    provider: &mut Provider,
    schema: &TypeSchema,
    from: &Tree,
    to: &Tree,
) -> Result<Verdict, Vec<Complaint>> {
    let mut session = Session::new(provider, schema);
    let created = session.plan(&Tree::Null, from)?.value;
    let (unchanged, edited) = (session.plan(&created, from)?, session.plan(&created, to)?);
    Ok(match edited.replaced.is_subset(&unchanged.replaced) {
        true if edited.value == unchanged.value => Verdict::Ignored,
        true => Verdict::Update,
        false => Verdict::Replace,
    })
}

impl<'a> Prober<'a> {
    fn walk(&mut self, root: Site<'a>) {
        self.session.detect_sdk();
        let config = self.minimal(&root, 0);
        let Some(state) = self.create(&root, config) else { return };
        if let Ok(unchanged) = self.change(&state, state.config.clone()) {
            self.noise = &unchanged.replaced | &unchanged.unsettled;
        }
        let mut queue = VecDeque::from([(root, state)]);
        let (mut sites, mut visited) = (1, Vec::new());
        while let Some((site, state)) = queue.pop_front() {
            self.measure_attributes(&site, &state);
            for field in site.measurable() {
                if let Some(nested) = field.nested().filter(|_| sites < MAX_SITES) {
                    sites += 1;
                    queue.extend(self.measure_block(&site, &state, field, nested));
                }
            }
            visited.push((site, state));
        }
        // Spellings come last, because their odd values are the likeliest to crash a provider.
        if self.session.legacy {
            self.session.renew_budget();
            visited.iter().for_each(|(site, state)| self.measure_spellings(site, state));
        }
    }

    /// An object with only the required fields and those in the written `with`. Each gets sample number `choice`.
    fn minimal(&mut self, site: &Site<'a>, choice: usize) -> Tree {
        let mut object = Tree::empty_map();
        for field in &site.block.0 {
            if field.presence == Presence::Required || self.seeds.is_needed(&site.dotted(field)) {
                object.set(&[&field.name], self.sample(site, field, choice));
            }
        }
        object
    }

    fn sample(&mut self, site: &Site<'a>, field: &'a Field, choice: usize) -> Tree {
        match field.nested() {
            Some(nested) => nested.wrap(vec![self.minimal(&site.child(field, nested), choice)]),
            None => {
                let values = self.samples(site).remove(&field.name).unwrap_or_default();
                values.get(choice).or(values.first()).cloned().unwrap_or_default()
            }
        }
    }

    /// Plans a create, adding any fields that the provider asks for. It records what the block's unset fields are
    /// planned as.
    fn create(&mut self, site: &Site<'a>, mut config: Tree) -> Option<State> {
        for _ in 0..=REPAIRS {
            match self.session.plan(&Tree::Null, &config) {
                Ok(planned) => {
                    let state = State { config, planned: planned.value };
                    self.note_fallbacks(site, &state);
                    return Some(state);
                }
                Err(complaints) => config = self.repair(site, &config, &complaints, None)?,
            }
        }
        None
    }

    /// Tries to fix a refused configuration by setting the unset fields that the errors name. Failing that, it
    /// gives other values to the named fields that are set.
    fn repair(
        &mut self,
        site: &Site<'a>,
        config: &Tree,
        complaints: &[Complaint],
        spare: Option<&str>,
    ) -> Option<Tree> {
        let is_named = |field: &&Field| {
            Some(&*field.name) != spare && complaints.iter().any(|c| c.mentions(&field.name))
        };
        let (unset, set): (Vec<_>, Vec<_>) =
            site.measurable().filter(is_named).partition(|field| *config.at(&site.to(field)) == Tree::Null);
        let mut repaired = config.clone();
        for field in if unset.is_empty() { set } else { unset } {
            let path = site.to(field);
            let values = self.samples(site).remove(&field.name).unwrap_or_default();
            let next = values.iter().skip_while(|value| *value != config.at(&path)).nth(1);
            let first = values.iter().find(|value| !value.is_zero());
            repaired.set(&path, next.or(first).cloned().unwrap_or_else(|| self.sample(site, field, 0)));
        }
        (repaired != *config).then_some(repaired)
    }

    fn note_fallbacks(&mut self, site: &Site<'a>, state: &State) {
        let unset: Vec<_> =
            site.block.0.iter().filter(|field| *state.config.at(&site.to(field)) == Tree::Null).collect();
        let planned = |field: &Field| state.planned.at(&site.to(field));
        let may_be_derived =
            |field: &Field| field.is_computed() && !matches!(planned(field), Tree::Unknown | Tree::Null);
        let suspect =
            |field: &&Field| may_be_derived(field) && self.seeds.provider_argument(planned(field)).is_none();
        let other = unset.iter().any(suspect).then(|| self.create_otherwise(site, state)).flatten();
        for field in unset {
            let value = planned(field);
            let derived =
                may_be_derived(field) && other.as_ref().is_some_and(|o| o.at(&site.to(field)) != value);
            // The older SDK pads the elements of a set with empty values.
            let padding = self.session.legacy && !matches!(value, Tree::Bool(_) | Tree::Number(_));
            let fallback = match (value.to_json(), self.seeds.provider_argument(value)) {
                _ if derived => Fallback::Usual,
                (None, _) if field.is_computed() => Fallback::Usual,
                (None, _) => Fallback::Unknown,
                (_, Some(argument)) => Fallback::Provider(argument.into()),
                (Some(json), _) if json.is_null() && field.is_computed() => Fallback::Null,
                (Some(json), _) if json.is_null() => Fallback::Usual,
                _ if value.is_zero() && !field.is_computed() && (padding || field.nested().is_some()) => {
                    Fallback::Usual
                }
                (Some(json), _) => Fallback::Default(json.to_string().into()),
            };
            self.seen(site, field).fallback = fallback;
        }
    }

    /// Plans a second create with other values for the fields that are set. A true default is the same in both
    /// creates, while a value derived from another field differs.
    fn create_otherwise(&mut self, site: &Site<'a>, state: &State) -> Option<Tree> {
        let mut config = state.config.clone();
        for field in site.measurable().filter(|field| *state.config.at(&site.to(field)) != Tree::Null) {
            config.set(&site.to(field), self.sample(site, field, 1));
        }
        Some(self.created(config)?.planned)
    }

    /// Measures adding and removing a nested block, and returns that block as the next site to measure.
    fn measure_block(
        &mut self,
        site: &Site<'a>,
        without: &State,
        field: &'a Field,
        nested: &'a Nested,
    ) -> Option<(Site<'a>, State)> {
        let (path, child) = (site.to(field), site.child(field, nested));
        let mut config = without.config.clone();
        if *config.at(&path) == Tree::Null {
            config.set(&path, self.sample(site, field, 0));
        }
        let with = self.create(&child, config.clone()).or_else(|| {
            let complaints = self.session.plan(&Tree::Null, &config).err()?;
            let config = self.repair(site, &config, &complaints, Some(&field.name))?;
            self.create(&child, config)
        })?;
        let mut filled = with.clone();
        if field.presence != Presence::Required {
            let removed = with.config.with(&path, Tree::Null);
            if let Some(start) = self.created_unless_same(without, removed.clone()) {
                let added = self.step(site, field, Step::Set, &start, with.config.clone());
                // A provider may ignore an empty block. In that case, try again with an attribute in it.
                let unnoticed = added.is_some_and(|added| added.planned.at(&path).is_zero());
                if let Some(fuller) = unnoticed.then(|| self.with_some_attribute(&child, &with)).flatten() {
                    self.step(site, field, Step::Set, &start, fuller.config.clone());
                    filled = fuller;
                }
            }
            self.step(site, field, Step::Unset, &filled, removed);
        }
        if nested.holds_several() {
            let first = filled.config.at(&path).first().clone();
            let second = self.minimal(&child, 1);
            let two = filled.config.with(&path, nested.wrap(vec![first, second]));
            let grown = self.step(site, field, Step::Raise, &filled, two);
            grown.and_then(|grown| self.step(site, field, Step::Lower, &grown, filled.config.clone()));
        }
        (nested.nesting != Nesting::Map).then_some((child, with))
    }

    fn with_some_attribute(&mut self, site: &Site<'a>, state: &State) -> Option<State> {
        if !state.config.at(&site.path).first().is_zero() {
            return None;
        }
        let samples = self.samples(site);
        let (name, values) = samples.iter().next()?;
        let value = values.iter().find(|value| !value.is_zero())?.clone();
        self.created(state.config.with(&[&site.path[..], &[name]].concat(), value))
    }

    fn created(&mut self, config: Tree) -> Option<State> {
        Some(State { planned: self.session.plan(&Tree::Null, &config).ok()?.value, config })
    }

    /// As [`Self::created`], but it saves the call if `known` has this configuration already.
    fn created_unless_same(&mut self, known: &State, config: Tree) -> Option<State> {
        if config == known.config { Some(known.clone()) } else { self.created(config) }
    }

    /// Changes one field alone, and notes the verdict.
    fn step(
        &mut self,
        site: &Site<'a>,
        field: &Field,
        step: Step,
        from: &State,
        config: Tree,
    ) -> Option<State> {
        let effect = self.change(from, config).ok()?;
        self.note(site, field, step, &effect);
        Some(effect.state)
    }

    fn note(&mut self, site: &Site<'a>, field: &Field, step: Step, effect: &Effect) {
        let dotted = site.dotted(field);
        if self.noise.iter().any(|path| is_within(&dotted, path)) && effect.replaced.is_empty() {
            return;
        }
        let verdict =
            if effect.replaced.is_empty() { self.in_place(site, field, effect) } else { Verdict::Replace };
        let seen = self.seen(site, field);
        seen.verdicts.entry(step).or_default().insert(verdict);
        if verdict == Verdict::Update && step != Step::Unknown {
            seen.unsettles.extend(site.side_effects(&[field], effect).cloned());
        }
    }

    fn in_place(&self, site: &Site<'a>, field: &Field, effect: &Effect) -> Verdict {
        let path = site.to(field);
        let (before, after) = (effect.prior.at(&path), effect.state.planned.at(&path));
        let same = before == after || (self.session.legacy && before.is_zero() && after.is_zero());
        if same { Verdict::Ignored } else { Verdict::Update }
    }

    fn change(&mut self, from: &State, config: Tree) -> Result<Effect, Vec<Complaint>> {
        let planned = self.session.plan(&from.planned, &config)?;
        let mut unsettled = BTreeSet::new();
        collect_unknowns(&self.session.schema.block, &planned.value, "", &mut unsettled);
        Ok(Effect {
            prior: planned.prior,
            replaced: &planned.replaced - &self.noise,
            unsettled: &unsettled - &self.noise,
            state: State { config, planned: planned.value },
        })
    }

    fn seen(&mut self, site: &Site<'a>, field: &Field) -> &mut Seen {
        self.fields.entry(site.dotted(field)).or_default()
    }
}

impl<'a> Site<'a> {
    fn child(&self, field: &'a Field, nested: &'a Nested) -> Self {
        let path = [&self.path[..], &[&field.name]].concat();
        let set_depth = self.set_depth.or((nested.nesting == Nesting::Set).then_some(path.len()));
        Self { path, block: &nested.block, set_depth }
    }

    fn measurable(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let at_root = self.path.is_empty();
        self.block.0.iter().filter(move |field| field.is_measurable(at_root))
    }

    fn to<'b>(&'b self, field: &'b Field) -> Vec<&'b str> {
        [&self.path[..], &[&field.name]].concat()
    }

    fn dotted(&self, field: &Field) -> String {
        self.to(field).join(".")
    }

    /// The paths that the change turned unknown, apart from the changed fields and the set that holds them.
    fn side_effects<'e>(
        &self,
        changed: &[&Field],
        effect: &'e Effect,
    ) -> impl Iterator<Item = &'e String> + use<'e> {
        let own: Vec<_> = match self.set_depth {
            Some(depth) => vec![self.path[..depth].join(".")],
            None => changed.iter().map(|field| self.dotted(field)).collect(),
        };
        effect.unsettled.iter().filter(move |path| !own.iter().any(|own| is_within(path, own)))
    }
}

fn collect_unknowns(block: &Block, object: &Tree, path: &str, found: &mut BTreeSet<String>) {
    for field in &block.0 {
        match (object.get(&field.name), field.nested()) {
            (Tree::Unknown, _) => drop(found.insert(join(path, &field.name))),
            (value, Some(nested)) if !value.is_zero() => {
                collect_unknowns(&nested.block, value.first(), &join(path, &field.name), found);
            }
            _ => {}
        }
    }
}
