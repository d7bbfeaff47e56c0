//! Collects all the answers about one address.

use planscope_plan::{
    Action, Address, Change, ChangeId, DefinitionRole, Invocation, NodeKind, ResourceMode, TriggerEvent,
    ValueRef,
};
use planscope_syntax::Diagnostic;

use crate::{Explainer, Explanation, ExplanationStep, Topic, cycles, index_shifts, numbered};

const MAX_INSTANCES: usize = 10;
const MAX_GHOSTS: usize = 100;
const MAX_UNKNOWNS: usize = 5;
const MAX_LINES: usize = 1;

impl Explainer<'_> {
    /// The answers about an instance, a block, a module, an attribute, a local, a variable or an output.
    pub fn about(&self, address: &str) -> Result<Vec<Explanation>, Diagnostic> {
        let mut answers = cycles(self.plan);
        answers.retain(|cycle| cycle.is_about(address));
        answers.extend(self.bump(address));
        let blind_spots = self.blind_spots(address);
        let has_blind_spots = !blind_spots.is_empty();
        answers.extend(blind_spots);
        let changes = self.changes_within(address);
        answers.extend(changes.iter().take(MAX_INSTANCES).flat_map(|&id| self.about_change(id)));
        if changes.len() > MAX_INSTANCES {
            let text = format!(
                "These are the first {MAX_INSTANCES} of {} instances. Name one to ask about it.",
                changes.len()
            );
            answers.push(Explanation::new("What about the rest?", vec![ExplanationStep::new(text, None)]));
        }
        if changes.is_empty() && !has_blind_spots {
            answers.extend(self.about_value(address));
        }
        answers.extend(self.likely_mistakes(address));
        if answers.is_empty() {
            answers.extend(self.about_node(address));
        }
        if answers.is_empty() { Err(self.no_such_address(address)) } else { Ok(answers) }
    }

    /// Explains a change, its lifecycle settings, and each of its unknowns that those answers do not cover.
    pub(crate) fn about_change(&self, id: ChangeId) -> Vec<Explanation> {
        let Some(change) = self.plan.change(id) else { return Vec::new() };
        let address = &change.address;
        if change.is_ghost {
            return Vec::from_iter(self.undecided(change).or_else(|| self.change(id)));
        }
        let mut answers: Vec<_> = self.change(id).into_iter().chain(self.create_before_destroy(id)).collect();
        answers.extend(self.prevent_destroy(id));
        // In a change set, the explanation of a modification already says why its values are unknown.
        let is_repeated = self.plan.stack().is_some() && change.action != Action::Create;
        let unknowns = if is_repeated { Vec::new() } else { Self::unknowns_from_elsewhere(change) };
        for (path, origin) in unknowns.iter().filter(|(_, origin)| self.is_awaited(origin)).take(MAX_UNKNOWNS)
        {
            let is_repeated = |new: &Explanation| {
                answers.iter().any(|old| new.steps.last().is_some_and(|last| old.steps.contains(last)))
            };
            let answer = self.unknown_at(address, path, Some(origin)).filter(|new| !is_repeated(new));
            answers.extend(answer);
        }
        answers
    }

    /// The cycles, and each `count` or `for_each` that is not known or not valid.
    pub fn obstacles(&self) -> Vec<Explanation> {
        if !self.plan.has_errors() {
            return Vec::new();
        }
        let mut answers = cycles(self.plan);
        let ghosts = self.plan.changes.iter().filter(|change| change.is_ghost).take(MAX_GHOSTS);
        for answer in ghosts.filter_map(|ghost| self.undecided(ghost)) {
            if !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        answers
    }

    /// Explains why the instances that `ghost` stands for are not known.
    fn undecided(&self, ghost: &Change) -> Option<Explanation> {
        self.ghost(&ghost.address).or_else(|| self.invalid_repetition(ghost))
    }

    /// Explains a `count` or `for_each` that has an error, and the single entry that the plan shows for its
    /// instances.
    fn invalid_repetition(&self, ghost: &Change) -> Option<Explanation> {
        let definition = self.define_or_assume(&ValueRef::repetition(ghost.address.clone()))?;
        let (name, owner) = (&definition.name, &definition.part.address);
        let written = definition.written.first().copied()?;
        let is_its_error =
            |error: &&Diagnostic| error.is_error() && error.span.is_some_and(|span| written.contains(span));
        let error = self.plan.diagnostics.iter().find(is_its_error)?;
        let effect = format!(
            "So the instances of `{owner}` are not known, and one entry stands for them all. What refers to \
             them may show a change that goes away once this is mended."
        );
        let steps = vec![
            ExplanationStep::new(error.detail.as_str(), error.span).about(owner),
            ExplanationStep::new(effect, None),
        ];
        Some(Explanation {
            advice: error.hint.iter().map(|hint| ExplanationStep::new(hint.as_str(), None)).collect(),
            topic: Topic::Obstacle,
            ..Explanation::new(format!("Why is the `{name}` of `{owner}` not valid?"), steps)
        })
    }

    /// The moves and index shifts that touch the address.
    pub fn likely_mistakes(&self, address: &str) -> Vec<Explanation> {
        let moves = self.moves().iter().filter(|it| {
            it.pairs.iter().any(|(old, new)| old.is_named_by(address) || new.is_named_by(address))
        });
        let block = Address::parse(address).block();
        let shifts = index_shifts(self.plan).into_iter().filter(|shift| {
            shift
                .steps
                .first()
                .and_then(|step| step.subject.as_ref())
                .is_some_and(|it| it.is_named_by(&block))
        });
        moves.map(|it| it.explanation.clone()).chain(shifts).collect()
    }

    /// The instances at or inside the address that change. If none changes, all of them.
    fn changes_within(&self, address: &str) -> Vec<ChangeId> {
        let all: Vec<(ChangeId, &Change)> =
            numbered(self.plan).filter(|(_, it)| it.address.is_named_by(address)).collect();
        let is_idle = |it: &Change| {
            it.action == Action::NoOp && it.previous_address.is_none() && it.importing.is_none()
        };
        let are_idle = all.iter().all(|(_, change)| is_idle(change));
        all.into_iter().filter(|(_, change)| are_idle || !is_idle(change)).map(|(id, _)| id).collect()
    }

    /// The answers about an address that has no change of its own, such as a local, an output or an attribute.
    pub fn about_value(&self, address: &str) -> Vec<Explanation> {
        if let Some(stack_explainer) = self.stack_explainer() {
            return stack_explainer.declaration(address);
        }
        let output = address.strip_prefix("output.").and_then(|name| self.output(name));
        let definition = ValueRef::parse(address).and_then(|part| self.define_or_assume(&part));
        let Some((definition, value)) = definition.and_then(|it| it.value.clone().map(|value| (it, value)))
        else {
            return Vec::from_iter(output);
        };
        let (part, span) = (&definition.part, definition.expressions.first().copied().or(definition.header));
        let answer = match definition.role {
            DefinitionRole::Repetition => self.ghost(&part.address).or_else(|| {
                let text =
                    format!("Its `{}` gives it no instance that the plan would change.", definition.name);
                Some(Explanation::new(
                    format!("Why does nothing happen to `{address}`?"),
                    vec![ExplanationStep::new(text, span)],
                ))
            }),
            DefinitionRole::Attribute if part.path.is_empty() => {
                self.plan.reads.iter().find(|read| read.address == part.address).map(|read| {
                    let step = ExplanationStep::of(read, self.idle_reason(read));
                    Explanation::new(format!("What happens to `{address}`?"), vec![step])
                })
            }
            _ if !value.is_wholly_known() => {
                let is_repeated = |new: &Explanation| {
                    output.as_ref().is_some_and(|old| old.steps.last() == new.steps.last())
                };
                self.unknown_at(&part.address, &part.path, None).filter(|new| !is_repeated(new))
            }
            _ => {
                let shown = self.evaluation(&value, MAX_LINES);
                let verdict = match shown.notes.is_empty() {
                    true => "It is known already",
                    false => "The real plan knows it, but here it is made up",
                };
                let text = match shown.text.contains('\n') {
                    true => format!("{verdict}."),
                    false => format!("{verdict}: `{}`.", shown.text),
                };
                let steps =
                    [text].into_iter().chain(shown.notes).map(|text| ExplanationStep::new(text, span));
                let answer = Explanation::new(format!("What is `{address}`?"), steps.collect());
                Some(Explanation { topic: Topic::Value, ..answer })
            }
        };
        output.into_iter().chain(answer).collect()
    }

    /// Why an instance that is not among the changes has nothing to do during the apply.
    pub fn idle_reason(&self, read: &Change) -> &'static str {
        let is_in_cycle = || cycles(self.plan).iter().any(|cycle| cycle.is_about(&read.address));
        match read.address.mode() {
            ResourceMode::Managed => "This plan leaves it out, so it stays as it is.",
            _ if self.plan.has_errors() && is_in_cycle() => "It cannot be read until the cycle is broken.",
            _ => "All that it needs is known, so it is read while planning, and not during the apply.",
        }
    }

    fn about_node(&self, address: &str) -> Option<Explanation> {
        let runs = self.plan.invocations.iter().filter(|run| run.action.is_named_by(address));
        let runs: Vec<ExplanationStep> =
            runs.map(|run| ExplanationStep::new(run_reason(run), run.span)).collect();
        if !runs.is_empty() {
            return Some(Explanation::new(format!("Why does `{address}` run?"), runs));
        }
        let mut nodes = self.plan.plan_graph.nodes().chain(self.plan.apply_graph.nodes());
        let (_, node) = nodes.find(|(_, node)| node.address == address || node.name == address)?;
        let text = nature(&node.kind).unwrap_or("It is declared here, and this plan does nothing with it.");
        Some(Explanation::new(format!("What is `{address}`?"), vec![ExplanationStep::new(text, node.span)]))
    }

    pub(crate) fn no_such_address(&self, address: &str) -> Diagnostic {
        let instances = self.plan.changes.iter().map(|change| change.address.as_str());
        let known = instances.chain(self.plan.plan_graph.nodes().map(|(_, node)| node.address.as_str()));
        Diagnostic::error("No such address", format!("Nothing in this plan is called {address}."))
            .with_hint(
                "Write it as the plan does. In a shell, put an address with brackets in single quotes.",
            )
            .suggesting(address, known)
    }
}

pub fn run_reason(run: &Invocation) -> String {
    let Some(trigger) = &run.trigger else { return "You asked for it to be invoked.".to_owned() };
    let event = match trigger.event {
        TriggerEvent::BeforeCreate | TriggerEvent::AfterCreate => "created",
        TriggerEvent::BeforeUpdate | TriggerEvent::AfterUpdate => "updated",
        TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy => "destroyed",
    };
    let when = if trigger.event.is_before() { "before" } else { "after" };
    format!("It runs {when} `{}` is {event}.", trigger.resource)
}

/// What a node is, for the kinds that a newcomer would wonder about.
pub fn nature(kind: &NodeKind) -> Option<&'static str> {
    Some(match kind {
        NodeKind::CheckGate => {
            "This gate holds back the data sources in `check` blocks until every create and update is done, so \
             that checks see the finished result. It does not wait for destroys."
        }
        NodeKind::CleanUp => {
            "CloudFormation deletes nothing until every create and update has succeeded, so that it can still roll \
             back. Removed and replaced resources are then deleted, dependents first."
        }
        NodeKind::Check(_) => {
            "A check is tested at the end of the plan and of the apply. A failure is only a warning."
        }
        NodeKind::RemoteModule => {
            "This module's files are not here, so its resources are missing from the plan and its outputs are \
             assumed. To look inside, fetch it or attach its files."
        }
        NodeKind::Missing => {
            "Something refers to this, but no file declares it. Declare it or correct the name, or give it a \
             value as an assumption."
        }
        NodeKind::ModuleStart => {
            "Everything in the module waits for this point, where its instances are decided."
        }
        NodeKind::ModuleEnd => "This point is reached when everything in the module is done.",
        NodeKind::Provider => "A provider is configured before any of its resources is planned or changed.",
        NodeKind::Junction => "All that follows this point waits for all that leads to it.",
        _ => return None,
    })
}
