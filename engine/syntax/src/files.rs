use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::{Diagnostic, FileId, Span};

/// The files of one side of a workspace. The engine does no I/O, so its host supplies these.
///
/// Paths are as [`join_path`] gives them: relative to the root module (which is `""`) or absolute.
pub trait Files {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>>;

    /// A file that is only compared with the other side's. A host that collects what a plan read, to share it,
    /// leaves such a file out.
    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.read(path)
    }

    /// The names in a folder, sorted, with `/` after each subfolder. `None` if there is no such folder.
    fn list(&self, folder: &str) -> Option<Vec<String>>;
}

/// Files held in memory, by path.
#[derive(Debug, Clone, Default)]
pub struct MemoryFiles(BTreeMap<String, Vec<u8>>);

impl<P: AsRef<str>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        Self(
            files.into_iter().map(|(path, content)| (join_path("", path.as_ref()), content.into())).collect(),
        )
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.0.get(path).map(|content| Cow::Borrowed(content.as_slice()))
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        names_in(&self.0, folder)
    }
}

/// The files that the sender of a link had and left out, each with the digests that were taken of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WithheldFiles(BTreeMap<String, BTreeMap<String, String>>);

impl<P: AsRef<str>> FromIterator<(P, BTreeMap<String, String>)> for WithheldFiles {
    fn from_iter<I: IntoIterator<Item = (P, BTreeMap<String, String>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, digests)| (join_path("", path.as_ref()), digests)).collect())
    }
}

impl WithheldFiles {
    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// `function` is as in [`crate::FileUse::Digest`].
    pub fn digest(&self, path: &str, function: &str) -> Option<&str> {
        self.0.get(path)?.get(function).map(String::as_str)
    }

    /// As [`Files::list`].
    pub fn list(&self, folder: &str) -> Option<Vec<String>> {
        names_in(&self.0, folder)
    }
}

fn names_in<T>(by_path: &BTreeMap<String, T>, folder: &str) -> Option<Vec<String>> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) };
    let mut names: Vec<String> = (by_path.range(prefix.clone()..))
        .map_while(|(path, _)| path.strip_prefix(&prefix))
        .filter_map(|rest| rest.split_inclusive('/').next())
        .filter(|name| !matches!(*name, "../" | "/"))
        .map(String::from)
        .collect();
    names.dedup();
    (folder.is_empty() || !names.is_empty()).then_some(names)
}

/// `path` as seen from `folder`, with forward slashes, no `.`, and `..` only at the start.
pub fn join_path(folder: &str, path: &str) -> String {
    let folder = if path.starts_with('/') { "/" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in [folder, path].iter().flat_map(|text| text.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// A path's folder and name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Text from a file's bytes: UTF-8, or what its byte-order mark names.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Refuses what [`decode_text`] made of a file that is no text. Such a file has a zero byte near its start.
pub fn check_text(text: &str, file: FileId) -> Result<(), Diagnostic> {
    let (detail, hint) = if text.starts_with("\x1f\u{fffd}") {
        ("It is compressed with gzip.", "Unpack it first, as with `gunzip`.")
    } else if text.starts_with("PK\x03\x04") {
        ("It is a zip archive.", "Unpack it first, and use the files in it.")
    } else if text.bytes().take(16).any(|byte| byte == 0) {
        ("It is binary, or UTF-16 without a byte-order mark.", "If it is text, save it as UTF-8.")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("Not a text file", detail).at(Span::new(file, 0, 0)).with_hint(hint))
}
