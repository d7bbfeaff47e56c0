//! The kinds that reach people by way of a terminal: plan text, logs, graphs and change sets.

use super::OutputKind;
use super::transcript::{self, Line};

/// Every kind has one of these. Most other texts have none, which saves cleaning their lines.
const HINTS: [&str; 12] = [
    "\"@level\"",
    " -> ",
    "digraph",
    "resource \"",
    "Change",
    "changes",
    "LogicalResourceId",
    "Error:",
    "Plan:",
    " will ",
    " must be ",
    "ing...",
];
const LANDMARKS: [&str; 7] = [
    "Terraform will perform the following",
    "OpenTofu will perform the following",
    "Terraform used the selected providers",
    "OpenTofu used the selected providers",
    "Changes to Outputs:",
    "No changes. ",
    "Note: Objects have changed outside",
];

pub(super) fn kind(text: &str) -> Option<OutputKind> {
    if !HINTS.iter().any(|hint| text.contains(hint)) || is_source(text) {
        return None;
    }
    let lines = transcript::lines(text);
    let trimmed = || lines.iter().map(|line| line.text.trim());
    let has_key = |key: &str| {
        let is_key = |(at, _): (usize, &str)| text[at + key.len()..].trim_start().starts_with(':');
        text.match_indices(key).any(is_key)
    };
    let has_messages = has_key("\"@level\"") && has_key("\"@message\"");
    let is_change_set = has_key("\"ResourceChange\"")
        || has_key("\"Changes\"") && (has_key("\"ChangeSetId\"") || has_key("\"ExecutionStatus\""));
    if has_messages && (text.contains("\"planned_change\"") || text.contains("\"apply_start\"")) {
        Some(OutputKind::Log)
    } else if trimmed().any(is_of_plan) {
        Some(OutputKind::PlanText)
    } else if has_messages {
        Some(OutputKind::Log)
    } else if is_change_set {
        Some(OutputKind::ChangeSet)
    } else if trimmed().any(opens_graph) {
        Some(OutputKind::Dot)
    } else {
        has_error(&lines).then_some(OutputKind::PlanText)
    }
}

/// Whether the line is the head of a directed graph, whose brace may be on the next.
pub fn opens_graph(line: &str) -> bool {
    let mut words =
        line.split(|c: char| c.is_whitespace() || c == '{' || c == '"').filter(|word| !word.is_empty());
    let keyword = words.find(|word| !word.eq_ignore_ascii_case("strict"));
    keyword.is_some_and(|it| it.eq_ignore_ascii_case("digraph")) && (line.contains('{') || words.count() <= 1)
}

/// Whether the text starts like a configuration or a template. Its comments and strings may quote a plan.
fn is_source(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_end);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '/', '*', ' '])) else {
        return false;
    };
    let rest = first.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let (name, rest) = (&first[..first.len() - rest.len()], rest.trim_start());
    let opens_block = rest.starts_with(['"', '{']) && rest.contains('{') && !opens_graph(first);
    (name.starts_with(|c: char| !c.is_ascii_digit()) && (opens_block || rest.starts_with("= ")))
        || ["AWSTemplateFormatVersion", "Resources"].contains(&name)
}

fn is_of_plan(line: &str) -> bool {
    let is_headline = || {
        let Some((address, rest)) = line.strip_prefix("# ").and_then(|it| it.split_once(' ')) else {
            return false;
        };
        let phrases =
            ["will be created", "will be destroyed", "will be updated in-place", "must be replaced"];
        address.contains('.') && phrases.iter().any(|phrase| rest.ends_with(phrase))
    };
    let is_progress = || {
        [": Creating...", ": Modifying... [id=", ": Destroying... [id="].iter().any(|it| line.contains(it))
    };
    LANDMARKS.iter().any(|landmark| line.starts_with(landmark))
        || (line.starts_with("Plan: ") && line.contains(" to add, "))
        || ["+", "-", "~", "!", "-/+", "+/-"].iter().any(|sign| {
            line.strip_prefix(sign)
                .is_some_and(|rest| rest.starts_with(" resource \"") && rest.ends_with('{'))
        })
        || is_headline()
        || (!line.contains("\"@message\"") && is_progress())
}

/// Whether a line is a real tool's error: one that is boxed, names a source line, or starts the text.
fn has_error(lines: &[Line<'_>]) -> bool {
    let written: Vec<&str> = lines.iter().map(|line| line.text.trim()).filter(|it| !it.is_empty()).collect();
    written.iter().enumerate().any(|(index, line)| {
        let Some((gutter, _)) = line.split_once("Error: ").filter(|(gutter, _)| is_gutter(gutter)) else {
            return false;
        };
        let is_placed = |next: &&str| next.starts_with("on ") || next.starts_with("with ");
        !gutter.is_empty() || index == 0 || written.get(index + 1).is_some_and(is_placed)
    })
}

/// Whether `text` is nothing but the left edge of the box around an error, in whatever code page it was
/// decoded: `│`, `Γöé`, `â”‚` or `???`.
pub fn is_gutter(text: &str) -> bool {
    text.len() <= 24 && text.chars().all(|c| !c.is_ascii() || matches!(c, ' ' | '?' | '|'))
}
