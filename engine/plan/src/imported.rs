//! The extra data of a plan that was read from a real tool's output.

use ecow::EcoString;
use planscope_syntax::FileId;

use crate::{Action, Change, StatedReason, Tool};

#[derive(Debug, Clone)]
pub struct ImportedFile {
    pub format: ImportFormat,
    pub file: FileId,
    /// The release of the tool, if the file names it.
    pub version: Option<EcoString>,
    pub caveats: Vec<Caveat>,
    /// What the refresh found changed outside the tool: updates and deletions that have happened already.
    pub drift: Vec<Change>,
    pub deferred: Vec<Deferred>,
    /// What happened, if the file is the log of an apply.
    pub replay: Option<crate::Replay>,
    /// Whether the file says which variables are sensitive. If not, all are masked.
    pub declares_variables: bool,
}

impl ImportedFile {
    pub fn new(format: ImportFormat, file: FileId) -> Self {
        Self {
            format,
            file,
            version: None,
            caveats: Vec::new(),
            drift: Vec::new(),
            deferred: Vec::new(),
            replay: None,
            declares_variables: false,
        }
    }

    /// Whether the file or its source says what waits for what.
    pub fn has_order(&self) -> bool {
        !self.has(CaveatKind::NoOrder)
    }

    /// False for a state or a graph, which say only what exists.
    pub fn lists_changes(&self) -> bool {
        !matches!(self.format, ImportFormat::State | ImportFormat::Dot)
    }

    pub(crate) fn lists_unchanged(&self) -> bool {
        matches!(self.format, ImportFormat::PlanJson | ImportFormat::State) && !self.has(CaveatKind::Errored)
    }

    pub fn has(&self, kind: CaveatKind) -> bool {
        self.caveats.iter().any(|caveat| caveat.kind == kind)
    }

    /// Such as "a plan in JSON from OpenTofu 1.11.5".
    pub fn taken_for(&self, tool: Tool) -> String {
        let phrase = self.format.phrase();
        self.version.as_ref().map_or(phrase.to_owned(), |version| format!("{phrase} from {tool:?} {version}"))
    }
}

impl Change {
    /// The predicate of a sentence about an entry of [`ImportedFile::drift`], such as "has moved".
    pub fn drift_words(&self) -> &'static str {
        match self.action {
            Action::Delete => "has been deleted",
            Action::NoOp if self.previous_address.is_some() => "has moved",
            _ => "has changed",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportFormat {
    PlanJson,
    PlanLog,
    ApplyLog,
    PlanText,
    State,
    Dot,
    ChangeSet,
    /// A saved plan file. It is recognized so as to give advice, but cannot be read.
    BinaryPlan,
}

impl ImportFormat {
    /// A stable name for the machine-readable formats.
    pub fn name(self) -> &'static str {
        match self {
            Self::PlanJson => "plan_json",
            Self::PlanLog => "plan_log",
            Self::ApplyLog => "apply_log",
            Self::PlanText => "plan_text",
            Self::State => "state",
            Self::Dot => "dot",
            Self::ChangeSet => "change_set",
            Self::BinaryPlan => "binary_plan",
        }
    }

    /// The phrase that completes "It was read as …".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::PlanJson => "a plan in JSON",
            Self::PlanLog => "the log of a plan",
            Self::ApplyLog => "the log of an apply",
            Self::PlanText => "the text of a plan",
            Self::State => "a state file",
            Self::Dot => "a dependency graph",
            Self::ChangeSet => "a change set",
            Self::BinaryPlan => "a binary plan",
        }
    }
}

/// A limit on what an imported file can tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caveat {
    pub kind: CaveatKind,
    /// Prose.
    pub sentence: EcoString,
}

impl Caveat {
    pub fn new(kind: CaveatKind, sentence: impl Into<EcoString>) -> Self {
        Self { kind, sentence: sentence.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CaveatKind {
    /// The order was rebuilt from plan JSON's `configuration`, which leaves some references out.
    EdgesMayBeMissing,
    /// A change set names a reference only where that causes a change.
    ChangeSetEdges,
    NoOrder,
    NoValues,
    NoChanges,
    OnlyOrder,
    ValuesHidden,
    /// The file is cut short, or the plan covers only part of the configuration.
    Incomplete,
    /// The real run failed part way.
    Errored,
    SeveralPlans,
    /// The file has an address more than once.
    Repeated,
    /// The file shows that an operation started, and no plan for it.
    OnlyStarted,
    /// The file does not say which half of a replacement goes first.
    ReplacementOrder,
    DestroyOrder,
    SourceIsPartial,
    UnmarkedSecrets,
    NestedStacks,
    MadeByPlanscope,
}

impl CaveatKind {
    /// Its name in machine-readable output.
    pub fn name(self) -> &'static str {
        match self {
            Self::EdgesMayBeMissing | Self::ChangeSetEdges => "edges_may_be_missing",
            Self::NoOrder => "no_order",
            Self::NoValues => "no_values",
            Self::NoChanges => "no_changes",
            Self::OnlyOrder => "only_order",
            Self::ValuesHidden => "values_hidden",
            Self::Incomplete => "incomplete",
            Self::Errored => "errored",
            Self::SeveralPlans => "several_plans",
            Self::Repeated => "repeated",
            Self::OnlyStarted => "only_started",
            Self::ReplacementOrder => "replacement_order",
            Self::DestroyOrder => "destroy_order",
            Self::SourceIsPartial => "source_is_partial",
            Self::UnmarkedSecrets => "unmarked_secrets",
            Self::NestedStacks => "nested_stacks",
            Self::MadeByPlanscope => "made_by_planscope",
        }
    }
}

/// A change that is put off to a later plan.
#[derive(Debug, Clone)]
pub struct Deferred {
    /// Its address may have `[*]` for keys that are not known yet.
    pub change: Change,
    /// The file's own word, such as `instance_count_unknown`.
    pub reason: EcoString,
}

impl Deferred {
    pub fn sentence(&self) -> String {
        match self.reason.as_str() {
            "instance_count_unknown" => "Its count or for_each is not known yet.".into(),
            "resource_config_unknown" => "Its provider cannot plan it until its arguments are known.".into(),
            "provider_config_unknown" => "The configuration of its provider is not known yet.".into(),
            "absent_prereq" => "Something that it needs does not exist yet.".into(),
            "deferred_prereq" => "It depends on something that is deferred.".into(),
            word => StatedReason::Unfamiliar(word.into()).sentence(),
        }
    }
}
