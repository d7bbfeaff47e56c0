//! The sentences about values.

use planscope_plan::{Action, Change, Definition, DefinitionRole, InputSource, TracedReference, ValueRef};
use planscope_value::{Origin, Path, PathStep, Value};

use crate::ExplanationStep;
use crate::explanation::capitalized;
use crate::values::quoted;

/// The words that complete "It is …" for a change, such as "replaced".
pub(crate) fn outcome(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp if change.previous_address.is_some() => "moved",
        Action::NoOp if change.importing.is_some() => "imported",
        Action::NoOp => "unchanged",
        Action::Create => "created",
        Action::Read => "read during the apply",
        Action::Update => "updated",
        Action::DeleteThenCreate | Action::CreateThenDelete | Action::CreateThenForget => "replaced",
        Action::Delete => "destroyed",
        Action::Forget => "forgotten",
        Action::Open => "opened",
        Action::Unknown => "changed in a way that planscope does not know",
    }
}

/// Names a value for a sentence, such as "`ami` of `aws_instance.a`" or "the output `id`".
pub(super) fn name_of(definition: Option<&Definition>, part: &ValueRef) -> String {
    let ValueRef { address, path, .. } = definition.map_or(part, |definition| &definition.part);
    let steps: String = path.iter().map(ToString::to_string).collect();
    let Some(Definition { role, name, .. }) = definition else {
        return format!("`{address}{steps}`");
    };
    let module = address.module();
    match role {
        DefinitionRole::Attribute if path.is_empty() => format!("`{address}`"),
        DefinitionRole::Attribute => format!("`{path}` of `{address}`"),
        DefinitionRole::Local if module.is_root_module() => format!("`local.{name}{steps}`"),
        DefinitionRole::Local => format!("`local.{name}{steps}` in `{module}`"),
        DefinitionRole::Variable(_) => format!("`var.{name}{steps}`"),
        DefinitionRole::Input => format!("the input `{name}{steps}` of `{module}`"),
        DefinitionRole::Output if module.is_root_module() => format!("the output `{name}{steps}`"),
        DefinitionRole::Output => format!("the output `{name}{steps}` of `{module}`"),
        DefinitionRole::Repetition => format!("`{name}{steps}` of `{address}`"),
        DefinitionRole::Provider if path.is_empty() => format!("the provider `{name}`"),
        DefinitionRole::Provider => {
            // A provider's nested block is a list of one, whose index the user never wrote.
            let mut steps = path.to_vec();
            let index =
                steps.windows(2).position(|it| matches!(it, [PathStep::Index(0), PathStep::Attribute(_)]));
            if let Some(index) = index {
                steps.remove(index);
            }
            format!("`{}` of the provider `{name}`", Path::from_iter(steps))
        }
    }
}

/// A value that a step is about, with its definition in After and its old value.
pub(super) struct TracedValue<'a> {
    pub(super) name: String,
    pub(super) now: &'a Definition,
    pub(super) old: Option<Value>,
    /// Whether it is secret on either side, or flows into something that is.
    pub(super) is_secret: bool,
    pub(super) is_quoted: bool,
}

impl TracedValue<'_> {
    pub(super) fn step(&self, text: String) -> ExplanationStep {
        let span = self.now.expressions.first().copied().or(self.now.header);
        ExplanationStep {
            is_secret: self.is_secret,
            ..ExplanationStep::new(capitalized(&text), span).about(&self.now.part.address)
        }
    }

    fn quote(&self, value: Option<&Value>) -> Option<String> {
        value.filter(|value| self.is_quoted && !value.is_null()).and_then(quoted)
    }

    /// The old and the new value, each if it may be shown.
    fn quotes(&self) -> (Option<String>, Option<String>) {
        (self.quote(self.old.as_ref()), self.quote(self.now.value.as_ref()))
    }

    /// Such as " from `1` to `2`", or nothing.
    fn transition(&self) -> String {
        match self.quotes() {
            (Some(old), Some(new)) if old != new => format!(" from {old} to {new}"),
            (None, Some(new)) => format!(" to {new}"),
            _ if self.is_secret => " (the value is sensitive)".to_owned(),
            _ => String::new(),
        }
    }

    /// `author` is who made the edit, such as "You".
    pub(super) fn edited(&self, then: &Definition, author: &str) -> ExplanationStep {
        let name = &self.name;
        self.step(match self.now.role {
            DefinitionRole::Variable(InputSource::ByOption | InputSource::ByEnvironment) => {
                return self.differs(Some(then));
            }
            _ if self.now.expressions.is_empty() || (self.now.value.is_none() && self.old.is_some()) => {
                format!("{author} removed {name}.")
            }
            _ if then.expressions.is_empty() || (self.old.is_none() && self.now.value.is_some()) => {
                return self.added(author);
            }
            DefinitionRole::Repetition if then.name != self.now.name => {
                format!(
                    "{author} switched `{}` from `{}` to `{}`.",
                    self.now.part.address, then.name, self.now.name
                )
            }
            _ => format!("{author} changed {name}{}.", self.transition()),
        })
    }

    pub(super) fn added(&self, author: &str) -> ExplanationStep {
        self.step(match self.quote(self.now.value.as_ref()) {
            Some(new) => format!("{author} set {} to {new}.", self.name),
            None => format!("{author} added {}.", self.name),
        })
    }

    /// The step that ends a trace when the value differs but no edit or reference explains why.
    pub(super) fn differs(&self, then: Option<&Definition>) -> ExplanationStep {
        let (name, transition) = (&self.name, self.transition());
        let new = self.quote(self.now.value.as_ref());
        self.step(match (self.now.role, &self.old) {
            (DefinitionRole::Variable(InputSource::ByOption), _) => {
                format!("An option, such as `-var`, sets {name}{transition}.")
            }
            (DefinitionRole::Variable(InputSource::ByEnvironment), _) => {
                format!("The environment variable `TF_VAR_{}` sets {name}{transition}.", self.now.name)
            }
            (DefinitionRole::Variable(InputSource::Not), _) => {
                format!("{name} has no value, so planscope makes one up.")
            }
            (_, None) => format!("{name} is {}.", new.as_deref().unwrap_or("set here")),
            (_, Some(old)) if Some(old) == self.now.value.as_ref() => format!("{name} keeps its value."),
            (_, Some(_)) if then.is_some() => {
                format!("{name} is written as before, but its result changes{transition}.")
            }
            (role, Some(old)) => match (new, self.quote(Some(old))) {
                (Some(new), Some(old)) if role == DefinitionRole::Attribute => {
                    format!("The configuration sets {name} to {new}, but the state has {old}.")
                }
                (Some(new), Some(old)) => {
                    format!("{name} is set to {new}, but what is in the state fits {old}.")
                }
                (Some(new), None) => format!("{name} is set to {new}, which does not match the state."),
                _ => format!("{name} is set to a value that does not match the state."),
            },
        })
    }

    pub(super) fn follows(&self, reference: &TracedReference) -> ExplanationStep {
        let effect = match (&self.old, self.quote(self.now.value.as_ref())) {
            (None, Some(new)) => format!(", so it is {new}"),
            (None, None) => String::new(),
            (Some(_), _) => format!(", so it changes{}", self.transition()),
        };
        self.step(format!("{} {} `{}`{effect}.", self.name, self.verb(), reference.text)).at(reference.span)
    }

    fn verb(&self) -> &'static str {
        if self.now.expressions.is_empty() { "is filled in from" } else { "uses" }
    }

    /// The step for a known attribute that no argument sets.
    pub(super) fn unwritten(&self, has_cause: bool, has_before: bool) -> ExplanationStep {
        let (name, transition) = (&self.name, self.transition());
        let is_unset = self.now.value.as_ref().is_none_or(Value::is_null);
        self.step(match (has_cause, is_unset && !has_before) {
            (true, _) => format!("With that, {name} changes{transition}."),
            (false, true) => {
                format!("The state has a value for {name}, but the configuration does not set it.")
            }
            (false, false)
                if !has_before && matches!(self.quotes(), (Some(old), Some(new)) if old != new) =>
            {
                format!("The configuration does not set {name}, so the provider changes it{transition}.")
            }
            (false, false) => {
                format!("Nothing that you wrote sets {name}. The provider itself changes it{transition}.")
            }
        })
    }

    /// The step for an unknown that the instance's own provider computes.
    pub(super) fn computed(&self, change: &Change, is_blamed: bool) -> ExplanationStep {
        let own = match &self.now.part.path {
            path if path.is_empty() => "what it holds".to_owned(),
            path => format!("its `{path}`"),
        };
        let text = match change.action {
            _ if is_blamed => {
                format!("Nothing that you wrote sets {}. The provider works it out again.", self.name)
            }
            Action::Read | Action::Open => format!("Until it is read, {own} is not known."),
            Action::Update => {
                format!("The provider works out {own} during the update, so that is not known yet.")
            }
            Action::Create => format!("Until it exists, {own} is not known."),
            _ => format!("Until the new object exists, {own} is not known."),
        };
        ExplanationStep::of(change, text)
    }

    pub(super) fn waits_through(&self, reference: &TracedReference) -> ExplanationStep {
        self.step(format!("{} {} `{}`, so it is not known either.", self.name, self.verb(), reference.text))
            .at(reference.span)
    }

    pub(super) fn waits_for(&self, origin: &Origin) -> ExplanationStep {
        self.step(format!("{} depends on `{origin}`, so it is not known either.", self.name))
    }

    /// The step for an unknown that comes from no change: from a function such as `timestamp()`, or from an error.
    pub(super) fn never_known(&self, origin: &Origin) -> ExplanationStep {
        let name = &self.name;
        self.step(match origin.is_function() {
            true => format!("{name} calls `{origin}`, which gives a new result on every run. So it is worked out only during the apply."),
            false => format!("{name} was not worked out: an error, a cycle or the plan's options kept it from being planned."),
        })
    }
}
