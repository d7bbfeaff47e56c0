//! Searches a text for many known secrets in one pass.

use std::collections::BTreeSet;
use std::ops::Range;

use ecow::EcoString;
use planscope_syntax::hcl::Quoted;
use planscope_value::{escape_as_go, json_string};
use rustc_hash::FxHashMap;

use crate::rules::is_distinctive;
use crate::text::encoded_texts;

/// The shortest spelling that is searched for. A secret may be two bytes shorter, since it is then matched with the
/// quotes or spaces around it.
const MIN_SPELLING_LENGTH: usize = 8;
pub(crate) const MIN_SECRET_LENGTH: usize = MIN_SPELLING_LENGTH - 2;

#[derive(Clone)]
pub(crate) struct SecretMatcher {
    /// Maps each spelling to its secret and to the length of its margin: the quote or space on each side.
    spellings: FxHashMap<Vec<u8>, (EcoString, usize)>,
    /// The lengths of the spellings, by their first bytes. Generated secrets often share a prefix.
    lengths: FxHashMap<[u8; MIN_SPELLING_LENGTH], BTreeSet<usize>>,
    /// For each byte, whether some spelling starts with it. This rules out most offsets at once.
    starts: [bool; 256],
}

impl SecretMatcher {
    pub(crate) fn new<'a>(secrets: impl Iterator<Item = &'a EcoString>) -> Self {
        let mut matcher =
            Self { spellings: FxHashMap::default(), lengths: FxHashMap::default(), starts: [false; 256] };
        for secret in secrets.filter(|secret| secret.len() >= MIN_SECRET_LENGTH) {
            for (spelling, margin) in written_forms(secret) {
                let Some(&start) = spelling.as_bytes().first_chunk::<MIN_SPELLING_LENGTH>() else { continue };
                matcher.starts[usize::from(start[0])] = true;
                matcher.lengths.entry(start).or_default().insert(spelling.len());
                matcher.spellings.entry(spelling.into_bytes()).or_insert_with(|| (secret.clone(), margin));
            }
        }
        matcher
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The results of [`Self::find`], followed by each run of Base64 whose decoded text holds a secret.
    pub(crate) fn find_encoded_too(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &EcoString)> {
        let encoded = encoded_texts(if self.is_empty() { "" } else { text });
        self.find(text)
            .chain(encoded.filter_map(|(range, decoded)| Some((range, self.find(&decoded).next()?.1))))
    }

    /// The range of every match with its secret, overlapping matches included.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &EcoString)> {
        let places = text.bytes().enumerate().filter(|(_, byte)| self.starts[usize::from(*byte)]);
        places.flat_map(move |(at, _)| {
            let rest = &text.as_bytes()[at..];
            let lengths = rest.first_chunk().and_then(|start| self.lengths.get(start)).into_iter().flatten();
            lengths.filter_map(move |&length| {
                let (secret, margin) = self.spellings.get(rest.get(..length)?)?;
                Some((at + margin..at + length - margin, secret))
            })
        })
    }
}

/// Every spelling of a secret, with the length of its margin. A short secret or a common word may occur by chance,
/// so it only matches between quotes or spaces.
fn written_forms(secret: &str) -> Vec<(String, usize)> {
    let margins: &[&str] =
        if secret.len() < MIN_SPELLING_LENGTH || !is_distinctive(secret) { &["\"", " "] } else { &[""] };
    let mut forms = Vec::new();
    for margin in margins {
        for text in [secret, &in_hcl(secret)] {
            let lengths = spellings(margin).map(|it| it.len());
            forms.extend(spellings(&format!("{margin}{text}{margin}")).into_iter().zip(lengths));
        }
    }
    forms
}

/// The text as it is written between the quotes of an HCL string, and so of an instance key in an address.
pub(crate) fn in_hcl(text: &str) -> String {
    let quoted = Quoted(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// The text as it stands, and as it is escaped in JSON, in JSON inside JSON (as `jsonencode` leaves it in a state),
/// and in a DOT label.
fn spellings(text: &str) -> [String; 6] {
    let (plain, in_go) = (escaped(text, false), escaped(text, true));
    [
        text.to_owned(),
        escaped(&plain, false),
        escaped(&in_go, true),
        plain.replace('&', "&amp;"),
        plain,
        in_go,
    ]
}

/// The text as it is written between the quotes of a JSON string. With `as_go`, it has the extra escapes of the
/// real tools' files.
fn escaped(text: &str, as_go: bool) -> String {
    let json = if as_go { escape_as_go(json_string(text)) } else { json_string(text) };
    json[1..json.len() - 1].to_owned()
}
