//! The data source `archive_file`. No archive is built, and its real bytes are not known. A listing of the entries
//! with their digests stands in for them, so that each hash changes exactly when the real one would.

use std::collections::BTreeMap;

use itertools::Itertools;
use planscope_eval::{Glob, path_from_root};
use planscope_syntax::join_path;
use planscope_value::{Value, hex};
use sha2::{Digest, Sha256};

use super::{Approximation, SpecialCases, StoredResult, local};
use crate::pack::TypeKind;
use crate::values::{get, text};
use crate::{DataFiles, InstanceRequest};

/// Symbolic links can make a folder endless.
const MAX_ENTRIES: usize = 200_000;

pub(super) struct Archive;

/// Where an entry's content comes from.
enum Content<'a> {
    Inline(&'a str),
    File(String),
}

type Entries<'a> = BTreeMap<String, Content<'a>>;

impl SpecialCases for Archive {
    /// The resource of the same name packs its files again on each refresh.
    fn may_read_unseen_files(&self, kind: TypeKind, _: &str) -> bool {
        kind == TypeKind::Resource
    }

    fn approximate(&self, request: &InstanceRequest<'_>, files: &dyn DataFiles) -> Option<Approximation> {
        let config = request.config;
        let mut listing =
            format!("{} {}\n", text(config, "type")?, text(config, "output_file_mode").unwrap_or_default());
        for (name, content) in entries(config, files)? {
            let digest = match content {
                Content::Inline(text) => hex(&Sha256::digest(text)).into(),
                Content::File(path) => files.sha256(&path)?,
            };
            listing += &format!("{digest} {name}\n");
        }
        let renamed = |(name, value)| match name {
            "id" => vec![("id", Value::clone(&value)), ("output_sha", value)],
            "content_md5" => vec![("output_md5", value)],
            "content_sha256" => vec![("output_sha256", value)],
            "content_sha512" => vec![("output_sha512", value)],
            "content_base64sha256" => vec![("output_base64sha256", value)],
            "content_base64sha512" => vec![("output_base64sha512", value)],
            _ => Vec::new(),
        };
        let digests = local::digests(listing.as_bytes()).into_iter().flat_map(renamed);
        let values = digests.chain([("output_size", (listing.len() as i64).into())]).collect();
        Some(Approximation {
            values,
            written: Some((path_from_root(text(config, "output_path")?), listing.into())),
        })
    }

    /// The state has only the hashes of the last archive. If that very archive is still there, its entries tell.
    fn check_stored(
        &self,
        request: &InstanceRequest<'_>,
        files: &dyn DataFiles,
        stored: &Value,
    ) -> StoredResult {
        let config = request.config;
        let Some(source) = text(config, "source_dir").or(text(config, "source_file")) else {
            return StoredResult::Holds;
        };
        let is_current = || {
            let archive = files.peek(&path_from_root(text(config, "output_path")?))?;
            let is_stored = text(stored, "output_sha256")? == hex(&Sha256::digest(&archive));
            let packed = zip_checksums(&archive).filter(|_| is_stored)?;
            let checksum = |(name, content)| match content {
                Content::File(path) => Some((name, crc32fast::hash(&files.peek(&path)?))),
                Content::Inline(_) => None,
            };
            Some(packed == entries(config, files)?.into_iter().map(checksum).collect::<Option<_>>()?)
        };
        match is_current() {
            Some(true) => StoredResult::Holds,
            Some(false) => StoredResult::Outdated,
            None => StoredResult::Unchecked(path_from_root(source).into()),
        }
    }
}

/// What goes into the archive. `None` if the source is not here, as when a build makes it.
fn entries<'a>(config: &'a Value, files: &dyn DataFiles) -> Option<Entries<'a>> {
    let inline = |object: &'a Value, name, content| {
        Some((text(object, name)?.into(), Content::Inline(get(object, content).as_str()?)))
    };
    if let Some(folder) = text(config, "source_dir") {
        return folder_entries(config, &path_from_root(folder), files);
    }
    if let Some(path) = text(config, "source_file").map(path_from_root) {
        return Some([(path.rsplit('/').next()?.into(), Content::File(path))].into());
    }
    match inline(config, "source_content_filename", "source_content") {
        Some(only) => Some([only].into()),
        None => {
            get(config, "source").as_elements()?.iter().map(|it| inline(it, "filename", "content")).collect()
        }
    }
}

fn folder_entries<'a>(config: &Value, top: &str, files: &dyn DataFiles) -> Option<Entries<'a>> {
    let patterns = get(config, "excludes").as_elements().unwrap_or_default().iter().filter_map(Value::as_str);
    let excludes = patterns.filter_map(Glob::new).collect_vec();
    let output = text(config, "output_path").map(path_from_root);
    let (mut found, mut folders, mut seen) = (Entries::new(), vec![String::new()], 0);
    while let Some(folder) = folders.pop() {
        for name in files.list(&join_path(top, &folder))? {
            seen = Some(seen + 1).filter(|seen| *seen <= MAX_ENTRIES)?;
            let entry = format!("{folder}{name}");
            let path = join_path(top, &entry);
            if excludes.iter().any(|glob| glob.matches(entry.trim_end_matches('/')))
                || Some(&path) == output.as_ref()
            {
                continue;
            }
            match name.ends_with('/') {
                true => folders.push(entry),
                false => drop(found.insert(entry, Content::File(path))),
            }
        }
    }
    Some(found)
}

/// The CRC-32 of each entry, from the directory at the end of a zip that has no comment.
fn zip_checksums(zip: &[u8]) -> Option<BTreeMap<String, u32>> {
    const END_BYTES: usize = 22;
    const ENTRY_BYTES: usize = 46;
    let number = |bytes: &[u8], at: usize, size: usize| {
        Some(bytes.get(at..at + size)?.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
    };
    let end = zip.get(zip.len().checked_sub(END_BYTES)?..).filter(|end| end.starts_with(b"PK\x05\x06"))?;
    let (mut rest, mut checksums) = (zip.get(number(end, 16, 4)?..)?, BTreeMap::new());
    while rest.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] = [number(rest, 28, 2)?, number(rest, 30, 2)?, number(rest, 32, 2)?];
        let entry = String::from_utf8_lossy(rest.get(ENTRY_BYTES..ENTRY_BYTES + name)?);
        checksums.insert(entry.into_owned(), number(rest, 16, 4)? as u32);
        rest = rest.get(ENTRY_BYTES + name + extra + comment..)?;
    }
    Some(checksums)
}
