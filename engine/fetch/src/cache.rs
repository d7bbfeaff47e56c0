//! The user's cache: a file for each package, named by its commit, and small records of what each address led to.
//!
//! Each file is written in a scratch folder and then renamed into place. So runs need no lock, and one that is killed
//! leaves nothing half written.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;
use planscope_workspace::remote::{PackageAddress, RegistryAddress, Resolution, is_commit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use crate::package_file::PackageFile;

/// A scratch folder of this age was left by a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub(crate) struct Cache(PathBuf);

/// What an address led to when it was last fetched.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) resolved: Resolution,
    /// Whether the address always leads there, as a version, a tag or a commit does, and a branch does not.
    pub(crate) is_pinned: bool,
}

/// The folder for all that planscope caches. `None` if the user has no home folder.
pub fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("PLANSCOPE_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    let top =
        chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("planscope")))?;
    std::path::absolute(top).ok()
}

impl Cache {
    /// `None` if the user has no home folder.
    pub(crate) fn of_user() -> Option<Self> {
        Some(Self(cache_folder()?.join("modules-v1")))
    }

    /// Makes the folders, which only the user may open since they hold private modules, and clears old scratch.
    pub(crate) fn prepare(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        ["packages", "records", "scratch"]
            .iter()
            .try_for_each(|name| builder.recursive(true).create(self.0.join(name)))?;
        for entry in fs::read_dir(self.0.join("scratch"))?.flatten() {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > ABANDONED_AFTER) {
                // Another run may be clearing it too.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }

    pub(crate) fn scratch(&self) -> io::Result<TempDir> {
        TempDir::new_in(self.0.join("scratch"))
    }

    pub(crate) fn package(&self, commit: &str) -> Option<PackageFile> {
        is_commit(commit).then(|| PackageFile::open(&self.0.join("packages").join(commit)))?
    }

    pub(crate) fn add_package(&self, commit: &str, file: NamedTempFile) -> io::Result<()> {
        file.as_file().sync_all()?;
        // Windows cannot replace a file that another run has open. That one has the same contents.
        let renamed = file.persist(self.0.join("packages").join(commit));
        renamed.map(drop).or_else(|failure| self.package(commit).map(drop).ok_or(failure.error))
    }

    /// `version` is that of a registry's module.
    pub(crate) fn record(&self, package: &PackageAddress, version: Option<&str>) -> Option<Record> {
        self.read(&record_key(package, version))
    }

    pub(crate) fn set_record(
        &self,
        package: &PackageAddress,
        version: Option<&str>,
        record: &Record,
    ) -> io::Result<()> {
        self.write(&record_key(package, version), record)
    }

    pub(crate) fn versions(&self, address: &RegistryAddress) -> Option<Vec<String>> {
        self.read(&record_key(&PackageAddress::Registry(address.clone()), None))
    }

    pub(crate) fn set_versions(&self, address: &RegistryAddress, versions: &[String]) -> io::Result<()> {
        self.write(&record_key(&PackageAddress::Registry(address.clone()), None), &versions)
    }

    fn read<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.record_path(key)).ok()?).ok()
    }

    fn write(&self, key: &str, value: &impl Serialize) -> io::Result<()> {
        let scratch = self.scratch()?;
        let mut file = NamedTempFile::new_in(&scratch)?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.persist(self.record_path(key)).map(drop).map_err(|failure| failure.error)
    }

    /// A key may hold a token, so only its hash is stored.
    fn record_path(&self, key: &str) -> PathBuf {
        self.0.join("records").join(hex::encode(Sha256::digest(key)))
    }
}

fn record_key(package: &PackageAddress, version: Option<&str>) -> String {
    match package {
        PackageAddress::Registry(_) => format!("registry {} {}", package.key(), version.unwrap_or_default()),
        PackageAddress::Git { url, reference } => {
            format!("git {url} {}", reference.as_deref().unwrap_or_default())
        }
        PackageAddress::Http { url } | PackageAddress::Other(url) => format!("url {url}"),
    }
}
