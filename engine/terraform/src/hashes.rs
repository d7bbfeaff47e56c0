//! Keeps a hash exact for the reader of a link that leaves out the files behind it.
//!
//! In `md5(templatefile("a", {}))` the reader hashes a placeholder. That made-up hash follows from the path and from
//! all other inputs, so the link maps it to the sender's result, and an edit to an input makes it a stand-in again.

use std::cell::RefCell;
use std::collections::BTreeMap;

use planscope_plan::{AssumptionKind, Plan};
use planscope_syntax::{Side, Span};
use planscope_value::Value;

use crate::walk::Record;

/// Bounds the memory of the list. Later hashes of withheld files are stand-ins for the reader.
const MAX_NOTED: usize = 100_000;

/// The result of each call of a hash function in one walk, in order.
#[derive(Default)]
pub(crate) struct Hashes(RefCell<Vec<(Span, Value)>>);

impl Hashes {
    pub(crate) fn note(&self, span: Span, digest: &Value) {
        let mut all = self.0.borrow_mut();
        if all.len() < MAX_NOTED {
            all.push((span, digest.clone()));
        }
    }
}

/// The sender's result in the place of a made-up `digest`, if `results` has it.
pub(crate) fn senders_result(digest: Value, results: &BTreeMap<String, String>) -> Value {
    let result = digest.as_str().filter(|_| digest.marks().provisional).and_then(|text| results.get(text));
    match result {
        Some(result) => Value::from(result.as_str()).with_marks(&digest.marks().only_secrecy()),
        None => digest,
    }
}

/// The results of one side of the sender's plan, by the made-up ones in the reader's.
pub fn hashes_for_reader(sender: &Plan, reader: &Plan, side: Side) -> BTreeMap<String, String> {
    let (real, mut results) = (by_line(sender, side), BTreeMap::new());
    for (line, made_up) in by_line(reader, side) {
        // Only if both made the same calls is it known which belong together.
        let Some(real) = real.get(&line).filter(|real| real.len() == made_up.len()) else { continue };
        for (made_up, real) in made_up.iter().zip(real).filter(|(it, _)| lacks_only_files(it, reader)) {
            let Some(key) = made_up.as_str() else { continue };
            let result =
                real.as_str().filter(|_| !real.marks().is_secret() && real.marks().guesses_only_ids());
            // A made-up hash that stands for two different results gets neither.
            results
                .entry(key.to_owned())
                .or_insert(result.map(String::from))
                .take_if(|it| Some(&**it) != result);
        }
    }
    results.into_iter().filter_map(|(key, result)| Some((key, result?))).collect()
}

/// Stand-ins for secrets move the calls in a file, but keep each on its line.
fn by_line(plan: &Plan, side: Side) -> BTreeMap<(&str, usize), Vec<Value>> {
    let mut lines: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    let Some(evaluated) = Record::of(plan).and_then(|record| record.side(side)) else { return lines };
    for (span, digest) in evaluated.values.hashes.0.borrow().iter() {
        let Some(source) = plan.sources.get(span.file) else { continue };
        let line = source.position(span.start).line as usize;
        lines.entry((source.path.as_str(), line)).or_default().push(digest.clone());
    }
    lines
}

/// A hash over a secret or a private value would let the reader test guesses at that. The only data sources that
/// a link withholds are those that read a file.
fn lacks_only_files(digest: &Value, reader: &Plan) -> bool {
    let behind = digest.marks().assumptions().iter().filter_map(|&id| reader.assumption(id));
    let mut withheld = behind.filter(|it| it.is_withheld).peekable();
    !digest.marks().redacted
        && withheld.peek().is_some()
        && withheld.all(|it| matches!(it.kind, AssumptionKind::File | AssumptionKind::DataSource))
}
