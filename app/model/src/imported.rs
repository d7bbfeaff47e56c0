//! Edits to a workspace that holds a real tool's plan.

use planscope_workspace::{File, Side, Workspace};

use crate::files::{editor_text, is_plan_source};
use crate::open::OpenedFiles;
use crate::private::mark;

/// JSON on one line of fewer bytes is easy enough to read.
const MIN_LONG_LINE_BYTES: usize = 400;
/// Indenting makes a plan about three times as large.
const MAX_INDENTED_BYTES: usize = 8 << 20;
const MAX_INDENT: usize = 32;

/// Puts the configuration among `picked` beside the plan, and returns how many files that is. Each replaces the one that has
/// its path. The rest stays out, since an older plan among it could be shown instead.
pub fn add_source(workspace: &mut Workspace, picked: &OpenedFiles) -> usize {
    let source: Vec<&File> = picked.files.iter().filter(|file| is_plan_source(file)).collect();
    for file in &source {
        mark(workspace, Side::After, &file.path, picked.private.contains(&file.path));
    }
    let files = &mut workspace.after;
    files.retain(|file| !file.is_blank() && source.iter().all(|new| new.path != file.path));
    files.extend(source.iter().map(|file| File::new(&file.path, editor_text(&file.text))));
    source.len()
}

pub fn is_one_long_line(text: &str) -> bool {
    let text = text.trim();
    (MIN_LONG_LINE_BYTES..MAX_INDENTED_BYTES).contains(&text.len())
        && text.starts_with('{')
        && !text.contains('\n')
}

/// JSON with a line for each member and element. Unlike a parser's round trip, this keeps the order of keys and
/// every digit, and takes a text that is cut short.
pub fn indented(json: &str) -> String {
    let mut text = String::with_capacity(json.len() * 2);
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    let new_line = |text: &mut String, depth: usize| {
        text.push('\n');
        text.extend(std::iter::repeat_n("  ", depth.min(MAX_INDENT)));
    };
    let mut characters = json.trim().chars().peekable();
    while let Some(character) = characters.next() {
        if !in_string && matches!(character, '}' | ']') {
            depth = depth.saturating_sub(1);
            new_line(&mut text, depth);
        }
        text.push(character);
        match character {
            _ if is_escaped => is_escaped = false,
            '"' => in_string = !in_string,
            _ if in_string => is_escaped = character == '\\',
            '{' | '[' => match characters.next_if(|next| matches!(next, '}' | ']')) {
                Some(closing) => text.push(closing),
                None => {
                    depth += 1;
                    new_line(&mut text, depth);
                }
            },
            ',' => new_line(&mut text, depth),
            ':' => text.push(' '),
            _ => {}
        }
    }
    text + "\n"
}
