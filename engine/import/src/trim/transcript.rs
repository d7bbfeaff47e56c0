//! Writes the kept lines of a printed file, without colours and timestamps.

use planscope_workspace::detect::transcript::Line;

/// Stands for all the named units of which nothing is kept.
const OTHER_UNIT: &str = "[other]";

#[derive(Default)]
pub(crate) struct Transcript {
    /// Each with the offset in the file that it comes from.
    lines: Vec<(usize, String)>,
    has_other_unit: bool,
}

impl Transcript {
    /// Adds what is kept of the lines of one `unit`, each part with its offset in the file.
    pub(crate) fn add(&mut self, unit: &[Line<'_>], kept: Vec<(usize, String)>) {
        let Some(first) = unit.first() else { return };
        let name = first.unit.replace(['[', ']', '{', '"'], " ");
        let prefix = if name.is_empty() { name } else { format!("[{name}] ") };
        // The order in which units first speak orders their plans, and one that has no plan still counts for the mode.
        if prefix.is_empty() || !kept.is_empty() {
            self.lines.push((first.range.start, prefix.trim_end().to_owned()));
        } else if !std::mem::replace(&mut self.has_other_unit, true) {
            self.lines.push((first.range.start, OTHER_UNIT.to_owned()));
        }
        for (offset, text) in kept {
            self.lines.extend(text.split('\n').map(|line| (offset, format!("{prefix}{line}"))));
        }
    }

    pub(crate) fn text(mut self) -> String {
        self.lines.sort_by_key(|&(offset, _)| offset);
        self.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect()
    }
}
