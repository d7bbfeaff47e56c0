//! Finds many secrets in a text in one pass.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// The shortest secret that is looked for inside other text.
const SHORTEST: usize = 8;

/// Those of some secrets that are distinctive enough to be looked for inside other text.
pub struct Needles<'a> {
    /// The ways to write each secret, by their first bytes.
    spellings: FxHashMap<[u8; SHORTEST], Vec<(String, &'a str)>>,
    /// For each byte, whether a spelling starts with it. That rules out most places at once.
    starts: [bool; 256],
}

impl<'a> Needles<'a> {
    pub fn new(secrets: impl Iterator<Item = &'a str>) -> Self {
        let mut needles: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for secret in secrets.filter(|secret| is_distinctive(secret)) {
            // JSON within JSON is common: `jsonencode` makes it.
            let in_go = escaped(secret, true);
            let mut spellings = vec![secret.to_owned(), escaped(secret, false), escaped(&in_go, true), in_go];
            spellings.dedup();
            for spelling in spellings {
                if let Some(start) = spelling.as_bytes().first_chunk() {
                    needles.entry(*start).or_default().push((spelling, secret));
                }
            }
        }
        let mut starts = [false; 256];
        needles.keys().for_each(|start: &[u8; SHORTEST]| starts[usize::from(start[0])] = true);
        Self { spellings: needles, starts }
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// Every occurrence, overlapping ones too, with the secret that it spells.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let places = text.bytes().enumerate().filter(|(_, byte)| self.starts[usize::from(*byte)]);
        places.flat_map(move |(at, _)| {
            let rest = &text.as_bytes()[at..];
            let candidates =
                rest.first_chunk().and_then(|start| self.spellings.get(start)).into_iter().flatten();
            candidates
                .filter(move |(spelling, _)| rest.starts_with(spelling.as_bytes()))
                .map(move |(spelling, secret)| (at..at + spelling.len(), *secret))
        })
    }
}

/// A password such as `postgres` is also a name or a keyword, so it goes only where it is a whole value.
fn is_distinctive(secret: &str) -> bool {
    let is_wordy = secret.len() < 16 && secret.chars().all(|c| c.is_alphabetic() || "_-. ".contains(c));
    let is_number =
        secret.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && secret.parse::<f64>().is_ok();
    secret.len() >= SHORTEST && !is_wordy && !is_number
}

/// As in a JSON string. Go, which writes the real tools' files, also escapes markup.
fn escaped(text: &str, as_go: bool) -> String {
    let mut result = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => result.extend(c.escape_default()),
            '<' | '>' | '&' if as_go => result += &format!("\\u{:04x}", u32::from(c)),
            _ => result.push(c),
        }
    }
    result
}
