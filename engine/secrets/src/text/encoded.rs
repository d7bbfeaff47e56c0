//! Decodes the Base64 inside a text, as found in user data and Kubernetes secrets.

use std::io::Read;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;

use super::shapes::runs;

/// The length of eight bytes in Base64. Shorter runs are not decoded.
const MIN_LENGTH: usize = 12;
/// Compressed text is inflated to at most this many times its size. No real script shrinks more, and the limit
/// keeps the work linear.
const MAX_INFLATION: u64 = 50;

/// The range and decoded text of each run of Base64 that holds text. The text may also be compressed, as
/// `base64gzip` does.
pub(crate) fn encoded_texts(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    runs(text, b"+/").filter_map(|run| {
        let padding = text[run.end..].bytes().take(2).take_while(|byte| *byte == b'=').count();
        let range =
            Some(run.start..run.end + padding).filter(|it| it.len() >= MIN_LENGTH && it.len() % 4 == 0)?;
        let mut bytes = STANDARD.decode(&text[range.clone()]).ok()?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            // After an error, the part that was already inflated is still searched.
            let _ =
                GzDecoder::new(&packed[..]).take(MAX_INFLATION * packed.len() as u64).read_to_end(&mut bytes);
        }
        Some((range, String::from_utf8(bytes).ok()?))
    })
}
