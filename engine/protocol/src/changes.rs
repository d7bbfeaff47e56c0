use serde::{Deserialize, Serialize};

use crate::{Action, Reason, SourceRange, UnknownRef};

/// The plan as a list.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Instances and action invocations.
    pub resources: Vec<Change>,
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub address: String,
    /// The id of the card that stands for it, which may be a fold. Its address if it has no card.
    pub node: String,
    pub action: Action,
    /// Prose: the reason for the action, in one sentence.
    pub reason: Option<String>,
    /// Whether it "may replace" only because its provider has no pack. A report does not count that as destructive.
    pub lacks_only_a_pack: bool,
    /// What a change set says besides the action, such as the type and `Replacement: True`.
    pub labels: Vec<String>,
    pub moved_from: Option<String>,
    pub import_id: Option<String>,
    /// The configuration generated for an import that has none.
    pub generated_config: Option<String>,
    pub diff: Vec<DiffLine>,
    pub place: Option<SourceRange>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputChange {
    pub name: String,
    pub action: Action,
    /// Starts with a line that bears the output's name.
    pub diff: Vec<DiffLine>,
    pub place: Option<SourceRange>,
}

/// A check block, or another object with conditions.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub address: String,
    /// The id of its card, or its address if it has none.
    pub node: String,
    pub status: CheckStatus,
    /// The message of each assertion that failed, or why the result is not known yet.
    pub messages: Vec<Reason>,
    pub place: Option<SourceRange>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckStatus {
    Pass,
    Fail,
    #[default]
    Unknown,
}

/// One row of an attribute diff. A row with no value heads the deeper rows that follow it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub depth: u16,
    pub kind: DiffKind,
    /// An attribute, a key or an index. Empty for an element of a set.
    pub name: String,
    pub before: Option<DisplayValue>,
    /// The new value. An unchanged row has only this one.
    pub after: Option<DisplayValue>,
    pub forcing: Forcing,
    /// Whether the row tells which element a changed row belongs to, and so is shown although it is unchanged.
    pub is_key: bool,
    /// How to ask why the new value is unknown, if it is or holds an unknown.
    pub unknown: Option<UnknownRef>,
    /// The argument that sets it.
    pub place: Option<SourceRange>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffKind {
    Added,
    Removed,
    Changed,
    /// Hidden until asked for.
    #[default]
    Unchanged,
}

/// Whether a changed attribute forces replacement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Forcing {
    #[default]
    No,
    Maybe,
    Yes,
}

/// A value as it may appear on screen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DisplayValue {
    pub kind: DisplayKind,
    /// HCL, perhaps of several lines. Empty for an unknown or sensitive value.
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DisplayKind {
    #[default]
    Known,
    /// A stand-in for what is not known here, or computed from one.
    Assumed,
    KnownAfterApply,
    Sensitive,
}
