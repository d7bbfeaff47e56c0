//! What the well-known CI services and Terragrunt put before each line.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Stamped {
    /// How many bytes at the start are not the tool's.
    pub(super) length: usize,
    pub(super) unit: Option<Range<usize>>,
    /// Whether the line is the rest of the one before.
    pub(super) continues: bool,
}

pub(super) fn read(line: &str) -> Stamped {
    let mut found = Stamped::default();
    // GitHub starts each step's part of a log with a byte order mark.
    let mut rest = line.trim_start_matches('\u{feff}');
    let place = |name: &str| {
        let start = name.as_ptr() as usize - line.as_ptr() as usize;
        Some(start..start + name.len())
    };
    if let Some((job, after)) = github_job(rest) {
        (found.unit, rest) = (place(job), after);
    }
    loop {
        let follows_stamp = rest.len() < line.len();
        // Jenkins leaves two spaces after its time.
        let next = rest.strip_prefix(' ').filter(|_| follows_stamp).unwrap_or(rest);
        if let Some(after) = timestamp(next).or_else(|| annotation(next)).or_else(|| buildkite_time(next)) {
            rest = after;
        } else if let Some((continues, after)) = gitlab_stream(next).filter(|_| follows_stamp) {
            (found.continues, rest) = (continues, after);
        } else if let Some((unit, after)) = terragrunt(next) {
            (found.unit, rest) = (unit.and_then(place).or(found.unit), after);
        } else if let Some((unit, after)) = bracketed(next) {
            (found.unit, rest) = (place(unit), after);
        } else {
            return Stamped { length: line.len() - rest.len(), ..found };
        }
    }
}

fn word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).unwrap_or((text, ""))
}

/// `gh run view --log` writes the job and the step, each with a tab, before the time.
fn github_job(text: &str) -> Option<(&str, &str)> {
    let (job, rest) = text.split_once('\t').filter(|(job, _)| !job.is_empty())?;
    Some((job, timestamp(rest.split_once('\t')?.1.trim_start_matches('\u{feff}'))?))
}

/// `2026-01-31T12:00:00.1234567Z`, `12:00:00` or `2026/01/31 12:00:00`, each perhaps in brackets.
fn timestamp(text: &str) -> Option<&str> {
    let is_numeric = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"-/:.,+TZ".contains(&byte))
    };
    let (first, rest) = word(text.strip_prefix('[').unwrap_or(text));
    let (time, rest) = if is_numeric(first) && !first.contains(':') { word(rest) } else { (first, rest) };
    let time = time.trim_end_matches([']', ':']);
    (is_numeric(time) && time.matches(':').count() >= 2).then_some(rest)
}

/// `##[error]` and its like, of GitHub and Azure.
fn annotation(text: &str) -> Option<&str> {
    Some(text.strip_prefix("##[")?.split_once(']')?.1)
}

/// Buildkite hides the time in a terminal command.
fn buildkite_time(text: &str) -> Option<&str> {
    Some(text.strip_prefix("\x1b_bk;")?.split_once('\x07')?.1)
}

/// GitLab's `01O `: a stream, output or error, and then a plus sign if the line goes on from the last.
fn gitlab_stream(text: &str) -> Option<(bool, &str)> {
    let ([high, low, b'O' | b'E'], rest) = text.as_bytes().split_first_chunk()? else { return None };
    let continues = match rest.first() {
        None | Some(b' ') => false,
        Some(b'+') => true,
        Some(_) => return None,
    };
    (high.is_ascii_hexdigit() && low.is_ascii_hexdigit()).then(|| (continues, text.get(4..).unwrap_or("")))
}

/// `STDOUT [vpc] tofu: `, or `time=… level=stdout prefix=vpc tf-path=tofu msg=`.
fn terragrunt(text: &str) -> Option<(Option<&str>, &str)> {
    if text.starts_with("time=") {
        let (fields, message) =
            text.split_once(" msg=").filter(|(fields, _)| fields.contains(" tf-path="))?;
        return Some((fields.split(' ').find_map(|field| field.strip_prefix("prefix=")), message));
    }
    let (level, rest) = word(text);
    let is_output = matches!(level, "STDOUT" | "STDERR");
    if !is_output && !matches!(level, "INFO" | "ERROR") {
        return None;
    }
    let rest = rest.trim_start();
    let (unit, rest) = bracketed(rest).map_or((None, rest), |(unit, rest)| (Some(unit), rest));
    let (tool, message) = word(rest);
    let is_tool = is_output || tool.starts_with("terraform") || tool.starts_with("tofu");
    (is_tool && tool.ends_with(':')).then_some((unit, message))
}

/// `[live/vpc] `, of older Terragrunt and of Jenkins' parallel branches.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_name = !name.is_empty() && !name.contains(['"', '{', '[']);
    Some((name, if rest.is_empty() { rest } else { rest.strip_prefix(' ')? })).filter(|_| is_name)
}
