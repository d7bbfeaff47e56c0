//! Finds likely secrets in a workspace, and puts stand-ins in their place.
//!
//! Equal secrets get equal stand-ins, in every file and on both sides, so that the plan keeps its actions.

#![doc(hidden)]

mod data;
mod hcl;
mod literal;
mod mask;
mod names;
mod shapes;
mod stand_in;
mod text;

use std::collections::BTreeMap;
use std::ops::Range;

use planscope_protocol::{Redaction, Secret, Workspace};
use planscope_value::Needles;
use rustc_hash::{FxHashMap, FxHashSet};

use literal::{Cause, Form, Literal, Reason};
pub use mask::Mask;
use names::Names;
pub use stand_in::{has_stand_in, holds_stand_in};
use stand_in::{is_number, is_stand_in};
use text::Text;

/// Whether the name of an attribute suggests that it holds a secret.
pub fn sounds_secret(name: &str) -> bool {
    names::by_name(name).is_some()
}

/// `sensitive` lists the strings that the plan marks, each after the name of what holds it.
pub fn redact(workspace: &Workspace, sensitive: &[(String, String)]) -> Redaction {
    redact_and_mask(workspace, sensitive).0
}

/// As [`redact`], with the means to keep the same secrets out of other text.
pub fn redact_and_mask(workspace: &Workspace, sensitive: &[(String, String)]) -> (Redaction, Mask) {
    let mut redacted = workspace.clone();
    let mut texts = text::read_all(&mut redacted);
    let names = Names::declared_in(&texts);
    let literals: Vec<Vec<Literal>> = texts.iter().map(|text| text.literals(&names)).collect();
    let causes = causes(&texts, &literals, sensitive);
    let needles = Needles::new(causes.keys().copied());

    let mut stand_ins = StandIns::after_those_in(&texts);
    for (text, literals) in texts.iter_mut().zip(&literals) {
        let (mut result, mut done) = (String::new(), 0);
        for (range, value, form) in occurrences(text.content, literals, &causes, &needles) {
            let (Some(kept), Some(cause)) = (text.content.get(done..range.start), causes.get(value)) else {
                continue;
            };
            result += kept;
            result += &stand_ins.write(value, form, cause, || text.locate(range.start));
            if form == Form::Quoted {
                // Later lines keep their numbers.
                result.extend(text.content.get(range.clone()).unwrap_or_default().matches('\n'));
            }
            done = range.end;
        }
        *text.content = result + text.content.get(done..).unwrap_or_default();
    }
    let mask = Mask(stand_ins.numbers.into_keys().map(String::from).collect());
    (Redaction { workspace: redacted, secrets: stand_ins.secrets }, mask)
}

/// Each secret, with the best reason to take it for one.
fn causes<'a>(
    texts: &[Text<'_>],
    literals: &'a [Vec<Literal>],
    sensitive: &'a [(String, String)],
) -> BTreeMap<&'a str, Cause> {
    let found = literals.iter().flatten().filter_map(|it| Some((it.value.as_str(), it.cause.clone()?)));
    let planned = sensitive.iter().map(|(name, value)| (value.as_str(), Cause::new(Reason::Planned, name)));
    let mut causes: BTreeMap<&str, Cause> = BTreeMap::new();
    for (value, cause) in found.chain(planned).filter(|(value, _)| can_be_secret(value)) {
        if causes.get(value).is_none_or(|known| cause.reason < known.reason) {
            causes.insert(value, cause);
        }
    }

    // A document that is secret, though none of its parts is, was put together from parts that are.
    let needles = Needles::new(causes.keys().copied());
    for (name, document) in sensitive.iter().filter(|(_, value)| value.starts_with(['{', '['])) {
        if needles.find(document).all(|(_, inner)| inner == document) {
            for part in json_strings(document).filter(|part| can_be_secret(part)) {
                causes.entry(part).or_insert_with(|| Cause::new(Reason::Planned, name));
            }
        }
    }

    // A value that the configuration builds around a secret, such as a URL, must be built the same way
    // from the stand-in. So it loses only that secret, provided that the rest is in the configuration anyway.
    let configuration = || texts.iter().zip(literals).filter(|(text, _)| text.is_hcl());
    let written: FxHashSet<&str> = configuration().flat_map(|(_, all)| all).map(|it| &*it.value).collect();
    let public: FxHashSet<&str> = configuration().flat_map(|(text, _)| words(text.content)).collect();
    let needles = Needles::new(causes.keys().copied());
    causes.retain(|value, _| {
        let Some((inner, _)) = needles.find(value).find(|(_, inner)| inner != value) else { return true };
        let mut rest = words(&value[..inner.start]).chain(words(&value[inner.end..]));
        written.contains(value) || !rest.all(|word| public.contains(word))
    });
    causes
}

/// The strings of compact JSON that are no keys.
fn json_strings(document: &str) -> impl Iterator<Item = &str> {
    let pieces = || document.split('"');
    let followed = pieces().zip(pieces().skip(1)).skip(1).step_by(2);
    followed.filter(|(_, next)| !next.starts_with(':')).map(|(string, _)| string)
}

fn can_be_secret(value: &str) -> bool {
    !is_stand_in(value) && !matches!(value.trim(), "" | "true" | "false" | "null")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Where secrets stand in a text: from its start, and the outer before the inner.
fn occurrences<'a>(
    content: &str,
    literals: &'a [Literal],
    causes: &BTreeMap<&str, Cause>,
    needles: &Needles<'a>,
) -> Vec<(Range<usize>, &'a str, Form)> {
    // A short value that is a secret in one place is likely to mean something else in another.
    let is_telling = |value: &str| value.len() >= if is_number(value) { 6 } else { 4 };
    let whole = (literals.iter())
        .filter(|it| causes.contains_key(&*it.value) && (it.cause.is_some() || is_telling(&it.value)))
        .map(|it| {
            // A YAML block ends only where the next key starts.
            let written = content.get(it.range.clone()).unwrap_or_default().trim_end();
            (it.range.start..it.range.start + written.len(), it.value.as_str(), it.form)
        });
    let mut all: Vec<_> =
        whole.chain(needles.find(content).map(|(range, value)| (range, value, Form::Bare))).collect();
    all.sort_by_key(|(range, ..)| (range.start, std::cmp::Reverse(range.end)));
    all
}

struct StandIns<'a> {
    last: u64,
    numbers: FxHashMap<&'a str, u64>,
    secrets: Vec<Secret>,
}

impl<'a> StandIns<'a> {
    /// What was shared once has stand-ins already, and a new one must differ from those.
    fn after_those_in(texts: &[Text<'_>]) -> Self {
        let numbers = texts.iter().flat_map(|text| stand_in::numbers_in(text.content));
        Self { last: numbers.max().unwrap_or(0), numbers: FxHashMap::default(), secrets: Vec::new() }
    }

    fn write(
        &mut self,
        value: &'a str,
        form: Form,
        cause: &Cause,
        locate: impl FnOnce() -> String,
    ) -> String {
        let number = *self.numbers.entry(value).or_insert_with(|| {
            let reason = cause.reason.words().to_owned();
            self.secrets.push(Secret { name: cause.name.clone(), reason, location: locate() });
            self.last += 1;
            self.last
        });
        let text = stand_in::stand_in(number, value);
        if form == Form::Quoted { format!("\"{text}\"") } else { text }
    }
}
