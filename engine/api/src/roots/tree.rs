use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::{FileKind, ListedFile, Listing, join_path, split_path};

/// A listing that notes each text that was wanted and that the host has not supplied yet.
pub(super) struct Tree<'a> {
    pub(super) files: &'a [ListedFile],
    /// The configuration files of each folder that has any.
    pub(super) modules: BTreeMap<&'a str, Vec<&'a str>>,
    paths: BTreeSet<&'a str>,
    texts: &'a BTreeMap<String, Option<String>>,
    missing: RefCell<BTreeSet<String>>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(Listing { files, texts }: &'a Listing) -> Self {
        let paths: BTreeSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let mut modules = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().filter(|path| FileKind::of_any_case(path) == FileKind::Configuration) {
            modules.entry(folder_of(path)).or_default().push(*path);
        }
        Self { files, modules, paths, texts, missing: RefCell::default() }
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    /// The configuration files in a folder.
    pub(super) fn module(&self, folder: &str) -> &[&'a str] {
        self.modules.get(folder).map_or(&[], Vec::as_slice)
    }

    /// `None` if there is no such file, if it is not text, or if the host has yet to supply it.
    pub(super) fn text(&self, path: &str) -> Option<&'a str> {
        let known = self.texts.get(path);
        if known.is_none() && self.has(path) {
            self.missing.borrow_mut().insert(path.to_owned());
        }
        known?.as_deref()
    }

    pub(super) fn into_missing(self) -> Vec<String> {
        self.missing.into_inner().into_iter().collect()
    }
}

pub(super) fn folder_of(path: &str) -> &str {
    split_path(path).0
}

/// As [`join_path`], but a leading slash is only a separator, as in `"${path.module}/files"`.
pub(super) fn below(folder: &str, path: &str) -> String {
    join_path(folder, path.trim_start_matches('/'))
}

/// Whether `name` is one of the folders on the way to `path`.
pub(super) fn lies_under(path: &str, name: &str) -> bool {
    folder_of(path).split('/').any(|part| part == name)
}

/// The folders that hold `path`, from its own up to the top.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |it| (!it.is_empty()).then(|| folder_of(it)))
}
