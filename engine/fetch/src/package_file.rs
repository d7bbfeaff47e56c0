//! A package as one file of the cache: the contents of its files, then an index in JSON, then the index's offset.
//!
//! A package's own paths never reach the file system this way, so none can lead outside the cache.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use planscope_workspace::remote::linked_files;
use planscope_workspace::{Files, join_path, names_in};
use tempfile::NamedTempFile;

use crate::cause::{Cause, Fetched, fail};
use crate::limits::{Budget, MAX_FILES, MAX_PACKAGE_BYTES, too_large};

/// The offset and the length of each file, by its path.
type Index = BTreeMap<String, (u64, u64)>;

const MAX_PATH_BYTES: usize = 4096;

pub(crate) struct PackageWriter<'a> {
    out: BufWriter<NamedTempFile>,
    index: Index,
    links: BTreeMap<String, String>,
    entries: usize,
    length: u64,
    budget: Budget<'a>,
}

impl<'a> PackageWriter<'a> {
    pub(crate) fn new(scratch: &Path, budget: Budget<'a>) -> Fetched<Self> {
        let out = BufWriter::new(NamedTempFile::new_in(scratch)?);
        Ok(Self { out, index: Index::new(), links: BTreeMap::new(), entries: 0, length: 0, budget })
    }

    pub(crate) fn add_file(&mut self, path: &str, content: impl Read) -> Fetched<()> {
        let (path, start) = (self.admit(path)?, self.length);
        let (mut content, mut buffer) = (content, [0; 1 << 16]);
        loop {
            let count = content.read(&mut buffer).map_err(|_| damaged())?;
            if count == 0 {
                break;
            }
            self.length += count as u64;
            if self.length > MAX_PACKAGE_BYTES {
                return Err(too_large());
            }
            self.budget.time_left()?;
            self.out.write_all(&buffer[..count])?;
        }
        self.index.insert(path, (start, self.length - start));
        Ok(())
    }

    /// `target` starts from the link's folder, as that of a symbolic link does.
    pub(crate) fn add_link(&mut self, path: &str, target: impl Read) -> Fetched<()> {
        let (path, mut bytes) = (self.admit(path)?, Vec::new());
        target.take(MAX_PATH_BYTES as u64).read_to_end(&mut bytes).map_err(|_| damaged())?;
        self.links.insert(path, String::from_utf8_lossy(&bytes).into_owned());
        Ok(())
    }

    fn admit(&mut self, path: &str) -> Fetched<String> {
        self.entries += 1;
        if self.entries > MAX_FILES || path.len() > MAX_PATH_BYTES {
            return Err(too_large());
        }
        match join_path("", path) {
            path if path.starts_with('/') || path.split('/').next() == Some("..") => {
                fail("It holds a file whose path leads out of it, so none of it is read. Tell its author.")
            }
            path => Ok(path),
        }
    }

    /// The whole package, which is still in the scratch folder.
    pub(crate) fn finish(mut self) -> Fetched<NamedTempFile> {
        if self.index.is_empty() {
            return fail("It holds no files. Check the source.");
        }
        let linked = linked_files(&self.index.keys().cloned().collect(), &self.links, MAX_FILES)
            .ok_or_else(too_large)?;
        let linked: Index =
            linked.into_iter().filter_map(|(path, real)| Some((path, *self.index.get(&real)?))).collect();
        self.index.extend(linked);
        self.budget.store(self.length)?;
        serde_json::to_writer(&mut self.out, &self.index).map_err(io::Error::from)?;
        self.out.write_all(&self.length.to_le_bytes())?;
        Ok(self.out.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

pub(crate) fn damaged() -> Cause {
    Cause("What arrived is damaged, or is not the kind of archive that its name says. Check the source, or try again.".into())
}

pub(crate) struct PackageFile {
    file: File,
    index: Index,
}

impl PackageFile {
    /// `None` if there is none, or it is damaged.
    pub(crate) fn open(path: &Path) -> Option<Self> {
        let (mut file, mut trailer) = (File::open(path).ok()?, [0; 8]);
        let end = file.seek(SeekFrom::End(-8)).ok()?;
        file.read_exact(&mut trailer).ok()?;
        let start = u64::from_le_bytes(trailer);
        let index = serde_json::from_slice(&read_range(&file, start, end.checked_sub(start)?)?).ok()?;
        Some(Self { file, index })
    }
}

fn read_range(mut file: &File, start: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(MAX_PACKAGE_BYTES) as usize);
    file.seek(SeekFrom::Start(start)).and_then(|_| file.take(length).read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}

impl Files for PackageFile {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let &(start, length) = self.index.get(path)?;
        read_range(&self.file, start, length).map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        names_in(&self.index, folder)
    }
}
