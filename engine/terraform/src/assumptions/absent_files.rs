//! Decides whether a missing file is an error, or is assumed to be built before the real plan runs.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_eval::{AbsentFile, Phase};
use planscope_plan::AssumptionKind;
use planscope_syntax::{Diagnostic, Files, Side, Span, nearest_name, split_path};
use planscope_value::AssumptionId;

use super::Assumptions;
use crate::Withheld;

const ARCHIVE_ENDINGS: [&str; 12] =
    ["zip", "jar", "war", "tar", "gz", "tgz", "bz2", "xz", "whl", "wasm", "nupkg", "sha256"];
const BUILD_FOLDERS: [&str; 9] =
    ["build", "builds", ".build", "dist", "out", "target", "bin", "artifacts", "artefacts"];

/// The most paths of Before that a new path is compared with, to find a misspelling.
const MAX_COMPARED: usize = 256;

/// The missing files that were assumed to exist, with the sides that asked for each.
#[derive(Clone, Default)]
pub(crate) struct AbsentFiles(RefCell<BTreeMap<EcoString, Requesters>>);

#[derive(Clone, Default)]
struct Requesters {
    by_before: bool,
    by_after: Option<Span>,
}

/// What is known about the side whose expression asks for a missing file.
pub(crate) struct FileRequester<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) before_files: Option<&'a dyn Files>,
    pub(crate) withheld: &'a Withheld,
    pub(crate) side: Side,
    pub(crate) phase: Phase,
}

/// Returns the assumption that stands for a missing file, or `None` if its absence is an error.
///
/// Before was applied once, so it had all of its files. For After the file is assumed if Before lacks it too,
/// or if it is named like a build artefact and the edit neither deleted it nor misspelt an existing name.
pub(crate) fn assume(
    file: &AbsentFile<'_>,
    requester: &FileRequester<'_>,
    assumptions: &Assumptions,
) -> Option<AssumptionId> {
    let path = file.path;
    let key = if file.is_secret { "file at a sensitive path".into() } else { eco_format!("file {path}") };
    if requester.withheld.files_of(requester.side).contains(path) {
        let id = assumptions.note(&key, AssumptionKind::File, Some(file.span));
        assumptions.mark_withheld(id);
        return Some(id);
    }
    let is_applied = requester.phase == Phase::Apply;
    // The link's sender had the file only in Before, so the edit deletes it.
    if !is_applied && requester.before_files.is_some() && requester.withheld.before_files.contains(path) {
        return None;
    }
    let is_deleted = || {
        requester.before_files.is_some_and(|files| files.read(path).is_some() || files.list(path).is_some())
    };
    let is_built_later =
        || is_named_like_artefact(path) && !is_deleted() && !is_misspelt(path, requester.files);
    if path.is_empty() || !(is_applied || assumptions.find(&key).is_some() || is_built_later()) {
        return None;
    }
    if !file.is_secret {
        let mut paths = assumptions.absent_files.0.borrow_mut();
        let requests = paths.entry(path.into()).or_default();
        match is_applied {
            true => requests.by_before = true,
            false => requests.by_after = Some(file.span),
        }
    }
    Some(assumptions.note(&key, AssumptionKind::File, Some(file.span)))
}

impl AbsentFiles {
    pub(crate) fn restore(&self, earlier: &Self) {
        self.0.replace(earlier.0.borrow().clone());
    }

    /// Returns an error for each assumed file of After whose name is nearly that of a file that only Before asks for.
    pub(crate) fn misspelt_by_edit(&self) -> Vec<Diagnostic> {
        let paths = self.0.borrow();
        let dropped = paths.iter().filter(|(_, requests)| requests.by_after.is_none());
        let dropped: Vec<&str> = dropped.map(|(path, _)| path.as_str()).take(MAX_COMPARED).collect();
        let error = |(path, requests): (&EcoString, &Requesters)| {
            let span = requests.by_after.filter(|_| !requests.by_before)?;
            let meant = meant_by(path, dropped.iter().copied())?;
            let detail = format!("There is no file at \"{path}\", and before the edit this was \"{meant}\".");
            let error = Diagnostic::error("No such file", detail).at(span);
            Some(error.with_hint("Correct the path or, if the new name is right, build the file first."))
        };
        paths.iter().filter_map(error).collect()
    }
}

fn is_named_like_artefact(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ARCHIVE_ENDINGS.contains(&ending))
        || path.split('/').any(|name| BUILD_FOLDERS.contains(&name))
}

/// Whether the first missing name along `path` is nearly that of an existing entry with the same ending.
fn is_misspelt(path: &str, files: &dyn Files) -> bool {
    let mut rest = path;
    let (name, neighbours) = loop {
        let (folder, name) = split_path(rest);
        match files.list(folder) {
            Some(neighbours) => break (name, neighbours),
            None if folder.is_empty() => return false,
            None => rest = folder,
        }
    };
    let (stem, ending) = match name.rfind('.') {
        Some(dot) if rest == path => name.split_at(dot),
        _ => (name, "/"),
    };
    meant_by(stem, neighbours.iter().filter_map(|neighbour| neighbour.strip_suffix(ending))).is_some()
}

/// The known name that `name` misspells. A name that differs only in digits is another version, not a typo.
fn meant_by<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
    nearest_name(name, known.filter(|known| letters(known) != letters(name)))
}
