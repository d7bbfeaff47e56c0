//! Base64, gzip, URL and character encodings.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use ecow::eco_format;
use flate2::read::MultiGzDecoder;
use flate2::write::DeflateEncoder;
use planscope_value::Value;

use super::arguments::{Args, Outcome, bad_argument, bad_call, check_length};
use super::charset::Charset;
use super::cost::Cost;
use super::signature::Shape::Str;
use super::signature::{Function, Param, function};
use crate::Flavor::OpenTofu;
use crate::limits;

const STRING: &[Param] = &[Str.named("string")];
const WITH_ENCODING: &[Param] = &[Str.named("string"), Str.named("encoding")];

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64decode", STRING, Str, |args| utf8(base64_argument(args, 0)?)),
    function("base64encode", STRING, Str, |args| Ok(base64(args.str(0).as_bytes()))),
    function("base64gunzip", STRING, Str, base64gunzip).only(OpenTofu),
    function("base64gzip", STRING, Str, base64gzip).costing(Cost::Scans).reading_scope(),
    function("textdecodebase64", WITH_ENCODING, Str, textdecodebase64),
    function("textencodebase64", WITH_ENCODING, Str, textencodebase64),
    function("urldecode", STRING, Str, urldecode).only(OpenTofu),
    function("urlencode", STRING, Str, urlencode).costing(Cost::Scans),
];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn base64(bytes: &[u8]) -> Value {
    BASE64.encode(bytes).into()
}

/// Decodes Base64, ignoring line breaks.
pub(super) fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

pub(super) fn base64_argument(args: &Args, index: usize) -> Outcome<Vec<u8>> {
    from_base64(args.str(index)).ok_or_else(|| bad_argument(index, "it is not standard Base64 with padding"))
}

fn utf8(bytes: Vec<u8>) -> Outcome {
    String::from_utf8(bytes).map(Value::from).map_err(|_| bad_call("the decoded bytes are not UTF-8 text"))
}

/// Writes the same gzip header and trailer as the real tools, so short texts come out the same. Longer ones may
/// differ, because the compressor does.
pub fn gzip(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const EMPTY_LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    let mut encoder = DeflateEncoder::new(HEADER.to_vec(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.flush())?;
    let trailer = [checksum.sum(), checksum.amount()].map(u32::to_le_bytes).concat();
    Ok([encoder.get_ref().as_slice(), &EMPTY_LAST_BLOCK, &trailer].concat())
}

fn base64gzip(args: &Args) -> Outcome {
    let packed = base64(&gzip(args.str(0).as_bytes()).map_err(|error| bad_call(eco_format!("{error}")))?);
    Ok(args
        .assume(packed, "The result unpacks to the same text as the real tool's, but its bytes may differ."))
}

fn base64gunzip(args: &Args) -> Outcome {
    let (compressed, mut bytes) = (base64_argument(args, 0)?, Vec::new());
    let read = MultiGzDecoder::new(compressed.as_slice())
        .take(limits::MAX_STRING as u64 + 1)
        .read_to_end(&mut bytes);
    read.map_err(|_| bad_argument(0, "it does not hold gzip data"))?;
    check_length(bytes.len())?;
    Ok(String::from_utf8_lossy(&bytes).as_ref().into())
}

fn charset(args: &Args) -> Outcome<Charset> {
    let wanted = "a supported IANA name, such as UTF-16LE or windows-1252";
    Charset::named(args.str(1)).ok_or_else(|| args.is_not(1, wanted))
}

fn textencodebase64(args: &Args) -> Outcome {
    let lacking = || bad_argument(0, eco_format!("it has characters that {} lacks", args[1]));
    Ok(base64(&charset(args)?.encode(args.str(0)).ok_or_else(lacking)?))
}

fn textdecodebase64(args: &Args) -> Outcome {
    let text = charset(args)?.decode(&base64_argument(args, 0)?).filter(|text| !text.contains('\u{fffd}'));
    text.map(Value::from).ok_or_else(|| bad_argument(0, eco_format!("its bytes are not valid {}", args[1])))
}

fn urlencode(args: &Args) -> Outcome {
    let escape = |byte: u8| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    Ok(args.str(0).bytes().map(escape).collect::<String>().into())
}

fn urldecode(args: &Args) -> Outcome {
    let (mut rest, mut bytes) = (args.str(0).bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        let mut digit = || char::from(rest.next()?).to_digit(16);
        bytes.push(match byte {
            b'+' => b' ',
            b'%' => digit()
                .zip(digit())
                .map(|(high, low)| (high * 16 + low) as u8)
                .ok_or_else(|| bad_argument(0, "each % must be followed by two hexadecimal digits"))?,
            _ => byte,
        });
    }
    Ok(String::from_utf8_lossy(&bytes).as_ref().into())
}
