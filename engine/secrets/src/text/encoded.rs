//! Texts in Base64, as user data and Kubernetes have them.

use std::io::Read;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;

use super::shapes::runs;

/// The Base64 of eight bytes.
const SHORTEST: usize = 12;
/// No real script shrinks further, and the limit keeps the work in step with the input.
const MAX_INFLATION: u64 = 50;

/// Each stretch of Base64 that holds text, with that text. It may be compressed, as by `base64gzip`.
pub(crate) fn encoded_texts(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    runs(text, b"+/").filter_map(|run| {
        let padding = text[run.end..].bytes().take(2).take_while(|byte| *byte == b'=').count();
        let range =
            Some(run.start..run.end + padding).filter(|it| it.len() >= SHORTEST && it.len() % 4 == 0)?;
        let mut bytes = STANDARD.decode(&text[range.clone()]).ok()?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            // What was inflated before an error is still searched.
            let _ =
                GzDecoder::new(&packed[..]).take(MAX_INFLATION * packed.len() as u64).read_to_end(&mut bytes);
        }
        Some((range, String::from_utf8(bytes).ok()?))
    })
}
