//! Finds the copies of a secret that have lost their mark.
//!
//! A provider never sees marks, so whatever it copies from a secret is unmarked: `tags_all` repeats `tags`, and an
//! ARN holds a name. Where planscope does not simulate the provider itself, it can only compare the values.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_value::{Marks, PathStep, Value};

use super::encodings::{encodings, may_be_encoded};
use super::{is_set_of_collections, with_parts};
use crate::matcher::SecretMatcher;
use crate::rules::{NameContext, is_distinctive, is_region, is_word};

/// A shorter secret is not searched for inside other strings, since it would mostly match by chance.
const MIN_CONTAINED_LENGTH: usize = 6;
/// Only this many of an object's secrets are searched for inside strings, which keeps the work linear. The rest
/// match only whole strings.
const MAX_CONTAINED: usize = 64;
/// With these prefixes, as in `insecure_value`, a provider exposes a secret on purpose.
const OPEN_PREFIXES: [&str; 2] = ["insecure_", "nonsensitive_"];

/// Conceals each object's copies of its own secrets.
///
/// A secret that had such an unmarked copy may have spread anywhere, so it is then concealed in all the objects. So
/// are the secret strings in `declared`.
pub fn conceal_copies(objects: &mut [&mut Value], declared: &[Value]) {
    let mut escaped = BTreeSet::new();
    for object in objects.iter_mut().filter(|object| object.holds_secret()) {
        **object = Secrets::of(object).conceal(object, &mut escaped);
    }
    escaped.retain(|secret| !is_region(secret));
    escaped.extend(declared.iter().flat_map(|value| Secrets::of(value).strings));
    let matcher = SecretMatcher::new(escaped.iter().filter(|secret| is_distinctive(secret)));
    if matcher.is_empty() {
        return;
    }
    let mut repeats_secret =
        |part: &Value| part.as_str().is_some_and(|text| matcher.find(text).next().is_some());
    for object in objects {
        if let Some(changed) = concealed(object, &mut repeats_secret) {
            **object = changed;
        }
    }
}

/// Conceals each part of `value` that repeats a secret of `source`.
pub fn conceal_copies_from(value: Value, source: &Value) -> Value {
    if source.holds_secret() { Secrets::of(source).conceal(&value, &mut BTreeSet::new()) } else { value }
}

/// The secret parts of one value.
#[derive(Default)]
struct Secrets {
    strings: BTreeSet<EcoString>,
    /// Secret collections, whose keys are secret too, and secret numbers that are too large to be equal by chance.
    others: Vec<Value>,
}

impl Secrets {
    fn of(value: &Value) -> Self {
        let mut secrets = Self::default();
        secrets.gather(value, false);
        secrets
    }

    fn gather(&mut self, value: &Value, is_within_secret: bool) {
        if !is_within_secret && !value.holds_secret() {
            return;
        }
        let is_secret = is_within_secret || value.marks().is_secret();
        self.strings.extend(value.as_string().filter(|text| !text.is_empty()).cloned());
        let is_distinctive_part =
            value.size() > Some(0) || value.as_i64().is_some_and(|it| it.unsigned_abs() >= 1000);
        if is_secret && is_distinctive_part && self.others.len() < MAX_CONTAINED {
            self.others.push(value.clone());
        }
        // Providers do not copy passwords. If a password is a common word that also stands elsewhere, as in
        // `engine = "postgres"`, hiding it there would give it away.
        let is_common_password = |step: &PathStep, part: &Value| {
            part.as_str().is_some_and(is_word)
                && step.name().is_some_and(|name| NameContext::of_name(name).is_secret())
        };
        for (_, part) in value.children().filter(|(step, part)| !is_common_password(step, part)) {
            self.gather(part, is_secret && !is_set_of_collections(value));
        }
    }

    /// Conceals the copies of these secrets in `value`, and adds each secret string that had a copy to `found`.
    fn conceal(&self, value: &Value, found: &mut BTreeSet<EcoString>) -> Value {
        let long = self.strings.iter().filter(|secret| secret.len() >= MIN_CONTAINED_LENGTH);
        let contained: Vec<&EcoString> = long.take(MAX_CONTAINED).collect();
        let encoded = LazyCell::new(|| {
            self.strings.iter().take(MAX_CONTAINED).flat_map(|it| encodings(it)).collect::<BTreeSet<_>>()
        });
        let mut repeats_secret = |part: &Value| {
            let Some(text) = part.as_str() else {
                let is_copy = self.others.contains(part);
                if is_copy {
                    found.extend(Self::of(&part.clone().sensitive()).strings);
                }
                return is_copy;
            };
            let inside = || contained.iter().copied().find(|secret| text.contains(secret.as_str()));
            self.strings.get(text).or_else(inside).map(|secret| found.insert(secret.clone())).is_some()
                || may_be_encoded(text) && encoded.contains(text)
        };
        concealed(value, &mut repeats_secret).unwrap_or_else(|| value.clone())
    }
}

/// Conceals each outermost part that passes `repeats_secret`. `None` if no part does.
fn concealed(value: &Value, repeats_secret: &mut dyn FnMut(&Value) -> bool) -> Option<Value> {
    if value.marks().is_secret() {
        return None;
    }
    if repeats_secret(value) {
        return Some(value.clone().with_marks(&Marks::CONCEALED));
    }
    let is_open =
        |step: &PathStep| step.name().is_some_and(|name| OPEN_PREFIXES.iter().any(|it| name.starts_with(it)));
    with_parts(value, |step, part| if is_open(step) { None } else { concealed(part, repeats_secret) })
}
