use std::collections::BTreeSet;

use planscope_page_model::lesson::{FilesSource, LessonRun, LessonSteps};
use planscope_protocol::{Edit, File, Goal, LessonStep, Question, Workspace};

struct Learner {
    all: Vec<LessonStep>,
    solved: BTreeSet<usize>,
    lesson_run: LessonRun,
}

impl Learner {
    fn new(all: Vec<LessonStep>) -> Self {
        Self { all, solved: BTreeSet::new(), lesson_run: LessonRun::of(files("given")) }
    }

    fn types(&mut self, index: usize, text: &str) {
        self.lesson_run.keep(LessonSteps { all: &self.all, solved: &self.solved }, index, files(text));
    }

    fn solves(&mut self, index: usize, text: &str) {
        self.solved.insert(index);
        self.types(index, text);
    }

    /// The text on coming to a step, and what the step starts from.
    #[expect(clippy::unwrap_used, reason = "every trial here has the lesson's files")]
    fn sees(&self, index: usize) -> (String, FilesSource) {
        let steps = LessonSteps { all: &self.all, solved: &self.solved };
        let text = self.lesson_run.files(steps, index).unwrap().after.remove(0).text;
        (text, self.lesson_run.start(steps, index).unwrap().source)
    }
}

fn files(text: &str) -> Workspace {
    Workspace { after: vec![File::new("main.tf", text)], ..Workspace::default() }
}

/// Its solution, if it has one, appends the text.
fn fix(solution: Option<&str>) -> LessonStep {
    let append = |text: &str| Edit { file: "main.tf".into(), find: String::new(), replace: text.into() };
    LessonStep {
        goals: vec![Goal::default()],
        solution: solution.map(append).into_iter().collect(),
        ..LessonStep::default()
    }
}

fn question() -> LessonStep {
    LessonStep { predict: Some(Question::default()), ..LessonStep::default() }
}

#[test]
fn a_note_goes_on_from_the_learners_solution_and_a_question_from_the_lessons() {
    let mut learner = Learner::new(vec![question(), fix(Some(" fixed")), LessonStep::default(), question()]);
    learner.types(1, "half done");
    assert_eq!(learner.sees(2), ("given fixed".into(), FilesSource::LessonsSolution(1)));
    assert_eq!(learner.sees(1).0, "half done");
    learner.solves(1, "mine");
    assert_eq!(learner.sees(0), ("given".into(), FilesSource::Given));
    assert_eq!(learner.sees(2), ("mine".into(), FilesSource::LearnersSolution(1)));
    assert_eq!(learner.sees(3), ("given fixed".into(), FilesSource::LessonsSolution(1)));
}

#[test]
fn a_step_that_was_only_looked_at_follows_a_later_solution() {
    let mut learner = Learner::new(vec![fix(Some(" fixed")), LessonStep::default()]);
    learner.types(1, "given fixed");
    learner.solves(0, "mine");
    assert_eq!(learner.sees(1).0, "mine");
}

#[test]
fn without_solutions_a_question_waits_for_files_that_hold_every_fix() {
    let mut learner =
        Learner::new(vec![fix(None), fix(None), question(), LessonStep { fresh: true, ..question() }]);
    learner.solves(1, "second");
    assert_eq!(learner.sees(2).1, FilesSource::Unsolved(0));
    learner.solves(0, "first");
    assert_eq!(learner.sees(2).1, FilesSource::Unsolved(1));
    assert_eq!(learner.sees(1).0, "second");
    learner.lesson_run.edits.remove(&1);
    learner.solves(1, "first second");
    assert_eq!(learner.sees(2), ("first second".into(), FilesSource::LearnersSolution(1)));
    assert_eq!(learner.sees(3), ("given".into(), FilesSource::Given));
}

#[test]
fn a_fresh_fix_needs_none_of_those_before_it() {
    let mut learner = Learner::new(vec![fix(None), LessonStep { fresh: true, ..fix(None) }, question()]);
    learner.solves(1, "second");
    assert_eq!(learner.sees(2), ("second".into(), FilesSource::LearnersSolution(1)));
}

#[test]
fn a_step_that_a_link_calls_solved_shows_the_lessons_solution() {
    let mut learner = Learner::new(vec![fix(Some(" one")), fix(Some(" two"))]);
    learner.solved.insert(1);
    assert_eq!(learner.sees(1).0, "given one two");
}
