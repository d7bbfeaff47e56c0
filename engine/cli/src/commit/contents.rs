//! A committed file, in the form that its counterpart on disk has.
//!
//! On checkout git converts line ends, expands `ident` and runs filters. The file on disk may have been written under
//! other settings, so comparing it with a fresh checkout would show differences that git does not see.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::working_tree::Edit;
use super::{Commit, git};
use crate::failure::Failure;
use crate::file::read_path;

impl Commit {
    /// The bytes of the blob `object`, which the commit has at `path`.
    pub(super) fn contents(&self, path: &str, object: &str) -> Result<Vec<u8>, Failure> {
        let edit = self.edits.get(path);
        let counterpart = match edit {
            Some(Edit::Renamed { to }) => to.clone(),
            Some(Edit::Deleted) => self.path_on_disk(path),
            Some(Edit::Modified) | None => path.to_owned(),
        };
        let location = self.top.join(&counterpart);
        let checked_out =
            || git::run(&self.top, &["cat-file", "--filters", &format!("--path={path}"), object]);
        let Some(on_disk) = read_if_file(&location) else {
            // The file is gone, but its text may have moved to a neighbour, so take the line ends from there.
            let model = neighbour(&location).and_then(|neighbour| read_if_file(&neighbour));
            return self.with_line_ends_of(model.as_deref(), path, checked_out()?);
        };
        if edit.is_none() {
            return Ok(on_disk);
        }
        let cleaned = git::text(&self.top, &["hash-object", "--", &counterpart])?;
        if cleaned == object {
            return Ok(on_disk);
        }
        let is_verbatim =
            cleaned == git::text(&self.top, &["hash-object", "--no-filters", "--", &counterpart])?;
        let bytes =
            if is_verbatim { git::run(&self.top, &["cat-file", "blob", object])? } else { checked_out()? };
        self.with_line_ends_of(Some(&on_disk), path, bytes)
    }

    /// Gives `bytes` the line ends of `model`, if git treats LF and CRLF as the same at `path`.
    fn with_line_ends_of(
        &self,
        model: Option<&[u8]>,
        path: &str,
        bytes: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        let Some(model) = model.filter(|model| !model.contains(&0) && !bytes.contains(&0)) else {
            return Ok(bytes);
        };
        let adapted = copy_line_ends(model, &bytes);
        let hash = |text| {
            git::run_with_input(&self.top, &["hash-object", "--stdin", &format!("--path={path}")], text)
        };
        Ok(if adapted != bytes && hash("a\n")? == hash("a\r\n")? { adapted } else { bytes })
    }
}

fn read_if_file(location: &Path) -> Option<Vec<u8>> {
    location.is_file().then(|| read_path(location).ok()).flatten()
}

/// The first file of the same folder and ending.
fn neighbour(location: &Path) -> Option<PathBuf> {
    let paths = fs::read_dir(location.parent()?).ok()?.flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension() == location.extension() && path.is_file()).min()
}

/// Ends each line of `text` as the same line ends in `model`, or else as most of its lines do.
fn copy_line_ends(model: &[u8], text: &[u8]) -> Vec<u8> {
    let mut ends: HashMap<&[u8], VecDeque<&[u8]>> = HashMap::new();
    let mut crlf_lead = 0_isize;
    for (line, end) in lines(model).filter(|(_, end)| !end.is_empty()) {
        ends.entry(line).or_default().push_back(end);
        crlf_lead += if end == b"\r\n" { 1 } else { -1 };
    }
    let usual: &[u8] = if crlf_lead > 0 { b"\r\n" } else { b"\n" };
    let ended = lines(text).flat_map(|(line, end)| match end {
        [] => [line, end],
        _ => [line, ends.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(usual)],
    });
    ended.flatten().copied().collect()
}

/// Each line, and what ends it.
fn lines(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let content = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        line.split_at(content.len())
    })
}
