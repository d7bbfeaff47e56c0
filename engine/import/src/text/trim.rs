//! What is shared of a printed plan: the lines that the reader takes something from.

use std::ops::Range;

use planscope_plan::Operation;
use planscope_syntax::{Diagnostic, FileId};
use planscope_workspace::detect::transcript::{self, Line};

use super::cursor::{Reading, continuation};
use super::{Reader, Step, atlantis_project};
use crate::Input;
use crate::trim::Transcript;

/// Stands for lines within a change that were not understood, of which the reader warns.
const UNREAD: &str = "      ... lines that were not understood ...";
/// One of these is in each line of the tools' own remarks on sensitive values.
const IN_REMARKS: [&str; 4] = ["sensitive", "unchanged", "after applying this change", "not be displayed"];

pub(crate) fn trimmed(input: Input<'_>) -> String {
    let mut transcript = Transcript::default();
    for lines in transcript::by_unit(transcript::lines(input.text)) {
        transcript.add(&lines, kept_parts(&lines, input.file));
    }
    transcript.text()
}

/// Runs the reader over one unit. Each part has its offset in the file.
fn kept_parts<'a>(lines: &'a [Line<'a>], file: FileId) -> Vec<(usize, String)> {
    let (mut reader, mut parts) = (Reader::new(lines, file), Vec::new());
    reader.cursor.readings = Some(Vec::new());
    while let Some(line) = reader.cursor.peek() {
        let (first, before) = (reader.cursor.at, reader.progress());
        let (runs, version) = (reader.report.runs.len(), reader.report.version.clone());
        let step = reader.step(line);
        let readings = reader.cursor.readings.replace(Vec::new()).unwrap_or_default();
        let taken = || copy(lines, first..reader.cursor.at.min(lines.len()), &readings);
        let report = &reader.report;
        let kept = match step {
            // Blank lines may belong to a heredoc that is cut short.
            Step::Change if report.stops_at.is_some() => Some(taken()),
            Step::Change | Step::Totals => Some(taken().trim_end().to_owned()),
            Step::Problem => report.diagnostics.last().map(boxed),
            Step::Prose if atlantis_project(line).is_some() => project_heading(line),
            Step::Prose if report.runs.len() > runs => {
                report.runs.last().map(|run| format!("{}: {}", run.address, started(run.operation)))
            }
            Step::Prose if reader.progress() == before => {
                (report.version != version).then(|| Vec::from_iter(line.split(' ').take(2)).join(" "))
            }
            // The outputs may be cut short within their last row, which is then not taken.
            Step::Prose if report.stops_at.is_some() && !report.outputs.is_empty() => {
                Some(format!("{}\n{UNREAD}", taken()))
            }
            Step::Prose => Some(taken()),
        };
        // A blank line keeps a part from being taken for the rest of the one before.
        parts.extend(kept.map(|text| (lines[first].range.start, format!("\n{text}"))));
    }
    parts
}

impl<'a> Reader<'a> {
    /// All that a sentence of the tool can alter, besides the version and the runs.
    fn progress(&self) -> impl PartialEq + use<'a> {
        let counts = [self.reports.len(), self.report.outputs.len(), self.headless.len()];
        (counts, self.stage, self.is_in_drift, self.report.tool, self.report.mode, self.report.stops_at)
    }
}

/// The lines of `range`, with wrapped ones whole again and without those that were passed over.
fn copy(lines: &[Line<'_>], range: Range<usize>, readings: &[(Range<usize>, Reading)]) -> String {
    let mut how = vec![None; range.len()];
    for (read, reading) in readings {
        for index in read.clone().filter(|index| range.contains(index)) {
            // One placeholder stands for all the lines of a place.
            let is_rest = *reading == Reading::Unread && index > read.start;
            how[index - range.start] = Some(if is_rest { Reading::Skipped } else { *reading });
        }
    }
    let mut kept: Vec<(String, Option<Reading>)> = Vec::new();
    for (index, reading) in range.zip(how) {
        let text = &*lines[index].text;
        match (reading, kept.last_mut()) {
            (Some(Reading::Continued), Some((last, _))) => last.extend(continuation(&lines[index - 1], text)),
            _ => kept.push((text.to_owned(), reading)),
        }
    }
    let kept = kept.iter().filter_map(|(text, reading)| match reading {
        Some(Reading::Unread) => Some(UNREAD),
        Some(Reading::Skipped) => None,
        Some(Reading::Remark) if !IN_REMARKS.iter().any(|words| text.contains(words)) => None,
        _ => Some(text.as_str()),
    });
    Vec::from_iter(kept).join("\n")
}

/// A message as the tools print it, without the source that they quote.
fn boxed(problem: &Diagnostic) -> String {
    let mut text = format!("{}: {}", if problem.is_error() { "Error" } else { "Warning" }, problem.summary);
    text.extend(problem.address.iter().map(|address| format!("\n\n  with {address},")));
    // Two lines of a paragraph stay apart only if one is indented, and the first has lost its indent.
    let second = problem.detail.lines().nth(1);
    let indent = if second.is_some_and(|line| !line.is_empty() && !line.starts_with(' ')) { " " } else { "" };
    text.extend(["\n\n", indent, &problem.detail]);
    let lines = text.trim_end().split('\n').map(|line| format!("│ {line}\n"));
    format!("╷\n{}╵", lines.collect::<String>())
}

fn project_heading(line: &str) -> Option<String> {
    atlantis_project(line).map(|name| format!("### project: `{name}` dir: `.` workspace: `default`"))
}

/// Without the id, which may be the secret itself.
fn started(operation: Option<Operation>) -> &'static str {
    match operation {
        Some(Operation::Create) => "Creating...",
        Some(Operation::Update) => "Modifying... [id=]",
        _ => "Destroying... [id=]",
    }
}
