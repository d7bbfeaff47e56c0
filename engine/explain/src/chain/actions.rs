//! Explains why a change has its action, and finds the values or other changes that led to it.

use planscope_plan::{
    Action, Change, ChangeReason, EdgeKind, InstanceKey, Mode, NodeKind, RefactoringSpans, ValueRef,
};
use planscope_secrets::{NameContext, concealed_by_name, differ_in_secret_text};
use planscope_syntax::{Side, Span};
use planscope_value::{Path, Value};

use super::{Cause, ValueCause, outcome};
use crate::explanation::listed;
use crate::values::{differences, unknowns};
use crate::{Explainer, ExplanationStep};

/// The most attributes of one change whose causes are traced.
const MAX_CAUSES: usize = 3;

impl Explainer<'_> {
    /// Returns the last step of the change's explanation, and the causes that lead up to it, strongest first.
    pub(super) fn causes(&self, change: &Change) -> (ExplanationStep, Vec<Cause>) {
        if let Some(step) = self.plan.imported().and_then(|it| super::imported::stated_cause(it, change)) {
            return (step, Vec::new());
        }
        let (address, outcome) = (&change.address, outcome(change));
        let so = |cause: &str| ExplanationStep::of(change, format!("{cause}, so `{address}` is {outcome}."));
        let change_of = |address: &str| self.change_at(address).map(|(id, _)| Cause::Change(id));
        let (step, next) = match &change.reason {
            Some(ChangeReason::CannotUpdate) => return forced_replacement(change),
            Some(ChangeReason::Tainted) => {
                let text = format!(
                    "`{address}` is tainted: creating it failed part-way, or someone marked it as damaged. So it is {outcome}."
                );
                (ExplanationStep::of(change, text), None)
            }
            Some(ChangeReason::Requested) => (so("You asked for it with the `-replace` option"), None),
            Some(ChangeReason::Triggered { cause, span }) => {
                let text = format!(
                    "`{address}` lists `{cause}` in `replace_triggered_by`, so that change replaces it."
                );
                (ExplanationStep::of(change, text).at(*span), change_of(cause))
            }
            Some(ChangeReason::DependencyPending { cause, span }) => {
                (self.deferral(change, cause, *span), change_of(cause))
            }
            Some(ChangeReason::ConfigUnknown) => {
                let first = Self::unknowns_from_elsewhere(change).into_iter().next();
                let cause = first
                    .map(|(path, origin)| ValueCause::awaiting(ValueRef::new(address.clone(), path), origin));
                (
                    so("A data source cannot be read until all its arguments are known"),
                    cause.and_then(ValueCause::into_cause),
                )
            }
            Some(ChangeReason::CheckNested) => {
                (so("A `check` block tests what exists once the changes are made"), None)
            }
            Some(ChangeReason::CountIndex) => {
                (so("Its number is too high for the new `count`"), self.repetition(change))
            }
            Some(ChangeReason::EachKey) => (so("`for_each` no longer has that key"), self.repetition(change)),
            Some(ChangeReason::EnabledFalse) => (so("`enabled` is now false"), self.repetition(change)),
            Some(ChangeReason::NoModule) => {
                (so("The copy of the module that held it is no longer wanted"), self.repetition(change))
            }
            Some(ChangeReason::WrongRepetition) => (so(wrong_repetition(change)), None),
            Some(ChangeReason::NoResourceConfig) => (
                ExplanationStep::of(
                    change,
                    format!("`{address}` exists but is no longer in the configuration, so it is {outcome}."),
                ),
                None,
            ),
            Some(ChangeReason::NoMoveTarget) => (so("No block has that new address"), None),
            Some(reason @ (ChangeReason::Stack(_) | ChangeReason::Stated(_))) => {
                (ExplanationStep::of(change, reason.sentence()), None)
            }
            None if change.action == Action::Update => {
                return update(change, !self.capabilities.is_planned_here);
            }
            None if change.action == Action::Create => self.creation(change),
            None => (ExplanationStep::of(change, self.plain_reason(change)), None),
        };
        (step, next.into_iter().collect())
    }

    /// For an object that a module's new version no longer declares: the step that points at the old declaration.
    pub(super) fn removal_by_bump(&self, change: &Change) -> Option<ExplanationStep> {
        let is_gone = matches!(change.reason, Some(ChangeReason::NoResourceConfig | ChangeReason::NoModule));
        let old = change.previous_address.as_ref().unwrap_or(&change.address);
        let own =
            (is_gone && !self.plan.bumps.is_empty()).then(|| ValueRef::new(old.clone(), Path::default()))?;
        let text = format!("The new version removed `{}`.", old.block_text());
        let step = ExplanationStep::new(text, self.define(Side::Before, &own)?.header).about(old);
        (!self.steps_before_edit(&step).is_empty()).then_some(step)
    }

    fn plain_reason(&self, change: &Change) -> String {
        let address = &change.address;
        match change.action {
            Action::NoOp => format!("`{address}` matches its configuration already."),
            Action::Open => format!(
                "`{address}` is ephemeral: it is opened for each run, closed afterwards, and never stored."
            ),
            _ if change.deposed.is_some() => format!(
                "An earlier apply created a replacement for `{address}`, but stopped before it destroyed the old object. Plans \
                 call such a leftover `deposed`, and clear it away."
            ),
            _ if self.plan.mode == Mode::Destroy => {
                format!("This is a destroy plan, so `{address}` is {}.", outcome(change))
            }
            _ => format!("`{address}` is {}.", outcome(change)),
        }
    }

    fn creation(&self, change: &Change) -> (ExplanationStep, Option<Cause>) {
        let address = &change.address;
        let own = ValueRef::new(address.clone(), Path::default());
        let existed = self.define(Side::Before, &own).is_some();
        let next = if existed { self.repetition(change) } else { None };
        let text = match self.trace(Side::Before) {
            _ if next.is_some() => format!("That makes `{address}` a new instance, so it is created."),
            Some(_) if !existed => {
                let author = self.author(address, change.block.as_ref().map(|block| block.header));
                format!("{author} added `{}`, so it is created.", address.block_text())
            }
            _ => format!("`{address}` is in the configuration and does not exist yet, so it is created."),
        };
        (ExplanationStep::of(change, text), next)
    }

    /// Finds the `count` or `for_each` that adds or removes the instance. It may be that of a module around it.
    fn repetition(&self, change: &Change) -> Option<Cause> {
        let lacking = if change.action == Action::Create { Side::Before } else { Side::After };
        let part = match self.define(lacking, &ValueRef::repetition(change.address.clone())) {
            Some(definition) => definition.part,
            None => ValueRef::repetition(change.address.block()),
        };
        self.define(Side::After, &part).filter(|_| !change.is_ghost)?;
        let key = change.address.key().as_string().cloned();
        ValueCause { key, ..ValueCause::new(part) }.into_cause()
    }

    /// The module whose `depends_on` is at `span`.
    fn module_depending_at(&self, change: &Change, span: Span) -> Option<&str> {
        let graph = &self.plan.plan_graph;
        let own = change.address.module().without_keys();
        let edges = graph
            .edges()
            .filter(|edge| edge.reason.kind == EdgeKind::DependsOn && edge.reason.span == Some(span));
        let mut calls =
            edges.map(|edge| graph.node(edge.from)).filter(|node| node.kind == NodeKind::ModuleStart);
        let call = calls.find(|node| own.ancestors().any(|module| *module == node.address))?;
        Some(&call.address)
    }

    fn deferral(&self, change: &Change, cause: &str, span: Option<Span>) -> ExplanationStep {
        let address = &change.address;
        let named = span.map_or(cause, |span| self.plan.sources.text(span));
        let text = match span.and_then(|span| self.module_depending_at(change, span)) {
            Some(module) => format!(
                "`{module}` has `{named}` in its `depends_on`. That holds back every data source in `{module}` \
                 until that change is made. So `{address}` is read during the apply, and not now."
            ),
            None => format!(
                "`{address}` depends on `{named}`, and must see the result of that change. So it is read during the \
                 apply, and not now."
            ),
        };
        ExplanationStep::of(change, text).at(span)
    }

    /// Advises removing a module's `depends_on`, if one is among the causes.
    pub(super) fn advice(&self, steps: &[ExplanationStep]) -> Vec<ExplanationStep> {
        let blanket = steps.iter().find_map(|step| {
            let (_, change) = self.change_at(step.subject.as_ref()?)?;
            let Some(ChangeReason::DependencyPending { span: Some(span), .. }) = change.reason else {
                return None;
            };
            Some((self.module_depending_at(change, span)?, span))
        });
        let advise = |(module, span): (&str, Span)| {
            let text = format!(
                "Remove `depends_on` from `{module}`, and pass it the values that it needs as inputs. Then only what \
                 uses them has to wait."
            );
            ExplanationStep::new(text, span)
        };
        blanket.map(advise).into_iter().collect()
    }
}

fn wrong_repetition(change: &Change) -> &'static str {
    match change.address.key() {
        InstanceKey::None => {
            "Its block now uses `count` or `for_each`, which gives every instance a key in brackets"
        }
        InstanceKey::Int(_) => "Its block no longer uses `count`, which gave it its number",
        InstanceKey::String(_) => "Its block no longer uses `for_each`, which gave it its key",
    }
}

/// Picks the difference between two values to trace. A known value is preferred to an unknown, since it leads to an
/// edit.
pub(super) fn first_difference(part: &ValueRef, old_part: &ValueRef, old: &Value, new: &Value) -> ValueCause {
    let places = differences(Some(old), Some(new));
    let origin_at = |path: &Path| new.part(path).and_then(|value| value.first_origin().cloned());
    let rank = |path: &&Path| origin_at(path).map(|origin| part.address == origin.address);
    let path = places.iter().min_by_key(rank).cloned().unwrap_or_default();
    let [old, new] = [old, new].map(|side| side.part(&path).unwrap_or(Value::NULL));
    let is_secret = old.holds_secret() || new.holds_secret() || differ_in_secret_text(&old, &new);
    ValueCause {
        old_part: old_part.join(&path),
        is_blamed: true,
        is_secret,
        ..ValueCause::new(part.join(&path))
    }
}

fn blame(change: &Change, path: &Path) -> Cause {
    let sides = [&change.before, &change.after]
        .map(|side| concealed_by_name(side, NameContext::of_type(change.address.type_name())));
    // The path stops at a secret or a set, because the parts inside those cannot be named.
    let is_open = |length: &usize| {
        let around = sides.each_ref().map(|side| side.part(&path[..*length]));
        let is_set = |value: &Value| matches!(value.view(), planscope_value::View::Set(_));
        !around.iter().flatten().any(|value| value.marks().is_secret() || is_set(value))
    };
    let path = Path(path[..(0..path.len()).take_while(is_open).count()].to_vec());
    let old_address = change.previous_address.as_ref().unwrap_or(&change.address);
    let [old, new] = sides.each_ref().map(|side| side.part(&path).unwrap_or(Value::NULL));
    let (part, old_part) =
        (ValueRef::new(change.address.clone(), path.clone()), ValueRef::new(old_address.clone(), path));
    Cause::Value(Box::new(first_difference(&part, &old_part, &old, &new)))
}

fn argument(change: &Change, name: &str) -> Option<Span> {
    change.block.as_ref()?.arguments.iter().find(|(written, _)| written == name).map(|(_, span)| *span)
}

fn root_name(path: &Path) -> Option<&str> {
    path.first()?.name().map(|name| name.as_str())
}

fn forced_replacement(change: &Change) -> (ExplanationStep, Vec<Cause>) {
    let mut paths: Vec<&Path> = change.replace_paths.iter().collect();
    paths.dedup_by_key(|path| root_name(path).map(str::to_owned));
    let names: Vec<&str> = paths.iter().copied().filter_map(root_name).collect();
    let is_unsure =
        paths.iter().all(|path| change.after.part(path).is_some_and(|value| !value.is_wholly_known()));
    let caveat =
        if is_unsure { "A value that is not known yet has to be treated as a new one. " } else { "" };
    let text = format!(
        "{caveat}{} cannot be changed on an existing object, so `{}` is replaced.",
        listed(&names),
        change.address
    );
    let step = ExplanationStep::of(change, text).at(names.first().and_then(|name| argument(change, name)));
    (step, paths.iter().take(MAX_CAUSES).map(|path| blame(change, path)).collect())
}

fn update(change: &Change, is_imported: bool) -> (ExplanationStep, Vec<Cause>) {
    let address = &change.address;
    // An unknown that the instance's own provider computes is an effect of the update, so it is no cause.
    let mut own: Vec<Path> = (unknowns(&change.after).into_iter())
        .filter_map(|(path, origin)| (*address == origin.address).then_some(path))
        .collect();
    let places = differences(Some(&change.before), Some(&change.after));
    // In an imported plan every unknown has its own instance as its origin, whatever it really waits for.
    if is_imported {
        own.retain(|path| root_name(path).is_none_or(|name| argument(change, name).is_none()));
        if places.iter().all(|path| own.contains(path)) {
            own.clear();
        }
    }
    let mut names: Vec<&str> =
        places.iter().filter(|path| !own.contains(path)).filter_map(root_name).collect();
    names.dedup();
    // An attribute that the provider derives from an argument, such as `tags_all`, is left out in favour of the
    // argument.
    let written: Vec<&str> = names.iter().copied().filter(|name| argument(change, name).is_some()).collect();
    if !written.is_empty() {
        names.retain(|name| written.contains(name) || change.after.get(name).is_none_or(Value::is_null));
    }
    let text = match change.may_replace.first() {
        Some(_) => format!("So `{address}` is updated, and may be replaced."),
        None if places.is_empty() => {
            format!(
                "No value of `{address}` changes, only which of them are sensitive. Recording that is an update."
            )
        }
        None if names.is_empty() => {
            format!("The provider works out some attributes of `{address}` again, so it is updated in place.")
        }
        None => format!(
            "{} can be changed on an existing object, so `{address}` is updated in place.",
            listed(&names)
        ),
    };
    let step = ExplanationStep::of(change, text).at(names.first().and_then(|name| argument(change, name)));
    (step, names.iter().take(MAX_CAUSES).map(|name| blame(change, &Path::attribute(*name))).collect())
}

/// The steps that open an explanation: a move, an import, or an unknown number of instances. `statements` is `None`
/// for a plan that has no source.
pub(super) fn opening_steps(change: &Change, statements: Option<RefactoringSpans>) -> Vec<ExplanationStep> {
    let address = &change.address;
    let moved = change.previous_address.as_ref().map(|previous| {
        let block = statements.and_then(|it| it.moved);
        let text = match (block, statements) {
            (Some(_), _) => {
                format!("A `moved` block says that the existing `{previous}` is now called `{address}`.")
            }
            (None, Some(_)) => format!(
                "With `count` added or removed, the existing `{previous}` is taken to be `{address}`."
            ),
            (None, None) => format!("The existing `{previous}` is now called `{address}`."),
        };
        ExplanationStep::of(change, format!("{text} That alone does not touch the object.")).at(block)
    });
    let imported = change.importing.as_ref().map(|_| {
        let text =
            format!("An `import` block brings an object that already exists into the state, as `{address}`.");
        ExplanationStep::of(change, text).at(statements.and_then(|it| it.import))
    });
    let ghost = change.is_ghost.then(|| {
        format!("How many instances of `{address}` there are is not known, so this one stands for all.")
    });
    [moved, imported, ghost.map(|text| ExplanationStep::of(change, text))].into_iter().flatten().collect()
}

pub(super) fn closing_step(change: &Change, keep: Option<Span>) -> Option<ExplanationStep> {
    let text = match (change.may_replace.first(), change.action) {
        (Some(doubtful), _) => doubtful.doubt.sentence(),
        (_, Action::DeleteThenCreate) => {
            "The old object is destroyed first, and then the new one is created."
        }
        (_, Action::CreateThenDelete) => {
            "The new object is created first, and then the old one is destroyed."
        }
        (_, Action::CreateThenForget) => {
            "A new object is created. The old one goes on existing, but is no longer managed."
        }
        (_, Action::Forget) => {
            "Forgotten is not destroyed. Because of a `removed` block or `destroy = false`, the real object stays, and only its \
             record in the state is dropped."
        }
        _ => return None,
    };
    Some(ExplanationStep::new(text, keep.filter(|_| change.action.forgets())))
}
