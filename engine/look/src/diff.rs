//! The rows of an attribute diff.

use planscope_protocol::{DiffKind, DiffLine, DisplayKind, Forcing};

use crate::{Look, look};

pub const FORCES_REPLACEMENT: &str = "forces replacement";
pub const MAY_FORCE_REPLACEMENT: &str = "may force replacement";

/// The rows that are worth a reader's time.
pub fn telling_rows(lines: &[DiffLine]) -> impl Iterator<Item = &DiffLine> {
    lines.iter().filter(|line| lines.len() == 1 || !is_quiet(line))
}

/// Whether the object is added, removed or kept as a whole, so that no row stands out.
pub fn is_whole(lines: &[DiffLine]) -> bool {
    lines.iter().all(|line| line.kind == lines[0].kind && line.kind != DiffKind::Changed)
}

/// With the sign that stands for the glyph where there are no icons.
pub fn row_look(line: &DiffLine) -> (Look, char) {
    match line.kind {
        _ if line.forcing == Forcing::Yes => (look("replace", "replace", "changed"), '±'),
        DiffKind::Added => (look("create", "create", "added"), '+'),
        DiffKind::Removed => (look("delete", "delete", "removed"), '−'),
        DiffKind::Changed => (look("update", "update", "changed"), '~'),
        DiffKind::Unchanged => (look("none", "unchanged", "unchanged"), '='),
    }
}

pub fn forcing_text(line: &DiffLine) -> Option<&'static str> {
    match line.forcing {
        Forcing::No => None,
        Forcing::Maybe => Some(MAY_FORCE_REPLACEMENT),
        Forcing::Yes => Some(FORCES_REPLACEMENT),
    }
}

/// Unchanged, or an attribute that the user did not write and only the provider will know.
/// A changing `id` is worth seeing, since it is what spreads to other resources.
fn is_quiet(line: &DiffLine) -> bool {
    let is_unknown = line.after.as_ref().is_some_and(|after| after.kind == DisplayKind::KnownAfterApply);
    line.kind == DiffKind::Unchanged
        || (line.kind == DiffKind::Added || line.name != "id")
            && line.depth == 0
            && is_unknown
            && line.place.is_none()
            && line.forcing == Forcing::No
}
