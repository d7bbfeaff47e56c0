//! Finds the `for_each` keys that are secrets, since a key shows in every address.
//!
//! Marks cannot decide this, because a collection takes the marks of everything that went into it, even a
//! condition. So a key is a secret only if it comes from a list that is named like secrets, repeats a value that is
//! named like a secret, or has the shape of one.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_syntax::hcl::{Expr, ExprKind};
use planscope_value::Value;

use crate::aliases::Aliases;
use crate::matcher::{MIN_SECRET_LENGTH, SecretMatcher};
use crate::rules::{NameContext, has_random_part, is_ordinary};
use crate::stand_in::has_stand_in;
use crate::text;
use crate::values::context_of_part;

#[derive(Debug, Clone)]
pub struct SecretKeys {
    /// An alias such as `(likely secret 1)` for each secret key. The number keeps the addresses distinct.
    pub aliases: Aliases,
    /// The keys that a link must replace as a whole. In any other key, such as `user:SECRET`, the scan finds the
    /// secret part by itself.
    pub whole: Vec<EcoString>,
}

/// A callback that receives a value with the context of its name.
pub type NamedValueSink<'a> = &'a mut dyn FnMut(NameContext, &Value);

impl SecretKeys {
    /// Picks the secrets among `keys`, each of which comes with the address of its block.
    ///
    /// `sets` holds the result of [`context_of_set`] by block address. `list_values` must pass every value of the
    /// plan to its callback; it is called only if some key does not look like a name.
    pub fn among(
        keys: impl Iterator<Item = (String, EcoString)>,
        sets: &BTreeMap<String, NameContext>,
        list_values: impl FnOnce(NamedValueSink<'_>),
    ) -> Self {
        let mut by_block: BTreeMap<String, BTreeSet<EcoString>> = BTreeMap::new();
        let mut named = BTreeSet::new();
        for (block, key) in keys {
            let context = sets.get(&block).filter(|it| key.len() >= MIN_SECRET_LENGTH && it.hides(&key));
            // A list of tokens may hold only the tokens' names, but in a list of passwords even a plain word is a
            // password.
            if context.is_some_and(|it| *it == NameContext::Password || may_be_secret(&key)) {
                named.insert(key.clone());
            }
            if may_be_secret(&key) || named.contains(&key) {
                by_block.entry(block).or_default().insert(key);
            }
        }
        if !by_block.is_empty() {
            list_values(&mut |context, value| gather(value, context, &mut named));
        }
        let in_lower_case: Vec<EcoString> = named.iter().map(EcoString::to_lowercase).collect();
        let (exact, in_any_case) =
            (SecretMatcher::new(named.iter()), SecretMatcher::new(in_lower_case.iter()));
        let holds_secret = |key: &str| exact.find(key).next().is_some() || !text::find(key).is_empty();
        let is_secret = |key: &EcoString| {
            named.contains(key)
                || holds_secret(key)
                || exact.find_encoded_too(key).next().is_some()
                || !named.is_empty()
                    && in_any_case.find(&format!("\"{}\"", key.to_lowercase())).next().is_some()
        };
        let mut secret = BTreeSet::new();
        for keys in by_block.values().filter(|keys| keys.iter().any(is_secret)) {
            // A secret that the edit removes from the list survives only in the state, under no telling name. So
            // the block's other random-looking keys count too.
            secret.extend(keys.iter().filter(|key| has_random_part(key) || is_secret(key)));
        }
        let whole = secret.iter().copied().filter(|key| named.contains(*key) || !holds_secret(key));
        let numbered =
            || secret.iter().zip(1..).map(|(&key, number)| (key, format!("(likely secret {number})")));
        // A placeholder's text contains its address, and `upper` or `lower` may then change the case of the key in
        // it.
        let recased = numbered()
            .flat_map(|(key, alias)| [(key.to_lowercase(), alias.clone()), (key.to_uppercase(), alias)]);
        let aliases = recased.chain(numbered().map(|(key, alias)| (key.clone(), alias)));
        Self { aliases: Aliases::new(aliases.collect()), whole: whole.cloned().collect() }
    }
}

/// The context of the keys of a `for_each` such as `toset(var.tokens)`, if the list is named like secrets.
pub fn context_of_set(for_each: &Expr) -> Option<NameContext> {
    const KEEPING: [&str; 7] = ["toset", "nonsensitive", "compact", "concat", "distinct", "sort", "values"];
    let (mut pending, mut is_set) = (vec![for_each], false);
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Call(call) if KEEPING.contains(&call.name.text.as_str()) => {
                is_set |= call.name.text == "toset";
                pending.extend(&call.arguments);
            }
            ExprKind::Traversal(list) if is_set => {
                let name = list.steps.last().and_then(|it| it.attribute());
                let context = name.map(|it| NameContext::of_name(it).item(None));
                if let Some(context @ (NameContext::Password | NameContext::Secret)) = context {
                    return Some(context);
                }
            }
            _ => {}
        }
    }
    None
}

/// Whether the text is too unusual to be taken for a name.
pub(crate) fn may_be_secret(text: &str) -> bool {
    text.len() >= MIN_SECRET_LENGTH && !is_ordinary(text) && !has_stand_in(text)
}

/// Adds to `named` each string in `value` that is named like a secret, whatever its marks.
fn gather(value: &Value, context: NameContext, named: &mut BTreeSet<EcoString>) {
    match value.as_string() {
        Some(text) if context.hides(text) && may_be_secret(text) && !value.marks().provisional => {
            named.insert(text.clone());
        }
        Some(_) => {}
        None => {
            let may_hold_one = |part: &Value| part.as_str().map_or(part.size() > Some(0), may_be_secret);
            for (step, part) in value.children().filter(|(_, part)| may_hold_one(part)) {
                gather(part, context_of_part(value, context, &step), named);
            }
        }
    }
}
