//! Replaces secrets with stand-ins such as `RedactedSecret01`.
//!
//! Equal secrets get equal stand-ins, in every file and on both sides, so that the plan keeps its actions.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::{ScannedInput, SecretScan, unparsed};
use crate::aliases::Aliases;
use crate::cause::SecretReason;
use crate::keys::may_be_secret;
use crate::stand_in::{numbers_in, stand_in};

/// The inputs of a scan with their secrets replaced, ready to be shared.
pub struct Redacted {
    /// The new text of each input, in the same order.
    pub texts: Vec<String>,
    /// One entry for each distinct secret, however often it occurs.
    pub secrets: Vec<Replaced>,
    /// The indexes of the inputs that do not parse. All of their values are replaced by stars.
    pub unparsed: Vec<usize>,
    /// The stand-ins of those secrets that are unusual enough to be recognised in any other text.
    pub aliases: Aliases,
}

/// Describes a secret that was replaced. It never holds the secret itself.
pub struct Replaced {
    pub name: EcoString,
    pub reason: SecretReason,
    /// The index of the first input that holds the secret.
    pub text: usize,
    pub line: usize,
}

impl SecretScan<'_> {
    /// The inputs with stand-ins for their secrets. A withheld input comes back empty.
    pub fn redacted(&self) -> Redacted {
        // A workspace that was shared before already has stand-ins, and new ones must not reuse their numbers.
        let mut last = self.texts.iter().flat_map(|text| numbers_in(text.input.content)).max().unwrap_or(0);
        let mut numbers: FxHashMap<&str, u64> = FxHashMap::default();
        let (mut texts, mut secrets, mut unparsed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, ScannedInput { input, occurrences, is_unparsed }) in self.texts.iter().enumerate() {
            let (content, mut result, mut done, mut line) = (input.content, String::new(), 0, 1);
            if input.is_withheld {
                done = content.len();
            } else if *is_unparsed {
                unparsed.push(index);
                for range in unparsed::values(content) {
                    result.extend([&content[done..range.start], "***"]);
                    done = range.end;
                }
            } else {
                for occurrence in occurrences {
                    let (kept, written) =
                        (&content[done..occurrence.range.start], &content[occurrence.range.clone()]);
                    line += kept.matches('\n').count();
                    let number = *numbers.entry(&occurrence.value).or_insert_with(|| {
                        let (name, reason) = (occurrence.cause.name.clone(), occurrence.cause.reason);
                        secrets.push(Replaced { name, reason, text: index, line });
                        last += 1;
                        last
                    });
                    let quote = if occurrence.is_quoted { "\"" } else { "" };
                    result.extend([kept, quote, &stand_in(number, &occurrence.value), quote]);
                    // The line breaks stay, so that later lines keep their numbers.
                    let breaks =
                        written.matches('\n').filter(|_| !content[occurrence.range.end..].trim().is_empty());
                    result.extend(breaks.inspect(|_| line += 1));
                    done = occurrence.range.end;
                }
            }
            texts.push(result + &content[done..]);
        }
        let unusual = numbers
            .into_iter()
            .filter(|(secret, _)| may_be_secret(secret) || self.anywhere.contains_key(*secret));
        let aliases =
            Aliases::new(unusual.map(|(secret, number)| (secret.into(), stand_in(number, secret))).collect());
        Redacted { texts, secrets, unparsed, aliases }
    }
}
