//! The forms in which a provider may record a text: in Base64, or as a hash.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use planscope_value::hex;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

/// A quick test of whether the text could be a result of [`encodings`], which is too slow to run for every object.
pub(super) fn may_be_encoded(text: &str) -> bool {
    text.len() >= 8
        && text.len().is_multiple_of(4)
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
}

pub(super) fn encodings(text: &str) -> impl Iterator<Item = String> {
    let hashes = [
        Md5::digest(text).to_vec(),
        Sha1::digest(text).to_vec(),
        Sha256::digest(text).to_vec(),
        Sha512::digest(text).to_vec(),
    ];
    let written = |hash: Vec<u8>| [hex(&hash), STANDARD.encode(hash)];
    hashes.into_iter().flat_map(written).chain([STANDARD.encode(text)])
}
