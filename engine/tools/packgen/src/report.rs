//! Prints what a pack holds: one type in full, or the share of attributes that have a verdict.

use itertools::Itertools;
use planscope_measure::{Coverage, fields};
use planscope_providers::pack::{Fallback, FieldFacts, Pack, TypeFacts, TypeKind, Verdict};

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
    let (mut sum, mut giants) = (Coverage::default(), Vec::new());
    for name in
        pack.names(TypeKind::Resource).filter(|name| only.is_empty() || only.iter().any(|own| own == name))
    {
        match Coverage::of(&pack.facts(TypeKind::Resource, name).unwrap_or_default()) {
            own if own.attributes > GIANT => giants.push(name),
            own => sum += own,
        }
    }
    let Coverage { types, attributes, with_verdict, conditional } = sum;
    let share = 100.0 * with_verdict as f64 / attributes.max(1) as f64;
    print!(
        "{} {}: {types} types, {with_verdict} of {attributes} attributes ({share:.1}%)",
        pack.name, pack.version
    );
    println!(", {conditional} conditional; giants set aside: {giants:?}");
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
