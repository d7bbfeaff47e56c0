//! The packages that the page has fetched. They travel beside a workspace, and are no part of it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::pin::{Pin, Resolution};
use super::request::ModuleRequest;
use crate::files::{Files, Package, names_in};
use crate::options::Side;
use crate::path::join_path;

/// A clone shares the files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ModuleLibrary {
    /// By [`ModuleLibrary::key`].
    pub resolutions: BTreeMap<String, Resolution>,
    pub packages: Vec<Arc<StoredPackage>>,
}

/// A repository on GitHub at one commit, with only the files that some of its modules need.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct StoredPackage {
    pub repository: String,
    pub commit: String,
    /// The modules whose files are here.
    pub folders: BTreeSet<String>,
    /// Every file by its path, with its contents if they were fetched.
    pub files: BTreeMap<String, Option<ByteBuf>>,
}

/// The commit and the folders decide the files, so those need no comparing.
impl PartialEq for StoredPackage {
    fn eq(&self, other: &Self) -> bool {
        (&self.repository, &self.commit, &self.folders) == (&other.repository, &other.commit, &other.folders)
    }
}

impl StoredPackage {
    pub fn is_for(&self, resolved: &Resolution) -> bool {
        resolved.on_github() == Some((&self.repository, &self.commit))
    }
}

impl ModuleLibrary {
    /// The version constraint to resolve. A link's pin with no commit still fixes the version.
    pub fn constraint<'a>(request: &'a ModuleRequest, pin: Option<&'a Pin>) -> Option<&'a str> {
        pin.and_then(|pin| pin.resolved.version.as_deref()).or(request.constraint.as_deref())
    }

    pub fn key(request: &ModuleRequest, pin: Option<&Pin>) -> String {
        format!("{} {}", request.package.key(), Self::constraint(request, pin).unwrap_or_default())
    }

    /// A link's pin holds for its own workspace only. It never enters `resolutions`, since a stranger wrote it.
    pub fn resolution<'a>(&'a self, request: &ModuleRequest, pin: Option<&'a Pin>) -> Option<&'a Resolution> {
        let pinned = pin.map(|pin| &pin.resolved).filter(|it| it.on_github().is_some());
        pinned.or_else(|| self.resolutions.get(&Self::key(request, pin)))
    }

    pub fn package(&self, resolved: &Resolution) -> Option<&Arc<StoredPackage>> {
        self.packages.iter().find(|package| package.is_for(resolved))
    }
}

/// One side's own files, and the library for its remote modules.
pub struct LibraryFiles {
    pub own: Rc<dyn Files>,
    pub library: ModuleLibrary,
    pub pins: Vec<Pin>,
    pub side: Side,
}

impl Files for LibraryFiles {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.own.read(path)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.own.list(folder)
    }

    fn package(&self, request: &ModuleRequest) -> Result<Package, Option<String>> {
        let resolved =
            self.library.resolution(request, Pin::find(&self.pins, self.side, request)).ok_or(None)?;
        let folder = join_path(&resolved.folder, &request.subfolder);
        let package = self.library.package(resolved).filter(|it| it.folders.contains(&folder)).ok_or(None)?;
        Ok(Package { resolved: resolved.clone(), files: Rc::new(package.clone()), is_public: true })
    }
}

impl Files for Arc<StoredPackage> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        Some(Cow::Borrowed(self.files.get(path)?.as_ref()?))
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        names_in(&self.files, folder)
    }
}
