//! Text that stays text on GitHub.
//!
//! Mentions, issue numbers, commit hashes, emoji and links are found after Markdown has been read, so a
//! backslash does not stop them. Only a code span does. So every word that is not plainly a word goes in one.

use crate::words::{one_line, shortened};

/// No name or sentence is longer, so that one of them cannot take up a comment.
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

/// More backticks than any run of them in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Sentences in which what stands between backticks is code. Any of it may be the user's.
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

/// `GH-12` is an issue and `deadbeef` a commit, although neither has a sign in it.
fn is_plain(word: &str) -> bool {
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphabetic() || it == '\'');
    let is_hash =
        word.split('-').any(|part| part.len() >= 7 && part.chars().all(|it| it.is_ascii_hexdigit()));
    !is_hash && (word.split('-').all(is_letters) || word.chars().all(|it| it.is_ascii_digit()))
}
