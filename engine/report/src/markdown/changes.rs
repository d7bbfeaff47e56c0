//! Renders one change, both as a single line and with its details.

use std::fmt::Write;

use planscope_export::printable;
use planscope_look::{Dialect, Look, counted, forcing_text, telling_rows};
use planscope_protocol::{
    BlindSpot, Category, Change, DiffKind, DiffLine, DisplayKind, DisplayValue, SourceRange,
};
use planscope_vocabulary::first_of;

use super::ListEntry;
use super::inline::{code, code_block, prose};
use crate::words::{NOT_TRACED, facts, place_text, shortened, value_text};
use crate::{ChangeGroup, Report};

const MAX_NAMES: usize = 12;
const MAX_STEPS: usize = 10;
const MAX_ROWS: usize = 20;
const MAX_VALUE_CHARS: usize = 160;

pub(super) fn group(report: &Report, group: &ChangeGroup) -> Option<ListEntry> {
    let first = report.members(group).next()?;
    let mut brief = heading(report, first, group.members.len() - 1);
    if !group.assumed.is_empty() {
        let keys: Vec<String> = group.assumed.iter().map(|key| code(key)).collect();
        let _ = write!(brief, " · ≈ assumes {}", first_of(&keys, 3));
    }
    let is_destructive = report.is_destructive(group);
    let mut body = String::new();
    if is_destructive && !group.causes.is_empty() {
        // The edit and the conclusion say most, so a long chain loses its middle.
        let skipped = group.causes.len().saturating_sub(MAX_STEPS);
        for (index, cause) in group.causes.iter().enumerate() {
            if !(MAX_STEPS / 2..MAX_STEPS / 2 + skipped).contains(&index) {
                let _ = writeln!(body, "1. {}{}", prose(&cause.reason.text), at(cause.reason.place.as_ref()));
            } else if index == MAX_STEPS / 2 {
                body += "1. The chain goes on through further steps.\n";
            }
        }
        body.push('\n');
    } else if let Some(reason) = &first.reason {
        let _ = writeln!(body, "{}\n", prose(reason));
    }
    if is_destructive && group.is_untraced {
        let _ = writeln!(body, "_{NOT_TRACED}_\n");
    }
    body += &facts_and_diff(first, report.view.dialect);
    let others: Vec<String> = report.members(group).skip(1).map(|it| code(&it.address)).collect();
    if !others.is_empty() {
        let _ = writeln!(body, "Likewise {}.", first_of(&others, MAX_NAMES));
    }
    Some(ListEntry::new(brief, &body, group.members.len()))
}

pub(super) fn single(report: &Report, change: &Change) -> ListEntry {
    let reason = change.reason.as_ref().map(|reason| format!("{}\n\n", prose(reason))).unwrap_or_default();
    ListEntry::new(heading(report, change, 0), &(reason + &facts_and_diff(change, report.view.dialect)), 1)
}

pub(super) fn blind_spot(report: &Report, spot: &BlindSpot) -> ListEntry {
    let badge = badge(Look::of_action(report.view.dialect, spot.action));
    let heading = format!("{badge} {}{}", code(&spot.address), at(spot.place.as_ref()));
    let mut body = format!("{}\n\n{}", prose(&spot.sentence), diff(&spot.diff, report.view.dialect));
    let dependents: Vec<String> = spot.dependents.iter().map(|it| code(&it.label)).collect();
    if !dependents.is_empty() {
        let _ = writeln!(body, "May change with it: {}.\n", first_of(&dependents, MAX_NAMES));
    }
    body.extend(spot.advice.iter().map(|advice| prose(advice)));
    ListEntry::new(heading, &body, 1)
}

fn heading(report: &Report, change: &Change, others: usize) -> String {
    let others = if others == 0 { String::new() } else { format!(" and {others} more like it") };
    let badge = badge(Look::of_action(report.view.dialect, change.action));
    let labels: String = change.labels.iter().map(|label| format!(" · {}", code(label))).collect();
    format!("{badge} {}{others}{}{labels}", code(&change.address), at(change.place.as_ref()))
}

/// The facts and the diff of a change. A removed object gets no diff, since it would only list all that the object
/// had.
fn facts_and_diff(change: &Change, dialect: Dialect) -> String {
    let facts: String = facts(change).map(|fact| prose(&fact) + "\n\n").collect();
    let is_gone = matches!(change.action.category(), Category::Delete | Category::Forget);
    if is_gone { facts } else { facts + &diff(&change.diff, dialect) }
}

/// Markdown has no colours, but it has coloured squares.
pub(super) fn square(look: Look) -> &'static str {
    match look.tone {
        "create" => "🟩",
        "update" => "🟨",
        "replace" => "🟪",
        "delete" => "🟥",
        "read" | "check" => "🟦",
        _ => "⬜",
    }
}

pub(super) fn badge(look: Look) -> String {
    format!("{} **{}**", square(look), look.word)
}

pub(super) fn at(place: Option<&SourceRange>) -> String {
    place.map(|place| format!(" ({})", code(&place_text(place)))).unwrap_or_default()
}

/// A block that GitHub colours by the first character of each line.
pub(super) fn diff(lines: &[DiffLine], dialect: Dialect) -> String {
    let rows: Vec<&DiffLine> = telling_rows(lines).collect();
    // What forces a replacement is shown however far down it is.
    let mut forcing = rows.iter().skip(MAX_ROWS).filter(|line| forcing_text(line).is_some());
    let shown: Vec<_> = rows.iter().take(MAX_ROWS).chain(forcing.by_ref().take(MAX_ROWS)).collect();
    let mut text: String = shown.iter().map(|line| row(line, dialect)).collect();
    if rows.len() > shown.len() {
        let _ = writeln!(text, "# {} left out", counted(rows.len() - shown.len(), "more row"));
    }
    if text.is_empty() { text } else { code_block("diff", &text) + "\n" }
}

fn row(line: &DiffLine, dialect: Dialect) -> String {
    let sign = match line.kind {
        DiffKind::Added => '+',
        DiffKind::Removed => '-',
        DiffKind::Changed => '!',
        DiffKind::Unchanged => ' ',
    };
    let value = |value: &DisplayValue| {
        let mark = if value.kind == DisplayKind::Assumed { "≈ " } else { "" };
        format!("{mark}{}", shortened(&value_text(value, dialect), MAX_VALUE_CHARS))
    };
    let values: Vec<String> = line.before.iter().chain(&line.after).map(value).collect();
    let name = shortened(&line.name, MAX_VALUE_CHARS);
    let content = match (name.is_empty(), values.is_empty()) {
        (true, true) => "{…}".to_owned(),
        (false, true) => format!("{name}:"),
        (true, false) => values.join(" → "),
        (false, false) => format!("{name}{}{}", dialect.words().assignment, values.join(" → ")),
    };
    let forcing = forcing_text(line).map(|text| format!("  # {text}")).unwrap_or_default();
    let start = format!("{sign} {}", "  ".repeat(line.depth.into()));
    format!("{start}{}{forcing}\n", printable(&content).replace('\n', &format!("\n{start}")))
}
