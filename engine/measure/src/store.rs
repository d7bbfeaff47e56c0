//! The cache of the packs that a user has measured. Each version of a provider has a folder, which holds the pack, a
//! record of how it was made, and the measurements of each type.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use planscope_providers::manifest::short_source;
use planscope_providers::pack::{Pack, TypeKind};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::coverage::Coverage;
use crate::installed::{Installed, entries};
use crate::{Sweep, Written, probe};

const PACK: &str = "pack";
const RECORD: &str = "record.json";
const MEASUREMENTS: &str = "measurements";

#[derive(Clone, Serialize, Deserialize)]
pub struct Store(PathBuf);

#[derive(Serialize, Deserialize)]
struct Record {
    source: String,
    version: String,
    /// The version of planscope and of its way of measuring.
    maker: String,
    binary_bytes: u64,
    binary_digest: Vec<u8>,
    /// Every type that was asked for, whether or not the provider has it.
    types: BTreeSet<String>,
}

pub struct StoredPack {
    pub source: String,
    pub bytes: Vec<u8>,
    pub is_installed: bool,
}

/// What the store has for an installed provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unmeasured,
    Fresh,
    /// The user has had this very binary measured, but the pack is damaged, is from another planscope, or lacks a type.
    Stale,
    /// The user has had the provider measured, but another version or binary of it.
    OtherBinary,
}

impl Store {
    /// The store within planscope's cache folder.
    pub fn within(cache: &Path) -> Self {
        Self(cache.join("packs-v1"))
    }

    /// The packs that can be used as they are.
    pub fn packs(&self, installed: &[Installed]) -> Vec<StoredPack> {
        let usable = |folder: PathBuf| {
            let record = Record::read(&folder).filter(|record| record.maker == maker())?;
            let twin = installed.iter().find(|it| self.folder(it) == folder);
            let bytes =
                fs::read(folder.join(PACK)).ok().filter(|_| twin.is_none_or(|it| record.has_size_of(it)))?;
            Some(StoredPack { source: record.source, bytes, is_installed: twin.is_some() })
        };
        entries(&self.0).into_iter().filter_map(usable).collect()
    }

    pub fn status(&self, provider: &Installed, types: &BTreeSet<String>) -> Status {
        let folder = self.folder(provider);
        let Some(record) = Record::read(&folder) else {
            let is_sibling = |it: Record| it.source == short_source(&provider.source);
            let has_sibling = entries(&self.0).iter().filter_map(|it| Record::read(it)).any(is_sibling);
            return if has_sibling { Status::OtherBinary } else { Status::Unmeasured };
        };
        let opens = || fs::read(folder.join(PACK)).is_ok_and(|bytes| Pack::open(bytes.into()).is_ok());
        // Hashing a cloud's provider takes seconds, so only a binary that is about to be run is hashed.
        if record.has_size_of(provider)
            && record.maker == maker()
            && record.types.is_superset(types)
            && opens()
        {
            Status::Fresh
        } else if record.has_size_of(provider)
            && digest(&provider.binary).is_ok_and(|it| it == record.binary_digest)
        {
            Status::Stale
        } else {
            Status::OtherBinary
        }
    }

    /// Measures `types`, and those that were asked for earlier. The process must be in the sandbox.
    pub(crate) fn make(&self, provider: &Installed, mut types: BTreeSet<String>) -> Result<Coverage> {
        let (folder, binary_digest) = (self.folder(provider), digest(&provider.binary)?);
        let asked = types.clone();
        match Record::read(&folder).filter(|record| record.binary_digest == binary_digest) {
            Some(record) => types.extend(record.types),
            None => drop(fs::remove_dir_all(folder.join(MEASUREMENTS))),
        }
        let written = Written::for_provider(&provider.source, &provider.version)?;
        let (mut sweep, schemas) = Sweep::start(&provider.binary, written, &folder.join(MEASUREMENTS))?;
        let (mut all, mut coverage) = (Vec::new(), Coverage::default());
        for schema in &schemas {
            let is_resource = schema.kind == TypeKind::Resource;
            let facts = match !is_resource || types.contains(&schema.name) {
                true => sweep.measure(schema)?,
                false => schema.unmeasured_facts(),
            };
            if is_resource && asked.contains(&schema.name) {
                coverage += Coverage::of(&facts);
            }
            all.push((schema.kind, schema.name.clone(), facts));
        }
        let source = short_source(&provider.source);
        replace(&folder, PACK, &Pack::write(&source, &provider.version, all)?)?;
        let (version, binary_bytes) = (provider.version.clone(), fs::metadata(&provider.binary)?.len());
        let record = Record { source, version, maker: maker(), binary_bytes, binary_digest, types };
        replace(&folder, RECORD, &serde_json::to_vec(&record)?)?;
        Ok(coverage)
    }

    fn folder(&self, provider: &Installed) -> PathBuf {
        self.0.join(format!("{}@{}", short_source(&provider.source).replace('/', "+"), provider.version))
    }
}

impl Record {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()
    }

    fn has_size_of(&self, provider: &Installed) -> bool {
        fs::metadata(&provider.binary).is_ok_and(|it| it.len() == self.binary_bytes)
    }
}

fn maker() -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), probe::METHOD)
}

fn digest(file: &Path) -> Result<Vec<u8>> {
    let opened = fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 20, opened), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize().to_vec())
}

/// Writes the file whole or not at all, since another plan may be reading it.
fn replace(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(folder.join(name))?;
    Ok(())
}
