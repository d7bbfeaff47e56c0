//! Follows a change or an unknown back to where it starts.
//!
//! The walk goes from effect to cause, one [`Cause`] at a time, and is told the other way round:
//!
//! ```text
//! an edit → a replacement → its unknown id → a local → a module's output → an argument → a replacement
//! ```

mod actions;
mod flow;
mod imported;
mod suspects;
mod wording;

use ecow::EcoString;
use planscope_plan::{Action, Address, Change, ChangeId, ChangeReason, Item, ValueRef};
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::Side;
use planscope_value::{Origin, Path, Value};
use rustc_hash::FxHashSet;

pub(crate) use self::wording::outcome;
use crate::values::{path_to_unknown, unknowns};
use crate::{Explainer, Explanation, ExplanationStep, Topic};

pub(crate) const NOT_PLANNED: &str = "It could not be worked out, because it needs something that has an error, is in a cycle or is left out of this plan.";

/// Something that the chain has yet to explain.
enum Cause {
    Change(ChangeId),
    Value(Box<ValueCause>),
}

/// A value that is unknown, or that differs from Before's.
#[derive(Clone)]
struct ValueCause {
    part: ValueRef,
    /// The same value in Before, where its address differs if it was moved.
    old_part: ValueRef,
    /// Which of the value's unknowns to explain, if the question is about one.
    origin: Option<Origin>,
    /// True if this attribute is the cause of its own instance's change, so that the change cannot be the cause of
    /// the attribute.
    is_blamed: bool,
    /// Whether to mention an edit that is found on the way to an unknown.
    reports_edits: bool,
    /// Whether the value ends up in a secret, and so must not be quoted.
    is_secret: bool,
    /// The key of the instance that is added or removed, if this is a `for_each`.
    key: Option<EcoString>,
    /// With only a state to compare with: the value that this must have had, judging by the state.
    was: Option<Value>,
    /// With only a state to compare with: whether an earlier step of the trace was a guess.
    is_guess: bool,
}

impl ValueCause {
    fn new(part: ValueRef) -> Self {
        Self {
            old_part: part.clone(),
            part,
            origin: None,
            is_blamed: false,
            reports_edits: true,
            is_secret: false,
            key: None,
            was: None,
            is_guess: false,
        }
    }

    fn awaiting(part: ValueRef, origin: Origin) -> Self {
        Self { origin: Some(origin), reports_edits: false, ..Self::new(part) }
    }

    fn into_cause(self) -> Option<Cause> {
        Some(Cause::Value(Box::new(self)))
    }
}

/// One link of a chain: its steps in reading order, and the cause to explain before them.
struct ChainLink {
    steps: Vec<ExplanationStep>,
    behind: Option<Cause>,
}

impl ChainLink {
    fn new(step: ExplanationStep, behind: Option<Cause>) -> Self {
        Self { steps: vec![step], behind }
    }

    fn root(step: ExplanationStep) -> Self {
        Self::new(step, None)
    }
}

/// Builds one explanation. It explains each change and value once, which also ends loops.
struct Chain<'e, 'a> {
    explainer: &'e Explainer<'a>,
    seen_changes: FxHashSet<ChangeId>,
    seen_values: FxHashSet<ValueRef>,
}

impl<'e, 'a> Chain<'e, 'a> {
    fn new(explainer: &'e Explainer<'a>) -> Self {
        Self { explainer, seen_changes: FxHashSet::default(), seen_values: FxHashSet::default() }
    }

    fn explain(&mut self, mut next: Option<Cause>) -> Vec<ExplanationStep> {
        let mut steps = Vec::new();
        while let Some(link) = next.and_then(|next| self.follow(next)) {
            steps.extend(link.steps.into_iter().rev());
            next = link.behind;
        }
        steps.reverse();
        steps
    }

    fn follow(&mut self, next: Cause) -> Option<ChainLink> {
        match next {
            Cause::Change(id) => {
                let change = self.explainer.plan.change(id).filter(|_| self.seen_changes.insert(id))?;
                let (step, causes) = self.explainer.causes(change);
                let behind = causes.into_iter().next();
                let mut steps =
                    if behind.is_none() { self.explainer.bump_behind(change, &step) } else { Vec::new() };
                steps.push(step);
                Some(ChainLink { steps, behind })
            }
            Cause::Value(cause) => {
                self.seen_values.insert(cause.part.clone()).then(|| self.explainer.flow(&cause))?
            }
        }
    }
}

impl Explainer<'_> {
    /// Why the change happens, from the edit that started it.
    pub fn change(&self, id: ChangeId) -> Option<Explanation> {
        let change = self.plan.change(id)?;
        if let Some(answer) = self.may_change(change) {
            return Some(answer);
        }
        let copy = if change.deposed.is_some() { "an old copy of " } else { "" };
        let question = format!("Why is {copy}`{}` {}?", change.address, outcome(change));
        if let Some(stack_explainer) = self.stack_explainer() {
            return stack_explainer.change(change);
        }
        let mut chain = Chain::new(self);
        chain.seen_changes.insert(id);
        let (conclusion, causes) = self.causes(change);
        let statements = self.trace(Side::After).map(|trace| trace.statements(change));
        let mut steps = actions::opening_steps(change, statements);
        let is_moved = change.previous_address.is_some();
        if let Some(moved) = steps.first().filter(|_| is_moved) {
            steps.splice(0..0, self.steps_before_edit(moved));
        }
        let traced: Vec<_> = causes.into_iter().flat_map(|next| chain.explain(Some(next))).collect();
        steps.extend(if traced.is_empty() { self.bump_behind(change, &conclusion) } else { traced });
        steps.push(conclusion);
        self.keep_first_bumps(&mut steps);
        steps.extend(actions::closing_step(change, statements.and_then(|it| it.keep)));
        Some(Explanation { advice: self.advice(&steps), ..Explanation::new(question, steps) })
    }

    /// For a change that no value leads to: the steps from the version that adds, removes or rekeys its block.
    fn bump_behind(&self, change: &Change, conclusion: &ExplanationStep) -> Vec<ExplanationStep> {
        if let Some(removal) = self.removal_by_bump(change) {
            return [self.steps_before_edit(&removal), vec![removal]].concat();
        }
        let is_rekeyed = change.reason == Some(ChangeReason::WrongRepetition);
        if is_rekeyed || change.action == Action::Create {
            self.steps_before_edit(conclusion)
        } else {
            Vec::new()
        }
    }

    /// Several causes may start at one version, which is then told only once.
    fn keep_first_bumps(&self, steps: &mut Vec<ExplanationStep>) {
        let mut told = FxHashSet::default();
        steps.retain(|step| !self.is_bump_step(step) || told.insert(step.subject.clone()));
    }

    /// Why an output of the root module changes.
    pub fn output(&self, name: &str) -> Option<Explanation> {
        let output = self.plan.outputs.iter().find(|output| output.qualified_name() == name)?;
        let part = ValueRef::new(output.address(), Path::default());
        let plain = |text: &str| vec![ExplanationStep::new(text, output.span).about(&part.address)];
        let (outcome, steps) = match output.action {
            Action::NoOp => ("unchanged", plain("It has the same value as before.")),
            Action::Delete if output.span.is_some() => {
                ("removed", plain("A destroy plan removes every output."))
            }
            Action::Delete => ("removed", plain("Its block is no longer in the configuration.")),
            Action::Create => ("added", plain("It had no value before.")),
            _ => {
                let [old, new] = [&output.before, &output.after]
                    .map(|it| concealed_by_name(it, NameContext::of_name(name)));
                let cause = actions::first_difference(&part, &part, &old, &new);
                let steps = Chain::new(self).explain(cause.into_cause());
                ("changed", if steps.is_empty() { plain("Its value is not what it was.") } else { steps })
            }
        };
        Some(Explanation::new(format!("Why is the output `{name}` {outcome}?"), steps))
    }

    /// Why an input of a closed module differs. Empty if it cannot be traced.
    pub(crate) fn input_chain(&self, spot: &planscope_plan::BlindSpot, name: &str) -> Vec<ExplanationStep> {
        let part = ValueRef::new(spot.address.child(Item::Variable(name.into())), Path::default());
        let [before, after] =
            [&spot.before, &spot.after].map(|side| side.get(name).unwrap_or(const { &Value::NULL }));
        if self.trace(Side::After).and_then(|trace| trace.definition(&part)).is_none() {
            return Vec::new();
        }
        let is_secret = before.holds_secret() || after.holds_secret();
        Chain::new(self).explain(
            ValueCause { is_secret, ..actions::first_difference(&part, &part, before, after) }.into_cause(),
        )
    }

    /// Why a value is known only after apply. `origin` picks one of several unknowns in it.
    ///
    /// `address` is that of an instance, a local, a variable or an output. `None` if the value is known.
    pub fn unknown(&self, address: &str, path: &Path, origin: Option<&Origin>) -> Option<Explanation> {
        let address = match (self.change_at(address), address.strip_prefix("output.")) {
            (Some((_, change)), _) => change.address.clone(),
            (_, Some(name)) => Address::new(Item::Output(name.into())),
            _ => Address::parse(address),
        };
        self.unknown_at(&address, path, origin)
    }

    pub(crate) fn unknown_at(
        &self,
        address: &Address,
        path: &Path,
        origin: Option<&Origin>,
    ) -> Option<Explanation> {
        if let Some(stack_explainer) = self.stack_explainer() {
            return stack_explainer.unknown(address, path, origin);
        }
        let part = ValueRef::new(address.clone(), path.clone());
        let value = self.value_of(&part)?;
        let origin =
            origin.filter(|origin| path_to_unknown(&value, origin).is_some()).or(value.first_origin())?;
        let part = part.join(&path_to_unknown(&value, origin).unwrap_or_default());
        let name = wording::name_of(self.define_or_assume(&part).as_ref(), &part);
        if !self.is_awaited(origin) {
            let step = ExplanationStep::new(
                NOT_PLANNED,
                self.define_or_assume(&part).and_then(|it| it.expressions.first().copied().or(it.header)),
            );
            return Some(Explanation::new(format!("Why does {name} have no value?"), vec![step]));
        }
        let mut steps = Chain::new(self).explain(ValueCause::awaiting(part, origin.clone()).into_cause());
        if steps.is_empty() {
            steps.push(ExplanationStep::new(
                format!("It depends on `{origin}`, which is known only after apply."),
                None,
            ));
        }
        let question = format!("Why is {name} known only after apply?");
        Some(Explanation { advice: self.advice(&steps), ..Explanation::new(question, steps) })
    }

    /// Explains an unknown `count` or `for_each`, which leaves the block's instances undecided.
    pub(crate) fn ghost(&self, address: &Address) -> Option<Explanation> {
        let definition = self.define_or_assume(&ValueRef::repetition(address.clone()))?;
        let origin = definition.value.as_ref()?.first_origin().filter(|it| self.is_awaited(it))?.clone();
        let cause = ValueCause::awaiting(definition.part.clone(), origin);
        let mut steps = Chain::new(self).explain(cause.into_cause());
        let (name, owner) = (&definition.name, &definition.part.address);
        let text = format!(
            "A plan must list every instance, and `{name}` decides which there are. So planning stops here."
        );
        steps.push(ExplanationStep::new(text, definition.written.first().copied()).about(owner));
        let advice = [
            match name.as_str() {
                "for_each" => {
                    "Use a map whose keys are known now, such as names that you choose. Its values may be unknown."
                }
                _ => {
                    "Base it on something that is known now, such as a variable or the length of a list that you write."
                }
            },
            "Or apply twice: first only what it waits for, with the `-target` option, and then everything.",
        ];
        let explanation = Explanation::new(format!("Why is the `{name}` of `{owner}` not valid?"), steps);
        Some(Explanation {
            advice: advice.map(|text| ExplanationStep::new(text, None)).into(),
            topic: Topic::Obstacle,
            ..explanation
        })
    }

    /// Whether an unknown will be known after apply. Otherwise it stands for something that could not be planned.
    pub(crate) fn is_awaited(&self, origin: &Origin) -> bool {
        let is_planned = |(_, change): (_, &Change)| change.action != Action::Delete;
        origin.is_function()
            || self.change_at(&origin.address).is_some_and(is_planned)
            || !self.capabilities.can_evaluate
    }

    /// The unknowns of a change that come from elsewhere, and not from its own provider.
    pub(crate) fn unknowns_from_elsewhere(change: &Change) -> Vec<(Path, Origin)> {
        let mut found = unknowns(&change.after);
        found.retain(|(_, origin)| change.address != origin.address);
        found
    }

    pub(crate) fn value_of(&self, part: &ValueRef) -> Option<Value> {
        let output =
            self.plan.outputs.iter().find(|it| part.address.root_output() == Some(&it.qualified_name()));
        match self.change_at(&part.address).map(|(_, change)| &change.after).or(output.map(|it| &it.after)) {
            Some(whole) => whole.part(&part.path),
            None => self.define_or_assume(part)?.value,
        }
    }
}
