//! The results of a walk's hash functions. [`crate::hashes_for_reader`] says why links need them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use planscope_syntax::Span;
use planscope_value::Value;

/// Bounds the list's memory. Any further hash of a withheld file stays a stand-in for the link's reader.
const MAX_NOTED: usize = 100_000;

/// The result of each call of a hash function in one walk, in order.
#[derive(Default)]
pub(crate) struct Hashes(pub(crate) RefCell<Vec<(Span, Value)>>);

impl Hashes {
    pub(super) fn note(&self, span: Span, digest: &Value) {
        let mut all = self.0.borrow_mut();
        if all.len() < MAX_NOTED {
            all.push((span, digest.clone()));
        }
    }
}

/// Replaces a made-up `digest` with the result that the link's sender had, if `results` lists it.
pub(super) fn senders_result(digest: Value, results: &BTreeMap<String, String>) -> Value {
    let result = digest.as_str().filter(|_| digest.marks().provisional).and_then(|text| results.get(text));
    match result {
        Some(result) => Value::from(result.as_str()).with_marks(&digest.marks().only_secrecy()),
        None => digest,
    }
}
