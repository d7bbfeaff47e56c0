//! Splits a paste at its file-name comments.

use planscope_workspace::File;
use planscope_workspace::kind::has_terraform_ending;
use planscope_workspace::lines::top_level_lines;

use crate::files::{FIRST_FILE, clean_path};

pub(super) fn split_files(text: &str) -> Option<Vec<File>> {
    let headers: Vec<(usize, usize, String)> = top_level_lines(text)
        .filter_map(|(start, line)| Some((start, start + line.len(), header_path(line)?)))
        .collect();
    let preamble = &text[..headers.first()?.0];
    let ends = headers.iter().skip(1).map(|header| header.0).chain([text.len()]);
    let mut files: Vec<File> = Vec::new();
    let mut append = |path: &str, part: &str| {
        let part = format!("{}\n", part.trim_start_matches('\n').trim_end());
        match files.iter_mut().find(|file| file.path == path) {
            Some(file) => file.text = format!("{}\n{part}", file.text),
            None => files.push(File::new(path, part)),
        }
    };
    if !preamble.trim().is_empty() {
        append(FIRST_FILE, preamble);
    }
    for ((_, body_start, path), end) in headers.iter().zip(ends) {
        append(path, &text[*body_start..end]);
    }
    Some(files)
}

/// The path in a line such as `# main.tf`, `// --- File: modules/a/main.tf ---` or `==> main.tf <==`.
fn header_path(line: &str) -> Option<String> {
    let comment = ["#", "//", "/*", "==>"].iter().find_map(|opener| line.strip_prefix(opener))?;
    let name = comment.trim_matches(|c: char| c.is_whitespace() || "#/*=<>-`:".contains(c));
    let name = match name.split_once(':') {
        Some((label, name))
            if ["file", "filename", "path"].contains(&label.to_ascii_lowercase().as_str()) =>
        {
            name.trim()
        }
        _ => name,
    };
    let is_path = !name.contains(|c: char| c.is_whitespace() || c == ':') && has_terraform_ending(name);
    is_path.then(|| clean_path(name))
}
