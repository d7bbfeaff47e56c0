//! The data files that a root's modules may read. In doubt a file counts, since a missing one changes the plan.

use std::collections::BTreeSet;

use planscope_workspace::is_within;

use super::outline::{Follows, Literal, Outline};
use super::tree::{below, folder_of, folders_above};

#[derive(Default)]
pub(super) struct Mentions {
    /// Whether a path is computed somewhere, so that files which no string names may be read too.
    pub(super) computes_paths: bool,
    /// Whether a folder to archive or search is computed, so that any string may name it.
    computes_folders: bool,
    paths: BTreeSet<String>,
    /// The ends of paths whose start may be computed elsewhere.
    endings: BTreeSet<String>,
    /// The ends of names whose start is computed, as in `"${name}.zip"`.
    suffixes: BTreeSet<String>,
    /// The starts of paths that go on at any depth, as in the pattern `"site-*/*"`.
    prefixes: BTreeSet<String>,
    /// Folders in which files are looked up at any depth, as by `"rules/${name}"`.
    trees: BTreeSet<String>,
    /// Folders in which files are looked up without subfolders, as by `"${path.module}/${name}"`.
    folders: BTreeSet<String>,
}

impl Mentions {
    /// Adds the strings of the module in the folder `module`.
    pub(super) fn add(&mut self, outline: &Outline, module: &str, root: &str) {
        self.computes_paths |= outline.computes_paths;
        self.computes_folders |= outline.computes_folders;
        for literal in &outline.literals {
            let bases = match literal.follows {
                Follows::ModulePath => vec![module],
                Follows::RootPath => vec![root],
                Follows::Nothing | Follows::Other => vec![module, root],
            };
            self.add_literal(literal, &bases);
        }
    }

    /// `bases` are the folders that the path may start from, the likeliest first.
    fn add_literal(&mut self, literal: &Literal, bases: &[&str]) {
        let end = literal.text.find(['*', '{', '$', '}', '"', '\n']).unwrap_or(literal.text.len());
        let (path, rest) = literal.text.split_at(end);
        if path.is_empty() || rest.starts_with(['}', '"', '\n']) {
            return;
        }
        // A wildcard or an interpolation follows a path that is not complete.
        let is_complete = literal.is_last && rest.is_empty();
        let has_start = matches!(literal.follows, Follows::ModulePath | Follows::RootPath);
        // By itself, `.` or `/` is most often a separator.
        let is_separator = !has_start && below("", path).is_empty();
        if !is_separator && (is_complete || !path.ends_with('/')) {
            self.paths.extend(bases.iter().map(|base| below(base, path)));
        }
        if !has_start {
            self.endings.insert(below("", path).trim_start_matches("../").to_owned());
        }
        if literal.follows == Follows::Other && is_complete && path.contains('.') && !path.contains('/') {
            self.suffixes.insert(path.to_owned());
        }
        let searched = if is_complete { "" } else { folder_of(path) };
        let is_deep = rest.contains('/') || rest.contains("**");
        if literal.is_folder && !is_separator && (is_complete || is_deep && path.ends_with('/')) {
            self.trees.extend(bases.iter().map(|base| below(base, path)));
        } else if literal.is_folder && !is_separator && is_deep {
            self.prefixes.extend(bases.iter().map(|base| below(base, path)));
        } else if !searched.is_empty() {
            self.trees.extend(bases.iter().map(|base| below(base, searched)).filter(|it| !it.is_empty()));
        } else if !is_complete && path.starts_with('/') {
            self.folders.extend(bases.first().map(|base| base.to_string()));
        }
    }

    /// Whether a string names the file, or looks files up in its folder.
    pub(super) fn names(&self, path: &str) -> bool {
        self.paths.contains(path)
            || self.folders.contains(folder_of(path))
            || self.trees.iter().any(|folder| is_within(path, folder))
            || self.prefixes.iter().any(|start| path.starts_with(start))
            || self.computes_folders && folders_above(path).any(|folder| self.paths.contains(folder))
    }

    /// Whether a string has the end of the file's name.
    pub(super) fn has_suffix_of(&self, path: &str) -> bool {
        self.suffixes.iter().any(|suffix| path.ends_with(suffix))
    }

    /// Whether a string has the end of the file's path.
    pub(super) fn has_end_of(&self, path: &str) -> bool {
        let ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        ends.chain([path]).any(|end| self.endings.contains(end))
    }
}
