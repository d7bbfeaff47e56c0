//! Tells by its content which output of a real tool a text is, without parsing it.

mod document;
mod printed;
pub mod transcript;

pub use document::{document_start, uncovered};
pub use printed::{is_gutter, opens_graph};

use crate::file::File;
use crate::kind::{is_markdown, is_terraform_source};

/// The fullest kind comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// `show -json PLANFILE`
    PlanJson,
    /// `show -json`
    StateJson,
    /// `terraform.tfstate`
    State,
    /// What `plan -out` writes.
    BinaryPlan,
    /// `plan -json` or `apply -json`
    Log,
    PlanText,
    Dot,
    /// `describe-change-set`
    ChangeSet,
}

/// `None` for anything else, such as a configuration. A file that is cut short is recognized by its start.
pub fn detect(text: &str) -> Option<OutputKind> {
    if is_binary_plan(text) {
        return Some(OutputKind::BinaryPlan);
    }
    // A run that prints its plan both ways is read from the JSON, which holds more.
    match document::find(text) {
        Some((OutputKind::PlanJson, _)) => Some(OutputKind::PlanJson),
        Some((kind, start)) if text[..start].trim().is_empty() => Some(kind),
        document => {
            printed::kind(text).or(document.map(|(kind, _)| kind)).or_else(|| document::find_covered(text))
        }
    }
}

/// Where the JSON starts, if the text is what `providers schema -json` prints. The tool may warn before it.
pub fn schemas_start(text: &str) -> Option<usize> {
    const MAX_PREAMBLE_BYTES: usize = 16 << 10;
    const MAX_HEAD_BYTES: usize = 120;
    let mut lines = text
        .split_inclusive('\n')
        .scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
    let (start, _) =
        lines.find(|(start, line)| *start > MAX_PREAMBLE_BYTES || line.trim_start().starts_with('{'))?;
    let head: String = text[start..].chars().filter(|it| !it.is_whitespace()).take(MAX_HEAD_BYTES).collect();
    let is_first = |key| head.starts_with(&format!("{{\"{key}\":"));
    let is_schemas =
        is_first("provider_schemas") || is_first("format_version") && head.contains("\"provider_schemas\":");
    is_schemas.then_some(start)
}

/// Whether `text` is a later piece of a plan's text or of a log, which lacks the opening lines.
pub fn lacks_start(kind: OutputKind, text: &str) -> bool {
    match kind {
        OutputKind::PlanText => !text.contains("will perform the following"),
        OutputKind::Log => !text.contains("\"version\""),
        _ => false,
    }
}

/// A zip archive that has an entry named `tfplan`.
fn is_binary_plan(text: &str) -> bool {
    text.starts_with("PK\x03\x04") && text.contains("tfplan")
}

/// The real tool's output to show for a set of files, whose other files are then its source.
pub fn find<'a>(files: impl IntoIterator<Item = &'a File> + Clone) -> Option<(&'a File, OutputKind)> {
    let has_source =
        files.clone().into_iter().any(|file| is_terraform_source(&file.path) && !file.is_blank());
    let outputs = files.into_iter().filter_map(|file| Some((file, kind_in_folder(file, has_source)?)));
    outputs.min_by_key(|&(_, kind)| kind as u8)
}

/// The kind of `file`, if it should be shown in place of its folder.
///
/// Beside a configuration only a plan counts. A state or a graph there is a leftover, and a README may quote a plan.
pub fn kind_in_folder(file: &File, has_source: bool) -> Option<OutputKind> {
    if file.path.contains('/') || is_terraform_source(&file.path) || (has_source && is_markdown(&file.path)) {
        return None;
    }
    detect(&file.text).filter(|kind| {
        !has_source
            || !matches!(
                kind,
                OutputKind::State | OutputKind::StateJson | OutputKind::Dot | OutputKind::BinaryPlan
            )
    })
}
