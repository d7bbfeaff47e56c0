//! Reads the output of the real tools into a plan: plan JSON, plan text, logs, states, graphs and change sets.
//!
//! The format is detected from the content. Its reader fills a `PlanBuilder`, which then adds the graphs.

#![doc(hidden)]

mod builder;
mod change_set;
mod dot;
mod entry;
mod flavor;
mod garbled;
mod json;
mod log;
mod masking;
mod merge;
mod ordering;
mod printed;
mod raw;
mod state;
mod text;
mod trim;
mod unordered;
mod unsupported;

use std::ops::Range;

use planscope_plan::{FrontEnd, ImportFormat, ImportedFile, Plan};
use planscope_syntax::{Diagnostic, FileId, Side, Sources, Span};
use planscope_workspace::File;
use planscope_workspace::detect::transcript::{self, Joined, Line};
use planscope_workspace::detect::{OutputKind, detect, document_start, uncovered};

use crate::builder::PlanBuilder;
pub use crate::masking::{mask_by_schema, mask_copies};
pub use crate::ordering::Graphs;
use crate::raw::JsonResult;

/// Reads what a real tool wrote. Problems are reported in the plan's diagnostics.
pub fn read_output(side: Side, file: File, graphs: Graphs<'_>) -> Plan {
    let mut sources = Sources::default();
    let file = sources.add(side, &file.path, file.text);
    let text = sources.get(file).map_or("", |source| source.text());
    let kind = detect(text);
    match read(InputFile { file, text }, kind) {
        Ok(mut builder) => {
            let garbled = garbled::warning(InputFile { file, text });
            builder.plan.sources = sources;
            ordering::add_graphs(&mut builder, graphs);
            builder.plan.diagnostics.extend(garbled);
            builder.finish()
        }
        Err(error) => {
            let front_end = kind.map_or_else(FrontEnd::default, |kind| {
                FrontEnd::default().read_from(ImportedFile::new(format_of(kind), file))
            });
            Plan { sources, diagnostics: vec![error], has_syntax_errors: true, front_end, ..Plan::default() }
        }
    }
}

/// The file that `plan` was read from, reduced to what is needed to show the same changes in the same order. `None`
/// if the file could not be read, or holds nothing to show.
pub fn trimmed(plan: &Plan) -> Option<String> {
    let file = plan.imported()?.file;
    let input = InputFile { file, text: plan.sources.get(file)?.text() };
    let kind = detect(input.text)?;
    let trimmed = match kind {
        OutputKind::PlanJson | OutputKind::StateJson => {
            read_json(input, |input| json::trim::trimmed(input, format_of(kind))).ok()?
        }
        OutputKind::State => read_json(input, state::trimmed).ok()?,
        OutputKind::PlanText => Some(text::trim::trimmed(input)),
        OutputKind::Log => log::trim::trimmed(input),
        OutputKind::Dot => Some(dot::trim::trimmed(input, plan)),
        OutputKind::ChangeSet => change_set::trim::trimmed(input),
        OutputKind::BinaryPlan => None,
    };
    // A file that is truncated before its first change may no longer be recognizable once trimmed.
    trimmed.filter(|text| detect(text) == Some(kind))
}

/// The file that is being read.
#[derive(Clone, Copy)]
pub(crate) struct InputFile<'a> {
    pub(crate) file: FileId,
    pub(crate) text: &'a str,
}

impl<'a> InputFile<'a> {
    /// The text from the start of its JSON document on, without what a wrapper printed before that.
    pub(crate) fn json(self) -> &'a str {
        &self.text[document_start(self.text).unwrap_or_default()..]
    }

    /// The cleaned lines, grouped by the Terragrunt unit that printed them.
    pub(crate) fn units(self) -> Vec<Vec<Line<'a>>> {
        transcript::by_unit(transcript::lines(self.text))
    }

    /// The span of the lines from which `part` of `joined` was taken.
    pub(crate) fn joined_span(self, joined: &Joined<'_>, part: Range<usize>) -> Span {
        let origin = joined.origin(part);
        Span::new(self.file, origin.start, origin.end)
    }

    /// The span of `part`, which must be a slice of `self.text`.
    pub(crate) fn span(self, part: &str) -> Span {
        let start = (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize).min(self.text.len());
        Span::new(self.file, start, (start + part.len()).min(self.text.len()))
    }
}

fn format_of(kind: OutputKind) -> ImportFormat {
    match kind {
        OutputKind::PlanJson => ImportFormat::PlanJson,
        OutputKind::BinaryPlan => ImportFormat::BinaryPlan,
        OutputKind::StateJson | OutputKind::State => ImportFormat::State,
        OutputKind::Log => ImportFormat::PlanLog,
        OutputKind::PlanText => ImportFormat::PlanText,
        OutputKind::Dot => ImportFormat::Dot,
        OutputKind::ChangeSet => ImportFormat::ChangeSet,
    }
}

fn read(input: InputFile<'_>, kind: Option<OutputKind>) -> Result<PlanBuilder, Diagnostic> {
    match kind {
        Some(kind @ (OutputKind::PlanJson | OutputKind::StateJson)) => {
            read_json(input, |input| json::read(input, format_of(kind)))
        }
        Some(OutputKind::State) => read_json(input, state::read),
        Some(OutputKind::BinaryPlan) => Err(unsupported::binary_plan()),
        Some(OutputKind::PlanText) => Ok(text::read(input)),
        Some(OutputKind::Log) => Ok(log::read(input)),
        Some(OutputKind::Dot) => Ok(dot::read(input)),
        Some(OutputKind::ChangeSet) => change_set::read(input),
        None => Err(unsupported::unrecognized(input)),
    }
}

/// Tries the text as it is, and then again without what a CI log or a terminal may have added to it.
fn read_json<T>(
    input: InputFile<'_>,
    read: impl Fn(InputFile<'_>) -> JsonResult<T>,
) -> Result<T, Diagnostic> {
    read(input).or_else(|first| {
        let cleaned = read(InputFile { text: &uncovered(input.text), ..input });
        cleaned.map_err(|second| if first.is_cut { *first.diagnostic } else { *second.diagnostic })
    })
}
