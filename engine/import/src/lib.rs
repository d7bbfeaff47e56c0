//! The third front end: it reads what a real tool made, where the other two work a plan out.
//!
//! [`import`] tells the kinds apart by content. Each reader fills a `Draft`, which then gets its graphs.

#![doc(hidden)]

mod change_set;
mod dot;
mod draft;
mod garbled;
mod json;
mod log;
mod ordering;
mod recorded;
mod report;
mod secrets;
mod state;
mod text;
mod tools;
mod trim;
mod unordered;
mod unread;
mod words;

use planscope_plan::{ImportFormat, Imported, Plan};
use planscope_syntax::{Diagnostic, FileId, Files, Side, Sources, Span};
use planscope_workspace::detect::{OutputKind, detect, uncovered};

use crate::draft::Draft;
use crate::ordering::Order;
pub use crate::secrets::{mask_by_schema, mask_copies};
pub use crate::trim::trimmed;

/// Reads `text`. `source` holds the configuration that it was planned from, if the user has that.
/// Whatever is wrong is in the plan's diagnostics.
pub fn import(path: &str, text: String, source: Option<&dyn Files>) -> Plan {
    import_with(Side::After, path, text, Order::Drawn { source })
}

/// As [`import`], but it may leave the graphs empty. They take a third of the memory of a large plan.
pub fn import_changes(path: &str, text: String) -> Plan {
    import_with(Side::After, path, text, Order::Unwanted)
}

/// As [`import`], for a state that lies on the Before side.
pub fn import_before(path: &str, text: String) -> Plan {
    import_with(Side::Before, path, text, Order::Drawn { source: None })
}

fn import_with(side: Side, path: &str, mut text: String, order: Order<'_>) -> Plan {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    let mut sources = Sources::default();
    let file = sources.add(side, path, text);
    let text = sources.get(file).map_or("", |source| source.text());
    let kind = detect(text);
    match read(Input { file, text }, kind) {
        Ok(draft) => {
            let garbled = garbled::warning(Input { file, text });
            let mut plan = draft.finish(sources, order);
            plan.diagnostics.extend(garbled);
            plan
        }
        Err(error) => {
            let imported = kind.map(|kind| Imported::new(format_of(kind), file));
            Plan { sources, diagnostics: vec![error], has_syntax_errors: true, imported, ..Plan::default() }
        }
    }
}

/// The file that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) file: FileId,
    pub(crate) text: &'a str,
}

impl Input<'_> {
    /// Where `part`, which must be a slice of the text, lies.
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

fn read(input: Input<'_>, kind: Option<OutputKind>) -> Result<Draft, Diagnostic> {
    match kind {
        Some(kind @ (OutputKind::PlanJson | OutputKind::StateJson)) => {
            read_json(input, |input| json::read(input, format_of(kind)))
        }
        Some(OutputKind::State) => read_json(input, state::read),
        Some(OutputKind::BinaryPlan) => Err(unread::binary_plan()),
        Some(OutputKind::PlanText) => Ok(text::read(input)),
        Some(OutputKind::Log) => Ok(log::read(input)),
        Some(OutputKind::Dot) => Ok(dot::read(input)),
        Some(OutputKind::ChangeSet) => change_set::read(input),
        None => Err(unread::unrecognized(input)),
    }
}

/// Most JSON is read as it is. The rest may have come through a log or a terminal.
fn read_json<T>(
    input: Input<'_>,
    read: impl Fn(Input<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    read(input).or_else(|first| {
        let cleaned = read(Input { text: &uncovered(input.text), ..input });
        cleaned.map_err(|second| if first.summary == json::raw::CUT_SHORT { first } else { second })
    })
}
