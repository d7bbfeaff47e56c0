//! The pack file, which holds what is known about one provider. `packgen` writes it and the catalog reads it.
//!
//! The types are sorted and cut into chunks that are compressed separately. So using one type inflates only the
//! index and one chunk, and the file is small whether or not a server compresses it.

mod complete;
mod facts;
pub mod outline;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ecow::EcoString;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

pub use facts::*;

const MAGIC: &[u8] = b"planscope pack 1\n";
const CHUNK_BYTES: usize = 96 * 1024;
const MAX_INFLATED_BYTES: usize = 16 << 20;

/// The kind of block that a type is for. One name can exist in several kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TypeKind {
    Resource,
    DataSource,
    Ephemeral,
    Action,
    /// The schema of the `provider` block. Its type name is empty.
    Provider,
}

/// The bytes are not a pack that this version of planscope can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PackError;

impl fmt::Display for PackError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the provider pack is damaged, or is from another version of planscope")
    }
}

impl std::error::Error for PackError {}

#[derive(Serialize, Deserialize)]
struct Header {
    name: EcoString,
    version: EcoString,
    index_bytes: usize,
    chunk_bytes: Vec<usize>,
}

/// An entry of the index: which chunk holds a type, and how many bytes the type takes once inflated.
#[derive(Serialize, Deserialize)]
struct IndexEntry {
    kind: TypeKind,
    name: String,
    chunk: usize,
    bytes: usize,
}

pub struct Pack {
    pub name: EcoString,
    /// The version of the provider that was measured.
    pub version: EcoString,
    bytes: Cow<'static, [u8]>,
    chunks: Vec<Range<usize>>,
    /// Sorted by kind and name.
    index: Vec<IndexEntry>,
}

impl Pack {
    pub fn open(bytes: Cow<'static, [u8]>) -> Result<Self, PackError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(PackError)?;
        let (header, rest) = postcard::take_from_bytes::<Header>(rest).map_err(|_| PackError)?;
        let index = rest.get(..header.index_bytes).and_then(inflate).ok_or(PackError)?;
        let index = postcard::from_bytes(&index).map_err(|_| PackError)?;
        let mut end = bytes.len() - rest.len() + header.index_bytes;
        let mut chunks = Vec::new();
        for length in header.chunk_bytes {
            let start = end;
            end = end.saturating_add(length);
            chunks.push(start..end);
        }
        if end != bytes.len() {
            return Err(PackError);
        }
        Ok(Self { name: header.name, version: header.version, bytes, chunks, index })
    }

    pub fn names(&self, kind: TypeKind) -> impl Iterator<Item = &str> {
        self.index.iter().filter(move |entry| entry.kind == kind).map(|entry| entry.name.as_str())
    }

    pub fn facts(&self, kind: TypeKind, name: &str) -> Option<TypeFacts> {
        let place =
            self.index.binary_search_by(|entry| (entry.kind, &*entry.name).cmp(&(kind, name))).ok()?;
        let (before, entry) = (&self.index[..place], &self.index[place]);
        let neighbours = before.iter().rev().take_while(|other| other.chunk == entry.chunk);
        let start = neighbours.fold(0, |sum: usize, other| sum.saturating_add(other.bytes));
        let chunk = inflate(self.bytes.get(self.chunks.get(entry.chunk)?.clone())?)?;
        postcard::from_bytes(chunk.get(start..)?).ok()
    }

    /// Encodes a pack with these types.
    pub fn write(
        name: &str,
        version: &str,
        mut types: Vec<(TypeKind, String, TypeFacts)>,
    ) -> Result<Vec<u8>, postcard::Error> {
        types.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let (mut index, mut chunks, mut chunk) = (Vec::new(), Vec::new(), Vec::new());
        for (kind, name, facts) in types {
            let encoded = postcard::to_allocvec(&facts)?;
            if chunk.len() + encoded.len() > CHUNK_BYTES && !chunk.is_empty() {
                chunks.push(deflate(&std::mem::take(&mut chunk)));
            }
            index.push(IndexEntry { kind, name, chunk: chunks.len(), bytes: encoded.len() });
            chunk.extend(encoded);
        }
        chunks.push(deflate(&chunk));
        let index = deflate(&postcard::to_allocvec(&index)?);
        let header = Header {
            name: name.into(),
            version: version.into(),
            index_bytes: index.len(),
            chunk_bytes: chunks.iter().map(Vec::len).collect(),
        };
        Ok([MAGIC, &postcard::to_allocvec(&header)?, &index, &chunks.concat()].concat())
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, 10)
}

fn inflate(bytes: &[u8]) -> Option<Vec<u8>> {
    decompress_to_vec_with_limit(bytes, MAX_INFLATED_BYTES).ok()
}
