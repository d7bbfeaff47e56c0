//! Counts the attributes that have a verdict.

use std::ops::AddAssign;

use planscope_providers::pack::{FieldFacts, Presence, Shape, TypeFacts, Verdict, is_within, join};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub types: usize,
    pub attributes: usize,
    pub with_verdict: usize,
    pub conditional: usize,
}

impl Coverage {
    pub fn of(facts: &TypeFacts) -> Self {
        let verdicts = attribute_verdicts(facts);
        let count = |verdict| verdicts.iter().filter(|own| **own == verdict).count();
        let (attributes, conditional) = (verdicts.len(), count(Verdict::Conditional));
        Self { types: 1, attributes, with_verdict: attributes - count(Verdict::NotMeasured), conditional }
    }
}

impl AddAssign for Coverage {
    fn add_assign(&mut self, more: Self) {
        self.types += more.types;
        self.attributes += more.attributes;
        self.with_verdict += more.with_verdict;
        self.conditional += more.conditional;
    }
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
        let unconditional = facts.rules.iter().filter(|rule| rule.conditions.is_empty());
        let mut written = unconditional.filter(|rule| rule.covers(&path));
        written.find_map(|rule| rule.verdict).unwrap_or(field.behaviour.verdicts.raise)
    };
    fields(facts).into_iter().filter(is_counted).map(verdict).collect()
}

/// Every field at every depth with its dotted path, sorted. What lies in a computed attribute is left out.
pub fn fields(facts: &TypeFacts) -> Vec<(String, &FieldFacts)> {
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
