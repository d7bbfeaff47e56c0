//! Tells by its content which output of a real tool a text is, without parsing it.
//!
//! It is apart from the readers in `planscope-import` so that the page can sort what is pasted or dropped.

#![doc(hidden)]

mod document;
mod printed;
pub mod transcript;

pub use document::{document_start, uncovered};
pub use printed::{is_gutter, opens_graph};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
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

/// `None` for anything else, such as a configuration. A file that is cut short is still told by its start.
pub fn detect(text: &str) -> Option<Kind> {
    if is_binary_plan(text) {
        return Some(Kind::BinaryPlan);
    }
    // A run that prints its plan both ways is read from the JSON, which holds more.
    match document::find(text) {
        Some((Kind::PlanJson, _)) => Some(Kind::PlanJson),
        Some((kind, start)) if text[..start].trim().is_empty() => Some(kind),
        document => {
            printed::kind(text).or(document.map(|(kind, _)| kind)).or_else(|| document::find_covered(text))
        }
    }
}

/// A zip archive that has an entry named `tfplan`.
fn is_binary_plan(text: &str) -> bool {
    text.starts_with("PK\x03\x04") && text.contains("tfplan")
}

/// Which of a folder's files, as paths and texts, is a real tool's output that stands for the whole folder.
///
/// The others are then its source. A state file or a graph beside a configuration is only lying around.
pub fn find<'a>(files: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Option<(usize, Kind)> {
    let has_source = files.clone().any(|(path, text)| is_configuration(path) && !text.trim().is_empty());
    let kinds = files.map(|(path, text)| kind_in_folder(path, text, has_source));
    kinds.enumerate().filter_map(|(index, kind)| Some((index, kind?))).min_by_key(|&(_, kind)| kind as u8)
}

/// The kind of one file, if it could stand for a folder that has a configuration, or has none.
pub fn kind_in_folder(path: &str, text: &str, has_source: bool) -> Option<Kind> {
    // A module's README may well quote a plan.
    let is_manual = has_source && path.to_ascii_lowercase().ends_with(".md");
    if path.contains('/') || is_configuration(path) || is_manual {
        return None;
    }
    detect(text).filter(|kind| {
        !has_source || !matches!(kind, Kind::State | Kind::StateJson | Kind::Dot | Kind::BinaryPlan)
    })
}

pub fn is_configuration(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".tf", ".tofu", ".tfvars"].iter().any(|ending| path.trim_end_matches(".json").ends_with(ending))
}
