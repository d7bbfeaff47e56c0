//! Archives that are named by a URL.

use std::io::{Cursor, Read};

use planscope_workspace::{relative_path, split_path};
use sha2::Digest;
use url::Url;

use crate::cause::{Fetched, fail};
use crate::limits::MAX_PACKAGE_BYTES;
use crate::package_file::{PackageWriter, damaged};

#[derive(Clone, Copy)]
enum Format {
    Zip,
    Tar,
    TarGzip,
    TarBzip2,
    TarXz,
}

const ENDINGS: [(&str, Format); 8] = [
    ("zip", Format::Zip),
    ("tar", Format::Tar),
    ("tar.gz", Format::TarGzip),
    ("tgz", Format::TarGzip),
    ("tar.bz2", Format::TarBzip2),
    ("tbz2", Format::TarBzip2),
    ("tar.xz", Format::TarXz),
    ("txz", Format::TarXz),
];

pub(crate) struct Archive {
    /// Without the parameters that are meant for the client.
    pub(crate) url: Url,
    format: Format,
    checksum: Option<String>,
}

impl Archive {
    /// `None` if neither the URL's ending nor its `archive` parameter names a kind of archive.
    pub(crate) fn at(url: &Url) -> Option<Self> {
        let parameter =
            |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, it)| it.into_owned());
        let name = parameter("archive").map_or(url.path().to_owned(), |ending| format!(".{ending}"));
        let &(_, format) = ENDINGS.iter().find(|(ending, _)| name.ends_with(&format!(".{ending}")))?;
        // The rest stays as it is written, since a signature may cover it.
        let is_kept =
            |pair: &&str| !pair.is_empty() && !pair.starts_with("archive=") && !pair.starts_with("checksum=");
        let query = url.query().unwrap_or_default().split('&').filter(is_kept).collect::<Vec<_>>().join("&");
        let mut plain = url.clone();
        plain.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        Some(Self { url: plain, format, checksum: parameter("checksum") })
    }

    /// Whether the URL stands for fixed contents: it has a checksum, or a version such as `1.2` in its path.
    pub(crate) fn is_pinned(&self) -> bool {
        let is_version = |three: &[u8]| matches!(three, [b'0'..=b'9', b'.', b'0'..=b'9']);
        self.checksum.is_some() || self.url.path().as_bytes().windows(3).any(is_version)
    }

    pub(crate) fn verify(&self, bytes: &[u8]) -> Fetched<()> {
        let Some(checksum) = &self.checksum else { return Ok(()) };
        let expected = checksum.rsplit(':').next().unwrap_or_default();
        let actual = match expected.len() * 4 {
            128 => hex::encode(md5::Md5::digest(bytes)),
            160 => hex::encode(sha1::Sha1::digest(bytes)),
            256 => hex::encode(sha2::Sha256::digest(bytes)),
            512 => hex::encode(sha2::Sha512::digest(bytes)),
            _ => {
                return fail(
                    "Its checksum is none of MD5, SHA-1, SHA-256 and SHA-512. Write one as checksum=sha256:HEX.",
                );
            }
        };
        match actual.eq_ignore_ascii_case(expected) {
            true => Ok(()),
            false => fail("What arrived does not match the source's checksum. Check both."),
        }
    }

    pub(crate) fn unpack(&self, bytes: &[u8], package: &mut PackageWriter<'_>) -> Fetched<()> {
        match self.format {
            Format::Zip => unzip(bytes, package),
            Format::Tar => untar(bytes, package),
            Format::TarGzip => untar(flate2::read::MultiGzDecoder::new(bytes), package),
            Format::TarBzip2 => untar(bzip2::read::MultiBzDecoder::new(bytes), package),
            Format::TarXz => untar(lzma_rust2::XzReader::new(bytes, true), package),
        }
    }
}

fn unzip(bytes: &[u8], package: &mut PackageWriter<'_>) -> Fetched<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| damaged())?;
        let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.is_symlink() {
            package.add_link(&path, entry)?;
        } else if !entry.is_dir() {
            package.add_file(&path, entry)?;
        }
    }
    Ok(())
}

fn untar(stream: impl Read, package: &mut PackageWriter<'_>) -> Fetched<()> {
    // Headers and skipped entries never reach the package, so they need a bound of their own.
    let mut archive = tar::Archive::new(stream.take(2 * MAX_PACKAGE_BYTES));
    for entry in archive.entries().map_err(|_| damaged())? {
        let entry = entry.map_err(|_| damaged())?;
        let (path, kind) =
            (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.header().entry_type());
        let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        if kind.is_symlink() {
            package.add_link(&path, target.as_bytes())?;
        } else if kind.is_hard_link() {
            // A hard link's target starts from the top of the archive.
            package.add_link(&path, relative_path(split_path(&path).0, &target).as_bytes())?;
        } else if kind.is_file() {
            package.add_file(&path, entry)?;
        }
    }
    Ok(())
}
