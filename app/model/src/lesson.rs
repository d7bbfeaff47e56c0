//! Which files each step of a lesson has, in whatever order the steps are taken.
//!
//! A step starts from the files that the last Fix before it leaves, or else from the lesson's own. What a
//! learner types stays with the step in which they typed it.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{LessonStep, Workspace};

/// The files of one go at a lesson.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LessonRun {
    /// The lesson's own files. `None` if the lesson came with someone's edits in their place.
    pub given: Option<Workspace>,
    /// By step. The entry of the step on show may be older than the editor's text.
    pub edits: BTreeMap<usize, StepEdits>,
    /// Whether the lesson is being written. Every step then shows the lesson's own files, which are the
    /// document's, and the other fields are not in use.
    pub is_writing: bool,
}

/// A step's files as the learner left them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepEdits {
    pub files: Workspace,
    /// Whether they were begun while an earlier Fix had no solution, and so lack it.
    pub is_ahead: bool,
}

/// The files that a step speaks of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepStart {
    pub files: Workspace,
    pub source: FilesSource,
}

/// Where a step's files come from. Each number is that of a Fix step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FilesSource {
    Given,
    LearnersSolution(usize),
    LessonsSolution(usize),
    /// Neither the learner nor the lesson has a solution to go on from, so the files lack one.
    Unsolved(usize),
}

/// A lesson's steps, and which of them are solved.
#[derive(Clone, Copy)]
pub struct LessonSteps<'a> {
    pub all: &'a [LessonStep],
    pub solved: &'a BTreeSet<usize>,
}

impl LessonRun {
    pub fn of(given: Workspace) -> Self {
        Self { given: Some(given), ..Self::default() }
    }

    /// A question has the same answer for every learner, so it prefers the lesson's solutions to theirs.
    pub fn start(&self, steps: LessonSteps<'_>, index: usize) -> Option<StepStart> {
        let is_question = steps.all.get(index)?.predict.is_some();
        let mut start = StepStart { files: self.given.clone()?, source: FilesSource::Given };
        // The files with the lesson's solutions alone, for as long as it has one for each Fix.
        let mut reference = Some(start.files.clone());
        for fix in earlier_fixes(steps.all, index) {
            let step = &steps.all[fix];
            reference = reference.and_then(|files| step.solved(files));
            let own = self.edits.get(&fix).filter(|own| steps.solved.contains(&fix) && !own.is_ahead);
            let own = own.filter(|_| !(is_question && reference.is_some()));
            let lessons = || reference.clone().or_else(|| step.solved(start.files.clone()));
            let (files, source) = match own {
                Some(own) => (own.files.clone(), FilesSource::LearnersSolution(fix)),
                None => match lessons() {
                    Some(files) => (files, FilesSource::LessonsSolution(fix)),
                    None => return Some(StepStart { source: FilesSource::Unsolved(fix), ..start }),
                },
            };
            start = StepStart { files, source };
        }
        Some(start)
    }

    /// The files with the lesson's solution of a step. The learner's edits could be in its way, so it
    /// starts from as few of those as it can.
    pub fn solution(&self, steps: LessonSteps<'_>, index: usize) -> Option<Workspace> {
        let mut fixes = earlier_fixes(steps.all, index).into_iter().chain([index]);
        let reference = fixes.try_fold(self.given.clone()?, |files, fix| steps.all.get(fix)?.solved(files));
        reference.or_else(|| steps.all.get(index)?.solved(self.start(steps, index)?.files))
    }

    /// What to show on coming to a step.
    pub fn files(&self, steps: LessonSteps<'_>, index: usize) -> Option<Workspace> {
        let own = self.edits.get(&index).map(|own| own.files.clone());
        // A link says which steps are solved, but holds the files of only one.
        let solution = || self.solution(steps, index).filter(|_| steps.solved.contains(&index));
        own.or_else(solution).or_else(|| Some(self.start(steps, index)?.files))
    }

    /// Notes a step's files. Those that are as the step starts go on following the steps before it, unless
    /// they solve it.
    pub fn keep(&mut self, steps: LessonSteps<'_>, index: usize, files: Workspace) {
        let Some(start) = self.start(steps, index) else { return };
        let solves = steps.solved.contains(&index) && steps.all[index].is_fix();
        let earlier = self.edits.remove(&index);
        if solves || files != start.files {
            let is_ahead = earlier.map_or(matches!(start.source, FilesSource::Unsolved(_)), |it| it.is_ahead);
            self.edits.insert(index, StepEdits { files, is_ahead });
        }
    }
}

/// The Fix steps whose solutions a step goes on from, in order.
fn earlier_fixes(steps: &[LessonStep], index: usize) -> Vec<usize> {
    let mut fixes = Vec::new();
    if steps.get(index).is_some_and(|step| !step.fresh) {
        for (fix, step) in steps[..index].iter().enumerate().filter(|(_, step)| step.is_fix()) {
            if step.fresh {
                fixes.clear();
            }
            fixes.push(fix);
        }
    }
    fixes
}
