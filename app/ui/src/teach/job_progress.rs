//! How far each job of an apply is at a given time.

use std::collections::BTreeMap;

use leptos::prelude::*;
use planscope_protocol::{Job, JobStatus};

/// A `data-mark` of `teach.css`, and the words that go with it.
pub(super) type CardMark = (&'static str, &'static str);

/// A card that stands for several jobs shows the greatest of their values, so the order matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum JobProgress {
    Done,
    Undone,
    Tolerated,
    Skipped,
    Deposed,
    Waiting,
    Queued,
    Running,
    Undoing,
    Tainted,
    Failed,
}

impl JobProgress {
    pub(super) fn of(job: &Job, time: u32) -> Self {
        match job.status {
            _ if job.undo == Some(time) => Self::Undoing,
            _ if job.undo.is_some_and(|undo| undo < time) => Self::Undone,
            _ if time < job.ready.min(job.start) => Self::Waiting,
            JobStatus::Skipped | JobStatus::Deposed if time < job.end => Self::Waiting,
            _ if time < job.start => Self::Queued,
            _ if time < job.end => Self::Running,
            JobStatus::Done => Self::Done,
            JobStatus::Tolerated => Self::Tolerated,
            JobStatus::Failed => Self::Failed,
            JobStatus::Tainted => Self::Tainted,
            JobStatus::Skipped => Self::Skipped,
            JobStatus::Deposed => Self::Deposed,
        }
    }

    pub(super) fn mark(self) -> CardMark {
        match self {
            Self::Done => ("done", "done"),
            Self::Undone => ("removed", "rolled back"),
            Self::Undoing => ("running", "rolling back"),
            Self::Tolerated => ("tolerated", "failed, ignored"),
            Self::Skipped => ("skipped", "skipped"),
            Self::Deposed => ("deposed", "left deposed"),
            Self::Waiting => ("waiting", "waiting"),
            Self::Queued => ("queued", "needs a slot"),
            Self::Running => ("running", "running"),
            Self::Tainted => ("tainted", "failed, tainted"),
            Self::Failed => ("failed", "failed"),
        }
    }
}

/// How many of the jobs have each status, as in "2 running" and "5 done".
pub(super) fn status_counts<'a>(jobs: impl Iterator<Item = &'a Job>, time: u32) -> AnyView {
    let mut counts: BTreeMap<JobProgress, usize> = BTreeMap::new();
    jobs.for_each(|job| *counts.entry(JobProgress::of(job, time)).or_default() += 1);
    let count = |(status, count): (JobProgress, usize)| {
        let (mark, word) = status.mark();
        view! { <span class="mark" data-mark=mark>{format!("{count} {word}")}</span> }
    };
    view! { <p class="counts">{counts.into_iter().rev().map(count).collect_view()}</p> }.into_any()
}
