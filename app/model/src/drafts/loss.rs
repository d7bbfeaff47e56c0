//! How much of a person's text an edit throws away.

use std::collections::HashSet;
use std::ops::Range;

use planscope_protocol::{File, Workspace};

/// An edit that drops more than this, such as a paste over a file, starts a new version.
const NOTABLE_BYTES: usize = 100;
/// One keystroke drops no more than this, so it never counts as replacing the work, even in a file of one
/// line.
const KEYSTROKE_BYTES: usize = 4;
/// The sizes of a typed configuration. A smaller one is a false start. A larger one came from files, and
/// keeping each of those would fill the storage.
const TYPED_BYTES: Range<usize> = 20..50_000;

/// Whether the edit from `old` to `new` drops so much that `old` should be kept as a version.
pub(super) fn is_notable(old: &Workspace, new: &Workspace) -> bool {
    loss(old, new) > NOTABLE_BYTES || is_replaced(old, new)
}

/// Whether `old` may have been typed by hand, and `new` lacks most of the lines of its After side.
pub(super) fn is_replaced(old: &Workspace, new: &Workspace) -> bool {
    if !TYPED_BYTES.contains(&old.after.iter().map(|file| file.text.len()).sum())
        || loss(old, new) <= KEYSTROKE_BYTES
    {
        return false;
    }
    let kept: HashSet<&str> = lines(&new.after).chain(lines(&new.before)).collect();
    let size: usize = lines(&old.after).map(str::len).sum();
    let lost: usize = lines(&old.after).filter(|line| !kept.contains(line)).map(str::len).sum();
    2 * lost > size
}

fn lines(files: &[File]) -> impl Iterator<Item = &str> {
    files.iter().flat_map(|file| file.text.lines()).map(str::trim)
}

/// How many bytes the edit drops: those of the old files between their common prefix and suffix with the new.
fn loss(old: &Workspace, new: &Workspace) -> usize {
    fn texts(it: &Workspace) -> Vec<&str> {
        it.after.iter().chain(&it.before).map(|file| &*file.text).collect()
    }
    fn shared<'a>(old: impl Iterator<Item = &'a [u8]>, new: impl Iterator<Item = &'a [u8]>) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum()
    }
    // Whole files and chunks compare much faster than their bytes do one by one.
    const CHUNK: usize = 4096;
    let (mut old, mut new) = (texts(old), texts(new));
    while !old.is_empty() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    let [old, new] = [old.concat(), new.concat()];
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let start = shared(old.chunks(CHUNK), new.chunks(CHUNK));
    let start = start + shared(old[start..].chunks(1), new[start..].chunks(1));
    let end = shared(old.rchunks(CHUNK), new.rchunks(CHUNK));
    let end = end + shared(old[..old.len() - end].rchunks(1), new[..new.len() - end].rchunks(1));
    old.len() - (start + end).min(old.len()).min(new.len())
}
