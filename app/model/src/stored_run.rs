//! The stored form of a [`LessonRun`]. Drafts and workspace zips hold it beside the link, which has only the
//! open step's files.

use planscope_protocol::Workspace;
use planscope_protocol::link::Link;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files::prepare;
use crate::lesson::{LessonRun, StepEdits};

/// Browsers and files keep these for ever, so fields may only be added.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredRun {
    /// The files as the lesson gave them, as the JSON of a link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    original: Option<String>,
    /// Drafts of earlier releases lack it.
    #[serde(default, rename = "trial", skip_serializing_if = "Option::is_none")]
    work: Option<StoredEdits>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StoredEdits {
    writing: bool,
    /// Each entry has the index of a step, its files as the JSON of a link, and [`StepEdits::is_ahead`].
    edits: Vec<(usize, String, bool)>,
}

impl StoredRun {
    pub(crate) fn new(lesson_run: &LessonRun) -> Self {
        let edits = lesson_run.edits.iter().map(|(&step, it)| (step, files_to_json(&it.files), it.is_ahead));
        Self {
            original: lesson_run.given.as_ref().map(files_to_json),
            work: Some(StoredEdits { writing: lesson_run.is_writing, edits: edits.collect() }),
        }
    }

    pub(crate) fn given(&self) -> Option<Workspace> {
        self.original.as_deref().and_then(files_from_json)
    }

    /// Returns `None` for a draft of an earlier release, which has no edits by step.
    pub(crate) fn read(&self) -> Option<LessonRun> {
        let StoredEdits { writing, edits } = self.work.as_ref()?;
        let edit = |(step, json, is_ahead): &(usize, String, bool)| {
            Some((*step, StepEdits { files: files_from_json(json)?, is_ahead: *is_ahead }))
        };
        let edits = edits.iter().filter_map(edit).collect();
        Some(LessonRun { given: self.given(), edits, is_writing: *writing })
    }

    /// Whether a step that has edits in `earlier` has none here.
    pub(crate) fn drops_edits_of(&self, earlier: &Self) -> bool {
        earlier.edited_steps().any(|step| self.edited_steps().all(|kept| kept != step))
    }

    fn edited_steps(&self) -> impl Iterator<Item = usize> {
        self.work.iter().flat_map(|work| &work.edits).map(|edit| edit.0)
    }
}

/// The JSON of a link, with the lesson's own files and each step's edits if a lesson is being taken.
pub fn json_with_lesson_run(link: &Link, lesson_run: &LessonRun) -> String {
    #[derive(Serialize)]
    struct Both {
        #[serde(flatten)]
        link: Map<String, Value>,
        #[serde(flatten)]
        lesson_run: StoredRun,
    }
    let json = link.to_json();
    if link.lesson.is_none() || lesson_run.given.is_none() {
        return json;
    }
    let both = serde_json::from_str(&json).map(|link| Both { link, lesson_run: StoredRun::new(lesson_run) });
    both.and_then(|both| serde_json::to_string(&both)).unwrap_or(json)
}

/// Reads back what [`json_with_lesson_run`] added, if anything.
pub fn lesson_run_in(json: &str) -> Option<LessonRun> {
    let mut lesson_run = serde_json::from_str::<StoredRun>(json).ok()?.read()?;
    prepare(lesson_run.given.as_mut()?);
    lesson_run.edits.values_mut().for_each(|edited| prepare(&mut edited.files));
    Some(lesson_run)
}

fn files_to_json(files: &Workspace) -> String {
    Link { workspace: files.clone(), ..Link::default() }.to_json()
}

fn files_from_json(json: &str) -> Option<Workspace> {
    Link::from_json(json).ok().map(|link| link.workspace)
}
