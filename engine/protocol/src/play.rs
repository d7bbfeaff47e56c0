//! The apply, played in rounds. Each operation takes one round, as real durations are not known.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Check, DisplayValue, Reason};

/// The settings of the apply player. Links store these field names.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayState {
    /// How many operations may run at once. Zero counts as one.
    pub parallelism: u32,
    /// What is made to fail, by the names that [`crate::Question::about`] takes.
    pub failing: BTreeMap<String, FailurePoint>,
}

impl Default for PlayState {
    fn default() -> Self {
        Self { parallelism: 10, failing: BTreeMap::new() }
    }
}

/// The part of an operation that fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailurePoint {
    /// The operation's provisioners fail. If it has none, the operation itself does.
    #[default]
    Provisioner,
    #[serde(other)]
    Operation,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    pub rounds: u32,
    /// In the order in which they start.
    pub jobs: Vec<Job>,
    /// The cards on the longest chain, in order.
    pub chain: Vec<String>,
    /// The rounds that the longest chain takes, which no parallelism can shorten.
    pub chain_rounds: u32,
    /// In the order in which they become known. A large plan lists only the first.
    pub unknowns: Vec<ResolvedUnknown>,
    /// The results of the checks at the end of the apply.
    pub checks: Vec<Check>,
    pub failures: Vec<Failure>,
    /// What the failures leave behind.
    pub aftermath: Vec<Reason>,
}

/// When one node runs and how it ends. Each time is a number of finished rounds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub card: Option<String>,
    /// Prose: `` create `aws_vpc.main` ``.
    pub label: String,
    /// The time at which everything that it waits for is done.
    pub ready: u32,
    pub start: u32,
    /// The same as `start` for a gate, and for what is skipped.
    pub end: u32,
    pub status: JobStatus,
    /// When the rollback of a stack starts to undo it, which takes one round.
    pub undo: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum JobStatus {
    #[default]
    Done,
    /// It fails, and the apply goes on as if it had not.
    Tolerated,
    Failed,
    /// It fails and leaves a tainted object.
    Tainted,
    Skipped,
    /// A destroy that is skipped, which leaves a deposed object.
    Deposed,
}

/// An attribute that is known only after apply.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResolvedUnknown {
    pub name: String,
    /// When it becomes known. `None` if a failure keeps it unknown.
    pub time: Option<u32>,
    /// `None` if there is no stand-in for it.
    pub value: Option<DisplayValue>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// Its key in [`PlayState::failing`].
    pub name: String,
    /// Whether the choice of [`FailurePoint`] makes a difference.
    pub has_provisioners: bool,
    pub consequences: Vec<Reason>,
}
