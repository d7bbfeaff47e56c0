//! Finds many secrets in a text in one pass.

use std::collections::BTreeSet;
use std::ops::Range;

use ecow::EcoString;
use planscope_syntax::hcl::Quoted;
use rustc_hash::FxHashMap;

use crate::rules::is_distinctive;
use crate::text::encoded_texts;

/// The shortest text that is looked for inside another. A secret may be two bytes shorter, where it has quotes.
const SHORTEST: usize = 8;
pub(crate) const SHORTEST_QUOTED: usize = SHORTEST - 2;

/// Those of some secrets that are distinctive enough to be looked for inside other text.
#[derive(Clone)]
pub(crate) struct Matcher {
    /// Each way to write a secret, with that secret and the length of the quote on each side of it.
    spellings: FxHashMap<Vec<u8>, (EcoString, usize)>,
    /// The lengths of the spellings that start with these bytes. Generated secrets often share their start.
    lengths: FxHashMap<[u8; SHORTEST], BTreeSet<usize>>,
    /// For each byte, whether a spelling starts with it. That rules out most places at once.
    starts: [bool; 256],
}

impl Matcher {
    pub(crate) fn new<'a>(secrets: impl Iterator<Item = &'a EcoString>) -> Self {
        let mut matcher =
            Self { spellings: FxHashMap::default(), lengths: FxHashMap::default(), starts: [false; 256] };
        for secret in secrets.filter(|secret| secret.len() >= SHORTEST_QUOTED && is_distinctive(secret)) {
            let quote = if secret.len() < SHORTEST { "\"" } else { "" };
            let in_hcl = Quoted(secret).to_string();
            let plain =
                [secret.as_str(), &in_hcl[1..in_hcl.len() - 1]].map(|it| format!("{quote}{it}{quote}"));
            for (spelling, quote) in
                plain.iter().flat_map(|it| spellings(it).into_iter().zip(spellings(quote)))
            {
                let Some(&start) = spelling.as_bytes().first_chunk::<SHORTEST>() else { continue };
                matcher.starts[usize::from(start[0])] = true;
                matcher.lengths.entry(start).or_default().insert(spelling.len());
                matcher
                    .spellings
                    .entry(spelling.into_bytes())
                    .or_insert_with(|| (secret.clone(), quote.len()));
            }
        }
        matcher
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// As [`Self::find`], and then each stretch of Base64 that holds a secret.
    pub(crate) fn find_encoded_too(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &EcoString)> {
        let encoded = encoded_texts(if self.is_empty() { "" } else { text });
        self.find(text)
            .chain(encoded.filter_map(|(range, decoded)| Some((range, self.find(&decoded).next()?.1))))
    }

    /// Every occurrence, overlapping ones too, with the secret that it spells.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &EcoString)> {
        let places = text.bytes().enumerate().filter(|(_, byte)| self.starts[usize::from(*byte)]);
        places.flat_map(move |(at, _)| {
            let rest = &text.as_bytes()[at..];
            let lengths = rest.first_chunk().and_then(|start| self.lengths.get(start)).into_iter().flatten();
            lengths.filter_map(move |&length| {
                let (secret, quote) = self.spellings.get(rest.get(..length)?)?;
                Some((at + quote..at + length - quote, secret))
            })
        })
    }
}

/// JSON within JSON is common: `jsonencode` makes it.
fn spellings(text: &str) -> [String; 5] {
    let (plain, in_go) = (escaped(text, false), escaped(text, true));
    [text.to_owned(), escaped(&plain, false), escaped(&in_go, true), plain, in_go]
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
