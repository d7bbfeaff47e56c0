//! The text that `plan`, `apply` and `show` print, from Terraform 0.12 on.
//!
//! Whatever is not part of a plan is passed over. The counts on its last line then tell whether that
//! lost a change.

mod body;
mod change;
mod cursor;
mod headline;
mod problems;
mod projection;
mod row;
pub(crate) mod trim;

use planscope_plan::{Caveat, Ending, ImportFormat, Mode, Operation, Run, Tool, Totals};
use planscope_syntax::{Diagnostic, FileId, Severity, Span};
use planscope_workspace::detect::transcript::{self, Line};

use self::cursor::Cursor;
use self::headline::{Header, split_address};
pub(crate) use self::projection::diff;
use crate::Input;
use crate::draft::Draft;
use crate::report::{self, Report};

pub(crate) fn read(input: Input<'_>) -> Draft {
    let (mut reports, mut lacks_values) = (Vec::new(), false);
    for lines in transcript::by_unit(transcript::lines(input.text)) {
        let mut reader = Reader::new(&lines, input.file);
        reader.run();
        lacks_values |= reader.lacks_values;
        reports.append(&mut reader.reports);
    }
    let has_diffs = reports
        .iter()
        .flat_map(|it| &it.entries)
        .any(|it| it.change.stated_diff.as_ref().is_some_and(|diff| !diff.is_empty()));
    let mut draft = report::gather(reports, ImportFormat::PlanText, input);
    if has_diffs {
        let sentence =
            "A plan's text leaves out unchanged resources, most unchanged attributes, and sensitive values.";
        report::caveat(&mut draft, "values_hidden", sentence);
    } else if lacks_values || !draft.entries.is_empty() {
        draft.imported.caveats.push(Caveat::NoValues);
    }
    draft
}

/// Reads the lines of one unit.
struct Reader<'a> {
    cursor: Cursor<'a>,
    reports: Vec<Report>,
    report: Report,
    stage: Stage,
    is_in_drift: bool,
    /// Whether some change is only a headline.
    lacks_values: bool,
    /// The lines inside the report's changes that were not understood.
    unread: Vec<Span>,
    /// The first line of each diff that has no headline.
    headless: Vec<Span>,
}

/// How far the current report has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Before,
    /// With the last line that was part of it.
    Open(Span),
    Ended,
}

/// What one step of the reader took.
enum Step {
    Change,
    Problem,
    Totals,
    /// Any other line. The heading of the outputs takes those with it.
    Prose,
}

impl<'a> Reader<'a> {
    fn new(lines: &'a [Line<'a>], file: FileId) -> Self {
        let name = lines.first().map_or("", |line| &line.unit).into();
        Self {
            cursor: Cursor::new(lines, file),
            reports: Vec::new(),
            report: Report { name, ..Report::default() },
            stage: Stage::Before,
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
        self.end_report();
    }

    /// Takes whatever starts with `line`, which is at the cursor.
    fn step(&mut self, line: &str) -> Step {
        if line.starts_with("# ") && self.take_change().is_some() {
            if self.stage != Stage::Ended {
                self.stage = Stage::Open(self.cursor.last_span());
            }
            Step::Change
        } else if let Some(problem) = problems::take(&mut self.cursor) {
            self.report.diagnostics.push(problem);
            Step::Problem
        } else if let Some(totals) = line
            .starts_with("Plan: ")
            .then(|| self.cursor.take(totals, |next| next.contains("Plan: ") || totals(line).is_some()).ok())
            .flatten()
        {
            self.take_totals(totals);
            Step::Totals
        } else {
            self.cursor.at += 1;
            self.prose(line);
            Step::Prose
        }
    }

    fn take_totals(&mut self, totals: Totals) {
        if self.stage == Stage::Ended {
            self.end_report();
        }
        self.report.totals = Some((totals, self.cursor.last_span()));
        // A comment may give the counts above the plan.
        if self.stage != Stage::Before {
            self.stage = Stage::Ended;
        }
    }

    fn prose(&mut self, line: &str) {
        let span = self.cursor.last_span();
        let tool = [("Terraform ", Tool::Terraform), ("OpenTofu ", Tool::OpenTofu)]
            .into_iter()
            .find_map(|(name, tool)| Some((tool, line.strip_prefix(name)?)));
        let said = tool.map_or("", |(_, said)| said);
        if let Some(name) = atlantis_project(line) {
            self.end_report();
            self.report.name = name.into();
        } else if ["will perform the", "planned the following", "used the selected"]
            .iter()
            .any(|it| said.starts_with(it))
        {
            if !self.report.entries.is_empty() {
                self.end_report();
            }
            self.begin_unless_open();
            (self.stage, self.is_in_drift) = (Stage::Open(span), false);
        } else if said.starts_with("detected the following changes") {
            self.begin_unless_open();
            (self.stage, self.is_in_drift) = (Stage::Open(span), true);
        } else if line == "Changes to Outputs:" {
            if !self.report.outputs.is_empty() {
                self.end_report();
            }
            if self.report.entries.is_empty() {
                self.stage = Stage::Ended;
            }
            self.take_outputs();
            if self.report.outputs.is_empty() {
                self.report.stops_at = Some(span);
            }
        } else if line.starts_with("No changes. ") || line.starts_with("This is a refresh-only plan") {
            if self.report.entries.is_empty() {
                self.stage = Stage::Ended;
            }
        } else if let Some(version) =
            said.strip_prefix('v').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        {
            self.report.version = version.split(' ').next().map(Into::into);
        } else if Header::parse(line).is_some_and(|header| header.action().is_some()) {
            self.headless.push(span);
        } else {
            self.report.runs.extend(started(line, span));
        }
        if let Some((tool, _)) = tool.filter(|_| said.contains("the following") || said.starts_with("has c"))
        {
            self.report.tool = Some(tool);
        }
        if line.starts_with("This is a refresh-only plan")
            || line.starts_with("No changes. Your infrastructure still")
        {
            self.report.mode = Mode::RefreshOnly;
        } else if ["No changes. No objects need", "Do you really want to destroy", "Destroy complete!"]
            .iter()
            .any(|it| line.starts_with(it))
        {
            self.report.mode = Mode::Destroy;
        }
    }

    /// What follows the end of a plan belongs to the next.
    fn begin_unless_open(&mut self) {
        if self.stage == Stage::Ended {
            self.end_report();
        }
    }

    fn end_report(&mut self) {
        let next = Report { name: self.report.name.clone(), ..Report::default() };
        let mut report = std::mem::replace(&mut self.report, next);
        if let Stage::Open(last) = self.stage
            && report.totals.is_none()
            && !report.has_errors()
        {
            report.stops_at.get_or_insert(last);
        }
        if let [first, others @ ..] = &std::mem::take(&mut self.unread)[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" So were {} more places.", others.len())
            };
            let detail = format!("This was passed over, so a change may lack some of its attributes.{more}");
            report
                .diagnostics
                .push(Diagnostic::warning("Part of the plan was not understood", detail).at(*first));
        }
        if let Some(&first) = std::mem::take(&mut self.headless).first() {
            let detail = "Only the line \"# ADDRESS will be …\" above a diff tells its module and its key, so each \
                          diff that lacks one is passed over.";
            // With nothing else to show, a warning would leave the plan looking empty.
            let severity = if report.is_empty() { Severity::Error } else { Severity::Warning };
            let problem = Diagnostic::error("A change without its headline", detail).at(first);
            let problem = problem.with_hint("Copy the output with its # lines, from the raw log.");
            report.diagnostics.push(Diagnostic { severity, ..problem });
        }
        (self.stage, self.is_in_drift) = (Stage::Before, false);
        self.reports.push(report);
    }
}

/// `Plan: 1 to import, 2 to add, 0 to change, 0 to destroy.`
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

/// An apply's `aws_vpc.main: Creating...`
fn started(line: &str, span: Span) -> Option<Run> {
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
    let address = address.trim_end_matches(':').into();
    Some(Run { address, operation: Some(operation), start: 0, end: 0, ending: Ending::Unseen, span })
}
