//! Finds many secrets in a text in one pass.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::rules::is_distinctive;
use crate::text::encoded_texts;

/// The shortest secret that is looked for inside other text.
const SHORTEST: usize = 8;

/// Those of some secrets that are distinctive enough to be looked for inside other text.
pub(crate) struct Matcher<'a> {
    /// Each way to write a secret, with that secret.
    spellings: FxHashMap<Vec<u8>, &'a str>,
    /// The lengths of the spellings that start with these bytes. Generated secrets often share their start.
    lengths: FxHashMap<[u8; SHORTEST], BTreeSet<usize>>,
    /// For each byte, whether a spelling starts with it. That rules out most places at once.
    starts: [bool; 256],
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(secrets: impl Iterator<Item = &'a str>) -> Self {
        let mut matcher =
            Self { spellings: FxHashMap::default(), lengths: FxHashMap::default(), starts: [false; 256] };
        for secret in secrets.filter(|secret| is_distinctive(secret)) {
            // JSON within JSON is common: `jsonencode` makes it.
            let in_go = escaped(secret, true);
            for spelling in [secret.to_owned(), escaped(secret, false), escaped(&in_go, true), in_go] {
                let Some(&start) = spelling.as_bytes().first_chunk::<SHORTEST>() else { continue };
                matcher.starts[usize::from(start[0])] = true;
                matcher.lengths.entry(start).or_default().insert(spelling.len());
                matcher.spellings.entry(spelling.into_bytes()).or_insert(secret);
            }
        }
        matcher
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// As [`Self::find`], and then each stretch of Base64 that holds a secret.
    pub(crate) fn find_encoded_too(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let encoded = encoded_texts(if self.is_empty() { "" } else { text });
        self.find(text)
            .chain(encoded.filter_map(|(range, decoded)| Some((range, self.find(&decoded).next()?.1))))
    }

    /// Every occurrence, overlapping ones too, with the secret that it spells.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let places = text.bytes().enumerate().filter(|(_, byte)| self.starts[usize::from(*byte)]);
        places.flat_map(move |(at, _)| {
            let rest = &text.as_bytes()[at..];
            let lengths = rest.first_chunk().and_then(|start| self.lengths.get(start)).into_iter().flatten();
            lengths
                .filter_map(move |&length| Some((at..at + length, *self.spellings.get(rest.get(..length)?)?)))
        })
    }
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
