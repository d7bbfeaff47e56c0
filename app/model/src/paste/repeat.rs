//! Places pasted blocks that an existing file has too. As a new file they would only give errors about duplicates.

use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::kind::{automatic_name, is_json, is_override};
use planscope_workspace::{File, FileKind, split_path};

use super::outline::{items, keys};

/// Text that repeats less than one in this many of a file's blocks is an excerpt, and not a new version.
const EXCERPT_SHARE: usize = 3;

/// How the items of a file compare with those of a paste.
#[derive(Clone, Copy)]
struct Overlap {
    shared: usize,
    in_file: usize,
    in_paste: usize,
}

impl Overlap {
    fn new(file: &File, pasted: &BTreeSet<String>) -> Self {
        let own = keys(file);
        Self { shared: own.intersection(pasted).count(), in_file: own.len(), in_paste: pasted.len() }
    }

    fn is_most_of_both(self) -> bool {
        self.shared * 2 > self.in_file.max(self.in_paste)
    }
}

/// Puts `pasted` in the place of what it repeats, and returns that file's path and a report. `None` if it repeats
/// nothing. The path of `pasted` only tells its syntax. `variable_files` are the ones that the settings list.
pub(super) fn place(
    files: &mut Vec<File>,
    variable_files: &[String],
    pasted: &File,
) -> Option<(String, String)> {
    let pasted_keys = keys(pasted);
    let is_listed = |file: &File| variable_files.contains(&file.path) && !is_json(&file.path);
    let overlaps = files
        .iter_mut()
        .filter(|file| is_same_kind(file, pasted) || (pasted.is_variable_file() && is_listed(file)));
    let overlaps = overlaps.map(|file| (Overlap::new(file, &pasted_keys), file));
    // Another module may declare the same names, and another variable file may set them.
    let would_clash = |file: &File| folder(&file.path).is_empty() && file.is_configuration();
    let (overlap, file) = overlaps
        .filter(|(overlap, file)| overlap.is_most_of_both() || (overlap.shared > 0 && would_clash(file)))
        .max_by_key(|(overlap, file)| (overlap.shared, would_clash(file)))?;

    let path = file.path.clone();
    let is_hcl = file.is_configuration() && !is_json(&path);
    let report = if is_hcl && overlap.shared * EXCERPT_SHARE < overlap.in_file {
        file.text = with_blocks_of(&file.text, &pasted.text);
        format!("Read as a part of `{path}`. Its other blocks stay.")
    } else {
        file.text.clone_from(&pasted.text);
        format!("Read as a new version of `{path}`.")
    };
    if is_hcl {
        // The paste may span several files, or a block may have moved between them.
        let is_sibling = |it: &File| it.path != path && folder(&it.path) == folder(&path);
        files.retain_mut(|it| {
            !(is_sibling(it) && is_same_kind(it, pasted) && remove_blocks(it, &pasted_keys))
        });
    }
    Some((path, report))
}

/// Whether `new` is `old` under another name, such as `main (1).tf`.
pub(crate) fn is_new_version(new: &File, old: &File) -> bool {
    new.is_configuration()
        && is_same_kind(old, new)
        && folder(&old.path) == folder(&new.path)
        && Overlap::new(old, &keys(new)).is_most_of_both()
}

/// `old` with each block of `excerpt` in the place of the block with the same key, or else at the end.
fn with_blocks_of(old: &str, excerpt: &str) -> String {
    let block = |range| format!("{}\n", str::trim_end(&excerpt[range]));
    let pasted = items(excerpt);
    let by_key: BTreeMap<&str, usize> = pasted.iter().enumerate().map(|(at, it)| (&*it.key, at)).collect();
    let mut unplaced: Vec<_> = pasted.iter().map(|item| Some(item.range.clone())).collect();
    let mut text = rewritten(old, |key| unplaced[*by_key.get(key)?].take().map(block));
    for range in unplaced.into_iter().flatten() {
        text += if text.ends_with('\n') { "\n" } else { "\n\n" };
        text += &block(range);
    }
    text
}

/// Removes the blocks with these keys from `file`, and returns whether that left it empty.
fn remove_blocks(file: &mut File, repeated: &BTreeSet<String>) -> bool {
    let rest = rewritten(&file.text, |key| repeated.contains(key).then(String::new));
    let was_blank = file.is_blank();
    file.text = rest;
    file.is_blank() && !was_blank
}

fn rewritten(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for item in items(text) {
        if let Some(new) = replacement(&item.key) {
            result += &text[copied..item.range.start];
            result += &new;
            copied = item.range.end;
        }
    }
    result + &text[copied..]
}

/// Whether both are read in one syntax and for one purpose. An override file is meant to repeat blocks.
fn is_same_kind(one: &File, other: &File) -> bool {
    let kind = |file: &File| {
        let is_read = match file.kind() {
            FileKind::Configuration => !is_override(split_path(&file.path).1),
            FileKind::Variables => !is_json(&file.path) && automatic_name(&file.path).is_none(),
            FileKind::State | FileKind::Other => false,
        };
        is_read.then(|| (file.kind(), is_json(&file.path)))
    };
    kind(one).is_some() && kind(one) == kind(other)
}

fn folder(path: &str) -> &str {
    split_path(path).0
}
