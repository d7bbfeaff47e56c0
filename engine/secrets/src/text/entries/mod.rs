//! Finds the name-value pairs in a text, and reports the values that are named like secrets.
//!
//! One loose grammar covers JSON, YAML, INI, XML, shell and printed plans, since they come mixed and in fragments.

mod outline;
mod value;

use self::outline::{Outline, TextEntry};
use super::quoted::search_unescaped;
use super::{TextMatch, range_of};
use crate::cause::{SecretCause, SecretReason};
use crate::rules::{NameContext, SIBLING_KEYS};

/// The secret values in `text`. `search` is called on each quoted string that is not a secret as a whole.
pub(super) fn find(text: &str, search: &dyn Fn(&str) -> Vec<TextMatch>) -> Vec<TextMatch> {
    let Outline { entries, containers } = Outline::of(text);
    // In a name-value pair, the name is the last one before the value in the same container, or else the first one
    // after it.
    let mut siblings = vec![[None; SIBLING_KEYS.len()]; containers.len()];
    let slot = |key: &str| SIBLING_KEYS.iter().position(|it| *it == key);
    let as_sibling =
        |entry: &TextEntry<'_>| Some((slot(entry.name?.trim_start_matches('-'))?, entry.value.word(text)));
    for entry in entries.iter().rev() {
        as_sibling(entry).into_iter().for_each(|(slot, word)| siblings[entry.container][slot] = word);
    }

    let (mut found, mut hidden_until) = (Vec::new(), 0);
    let mut contexts: Vec<(NameContext, &str)> = Vec::with_capacity(entries.len());
    for entry in &entries {
        as_sibling(entry).into_iter().for_each(|(slot, word)| siblings[entry.container][slot] = word);
        let container = &containers[entry.container];
        let (outer, outer_name) = container.owner.map_or((NameContext::Open, ""), |owner| contexts[owner]);
        let outer = if container.is_in_list { outer.item(None) } else { outer };
        let sibling = |key: &str| siblings[entry.container][slot(key)?];
        let (context, name) = match entry.name.map(|name| name.trim_start_matches('-')) {
            Some(name) if name.eq_ignore_ascii_case("value") => {
                (outer.entry(name, sibling), sibling("name").or(sibling("Name")).unwrap_or(name))
            }
            Some(name) => (outer.entry(name, sibling), name),
            None => (outer, outer_name),
        };
        contexts.push((context, name));

        let is_due = context.is_secret() && entry.value.start >= hidden_until;
        let whole = is_due.then(|| entry.value.whole(text)).flatten();
        // Names inside a value that was just measured are skipped. Otherwise a long line of names would take
        // quadratic time.
        hidden_until = whole.map_or(hidden_until, |value| range_of(text, value).end);
        if let Some(value) = whole.filter(|value| context.hides(value)) {
            let cause = SecretCause::new(SecretReason::Named, name);
            found.push(TextMatch { range: range_of(text, value), cause });
        } else if let Some(inner) = entry.value.quoted(text) {
            let start = range_of(text, inner).start;
            let moved =
                |it: TextMatch| TextMatch { range: start + it.range.start..start + it.range.end, ..it };
            let is_raw = text[..start].ends_with('\'');
            found.extend(
                if is_raw { search(inner) } else { search_unescaped(inner, search) }.into_iter().map(moved),
            );
        }
    }
    found
}
