//! One cause can give hundreds of like diagnostics, as when a module is pasted without some of its files.

use std::collections::HashMap;

use planscope_protocol::{Diagnostic, Severity};

/// Diagnostics with the same summary are listed as one if there are at least this many.
const MIN_GROUP_SIZE: usize = 5;

/// The rows of the list of problems, errors first. Each is one diagnostic, or many with the same summary.
pub fn grouped(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let of = |severity| diagnostics.iter().filter(move |item| item.severity == severity);
    [Severity::Error, Severity::Warning]
        .into_iter()
        .flat_map(|severity| gather(of(severity), |item| &item.summary))
        .flat_map(|like| if like.len() < MIN_GROUP_SIZE { singly(&like) } else { vec![like] })
        .collect()
}

/// Splits a group by the detail of its diagnostics. If all have the same detail, each is a case of its own.
pub fn cases<'a>(group: &[&'a Diagnostic]) -> Vec<Vec<&'a Diagnostic>> {
    let cases = gather(group.iter().copied(), |item| item.detail.as_deref().unwrap_or_default());
    if cases.len() == 1 { singly(group) } else { cases }
}

fn singly<'a>(group: &[&'a Diagnostic]) -> Vec<Vec<&'a Diagnostic>> {
    group.iter().map(|&item| vec![item]).collect()
}

/// Groups the items by key, in the order in which the keys first appear.
fn gather<'a>(
    items: impl Iterator<Item = &'a Diagnostic>,
    key: fn(&Diagnostic) -> &str,
) -> Vec<Vec<&'a Diagnostic>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for item in items {
        let position = *positions.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}
