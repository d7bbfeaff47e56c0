//! Prints what a pack holds: one type in full, or the share of attributes that have a verdict.

use itertools::Itertools;
use planscope_providers::pack::{Fallback, FieldFacts, Pack, Presence, Shape, TypeFacts, TypeKind, Verdict};

use crate::probe::{is_within, join};

/// A type with more attributes than this is left out of the coverage, as it would outweigh hundreds of others.
const GIANT: usize = 1000;

pub(crate) fn show(facts: &TypeFacts) {
    println!("legacy: {}; any update unsettles {:?}", facts.legacy, facts.unsettled_by_any_update);
    for (path, FieldFacts { presence, behaviour, .. }) in fields(facts) {
        let verdicts = behaviour.verdicts;
        let row =
            [verdicts.raise, verdicts.lower, verdicts.set, verdicts.unset, verdicts.unknown].map(letter);
        let details = [
            (behaviour.fallback != Fallback::Usual).then(|| format!("{:?}", behaviour.fallback)),
            (!behaviour.unsettles.is_empty()).then(|| format!("unsettles {:?}", behaviour.unsettles)),
            (!behaviour.ignores.is_empty()).then(|| format!("ignores {:?}", behaviour.ignores)),
            (!behaviour.tidies.is_empty()).then(|| format!("tidies {:?}", behaviour.tidies)),
        ];
        println!("{} {path} ({presence:?}) {}", String::from_iter(row), details.iter().flatten().join(" "));
    }
}

/// Prints the coverage of the types in `only`, or of all resource types if that is empty.
pub(crate) fn coverage(pack: &Pack, only: &[String]) {
    let (mut types, mut giants, mut total, mut measured, mut conditional) = (0, Vec::new(), 0, 0, 0);
    for name in
        pack.names(TypeKind::Resource).filter(|name| only.is_empty() || only.iter().any(|own| own == name))
    {
        let verdicts = attribute_verdicts(&pack.facts(TypeKind::Resource, name).unwrap_or_default());
        if verdicts.len() > GIANT {
            giants.push(name);
            continue;
        }
        let count = |verdict| verdicts.iter().filter(|own| **own == verdict).count();
        types += 1;
        total += verdicts.len();
        measured += verdicts.len() - count(Verdict::NotMeasured);
        conditional += count(Verdict::Conditional);
    }
    let share = 100.0 * measured as f64 / total.max(1) as f64;
    print!("{} {}: {types} types, {measured} of {total} attributes ({share:.1}%)", pack.name, pack.version);
    println!(", {conditional} conditional; giants set aside: {giants:?}");
}

fn attribute_verdicts(facts: &TypeFacts) -> Vec<Verdict> {
    let is_counted = |(path, field): &(String, &FieldFacts)| {
        let is_general = ["id", "tags_all", "timeouts"].iter().any(|name| is_within(path, name));
        matches!(field.shape, Shape::Plain(_))
            && field.presence != Presence::Computed
            && !field.write_only
            && !is_general
    };
    let verdict = |(path, field): (String, &FieldFacts)| {
        let covers = |name: &str| name == "*" || is_within(&path, name);
        let unconditional = facts.rules.iter().filter(|rule| rule.conditions.is_empty());
        let mut written = unconditional.filter(|rule| rule.on.iter().any(|name| covers(name)));
        written.find_map(|rule| rule.verdict).unwrap_or(field.behaviour.verdicts.raise)
    };
    fields(facts).into_iter().filter(is_counted).map(verdict).collect()
}

/// Every field at every depth with its dotted path, sorted. What lies in a computed attribute is left out.
fn fields(facts: &TypeFacts) -> Vec<(String, &FieldFacts)> {
    let mut found = Vec::new();
    let mut open: Vec<_> = facts.blocks.last().map(|root| (String::new(), root)).into_iter().collect();
    while let Some((path, block)) = open.pop() {
        for field in block {
            let path = join(&path, &field.name);
            if let Shape::Block { block, .. }
            | Shape::NestedAttribute { block, .. }
            | Shape::BlocksAsAttribute { block, .. } = field.shape
                && field.presence != Presence::Computed
            {
                open.extend(facts.blocks.get(block as usize).map(|inner| (path.clone(), inner)));
            }
            found.push((path, field));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ignored => 'i',
        Verdict::Update => 'u',
        Verdict::NotMeasured => '-',
        Verdict::Conditional => '?',
        Verdict::Replace => 'R',
    }
}
