//! Escapes text so that GitHub shows it literally.
//!
//! GitHub finds mentions, issue numbers, commit hashes, emoji and links after it has parsed the Markdown, so a
//! backslash does not stop them. Only a code span does. So everything that is not an ordinary word goes in one.

use crate::words::{one_line, shortened};

/// A longer name or sentence is shortened, so that one of them cannot fill a comment.
const MAX_CHARS: usize = 600;

pub(super) fn code(text: &str) -> String {
    let text = one_line(&shortened(text, MAX_CHARS));
    let fence = fence(&text, 1);
    let pad =
        if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub(super) fn code_block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}{fence}\n")
}

/// A fence of at least `least` backticks that is longer than any run of backticks in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Escapes sentences in which backticks mark code. Any part of them may be the user's text.
pub(super) fn prose(text: &str) -> String {
    let text = shortened(text.trim(), MAX_CHARS).replace('\n', " ");
    let mut runs: Vec<(bool, String)> = Vec::new();
    // Two spans side by side would run their backticks together.
    let mut add = |is_code: bool, text: &str| match runs.last_mut() {
        _ if text.is_empty() => {}
        Some((was_code, run)) if *was_code == is_code => run.push_str(text),
        _ => runs.push((is_code, text.to_owned())),
    };
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            add(true, part);
            continue;
        }
        for piece in part.split_inclusive(' ') {
            let start = piece.trim_start_matches(['(', '"']);
            let word = start.trim_end_matches([' ', '.', ',', ':', ';', '?', ')', '"']);
            // A quote or bracket that has its partner inside the word belongs to it.
            let word = if word.contains(['(', '"']) { start.trim_end_matches([' ', '.', ',']) } else { word };
            add(false, &piece[..piece.len() - start.len()]);
            add(!is_plain(word), word);
            add(false, &start[word.len()..]);
        }
    }
    runs.into_iter().map(|(is_code, run)| if is_code { code(&run) } else { run }).collect()
}

/// Whether GitHub leaves the word alone. It would link `GH-12` as an issue and `deadbeef` as a commit.
fn is_plain(word: &str) -> bool {
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphabetic() || it == '\'');
    let is_hash =
        word.split('-').any(|part| part.len() >= 7 && part.chars().all(|it| it.is_ascii_hexdigit()));
    !is_hash && (word.split('-').all(is_letters) || word.chars().all(|it| it.is_ascii_digit()))
}
