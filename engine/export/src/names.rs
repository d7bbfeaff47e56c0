//! The fixed names that the machine-readable formats give to the parts of a plan.

use planscope_plan::{Action, Address, AssumptionKind, Change, ChangeReason, InstanceKey, Plan, Tool};
use planscope_syntax::{Side, Span};
use serde::Serialize;

pub(crate) const PLANSCOPE_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The name of a tool, and the release whose behaviour planscope follows.
pub(crate) fn tool(tool: Tool) -> (&'static str, &'static str) {
    match tool {
        Tool::OpenTofu => ("OpenTofu", "1.11.5"),
        Tool::Terraform => ("Terraform", "1.15.5"),
        Tool::CloudFormation => ("CloudFormation", "2010-05-15"),
    }
}

/// The release that made the plan or, if that is not known, the one that planscope follows.
pub(crate) fn version(plan: &Plan) -> &str {
    plan.imported().and_then(|imported| imported.version.as_deref()).unwrap_or(tool(plan.tool()).1)
}

/// Whether the changes are worth showing. They are when every error belongs to one instance, as
/// with `prevent_destroy`; after any other error they say little about what the user means.
pub(crate) fn shows_changes(plan: &Plan) -> bool {
    let mut errors = plan.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).peekable();
    // An imported plan's errors are those of the real run, and the changes that it printed are still valid.
    errors.peek().is_none()
        || ((!plan.capabilities().is_planned_here || errors.all(|error| error.address.is_some()))
            && plan.has_changes())
}

/// The line of totals, without its leading "Plan:".
pub(crate) fn totals(plan: &Plan) -> String {
    let totals = plan.totals();
    let mut line =
        format!("{} to add, {} to change, {} to destroy", totals.add, totals.change, totals.remove);
    if totals.import > 0 {
        line = format!("{} to import, {line}", totals.import);
    }
    if totals.forget > 0 && plan.tool() == Tool::OpenTofu {
        line += &format!(", {} to forget", totals.forget);
    }
    if !plan.invocations.is_empty() {
        line += &format!(". Actions: {} to invoke", plan.invocations.len());
    }
    line + "." + &beyond_totals(plan)
}

/// A note on blind spots to follow a count of changes, so that the count is not mistaken for everything.
pub(crate) fn beyond_totals(plan: &Plan) -> String {
    match plan.blind_spots.len() {
        0 => String::new(),
        count => format!(" Not counted: {}.", planscope_vocabulary::counted(count, "blind spot")),
    }
}

/// Like [`Action::log_name`], but a no-op is called "move" or "import" if it is one.
pub(crate) fn change_word(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp if change.previous_address.is_some() => "move",
        Action::NoOp if change.importing.is_some() => "import",
        action => action.log_name(),
    }
}

/// The reason to write for a change. The formats have none for opening an ephemeral resource or for an unknown
/// action.
pub(crate) fn stated_reason(change: &Change) -> Option<&ChangeReason> {
    change.reason.as_ref().filter(|_| !matches!(change.action, Action::Open | Action::Unknown))
}

pub(crate) fn assumption_kind(kind: AssumptionKind) -> &'static str {
    match kind {
        AssumptionKind::Variable => "variable",
        AssumptionKind::DataSource => "data_source",
        AssumptionKind::Module => "module",
        AssumptionKind::Missing => "missing",
        AssumptionKind::Import => "import",
        AssumptionKind::Existing => "existing",
        AssumptionKind::Function => "function",
        AssumptionKind::File | AssumptionKind::OutsideFile | AssumptionKind::UnfetchedFile => "file",
        AssumptionKind::Stack(kind) => kind.name(),
        AssumptionKind::Provider => "provider",
    }
}

/// An instance key as JSON has it: a number or a string.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Key<'a> {
    Index(u64),
    Name(&'a str),
}

impl<'a> Key<'a> {
    pub(crate) fn of(address: &'a Address) -> Option<Self> {
        match address.key() {
            InstanceKey::None => None,
            InstanceKey::Int(index) => Some(Self::Index((*index).into())),
            InstanceKey::String(name) => Some(Self::Name(name)),
        }
    }
}

/// A range of source text, in the shape of a diagnostic's `range`.
#[derive(Serialize)]
pub(crate) struct Range<'a> {
    pub(crate) filename: &'a str,
    pub(crate) start: Point,
    end: Point,
    /// The file belongs to the Before configuration or the state.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    before: bool,
}

#[derive(Serialize)]
pub(crate) struct Point {
    pub(crate) line: u32,
    column: u32,
    byte: u32,
}

impl<'a> Range<'a> {
    pub(crate) fn of(plan: &'a Plan, span: Option<Span>) -> Option<Self> {
        let span = span?;
        let source = plan.sources.get(span.file)?;
        let point = |byte| {
            let position = source.position(byte);
            Point { line: position.line, column: position.column, byte }
        };
        let before = source.side == Side::Before;
        Some(Self { filename: &source.path, start: point(span.start), end: point(span.end), before })
    }
}

/// Such as `main.tf:3`, or `Before main.tf:3`.
impl std::fmt::Display for Range<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}:{}", if self.before { "Before " } else { "" }, self.filename, self.start.line)
    }
}
