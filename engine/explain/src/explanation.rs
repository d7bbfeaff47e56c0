use ecow::EcoString;
use planscope_plan::{Change, paths};
use planscope_syntax::Span;

use crate::order::covers;

/// A longer answer loses its middle.
const MOST_STEPS: usize = 40;

/// A question and its answer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Explanation {
    pub question: String,
    /// To be read in order. Never empty.
    pub steps: Vec<Step>,
    /// What the user could do about it, each an alternative.
    pub advice: Vec<Step>,
    /// Blocks to add to the root module.
    pub fix: Option<String>,
    pub topic: Topic,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Cause,
    /// It only gives a known value.
    Value,
    /// The plan does something that may be unintended.
    SecondThought,
    /// Something stops the plan.
    Obstacle,
}

/// One sentence or two, with the source that it rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub text: String,
    pub span: Option<Span>,
    /// The address of what it is about.
    pub subject: Option<EcoString>,
    /// Whether the value that it is about is a secret or goes into one, so that its source must not be quoted.
    pub is_secret: bool,
}

impl Explanation {
    /// Whether one of its steps is about the address, or about something that it holds.
    pub fn is_about(&self, address: &str) -> bool {
        let block = paths::without_keys(address);
        self.steps
            .iter()
            .filter_map(|step| step.subject.as_deref())
            .any(|subject| covers(address, subject) || subject == block)
    }

    /// Many answers as one, which lists their questions and has all their fixes.
    pub fn together(all: Vec<Self>) -> Self {
        let steps = all
            .iter()
            .map(|it| Step::new(&it.question, it.steps.first().and_then(|step| step.span)))
            .collect();
        let fixes: Vec<&str> = all.iter().filter_map(|it| it.fix.as_deref()).collect();
        Self {
            fix: (!fixes.is_empty()).then(|| fixes.join("\n")),
            ..Self::new(format!("And {} more", all.len()), steps)
        }
    }

    pub(crate) fn new(question: impl Into<String>, mut steps: Vec<Step>) -> Self {
        if steps.len() > MOST_STEPS {
            let middle = MOST_STEPS / 2..steps.len() - MOST_STEPS / 2 + 1;
            let gap = Step::new(format!("It goes on like this for {} more steps.", middle.len()), None);
            steps.splice(middle, [gap]);
        }
        Self { question: question.into(), steps, ..Self::default() }
    }
}

impl Step {
    pub(crate) fn new(text: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { text: text.into(), span: span.into(), subject: None, is_secret: false }
    }

    pub(crate) fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// A step about a change, which points at the head of its block.
    pub(crate) fn of(change: &Change, text: impl Into<String>) -> Self {
        Self::new(text, change.block.as_ref().map(|block| block.header)).about(change.address.text())
    }

    pub(crate) fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into().or(self.span), ..self }
    }
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Such as "`a`, `b` and `c`", or "`a`, `b`, `c` and 4 more".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown = if names.len() > 4 { 3 } else { names.len() };
    let mut parts: Vec<String> =
        names.iter().take(shown).map(|name| format!("`{}`", name.as_ref())).collect();
    parts.extend((shown < names.len()).then(|| format!("{} more", names.len() - shown)));
    match parts.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}
