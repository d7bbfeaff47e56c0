//! Assembles the kept lines of terminal output, without colours and timestamps.

use planscope_workspace::detect::transcript::Line;

/// One placeholder name for all the Terragrunt units that have no kept lines.
const OTHER_UNIT: &str = "[other]";

#[derive(Default)]
pub(crate) struct TrimmedTranscript {
    /// Each line with its offset in the original file.
    lines: Vec<(usize, String)>,
    has_other_unit: bool,
}

impl TrimmedTranscript {
    /// Adds the `kept` parts of one unit's lines. Each part comes with its offset in the file.
    pub(crate) fn add(&mut self, unit: &[Line<'_>], kept: Vec<(usize, String)>) {
        let Some(first) = unit.first() else { return };
        let name = first.unit.replace(['[', ']', '{', '"'], " ");
        let prefix = if name.is_empty() { name } else { format!("[{name}] ") };
        // Plans are ordered by each unit's first line, so that line leaves a marker. A unit with no plan still
        // affects the plan mode, so one marker stays for all such units.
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
