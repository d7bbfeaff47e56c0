use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::path::join_path;
use crate::remote::{ModuleRequest, Resolution};

/// The files of one side of a workspace. The engine does no I/O, so its host supplies these.
///
/// Paths are as [`join_path`] gives them: relative to the root module (which is `""`) or absolute.
pub trait Files {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>>;

    /// Reads a file only to compare it with the other side's. The plan does not need the file, so a host must not
    /// report an error if it is unreadable.
    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.read(path)
    }

    /// The names in a folder, sorted, with `/` after each subfolder. `None` if there is no such folder.
    fn list(&self, folder: &str) -> Option<Vec<String>>;

    /// The package of a remote module, if the host has it at hand. If it has tried to fetch it, the error says why that
    /// failed and what to do. The plan lists the packages that it lacked, so the host can fetch them and plan again.
    fn package(&self, _: &ModuleRequest) -> Result<Package, Option<String>> {
        Err(None)
    }
}

/// A package that a host has fetched.
#[derive(Clone)]
pub struct Package {
    pub resolved: Resolution,
    /// By their paths in the package. It may list a file that it cannot read.
    pub files: Rc<dyn Files>,
    /// Whether anyone can fetch it.
    pub is_public: bool,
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

/// The files that exist but whose bytes are not here, each with the digests that were taken of it. Either the sender of
/// a link left them out, or they were opened in the page and are not text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WithheldFiles(BTreeMap<String, BTreeMap<String, String>>);

impl<P: AsRef<str>> FromIterator<(P, BTreeMap<String, String>)> for WithheldFiles {
    fn from_iter<I: IntoIterator<Item = (P, BTreeMap<String, String>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, digests)| (join_path("", path.as_ref()), digests)).collect())
    }
}

impl WithheldFiles {
    /// The function whose digest an archive takes of each file.
    pub const SHA256: &str = "filesha256";

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// The result that the sender got from `function`, such as `filemd5` or `md5(file)`.
    pub fn digest(&self, path: &str, function: &str) -> Option<&str> {
        self.0.get(path)?.get(function).map(String::as_str)
    }

    /// Whether the digests show that the file at `path` is not the same as in `other`.
    pub fn differs(&self, other: &Self, path: &str) -> bool {
        self.0.get(path).zip(other.0.get(path)).is_some_and(|(own, other)| digests_differ(own, other))
    }

    /// The names in a folder of `files` together with the withheld ones, in the form of [`Files::list`].
    pub fn list_with(&self, files: &dyn Files, folder: &str) -> Option<Vec<String>> {
        let Some(withheld) = names_in(&self.0, folder).filter(|names| !names.is_empty()) else {
            return files.list(folder);
        };
        let names: BTreeSet<String> = files.list(folder).into_iter().flatten().chain(withheld).collect();
        Some(names.into_iter().collect())
    }
}

/// Whether some function gave two files different digests.
pub fn digests_differ(a: &BTreeMap<String, String>, b: &BTreeMap<String, String>) -> bool {
    a.iter().any(|(function, digest)| b.get(function).is_some_and(|other| other != digest))
}

/// [`Files::list`] for files that are kept by path.
pub fn names_in<T>(by_path: &BTreeMap<String, T>, folder: &str) -> Option<Vec<String>> {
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
