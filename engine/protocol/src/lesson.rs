//! Lessons, as `docs/lessons.md` specifies them. Files and links store these field names, so never rename one. Fields
//! may be added, and unknown fields are ignored.

use serde::{Deserialize, Serialize};

use crate::{Passes, Play, Reason, ViewState, Workspace};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lesson {
    pub title: String,
    pub steps: Vec<LessonStep>,
    /// Its folder in `public/lessons`, if it is one of those.
    pub folder: Option<String>,
}

/// A note, with a question to answer or goals to reach if it has either.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonStep {
    /// Prose, as are `hint` and `explanation`.
    pub text: String,
    #[serde(with = "crate::link::stored::view")]
    pub view: ViewState,
    /// The file of the After side to open.
    pub file: Option<String>,
    /// Whether the step starts from the lesson's own files, and not from the files that the previous Fix step leaves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    pub predict: Option<Question>,
    pub goals: Vec<Goal>,
    pub hint: String,
    /// Shown once the step is solved.
    pub explanation: String,
    /// Edits that reach the goals.
    pub solution: Vec<Edit>,
    /// Whether `solution` misses the goals since the author changed them or the files. The solution is kept in case
    /// the author changes them back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub solution_fails: bool,
}

impl LessonStep {
    pub fn is_graded(&self) -> bool {
        self.predict.is_some() || !self.goals.is_empty()
    }

    /// Whether it is solved by editing.
    pub fn is_fix(&self) -> bool {
        self.predict.is_none() && !self.goals.is_empty()
    }

    /// What the engine is to grade, given the learner's answer if there is a question.
    pub fn attempt(&self, answer: Option<String>) -> Option<Attempt> {
        match &self.predict {
            Some(question) => Some(Attempt::Predict(question.clone(), answer)),
            None => self.is_fix().then(|| Attempt::Fix(self.goals.clone())),
        }
    }

    pub fn has_solution(&self) -> bool {
        self.is_fix() && !self.solution.is_empty() && !self.solution_fails
    }

    /// The files after applying the step's solution. `None` if it has no solution, or the solution does not fit the
    /// files.
    pub fn solved(&self, mut files: Workspace) -> Option<Workspace> {
        self.solution.iter().try_for_each(|edit| edit.apply(&mut files))?;
        self.has_solution().then_some(files)
    }
}

/// Replaces the first `find` in a file of the After side. An empty `find` appends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub file: String,
    pub find: String,
    pub replace: String,
}

impl Edit {
    /// `None` if the file or the text to find is not there.
    fn apply(&self, workspace: &mut Workspace) -> Option<()> {
        let text = &mut workspace.after.iter_mut().find(|file| file.path == self.file)?.text;
        let start = if self.find.is_empty() { text.len() } else { text.find(&self.find)? };
        text.replace_range(start..start + self.find.len(), &self.replace);
        Some(())
    }
}

/// Something that the engine can answer about a plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    pub ask: Ask,
    /// The addresses, attribute or number that the question is about. An address of a block or module stands for all that is in it, and
    /// `ADDRESS (destroy)` for the destroying of it.
    pub about: Vec<String>,
}

/// A question, and the answer that the learner's edits must bring about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    pub ask: Ask,
    pub about: Vec<String>,
    pub is: String,
}

impl Goal {
    pub fn question(&self) -> Question {
        Question { ask: self.ask, about: self.about.clone() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ask {
    #[default]
    First,
    Last,
    Order,
    Action,
    Count,
    Known,
    Rounds,
    Skipped,
    /// A kind of question from a newer planscope.
    #[serde(other)]
    Unknown,
}

impl Question {
    /// One entry of `about`, trimmed. Empty if there is no such entry.
    pub fn subject(&self, index: usize) -> &str {
        self.about.get(index).map_or("", |subject| subject.trim())
    }
}

/// What the engine is to grade.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attempt {
    /// A question and the learner's answer. Without an answer, the engine only checks that the question fits the
    /// plan.
    Predict(Question, Option<String>),
    Fix(Vec<Goal>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    pub passed: bool,
    /// Prose: why the question cannot be put to this plan, or what looks mistaken in the goals.
    pub problem: Option<String>,
    /// For a right answer, the reasons why it is right. For a Fix step, one item for each goal.
    pub items: Vec<GradeItem>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GradeItem {
    pub holds: bool,
    pub reason: Reason,
}

/// The parts of a view for the player, the pass stepper and lessons. Each is present only if the view state asks for
/// it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teaching {
    /// The cards that [`ViewState::spotlight`] names.
    pub spotlight: Vec<String>,
    pub passes: Option<Passes>,
    /// Also `None` for a plan with errors, which cannot be applied.
    pub play: Option<Play>,
    /// Whether the player replays the log of a real apply. The times of `play` are then milliseconds.
    pub is_replay: bool,
}
