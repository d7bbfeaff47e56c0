//! The files of one side, as the tabs show them.

use std::collections::BTreeMap;

use planscope_workspace::kind::{MODULE_MANIFEST, numbered_path};
use planscope_workspace::{File, Side, Workspace, without_byte_order_mark};

use crate::private::follow_rename;

pub const FIRST_FILE: &str = "main.tf";
/// The most paths that one sentence of a notice names.
pub(crate) const MAX_LISTED: usize = 4;

/// Text as the editor holds it. Offsets from the engine only match if both count the same text.
pub(crate) fn editor_text(text: &str) -> String {
    without_byte_order_mark(text).replace("\r\n", "\n").replace('\r', "\n")
}

/// Replaces a range that the editor counted, in UTF-16 code units.
pub fn splice(text: &mut String, units: std::ops::Range<usize>, insert: &str) {
    if text.contains('\r') {
        *text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    let bytes = |text: &str, units: usize| {
        if text.get(..units).is_some_and(str::is_ascii) {
            return units;
        }
        let mut counted = 0;
        let mut is_past = |character: char| {
            counted += character.len_utf16();
            counted > units
        };
        text.char_indices()
            .find(|&(_, character)| is_past(character))
            .map_or(text.len(), |(offset, _)| offset)
    };
    let start = bytes(text, units.start);
    let end = start + bytes(&text[start..], units.len());
    text.replace_range(start..end, insert);
}

/// Readies a workspace from a link or a file for editing. It gets LF line ends, distinct paths and a file on each side.
pub fn prepare(workspace: &mut Workspace) {
    for side in [Side::Before, Side::After] {
        let files = workspace.files_mut(side);
        for file in std::mem::take(files) {
            files.push(File::new(unused_path(files, &file.path), editor_text(&file.text)));
        }
    }
    keep_a_file_on_each_side(workspace);
}

/// Whether two workspaces differ at most in what a zip does not keep: the order of files, and blank ones.
pub fn is_same_in_zip(one: &Workspace, other: &Workspace) -> bool {
    fn texts(files: &[File]) -> BTreeMap<&str, &str> {
        files.iter().filter(|file| !file.is_blank()).map(|file| (&*file.path, &*file.text)).collect()
    }
    one.settings == other.settings
        && [Side::After, Side::Before]
            .into_iter()
            .all(|side| texts(one.files(side)) == texts(other.files(side)))
}

pub fn keep_a_file_on_each_side(workspace: &mut Workspace) {
    for files in [&mut workspace.before, &mut workspace.after] {
        if files.is_empty() {
            files.push(File::new(FIRST_FILE, ""));
        }
    }
}

/// Appends `moved` blocks to the root module's `moved.tf`, and returns that path.
pub fn add_moved_blocks(files: &mut Vec<File>, blocks: &str) -> &'static str {
    const PATH: &str = "moved.tf";
    match files.iter_mut().find(|file| file.path == PATH) {
        Some(file) => file.text = format!("{}\n\n{blocks}", file.text.trim_end()).trim_start().to_owned(),
        None => files.push(File::new(PATH, blocks)),
    }
    PATH
}

/// `wanted` or, if that is taken, a numbered path such as `main-2.tf`.
pub fn unused_path(files: &[File], wanted: &str) -> String {
    let numbered = (2..).map(|number| numbered_path(wanted, number));
    let mut paths = std::iter::once(wanted.to_owned()).chain(numbered);
    paths.find(|path| files.iter().all(|file| file.path != *path)).unwrap_or_default()
}

/// The path for a tab that is renamed from `old` to `typed`, or why it cannot be.
pub fn renamed_path(files: &[File], old: &str, typed: &str) -> Result<String, String> {
    let path = clean_path(typed);
    if path.is_empty() || typed.trim_end().ends_with(['/', '\\']) {
        return Err("A file needs a name, such as `network.tf` or `modules/network/main.tf`.".into());
    }
    if path != old && files.iter().any(|file| file.path == path) {
        return Err(format!("There is a `{path}` already. Choose another name."));
    }
    Ok(path)
}

/// Moves a file to a path from [`renamed_path`], and returns it.
pub fn rename<'a>(workspace: &'a mut Workspace, side: Side, old: &str, new: &str) -> Option<&'a File> {
    follow_rename(&mut workspace.settings.private, side, old, new);
    for listed in workspace.settings.variable_files_mut(side).iter_mut().filter(|path| *path == old) {
        new.clone_into(listed);
    }
    let file = workspace.files_mut(side).iter_mut().find(|file| file.path == old)?;
    new.clone_into(&mut file.path);
    Some(file)
}

pub(crate) fn clean_path(path: &str) -> String {
    let parts: Vec<&str> = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/")
}

/// Whether the file helps to order a real tool's plan, for which only references and module calls count.
pub(crate) fn is_plan_source(file: &File) -> bool {
    file.is_configuration() || file.path == MODULE_MANIFEST
}

/// A few paths as prose: "`a`, `b`, `c` and 4 more".
pub(crate) fn listed(paths: &[impl AsRef<str>]) -> String {
    let shown = if paths.len() > MAX_LISTED { MAX_LISTED - 1 } else { paths.len() };
    let mut names: Vec<String> = paths[..shown].iter().map(|path| format!("`{}`", path.as_ref())).collect();
    names.extend((shown < paths.len()).then(|| format!("{} more", paths.len() - shown)));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
