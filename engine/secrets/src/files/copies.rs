//! Finds the other places where a secret's value is written, once the value is known.

use std::collections::BTreeMap;
use std::ops::Range;

use ecow::EcoString;
use rustc_hash::FxHashSet;

use super::input::{InputRole, Parsed, ScanFacts, ScanInput, Syntax};
use super::marked::PlannedSecret;
use super::notes::{CopyScope, InputNotes, Occurrence};
use crate::cause::{SecretCause, SecretReason};
use crate::matcher::SecretMatcher;
use crate::rules::{is_distinctive, is_ordinary, is_trivial};

/// Why each secret is one, by its value.
type Causes = BTreeMap<EcoString, SecretCause>;

/// The values that are known to be secrets, grouped by where a copy of them must be hidden.
#[derive(Default)]
pub(super) struct KnownSecrets {
    /// Secrets that are hidden in every input.
    pub(super) anywhere: Causes,
    /// Secrets that are hidden in the states, plans and logs of the real tools. They include all of `anywhere`.
    pub(super) in_records: Causes,
    /// Values that the plan marks as secret but that the scan found in no file. They may be common words, so they
    /// are hidden only where they make up a whole string.
    pub(super) unplaced: Causes,
}

impl KnownSecrets {
    pub(super) fn new(
        inputs: &[ScanInput<'_>],
        notes: &[InputNotes],
        evidence: &ScanFacts<'_>,
        is_exempt: impl Fn(&str) -> bool,
    ) -> Self {
        let mut known = Self::default();
        let planned = |secret: &PlannedSecret| SecretCause::new(SecretReason::Planned, &secret.owner);
        let mut add = |value: &EcoString, cause: &SecretCause, is_certain: bool| {
            let counts_anywhere = is_certain || !is_ordinary(value);
            let lists = [Some(&mut known.in_records), Some(&mut known.anywhere).filter(|_| counts_anywhere)];
            for list in lists.into_iter().flatten().filter(|_| is_distinctive(value) && !is_trivial(value)) {
                let best = list.entry(value.clone()).or_insert_with(|| cause.clone());
                if cause.reason < best.reason {
                    *best = cause.clone();
                }
            }
        };
        let occurrences = || notes.iter().flat_map(|it| &it.occurrences);
        let copied = occurrences().filter(|it| it.copies != CopyScope::None);
        copied.for_each(|it| add(&it.value, &it.cause, it.copies == CopyScope::Anywhere));
        let keys: FxHashSet<&EcoString> = evidence.instance_keys.iter().collect();
        let marked =
            || evidence.marked.iter().filter(|it| !is_exempt(&it.value) && !keys.contains(&it.value));
        marked().for_each(|it| add(&it.value, &planned(it), false));
        for it in evidence.marked.iter().filter(|it| it.is_key) {
            for list in [&mut known.in_records, &mut known.anywhere] {
                list.entry(it.value.clone()).or_insert_with(|| planned(it));
            }
        }

        let placed: FxHashSet<&str> = occurrences().map(|it| it.value.as_str()).collect();
        let unplaced = marked().filter(|it| it.is_certain && !placed.contains(it.value.as_str()));
        known.unplaced.extend(unplaced.map(|it| (it.value.clone(), planned(it))));
        let strings = |is_withheld: bool| {
            let texts = inputs
                .iter()
                .zip(notes)
                .filter(move |(it, _)| it.is_withheld == is_withheld && it.role != InputRole::Record);
            texts.flat_map(|(input, notes)| {
                let values = notes.strings.iter().filter_map(|(_, value)| value.as_deref());
                values.chain([input.content.trim()]).map(|value| (input.name, value))
            })
        };
        let shared: FxHashSet<&str> = strings(false).map(|(_, value)| value).collect();
        for (name, value) in strings(true).filter(|(_, it)| is_distinctive(it) && !shared.contains(it)) {
            let cause = || SecretCause::new(SecretReason::Withheld, name);
            known.in_records.entry(value.into()).or_insert_with(cause);
        }
        known
    }
}

/// Adds an occurrence for each place in `text` that repeats one of the secrets.
pub(super) fn add_copies(
    text: &Parsed<'_>,
    notes: &mut InputNotes,
    secrets: &Causes,
    matcher: &SecretMatcher,
) {
    let content = text.input.content;
    add_equal_strings(content, notes, secrets);
    // In HCL, the same letters outside a string or comment are an identifier, which must stay.
    let is_in_text = |range: &Range<usize>| {
        let before =
            &notes.strings[..notes.strings.partition_point(|(string, _)| string.start <= range.start)];
        let is_in_string = before.iter().rev().take(8).any(|(string, _)| range.end <= string.end);
        is_in_string || text.is_broken || !matches!(text.syntax, Syntax::Code(_))
    };
    let copies: Vec<_> = matcher.find_encoded_too(content).filter(|(range, _)| is_in_text(range)).collect();
    notes.occurrences.extend(copies.into_iter().filter_map(|(range, value)| {
        Some(Occurrence::bare(range, value.clone(), secrets.get(value)?.clone(), CopyScope::Anywhere))
    }));
}

pub(super) fn add_equal_strings(content: &str, notes: &mut InputNotes, secrets: &Causes) {
    notes.occurrences.extend(notes.strings.iter().filter_map(|(range, value)| {
        let (value, cause) = secrets.get_key_value(value.as_ref()?)?;
        Some(Occurrence::of_string(content, range.clone(), value.clone(), cause))
    }));
}
