//! Finds the other places where a secret's value is written, once the value is known.

use std::collections::BTreeMap;
use std::ops::Range;

use ecow::EcoString;
use rustc_hash::FxHashSet;

use super::input::{Evidence, Input, Parsed, Role, Syntax};
use super::notes::{Copies, Finding, Form, Notes};
use crate::cause::{Cause, Reason};
use crate::matcher::Matcher;
use crate::rules::{is_distinctive, is_ordinary, is_trivial};

/// The values that are known to be secrets, grouped by where a copy of them must be hidden.
#[derive(Default)]
pub(super) struct Known {
    /// Secrets that are hidden in every input.
    pub(super) telling: BTreeMap<EcoString, Cause>,
    /// Secrets that are hidden in the states, plans and logs of the real tools. They include all of `anywhere`.
    pub(super) recorded: BTreeMap<EcoString, Cause>,
    /// Values that the plan marks as secret but that the scan found in no file. They may be common words, so they
    /// are hidden only where they make up a whole string.
    pub(super) unplaced: BTreeMap<EcoString, Cause>,
}

impl Known {
    pub(super) fn new(
        inputs: &[Input<'_>],
        notes: &[Notes],
        evidence: &Evidence<'_>,
        is_exempt: impl Fn(&str) -> bool,
    ) -> Self {
        let mut known = Self::default();
        let mut add = |value: &EcoString, cause: &Cause, is_certain: bool| {
            let is_telling = is_certain || !is_ordinary(value);
            let lists = [Some(&mut known.recorded), Some(&mut known.telling).filter(|_| is_telling)];
            for list in lists.into_iter().flatten().filter(|_| is_distinctive(value) && !is_trivial(value)) {
                let best = list.entry(value.clone()).or_insert_with(|| cause.clone());
                if cause.reason < best.reason {
                    *best = cause.clone();
                }
            }
        };
        let findings = || notes.iter().flat_map(|it| &it.findings);
        let copied = findings().filter(|it| it.copies != Copies::None);
        copied.for_each(|it| add(&it.value, &it.cause, it.copies == Copies::Anywhere));
        let keys: FxHashSet<&EcoString> = evidence.instance_keys.iter().collect();
        let marked =
            || evidence.marked.iter().filter(|it| !is_exempt(&it.value) && !keys.contains(&it.value));
        marked().for_each(|it| add(&it.value, &Cause::new(Reason::Planned, &it.owner), false));
        for it in evidence.marked.iter().filter(|it| it.is_key) {
            for list in [&mut known.recorded, &mut known.telling] {
                list.entry(it.value.clone()).or_insert_with(|| Cause::new(Reason::Planned, &it.owner));
            }
        }

        let placed: FxHashSet<&str> = findings().map(|it| it.value.as_str()).collect();
        let unplaced = marked().filter(|it| it.is_certain && !placed.contains(it.value.as_str()));
        known.unplaced.extend(unplaced.map(|it| (it.value.clone(), Cause::new(Reason::Planned, &it.owner))));
        let strings = |is_withheld: bool| {
            let texts = inputs
                .iter()
                .zip(notes)
                .filter(move |(it, _)| it.is_withheld == is_withheld && it.role != Role::Record);
            texts.flat_map(|(input, notes)| {
                let values = notes.strings.iter().filter_map(|(_, value)| value.as_deref());
                values.chain([input.content.trim()]).map(|value| (input.name, value))
            })
        };
        let shared: FxHashSet<&str> = strings(false).map(|(_, value)| value).collect();
        for (name, value) in
            strings(true).filter(|(_, value)| is_distinctive(value) && !shared.contains(value))
        {
            known.recorded.entry(value.into()).or_insert_with(|| Cause::new(Reason::Withheld, name));
        }
        known
    }
}

/// Adds an occurrence for each place in `text` that repeats one of the secrets.
pub(super) fn add_copies(
    text: &Parsed<'_>,
    notes: &mut Notes,
    secrets: &BTreeMap<EcoString, Cause>,
    matcher: &Matcher,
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
    notes.findings.extend(copies.into_iter().filter_map(|(range, value)| {
        Some(Finding {
            range,
            value: value.clone(),
            form: Form::Bare,
            cause: secrets.get(value)?.clone(),
            copies: Copies::Anywhere,
        })
    }));
}

pub(super) fn add_equal_strings(content: &str, notes: &mut Notes, secrets: &BTreeMap<EcoString, Cause>) {
    notes.findings.extend(notes.strings.iter().filter_map(|(range, value)| {
        let (value, cause) = secrets.get_key_value(value.as_ref()?)?;
        Some(Finding::of_string(content, range.clone(), value, cause))
    }));
}
