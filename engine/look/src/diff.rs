//! The rows of an attribute diff.

use planscope_protocol::{DiffKind, DiffLine, DisplayKind, Forcing};

use crate::{Look, look};

pub const FORCES_REPLACEMENT: &str = "forces replacement";
pub const MAY_FORCE_REPLACEMENT: &str = "may force replacement";

/// The rows to show before the user asks for all.
pub fn telling_rows(lines: &[DiffLine]) -> impl Iterator<Item = &DiffLine> {
    lines.iter().filter(|line| lines.len() == 1 || !is_quiet(line))
}

/// Whether the object is added, removed or kept as a whole, so that no row stands out.
pub fn is_whole(lines: &[DiffLine]) -> bool {
    lines.iter().all(|line| line.kind == lines[0].kind && line.kind != DiffKind::Changed)
}

/// The look of a row, and a character to use in place of its icon.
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

/// Whether a row is hidden by default: it is unchanged and no key, or it is an unknown attribute that the user did not write. A
/// changing `id` is shown, since that is what spreads to other resources.
fn is_quiet(line: &DiffLine) -> bool {
    let is_unknown = line.after.as_ref().is_some_and(|after| after.kind == DisplayKind::KnownAfterApply);
    line.kind == DiffKind::Unchanged && !line.is_key
        || (line.kind == DiffKind::Added || line.name != "id")
            && line.depth == 0
            && is_unknown
            && line.place.is_none()
            && line.forcing == Forcing::No
}
