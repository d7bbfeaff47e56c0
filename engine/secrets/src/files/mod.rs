//! Finds where the secrets of a workspace are written.
//!
//! The result follows from the files and the providers' schemas, so it does not depend on targets, counts or the
//! planning mode. The plan's marks are only a fallback, for a value that reaches a secret in a way that the scan
//! cannot follow.

mod copies;
mod data;
mod excerpt;
mod flow;
mod hashed;
mod input;
mod marked;
mod modules;
mod notes;
mod redact;
mod tree;
mod unparsed;

use std::collections::BTreeMap;
use std::ops::Range;

use ecow::EcoString;

use self::copies::{KnownSecrets, add_copies, add_equal_strings};
pub use self::hashed::{OnlyHashed, is_hash, is_hash_of_file};
pub use self::input::{BlockKind, FileCall, InputRole, NoSchemas, ScanFacts, ScanInput, SecretSchemas};
use self::input::{Parsed, Syntax};
pub use self::marked::PlannedSecret;
use self::notes::{InputNotes, Occurrence, outermost};
pub use self::redact::{Redacted, Replaced};
use crate::cause::SecretCause;
use crate::matcher::SecretMatcher;
use crate::text;

/// The secrets of some inputs, with every place where each is written.
pub struct SecretScan<'a> {
    texts: Vec<ScannedInput<'a>>,
    /// The secrets that are unusual enough to be hidden wherever they occur.
    anywhere: BTreeMap<EcoString, SecretCause>,
}

struct ScannedInput<'a> {
    input: ScanInput<'a>,
    /// Sorted by position, with no overlaps.
    occurrences: Vec<Occurrence>,
    /// Whether the input should parse and does not. No part of it is then known to be safe.
    is_unparsed: bool,
}

impl<'a> SecretScan<'a> {
    pub fn new(inputs: &[ScanInput<'a>], evidence: &ScanFacts<'_>) -> Self {
        let parsed: Vec<Parsed<'_>> = inputs.iter().copied().map(Parsed::new).collect();
        let mut notes: Vec<InputNotes> = parsed
            .iter()
            .map(|it| InputNotes { is_unparsed: it.is_broken, ..InputNotes::default() })
            .collect();
        let parameters = data::scan(&parsed, evidence, &mut notes);
        let exempt = flow::scan(&parsed, evidence, &parameters, &mut notes);
        for (Parsed { input, syntax, is_broken }, notes) in parsed.iter().zip(&mut notes) {
            match syntax {
                _ if *is_broken => unparsed::scan(input, notes),
                Syntax::Code(_) => {
                    let comments = notes.add_comments(input.content, &["#", "//", "/*"]).into_iter();
                    for comment in comments.filter(|_| input.role == InputRole::VariableFile) {
                        notes.add_former_values(input.content, comment);
                    }
                }
                Syntax::Data(_) => drop(notes.add_comments(input.content, &["#"])),
                Syntax::Value(_) => {}
                Syntax::Text => notes.add_found(input.content, 0, text::find(input.content)),
            }
        }

        let known = KnownSecrets::new(inputs, &notes, evidence, |value| exempt.contains(value));
        let [general, for_records] =
            [&known.anywhere, &known.in_records].map(|it| SecretMatcher::new(it.keys()));
        let texts = parsed.iter().zip(notes).map(|(text, mut notes)| {
            let (secrets, matcher) = match text.input.role {
                InputRole::Record => (&known.in_records, &for_records),
                _ => (&known.anywhere, &general),
            };
            add_copies(text, &mut notes, secrets, matcher);
            if text.input.role != InputRole::Record {
                add_equal_strings(text.input.content, &mut notes, &known.unplaced);
            }
            ScannedInput {
                input: text.input,
                is_unparsed: notes.is_unparsed,
                occurrences: outermost(text.input.content, notes.occurrences),
            }
        });
        Self { texts: texts.collect(), anywhere: known.anywhere.clone() }
    }

    /// Whether `range` of the input at index `text` overlaps a secret, or might.
    pub fn touches(&self, text: usize, range: Range<usize>) -> bool {
        self.texts.get(text).is_none_or(|text| {
            let next =
                text.occurrences.get(text.occurrences.partition_point(|it| it.range.end <= range.start));
            text.is_unparsed || next.is_some_and(|next| next.range.start < range.end)
        })
    }

    /// Hides the scan's secrets in other texts, such as the values in a report.
    pub fn mask<'t>(&self, texts: impl Iterator<Item = &'t mut String>) {
        let matcher = SecretMatcher::new(self.anywhere.keys());
        for text in texts.filter(|_| !matcher.is_empty()) {
            let hidden = matcher.find_encoded_too(text).map(|(range, _)| (range, text::HIDDEN));
            *text = text::replace_ranges(text, hidden, true).into_owned();
        }
    }
}
