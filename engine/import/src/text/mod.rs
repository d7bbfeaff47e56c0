//! Reads the text that `plan`, `apply` and `show` print, from Terraform 0.12 on.
//!
//! Lines that are not part of a plan are skipped. The counts on the plan's summary line then reveal whether a
//! change was lost.

mod body;
mod change;
mod cursor;
mod diagnostics;
mod headline;
mod row;
mod sides;
pub(crate) mod trim;

use planscope_plan::{CaveatKind, Flavor, ImportFormat, Mode, Operation, ReplayedRun, Totals};
use planscope_syntax::{Diagnostic, FileId, Severity, Span};
use planscope_workspace::detect::transcript::Line;

use self::cursor::Cursor;
use self::headline::{BlockHeader, split_address};
use crate::InputFile;
use crate::builder::{NO_VALUES, PlanBuilder};
use crate::merge::merge;
use crate::printed::{PrintedPlan, skipped_warning, started_run};

pub(crate) fn read(input: InputFile<'_>) -> PlanBuilder {
    let (mut plans, mut lacks_values) = (Vec::new(), false);
    for lines in input.units() {
        let mut reader = TextReader::new(&lines, input.file);
        reader.run();
        lacks_values |= reader.lacks_values;
        plans.append(&mut reader.plans);
    }
    let mut diffs = plans.iter().flat_map(|it| &it.entries).flat_map(|it| &it.change.stated_diff);
    let has_diffs = diffs.any(|diff| !diff.is_empty());
    let mut builder = merge(plans, ImportFormat::PlanText, input);
    if has_diffs {
        let sentence =
            "A plan's text leaves out unchanged resources, most unchanged attributes, and sensitive values.";
        builder.add_caveat(CaveatKind::ValuesHidden, sentence);
    } else if lacks_values || !builder.entries.is_empty() {
        builder.add_caveat(CaveatKind::NoValues, NO_VALUES);
    }
    builder
}

/// Reads the lines of one unit: a Terragrunt unit, or the whole file if it has none.
struct TextReader<'a> {
    cursor: Cursor<'a>,
    plans: Vec<PrintedPlan>,
    printed: PrintedPlan,
    stage: PlanProgress,
    is_in_drift: bool,
    /// Whether some change has a headline but no diff.
    lacks_values: bool,
    /// The lines inside the current plan's changes that were not understood.
    unread: Vec<Span>,
    /// The first line of each diff that has no headline.
    headless: Vec<Span>,
}

/// How far the current plan has been read.
#[derive(Clone, Copy, PartialEq)]
enum PlanProgress {
    Before,
    /// Holds the span of the plan's latest line.
    Open(Span),
    Ended,
}

/// What one step of the reader consumed.
enum Consumed {
    Change,
    Problem,
    Totals,
    /// Any other line. "Changes to Outputs:" also consumes the rows under it.
    Prose,
}

impl<'a> TextReader<'a> {
    fn new(lines: &'a [Line<'a>], file: FileId) -> Self {
        let name = lines.first().map_or("", |line| &line.unit).into();
        Self {
            cursor: Cursor::new(lines, file),
            plans: Vec::new(),
            printed: PrintedPlan { name, ..PrintedPlan::default() },
            stage: PlanProgress::Before,
            is_in_drift: false,
            lacks_values: false,
            unread: Vec::new(),
            headless: Vec::new(),
        }
    }

    fn run(&mut self) {
        while let Some(line) = self.cursor.peek() {
            self.step(line);
        }
        self.end_plan();
    }

    /// Consumes whatever starts with `line`, which is at the cursor.
    fn step(&mut self, line: &str) -> Consumed {
        if line.starts_with("# ") && self.take_change().is_some() {
            if self.stage != PlanProgress::Ended {
                self.stage = PlanProgress::Open(self.cursor.last_span());
            }
            Consumed::Change
        } else if let Some(problem) = diagnostics::take(&mut self.cursor) {
            self.printed.diagnostics.push(problem);
            Consumed::Problem
        } else if let Some(totals) = line
            .starts_with("Plan: ")
            .then(|| self.cursor.take(totals, |next| next.contains("Plan: ") || totals(line).is_some()).ok())
            .flatten()
        {
            self.take_totals(totals);
            Consumed::Totals
        } else {
            self.cursor.at += 1;
            self.read_prose(line);
            Consumed::Prose
        }
    }

    fn take_totals(&mut self, totals: Totals) {
        self.begin_unless_open();
        self.printed.totals = Some((totals, self.cursor.last_span()));
        // A pull-request comment may give the counts above the plan, where they do not end it.
        if self.stage != PlanProgress::Before {
            self.stage = PlanProgress::Ended;
        }
    }

    fn read_prose(&mut self, line: &str) {
        let span = self.cursor.last_span();
        let flavor = [("Terraform ", Flavor::Terraform), ("OpenTofu ", Flavor::OpenTofu)]
            .into_iter()
            .find_map(|(name, flavor)| Some((flavor, line.strip_prefix(name)?)));
        let after_name = flavor.map_or("", |(_, after_name)| after_name);
        if let Some(name) = atlantis_project(line) {
            self.end_plan();
            self.printed.name = name.into();
        } else if ["will perform the", "planned the following", "used the selected"]
            .iter()
            .any(|it| after_name.starts_with(it))
        {
            if !self.printed.entries.is_empty() {
                self.end_plan();
            }
            self.begin_unless_open();
            (self.stage, self.is_in_drift) = (PlanProgress::Open(span), false);
        } else if after_name.starts_with("detected the following changes") {
            self.begin_unless_open();
            (self.stage, self.is_in_drift) = (PlanProgress::Open(span), true);
        } else if line == "Changes to Outputs:" {
            if !self.printed.outputs.is_empty() {
                self.end_plan();
            }
            if self.printed.entries.is_empty() {
                self.stage = PlanProgress::Ended;
            }
            self.take_outputs();
            if self.printed.outputs.is_empty() {
                self.printed.stops_at = Some(span);
            }
        } else if line.starts_with("No changes. ") || line.starts_with("This is a refresh-only plan") {
            if self.printed.entries.is_empty() {
                self.stage = PlanProgress::Ended;
            }
        } else if let Some(version) =
            after_name.strip_prefix('v').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        {
            self.printed.version = version.split(' ').next().map(Into::into);
        } else if BlockHeader::parse(line).is_some_and(|header| header.action.is_some()) {
            self.headless.push(span);
        } else {
            self.printed.runs.extend(started(line, span));
        }
        if let Some((flavor, _)) =
            flavor.filter(|_| after_name.contains("the following") || after_name.starts_with("has c"))
        {
            self.printed.flavor = Some(flavor);
        }
        if line.starts_with("This is a refresh-only plan")
            || line.starts_with("No changes. Your infrastructure still")
        {
            self.printed.mode = Mode::RefreshOnly;
        } else if ["No changes. No objects need", "Do you really want to destroy", "Destroy complete!"]
            .iter()
            .any(|it| line.starts_with(it))
        {
            self.printed.mode = Mode::Destroy;
        }
    }

    /// Starts a new plan if the current one has ended.
    fn begin_unless_open(&mut self) {
        if self.stage == PlanProgress::Ended {
            self.end_plan();
        }
    }

    fn end_plan(&mut self) {
        let next = PrintedPlan { name: self.printed.name.clone(), ..PrintedPlan::default() };
        let mut printed = std::mem::replace(&mut self.printed, next);
        if let PlanProgress::Open(last) = self.stage
            && printed.totals.is_none()
            && !printed.has_errors()
        {
            printed.stops_at.get_or_insert(last);
        }
        let (summary, unread) = ("Part of the plan was not understood", std::mem::take(&mut self.unread));
        let detail = "This was passed over, so a change may lack some of its attributes.";
        printed.diagnostics.extend(skipped_warning(&unread, summary, detail, "more places"));
        if let Some(&first) = std::mem::take(&mut self.headless).first() {
            let detail = "Only the line \"# ADDRESS will be …\" above a diff tells its module and its key, so each \
                          diff that lacks one is passed over.";
            // If nothing else was read, a mere warning would make the plan look empty.
            let severity = if printed.is_empty() { Severity::Error } else { Severity::Warning };
            let problem = Diagnostic::error("A change without its headline", detail).at(first);
            let problem = problem.with_hint("Copy the output with its # lines, from the raw log.");
            printed.diagnostics.push(Diagnostic { severity, ..problem });
        }
        (self.stage, self.is_in_drift) = (PlanProgress::Before, false);
        self.plans.push(printed);
    }
}

/// Parses `Plan: 1 to import, 2 to add, 0 to change, 0 to destroy.`
fn totals(line: &str) -> Option<Totals> {
    let mut counts = line.trim().strip_prefix("Plan: ")?.split([',', '.']).map(str::trim);
    let mut totals = Totals::default();
    loop {
        let (count, verb) = counts.next()?.split_once(" to ")?;
        let count = count.parse().ok()?;
        match verb {
            "import" => totals.import = count,
            "add" => totals.add = count,
            "change" => totals.change = count,
            "destroy" => return Some(Totals { remove: count, ..totals }),
            _ => {}
        }
    }
}

/// The name in a heading such as ``### 1. project: `web` dir: `live/web` workspace: `default` ``.
fn atlantis_project(line: &str) -> Option<String> {
    let field = |name: &str| line.split_once(name)?.1.trim_start_matches('`').split(['`', ' ']).next();
    let (folder, workspace) = (field("dir: ")?, field(" workspace: ")?);
    let in_workspace =
        || if workspace == "default" { folder.to_owned() } else { format!("{folder}/{workspace}") };
    Some(field("project: ").map_or_else(in_workspace, String::from))
}

/// Parses a progress line of an apply, such as `aws_vpc.main: Creating...`.
fn started(line: &str, span: Span) -> Option<ReplayedRun> {
    let (address, rest) = split_address(line);
    let rest = rest
        .strip_prefix("(deposed object ")
        .and_then(|it| it.split_once(' '))
        .map_or(rest, |(_, rest)| rest);
    let operation = match rest.split_once("...")?.0 {
        "Creating" => Operation::Create,
        "Modifying" => Operation::Update,
        "Destroying" => Operation::Destroy,
        _ => return None,
    };
    Some(started_run(address.trim_end_matches(':'), Some(operation), 0, span))
}
