//! Reads the errors and warnings that the tool printed, with or without a box around them.

use planscope_syntax::Diagnostic;
use planscope_workspace::detect::is_gutter;

use super::cursor::Cursor;
use super::headline::is_boundary;
use crate::printed::tool_diagnostic;

/// Nothing marks the end of a message without a box, so only this many paragraphs are taken.
const MAX_PARAGRAPHS: usize = 4;

/// Reads the message that starts at the cursor, if there is one.
pub(super) fn take(cursor: &mut Cursor<'_>) -> Option<Diagnostic> {
    let first = cursor.at;
    let (gutter, is_error, summary) = heading(&cursor.lines.get(first)?.text)?;
    let rest = cursor.lines[first + 1..].iter().map(|line| line.text.trim_end());
    let mut body: Vec<&str> = Vec::new();
    if gutter.trim().is_empty() {
        // CI prints such an error about its own step, even for a good plan under `-detailed-exitcode`.
        let is_of_step = summary.contains("exit code") || summary.contains("exited with code");
        if is_of_step || (!is_error && rest.clone().next().is_some_and(|next| !next.is_empty())) {
            return None;
        }
        let mut paragraphs = 0;
        for line in rest {
            let follows_gap = body.last().is_some_and(|last| last.is_empty());
            paragraphs += usize::from(follows_gap && !line.starts_with(' '));
            let is_over = paragraphs > MAX_PARAGRAPHS || (follows_gap && line.is_empty());
            if is_over || heading(line).is_some() || starts_other_output(line.trim()) {
                break;
            }
            body.push(line.strip_prefix(gutter).unwrap_or(line));
        }
    } else {
        // If the box's characters have all become question marks, its last line looks like an empty line of it.
        let inside =
            rest.map_while(|line| line.strip_prefix(gutter.trim_end()).filter(|_| heading(line).is_none()));
        body.extend(inside.map(|line| line.strip_prefix(' ').unwrap_or(line)));
    }
    cursor.at += 1;
    let span = cursor.span_from(first);
    cursor.at += body.len();

    let (mut address, mut location, mut detail) = (None, None, String::new());
    for paragraph in body.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty()) {
        let words = |start: &str| paragraph.iter().find_map(|line| line.trim().strip_prefix(start));
        let opening = paragraph[0].trim();
        if detail.is_empty() && (opening.starts_with("with ") || opening.starts_with("on ")) {
            address = words("with ").map(|it| it.trim_end_matches(',').into());
            location = words("on ").map(|it| it.trim_end_matches(':').to_owned());
            continue;
        }
        // The tool wraps prose but not indented lines, so only prose is rejoined.
        for (index, line) in paragraph.iter().enumerate() {
            let separator = match index {
                0 => "\n\n",
                _ if line.starts_with(' ') || paragraph[index - 1].starts_with(' ') => "\n",
                _ => " ",
            };
            detail.extend([separator, line]);
        }
    }
    Some(Diagnostic { address, ..tool_diagnostic(is_error, summary, &detail, location).at(span) })
}

/// Splits `│ Error: SUMMARY` into the gutter, whether it is an error rather than a warning, and the summary.
fn heading(line: &str) -> Option<(&str, bool, &str)> {
    let start = line.find(|c: char| c.is_ascii_alphabetic())?;
    let (gutter, (word, summary)) = (&line[..start], line[start..].split_once(": ")?);
    (is_gutter(gutter) && matches!(word, "Error" | "Warning"))
        .then(|| (gutter, word == "Error", summary.trim()))
}

fn starts_other_output(line: &str) -> bool {
    let starts = [
        "Terraform used the",
        "OpenTofu used the",
        "An execution plan",
        "No changes.",
        "Note: ",
        "Do you ",
        "```",
        "───",
        "---",
        "Saved the plan",
        "Apply complete",
        "Planning failed",
    ];
    let signs = [
        ": Refreshing state...",
        ": Reading...",
        ": Creating...",
        ": Modifying...",
        ": Destroying...",
        "planned the following",
    ];
    is_boundary(line)
        || starts.iter().any(|it| line.starts_with(it))
        || signs.iter().any(|it| line.contains(it))
}
