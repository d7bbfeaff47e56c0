//! Looks up character sets by their IANA names. `encoding_rs` follows the web's standard, which reads some of those
//! names differently.

use encoding_rs::Encoding;

pub(super) enum Charset {
    /// One byte for each code point, up to and including this one, as in ASCII and Latin-1.
    Bytes(u8),
    Utf16 {
        big_endian: bool,
        has_mark: bool,
    },
    Other(&'static Encoding),
}

const LATIN_1: &[&str] = &[
    "iso-8859-1",
    "iso_8859-1",
    "iso_8859-1:1987",
    "iso-ir-100",
    "latin1",
    "l1",
    "ibm819",
    "cp819",
    "csisolatin1",
];
const ASCII: &[&str] =
    &["us-ascii", "us", "iso646-us", "ansi_x3.4-1968", "iso-ir-6", "ibm367", "cp367", "csascii"];

/// Prefixes of the names that browsers accept but IANA does not list.
const WEB_ONLY: &[&str] = &[
    "utf8",
    "unicode",
    "ucs-2",
    "ascii",
    "iso8859",
    "cp125",
    "x-",
    "sjis",
    "shift-jis",
    "dos-",
    "koi8_",
    "gb2312",
];

impl Charset {
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_ascii_lowercase();
        Some(match name.as_str() {
            "utf-16" | "csutf16" => Self::Utf16 { big_endian: true, has_mark: true },
            "utf-16be" | "csutf16be" => Self::Utf16 { big_endian: true, has_mark: false },
            "utf-16le" | "csutf16le" => Self::Utf16 { big_endian: false, has_mark: false },
            "csutf8" => Self::Other(encoding_rs::UTF_8),
            name if LATIN_1.contains(&name) => Self::Bytes(0xff),
            name if ASCII.contains(&name) => Self::Bytes(0x7f),
            name if WEB_ONLY.iter().any(|start| name.starts_with(start)) => return None,
            name => Self::Other(
                Encoding::for_label_no_replacement(name.as_bytes())
                    .filter(|found| found.output_encoding() == *found)?,
            ),
        })
    }

    pub(super) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match *self {
            Self::Bytes(last) => text
                .chars()
                .map(|character| u8::try_from(character).ok().filter(|&byte| byte <= last))
                .collect(),
            Self::Utf16 { big_endian, has_mark } => {
                let units = has_mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                Some(units.flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect())
            }
            Self::Other(encoding) => {
                let (bytes, _, is_lossy) = encoding.encode(text);
                (!is_lossy).then(|| bytes.into_owned())
            }
        }
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Option<String> {
        let (text, is_lossy) = match *self {
            Self::Bytes(last) => {
                return bytes.iter().map(|&byte| (byte <= last).then_some(char::from(byte))).collect();
            }
            Self::Utf16 { has_mark: true, .. } => {
                let (text, _, is_lossy) = encoding_rs::UTF_16BE.decode(bytes);
                (text, is_lossy)
            }
            Self::Utf16 { big_endian: true, .. } => encoding_rs::UTF_16BE.decode_without_bom_handling(bytes),
            Self::Utf16 { big_endian: false, .. } => encoding_rs::UTF_16LE.decode_without_bom_handling(bytes),
            Self::Other(encoding) => encoding.decode_without_bom_handling(bytes),
        };
        (!is_lossy).then(|| text.into_owned())
    }
}
