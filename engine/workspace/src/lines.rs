//! Reads HCL line by line, for text that may be broken or may not be HCL at all.

/// The lines that start at the margin and outside any heredoc, each with its byte offset.
pub fn top_level_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines_outside_heredocs(text).filter(|(_, line)| !line.starts_with(char::is_whitespace))
}

/// Each line with its byte offset, except the bodies of heredocs.
pub fn lines_outside_heredocs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    let mut heredoc_end: Option<&str> = None;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = offset;
        offset += line.len();
        if let Some(end) = heredoc_end {
            heredoc_end = heredoc_end.filter(|_| line.trim() != end);
            return None;
        }
        let marker = line.trim_end().rsplit_once("<<").map(|(_, marker)| marker.trim_start_matches('-'));
        heredoc_end = marker.filter(|marker| is_name(marker));
        Some((start, line))
    })
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_character)
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}
