//! Which files each step of a lesson has, in whatever order the steps are taken.
//!
//! A step starts from the files that the last Fix before it leaves, or else from the lesson's own. What a
//! learner types stays with the step in which they typed it.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{LessonStep, Workspace};

/// The files of one learner's way through a lesson.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LessonRun {
    /// The files as the lesson's author gave them. `None` if a link held only a learner's edited files.
    pub given: Option<Workspace>,
    /// The learner's files, by the index of the step. The entry of the open step may lag behind the editor.
    pub edits: BTreeMap<usize, StepEdits>,
    /// Whether the lesson is being written. Every step then shows the lesson's own files, which are the
    /// document's, and the other fields are not in use.
    pub is_writing: bool,
}

/// A step's files as the learner left them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepEdits {
    pub files: Workspace,
    /// Whether the learner began these edits while an earlier Fix step was unsolved, so that they lack its
    /// solution.
    pub is_ahead: bool,
}

/// The files with which a step starts. Its text and its question refer to these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepStart {
    pub files: Workspace,
    pub source: FilesSource,
}

/// Where a step's files come from. Each number is the index of an earlier Fix step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FilesSource {
    Given,
    LearnersSolution(usize),
    LessonsSolution(usize),
    /// Neither the learner nor the lesson has a solution to that Fix step, so the files lack one.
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

    /// The files with which a step starts. A question must have the same answer for every learner, so it
    /// builds on the lesson's solutions where there are any, and not on the learner's.
    pub fn start(&self, steps: LessonSteps<'_>, index: usize) -> Option<StepStart> {
        let is_question = steps.all.get(index)?.predict.is_some();
        let mut start = StepStart { files: self.given.clone()?, source: FilesSource::Given };
        // The files with only the lesson's solutions applied. `None` from the first Fix that has none.
        let mut reference = Some(start.files.clone());
        for fix in earlier_fixes(steps.all, index) {
            let step = &steps.all[fix];
            reference = reference.and_then(|files| step.solved(files));
            let own = self.edits.get(&fix).filter(|own| steps.solved.contains(&fix) && !own.is_ahead);
            let own = own.filter(|_| !(is_question && reference.is_some()));
            start = if let Some(own) = own {
                StepStart { files: own.files.clone(), source: FilesSource::LearnersSolution(fix) }
            } else if let Some(files) = reference.clone().or_else(|| step.solved(start.files.clone())) {
                StepStart { files, source: FilesSource::LessonsSolution(fix) }
            } else {
                return Some(StepStart { source: FilesSource::Unsolved(fix), ..start });
            };
        }
        Some(start)
    }

    /// The files with the lesson's solution of a step applied. The learner's edits could conflict with it, so
    /// they are used only where the lesson has no solution to an earlier step.
    pub fn solution(&self, steps: LessonSteps<'_>, index: usize) -> Option<Workspace> {
        let mut fixes = earlier_fixes(steps.all, index).into_iter().chain([index]);
        let reference = fixes.try_fold(self.given.clone()?, |files, fix| steps.all.get(fix)?.solved(files));
        reference.or_else(|| steps.all.get(index)?.solved(self.start(steps, index)?.files))
    }

    /// The files to show when the learner opens a step.
    pub fn files(&self, steps: LessonSteps<'_>, index: usize) -> Option<Workspace> {
        let own = self.edits.get(&index).map(|own| own.files.clone());
        // A link says which steps are solved, but holds the files of only one.
        let solution = || self.solution(steps, index).filter(|_| steps.solved.contains(&index));
        own.or_else(solution).or_else(|| Some(self.start(steps, index)?.files))
    }

    /// Stores the learner's files for a step. Unedited files are not stored, so that they still follow
    /// changes to the earlier steps, unless they solve this one.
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

/// The indexes of the Fix steps on whose solutions a step builds, in order.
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
