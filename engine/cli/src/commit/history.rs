//! What has become of a root module's folder since the commit.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use planscope_workspace::kind::is_module_file;
use planscope_workspace::{join_path, split_path};

use super::working_tree::Edit;
use super::{Commit, Entry, Found, git};
use crate::failure::Failure;

pub(crate) enum History {
    /// The commit has it in the same place.
    Kept,
    Added,
    Deleted,
    /// The commit has it at this path from the top.
    RenamedFrom(String),
    /// The working tree has it here.
    RenamedTo(PathBuf),
}

impl Commit {
    /// Tells what became of the folder. After a rename, paths lead from its old place in the commit.
    pub(crate) fn follow_folder(&mut self) -> Result<History, Failure> {
        let folder = self.folder.clone();
        if self.is_vacated(&folder) {
            let renamed = self.renames()?.into_iter().filter(|(old, _)| *old == folder);
            let Some((_, new)) = self.likeliest(renamed) else { return Ok(History::Deleted) };
            self.folder_on_disk = new;
            return Ok(History::RenamedTo(self.top.join(&self.folder_on_disk)));
        }
        if self.has_module(&folder) || self.entry_on_path(&folder).is_some() {
            return Ok(History::Kept);
        }
        let renamed = self.renames()?.into_iter().filter(|(_, new)| *new == folder);
        let Some((old, _)) = self.likeliest(renamed) else {
            // Generated files that git ignores serve both sides.
            let is_shared = self.is_committed(&folder)
                && self.list(&folder, &folder)?.iter().any(|it| is_module_file(it));
            return Ok(if is_shared { History::Kept } else { History::Added });
        };
        self.folder.clone_from(&old);
        Ok(History::RenamedFrom(old))
    }

    /// What the commit has for a file on disk, which git may have renamed since.
    pub(crate) fn find_former(&self, path: &str) -> Result<Found, Failure> {
        self.find(&self.former_place(path).to_string_lossy())
    }

    /// Where a file on disk was at the commit, as an absolute path.
    pub(crate) fn former_place(&self, path: &str) -> PathBuf {
        let path = self.joined(&self.folder, path);
        let renamed = self.renamed_files().find(|(_, to)| *to == path).map(|(from, _)| from.to_owned());
        // Git misses the rename of a short file that was also edited. Assume that it moved as its neighbours did.
        let with_neighbours = || {
            let (folder, name) = split_path(&path);
            let mut places = self.renamed_into(folder).map(|from| join_path(split_path(from).0, name));
            places.find(|old| !self.is_committed(&path) && matches!(self.edits.get(old), Some(Edit::Deleted)))
        };
        self.top.join(renamed.or_else(with_neighbours).unwrap_or(path))
    }

    /// The names of the commit's configuration files in a folder.
    fn module_files(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.names_in(folder).filter(|name| is_module_file(name))
    }

    fn has_module(&self, folder: &str) -> bool {
        self.module_files(folder).next().is_some()
    }

    /// Whether the commit has a module there and the working tree has none. What a sparse checkout leaves out
    /// is not on disk either, but git calls it unchanged.
    fn is_vacated(&self, folder: &str) -> bool {
        let mut on_disk = fs::read_dir(self.top.join(folder)).into_iter().flatten().flatten();
        self.module_files(folder).any(|name| self.edits.contains_key(&join_path(folder, name)))
            && !on_disk.any(|entry| is_module_file(&entry.file_name().to_string_lossy()))
    }

    /// Pairs each folder that lost its module with a new folder that has most of that module's text.
    ///
    /// Where several folders have equal files, git may pair them crosswise, so its pairs only name candidates.
    fn renames(&self) -> Result<Vec<(String, String)>, Failure> {
        let (mut olds, mut news) = (BTreeSet::new(), BTreeSet::new());
        for (from, to) in self.renamed_files().filter(|(_, to)| is_module_file(split_path(to).1)) {
            olds.insert(split_path(from).0);
            news.insert(split_path(to).0);
        }
        olds.retain(|old| self.is_vacated(old));
        news.retain(|new| !self.has_module(new));
        let routes = olds.iter().flat_map(|old| news.iter().map(move |new| (*old, *new)));
        let mut renames = Vec::new();
        for (old, new) in routes.filter(|(old, new)| *old == self.folder || *new == self.folder) {
            if self.is_mostly_carried(old, new)? {
                renames.push((old.to_owned(), new.to_owned()));
            }
        }
        Ok(renames)
    }

    fn renamed_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.edits.iter().filter_map(|(from, edit)| match edit {
            Edit::Renamed { to } => Some((from.as_str(), to.as_str())),
            Edit::Modified | Edit::Deleted => None,
        })
    }

    /// The paths of the committed files that git says were renamed into `folder`.
    fn renamed_into(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.renamed_files().filter(move |(_, to)| split_path(to).0 == folder).map(|(from, _)| from)
    }

    fn blobs_carried_to(&self, new: &str) -> BTreeSet<&str> {
        self.renamed_into(new).filter_map(|from| self.blob(from)).collect()
    }

    /// Whether most of the module in `old` moved to `new`. It counts bytes and not files, since unrelated root modules
    /// often share a few short files, such as `versions.tf`.
    fn is_mostly_carried(&self, old: &str, new: &str) -> Result<bool, Failure> {
        let carried = self.blobs_carried_to(new);
        let blobs: Vec<&str> =
            self.module_files(old).filter_map(|name| self.blob(&join_path(old, name))).collect();
        let kept = blobs.iter().filter(|blob| carried.contains(*blob)).count();
        if kept == 0 || kept == blobs.len() {
            return Ok(kept > 0);
        }
        let mut balance = 0;
        for blob in blobs {
            let size: i64 = git::text(&self.top, &["cat-file", "-s", blob])?.parse().unwrap_or(0);
            balance += if carried.contains(blob) { size } else { -size };
        }
        Ok(balance >= 0)
    }

    /// The rename that carries the most files, and then the one whose paths end most alike.
    fn likeliest(&self, renames: impl Iterator<Item = (String, String)>) -> Option<(String, String)> {
        renames.max_by_key(|(old, new)| {
            let carried = self.blobs_carried_to(new);
            let blobs = self.names_in(old).filter_map(|name| self.blob(&join_path(old, name)));
            let paired = self.renamed_into(new).filter(|from| split_path(from).0 == old);
            (
                blobs.filter(|blob| carried.contains(blob)).count(),
                old.rsplit('/').zip(new.rsplit('/')).take_while(|(a, b)| a == b).count(),
                paired.count(),
            )
        })
    }

    fn blob(&self, path: &str) -> Option<&str> {
        match self.entries.get(path)? {
            Entry::File(object) | Entry::Link(object) => Some(object),
            Entry::Submodule(_) => None,
        }
    }
}
