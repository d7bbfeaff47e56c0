//! Plans and states as JSON, perhaps with a wrapper's lines around them.

use std::cell::LazyCell;

use super::{OutputKind, transcript};

/// The top-level keys of `show -json`. Any can come first, since a program such as `jq` may sort or filter them.
const SHOWN_KEYS: [&str; 17] = [
    "format_version",
    "terraform_version",
    "resource_changes",
    "planned_values",
    "action_invocations",
    "applyable",
    "checks",
    "configuration",
    "complete",
    "deferred_changes",
    "errored",
    "output_changes",
    "prior_state",
    "relevant_attributes",
    "resource_drift",
    "timestamp",
    "variables",
];
const STATE_KEYS: [&str; 5] = ["version", "serial", "lineage", "check_results", "meta"];

/// The offset of the brace that opens a plan or a state.
pub fn document_start(text: &str) -> Option<usize> {
    find(text).map(|(_, start)| start)
}

/// Finds the first JSON object whose keys are those of a plan or a state, and gives its kind and offset.
pub(super) fn find(text: &str) -> Option<(OutputKind, usize)> {
    let of_whole_text = LazyCell::new(|| Keys::in_text(text));
    text.match_indices('{').find_map(|(start, _)| {
        let (key, value) = first_member(&text[start..])?;
        if !STATE_KEYS.contains(&key) && !SHOWN_KEYS.contains(&key) {
            return None;
        }
        // Other commands print short objects that start alike, such as `version -json`.
        let keys = short_object(&text[start..]).map_or_else(|| *of_whole_text, Keys::in_text);
        let kind = match key {
            _ if STATE_KEYS.contains(&key) && keys.of_state => OutputKind::State,
            _ if !SHOWN_KEYS.contains(&key) => return None,
            _ if keys.of_plan => OutputKind::PlanJson,
            // A plan that is cut short may hold no more than its variables.
            "format_version" if keys.of_shown && keys.only_variables => OutputKind::PlanJson,
            _ if keys.of_shown => OutputKind::StateJson,
            "format_version" if is_empty_state(value) => OutputKind::StateJson,
            _ => return None,
        };
        Some((kind, start))
    })
}

/// Which of the keys that tell the kinds apart a text has.
#[derive(Clone, Copy)]
struct Keys {
    of_plan: bool,
    of_shown: bool,
    of_state: bool,
    only_variables: bool,
}

impl Keys {
    fn in_text(text: &str) -> Self {
        // Within a JSON string, each of these quotes would have a backslash before it.
        let has = |keys: &[&str]| keys.iter().any(|key| text.contains(&format!("\"{key}\":")));
        Self {
            of_plan: has(&["planned_values", "resource_changes", "output_changes"]),
            of_shown: has(&["terraform_version"]) && has(&["format_version"]),
            of_state: has(&["lineage", "encrypted_data"]),
            only_variables: !has(&["values"]) && has(&["variables"]),
        }
    }
}

/// The object that `text` starts with, if it ends soon.
fn short_object(text: &str) -> Option<&str> {
    const SHORT: usize = 8192;
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    let end = text.bytes().take(SHORT).position(|byte| {
        match byte {
            b'"' if !is_escaped => in_string = !in_string,
            b'{' if !in_string => depth += 1,
            b'}' if !in_string => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        depth == 0
    })?;
    Some(&text[..=end])
}

/// Finds a plan or a state whose lines have colour codes or log prefixes.
pub(super) fn find_covered(text: &str) -> Option<OutputKind> {
    text.contains("terraform_version").then(|| find(&uncovered(text)))?.map(|(kind, _)| kind)
}

/// The text without what a log or a terminal added to its lines. Spaces take the place of that, so that each
/// line stays where it was.
pub fn uncovered(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let pad = |clean: &mut String, end: usize| {
        clean.extend(std::iter::repeat_n(' ', end.saturating_sub(clean.len())))
    };
    let mut is_wrapped = false;
    for line in transcript::lines(text) {
        if !is_wrapped {
            pad(&mut clean, line.range.start);
        }
        clean += &line.text;
        is_wrapped = line.is_full;
        if !is_wrapped {
            pad(&mut clean, line.range.end);
            clean.push('\n');
        }
    }
    clean
}

/// The first key of the object that `text` starts with, and all that follows its colon.
fn first_member(text: &str) -> Option<(&str, &str)> {
    let rest = text[1..].trim_start().strip_prefix('"')?;
    let (key, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase() && it != '_')?);
    Some((key, rest.strip_prefix("\":")?))
}

/// `{"format_version":"1.0"}`
fn is_empty_state(value: &str) -> bool {
    let version = value.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    version.is_some_and(|(_, rest)| rest.trim_start().starts_with('}'))
}
