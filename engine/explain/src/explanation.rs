use planscope_plan::{Address, Change};
use planscope_syntax::Span;
use planscope_vocabulary::code_list;

/// An answer with more steps than this has its middle cut out.
const MAX_STEPS: usize = 40;

/// A question and its answer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Explanation {
    pub question: String,
    /// The steps in reading order. There is at least one.
    pub steps: Vec<ExplanationStep>,
    /// What the user could do about it. The entries are alternatives.
    pub advice: Vec<ExplanationStep>,
    /// `moved` blocks to add to the root module.
    pub moved_blocks: Vec<String>,
    pub topic: Topic,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Cause,
    /// The answer only states a known value.
    Value,
    /// The plan does something that may be unintended.
    LikelyMistake,
    /// Something stops the plan.
    Obstacle,
}

/// One sentence or two, with the source that it rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExplanationStep {
    pub text: String,
    pub span: Option<Span>,
    /// The address of what the step is about.
    pub subject: Option<Address>,
    /// Whether the step's value is a secret or ends up in one. If so, its source must not be quoted.
    pub is_secret: bool,
}

impl Explanation {
    /// Whether a step is about the address that a user typed, or about something inside it.
    pub fn is_about(&self, address: &str) -> bool {
        let block = Address::parse(address).without_keys();
        self.steps
            .iter()
            .filter_map(|step| step.subject.as_ref())
            .any(|it| it.is_named_by(address) || *it == block)
    }

    /// Combines many answers into one, which lists their questions and has all their `moved` blocks.
    pub fn together(all: Vec<Self>) -> Self {
        let steps = all
            .iter()
            .map(|it| ExplanationStep::new(&it.question, it.steps.first().and_then(|step| step.span)))
            .collect();
        Self {
            moved_blocks: all.iter().flat_map(|it| it.moved_blocks.clone()).collect(),
            ..Self::new(format!("And {} more", all.len()), steps)
        }
    }

    pub(crate) fn new(question: impl Into<String>, mut steps: Vec<ExplanationStep>) -> Self {
        if steps.len() > MAX_STEPS {
            let middle = MAX_STEPS / 2..steps.len() - MAX_STEPS / 2 + 1;
            let gap =
                ExplanationStep::new(format!("It goes on like this for {} more steps.", middle.len()), None);
            steps.splice(middle, [gap]);
        }
        Self { question: question.into(), steps, ..Self::default() }
    }
}

impl ExplanationStep {
    pub(crate) fn new(text: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { text: text.into(), span: span.into(), subject: None, is_secret: false }
    }

    pub(crate) fn about(self, subject: &Address) -> Self {
        Self { subject: Some(subject.clone()), ..self }
    }

    /// A step about a change, which points at the head of its block.
    pub(crate) fn of(change: &Change, text: impl Into<String>) -> Self {
        Self::new(text, change.block.as_ref().map(|block| block.header)).about(&change.address)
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
    code_list(names, if names.len() > 4 { 3 } else { 4 }, "and")
}
