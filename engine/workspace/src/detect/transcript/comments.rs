//! Atlantis splits long output over several comments, at any byte. This puts the pieces together again.

use std::borrow::Cow;
use std::ops::Range;

const ENDING: &str = "Output length greater than max comment size. Continued in next comment.";
/// How many lines a web page may put between two comments: the author, the time and the like.
const MAX_LINES_BETWEEN: usize = 40;

/// A line without its line break, and its bytes in the input.
pub(super) type RawLine<'a> = (Cow<'a, str>, Range<usize>);

/// The lines of `text`, without what ends one comment and opens the next.
pub(super) fn rejoined_lines(text: &str) -> Vec<RawLine<'_>> {
    let mut start = 0;
    let split = text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' }).map(|raw| {
        let content = raw.trim_end_matches(['\r', '\n']);
        start += raw.len();
        (Cow::Borrowed(content), start - raw.len()..start - raw.len() + content.len())
    });
    let all: Vec<RawLine<'_>> = split.collect();
    if !text.contains(ENDING) {
        return all;
    }
    let (mut lines, mut rest) = (Vec::new(), all.as_slice());
    while let [line, following @ ..] = rest {
        let Some([tail, following @ ..]) = line.0.contains(ENDING).then(|| skip_opening(rest)).flatten()
        else {
            lines.push(line.clone());
            rest = following;
            continue;
        };
        let is_exact = drop_ending(&mut lines);
        match lines.last_mut().filter(|(head, _)| is_exact || is_cut_within_line(head, &tail.0)) {
            Some(head) if head.0.is_empty() => *head = tail.clone(),
            Some((head, range)) => {
                head.to_mut().push_str(&tail.0);
                range.end = tail.1.end;
            }
            None => lines.push(tail.clone()),
        }
        rest = following;
    }
    lines
}

/// The lines from where the next comment's content starts. `None` if no comment continues this one.
fn skip_opening<'l, 'a>(lines: &'l [RawLine<'a>]) -> Option<&'l [RawLine<'a>]> {
    let opens =
        |(text, _): &RawLine<'_>| text.contains("Continued ") && text.contains(" from previous comment.");
    let mut rest = &lines[lines.iter().take(MAX_LINES_BETWEEN).position(opens)? + 1..];
    while let [(text, _), following @ ..] = rest {
        match text.trim() {
            "```diff" => return Some(following),
            "" | "Show Output" | "<details><summary>Show Output</summary>" => rest = following,
            _ => break,
        }
    }
    Some(rest)
}

/// Drops the markup that closes a comment, and returns whether there was any. With markup, the last line ends exactly
/// where Atlantis cut it. A copy of the rendered page has none, so its cut must be guessed.
fn drop_ending(lines: &mut Vec<RawLine<'_>>) -> bool {
    let mut has_markup = false;
    while let Some((text, _)) = lines.last() {
        match text.trim() {
            "```" => return lines.pop().is_some(),
            "<br>" | "</details>" => has_markup = true,
            "" => {}
            _ => break,
        }
        lines.pop();
    }
    has_markup
}

/// Whether `head` stops, or `tail` starts, where no line of a plan does.
fn is_cut_within_line(head: &str, tail: &str) -> bool {
    let starts_line = tail.starts_with("  ")
        || ["+ ", "- ", "! ", "~ ", "-/+ ", "+/- ", "Plan: "].iter().any(|start| tail.starts_with(start));
    let is_in_string = (head.matches('"').count() - head.matches("\\\"").count()) % 2 == 1;
    let is_only_margin = head.trim_matches([' ', '+', '-', '!', '~', '/']).is_empty();
    !starts_line
        || is_in_string
        || is_only_margin
        || head.ends_with(' ')
        || tail.trim_start().starts_with("= ")
}
