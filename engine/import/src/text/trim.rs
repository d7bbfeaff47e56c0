//! Trims a plan's text for sharing, by keeping only the lines that the reader uses.

use std::ops::Range;

use planscope_plan::Operation;
use planscope_syntax::{Diagnostic, FileId};
use planscope_workspace::detect::transcript::Line;

use super::cursor::{LineUse, continuation};
use super::{Consumed, TextReader, atlantis_project};
use crate::InputFile;
use crate::trim::TrimmedTranscript;

/// Replaces the lines of a change that were not understood, so that the reader still warns of them.
const UNREAD: &str = "      ... lines that were not understood ...";
/// Every comment that the tools print about a sensitive value contains one of these. Other comments are dropped.
const SENSITIVITY_WORDS: [&str; 4] =
    ["sensitive", "unchanged", "after applying this change", "not be displayed"];

pub(crate) fn trimmed(input: InputFile<'_>) -> String {
    let mut transcript = TrimmedTranscript::default();
    for lines in input.units() {
        transcript.add(&lines, kept_parts(&lines, input.file));
    }
    transcript.text()
}

/// Runs the reader over one unit, and returns each part that it used with its offset in the file.
fn kept_parts<'a>(lines: &'a [Line<'a>], file: FileId) -> Vec<(usize, String)> {
    let (mut reader, mut parts) = (TextReader::new(lines, file), Vec::new());
    reader.cursor.line_uses = Some(Vec::new());
    while let Some(line) = reader.cursor.peek() {
        let (first, before) = (reader.cursor.at, reader.progress());
        let (runs, version) = (reader.printed.runs.len(), reader.printed.version.clone());
        let step = reader.step(line);
        let line_uses = reader.cursor.line_uses.replace(Vec::new()).unwrap_or_default();
        let taken = || copy(lines, first..reader.cursor.at.min(lines.len()), &line_uses);
        let (printed, project) = (&reader.printed, atlantis_project(line));
        let kept = match step {
            // Trailing blank lines are kept, because they may belong to a truncated heredoc.
            Consumed::Change if printed.stops_at.is_some() => Some(taken()),
            Consumed::Change | Consumed::Totals => Some(taken().trim_end().to_owned()),
            Consumed::Problem => printed.diagnostics.last().map(boxed),
            Consumed::Prose if project.is_some() => {
                project.map(|name| format!("### project: `{name}` dir: `.` workspace: `default`"))
            }
            Consumed::Prose if printed.runs.len() > runs => {
                printed.runs.last().map(|run| format!("{}: {}", run.address, started(run.operation)))
            }
            Consumed::Prose if reader.progress() == before => {
                (printed.version != version).then(|| Vec::from_iter(line.split(' ').take(2)).join(" "))
            }
            // If the last output is truncated its row was not consumed, so a placeholder stands for it.
            Consumed::Prose if printed.stops_at.is_some() && !printed.outputs.is_empty() => {
                Some(format!("{}\n{UNREAD}", taken()))
            }
            Consumed::Prose => Some(taken()),
        };
        // A blank line keeps each part from being read as a continuation of the one before.
        parts.extend(kept.map(|text| (lines[first].range.start, format!("\n{text}"))));
    }
    parts
}

impl<'a> TextReader<'a> {
    /// The state that a line of prose can change, besides the version and the runs. A line that changes none is
    /// dropped.
    fn progress(&self) -> impl PartialEq + use<'a> {
        let counts = [self.plans.len(), self.printed.outputs.len(), self.headless.len()];
        (counts, self.stage, self.is_in_drift, self.printed.flavor, self.printed.mode, self.printed.stops_at)
    }
}

/// The lines of `range`, with wrapped lines rejoined and skipped lines removed.
fn copy(lines: &[Line<'_>], range: Range<usize>, line_uses: &[(Range<usize>, LineUse)]) -> String {
    let mut how = vec![None; range.len()];
    for (read, line_use) in line_uses {
        for index in read.clone().filter(|index| range.contains(index)) {
            // One placeholder stands for a whole range of unread lines.
            let is_rest = *line_use == LineUse::Unread && index > read.start;
            how[index - range.start] = Some(if is_rest { LineUse::Skipped } else { *line_use });
        }
    }
    let mut kept: Vec<(String, Option<LineUse>)> = Vec::new();
    for (index, line_use) in range.zip(how) {
        let text = &*lines[index].text;
        match (line_use, kept.last_mut()) {
            (Some(LineUse::Continued), Some((last, _))) => last.extend(continuation(&lines[index - 1], text)),
            _ => kept.push((text.to_owned(), line_use)),
        }
    }
    let kept = kept.iter().filter_map(|(text, line_use)| match line_use {
        Some(LineUse::Unread) => Some(UNREAD),
        Some(LineUse::Skipped) => None,
        Some(LineUse::Comment) if !SENSITIVITY_WORDS.iter().any(|words| text.contains(words)) => None,
        _ => Some(text.as_str()),
    });
    Vec::from_iter(kept).join("\n")
}

/// Prints a diagnostic in a box as the tools do, but without the source code that they quote.
fn boxed(problem: &Diagnostic) -> String {
    let mut text = format!("{}: {}", if problem.is_error() { "Error" } else { "Warning" }, problem.summary);
    text.extend(problem.address.iter().map(|address| format!("\n\n  with {address},")));
    // The reader rejoins two lines unless one is indented, and the first line lost its indent when it was read.
    let second = problem.detail.lines().nth(1);
    let indent = if second.is_some_and(|line| !line.is_empty() && !line.starts_with(' ')) { " " } else { "" };
    text.extend(["\n\n", indent, &problem.detail]);
    let lines = text.trim_end().split('\n').map(|line| format!("│ {line}\n"));
    format!("╷\n{}╵", lines.collect::<String>())
}

/// The progress message of an operation. The id is left out, because it may be a secret.
fn started(operation: Option<Operation>) -> &'static str {
    match operation {
        Some(Operation::Create) => "Creating...",
        Some(Operation::Update) => "Modifying... [id=]",
        _ => "Destroying... [id=]",
    }
}
