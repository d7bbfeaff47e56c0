//! Applies a pack's written rules, which cover what measuring a provider cannot find.

use planscope_value::{Value, View};

use super::trend;
use crate::pack::{Condition, Rule, Verdict};
use crate::planning::FieldChange;
use crate::values::{follow, is_zero};

#[derive(Default)]
pub(super) struct RuleOutcome<'a> {
    pub(super) verdict: Option<Verdict>,
    pub(super) unsettles: Vec<&'a str>,
}

pub(super) fn applying<'a>(
    rules: &'a [Rule],
    change: &FieldChange<'_>,
    prior: &Value,
    planned: &Value,
) -> RuleOutcome<'a> {
    let mut written = RuleOutcome::default();
    let mut might_update = false;
    for rule in rules.iter().filter(|rule| rule.covers(&change.dotted)) {
        let moves = rule.trend.map(|wanted| Some(trend::between(&change.before, &change.after)? == wanted));
        let outcomes: Vec<_> =
            rule.conditions.iter().map(|condition| holds(condition, prior, planned)).chain(moves).collect();
        if outcomes.contains(&Some(false)) {
            continue;
        }
        let is_open = outcomes.contains(&None);
        let verdict = match rule.verdict {
            Some(Verdict::Replace | Verdict::Conditional) if is_open => Some(Verdict::Conditional),
            Some(Verdict::Replace) if might_update => Some(Verdict::Conditional),
            verdict => verdict.filter(|_| !is_open),
        };
        might_update |= is_open && rule.verdict == Some(Verdict::Update);
        written.verdict = written.verdict.or(verdict);
        written.unsettles.extend(rule.unsettles.iter().map(|path| &**path));
    }
    if might_update && change.verdict == Verdict::Replace {
        written.verdict.get_or_insert(Verdict::Conditional);
    }
    written
}

/// Whether the condition holds. `None` if that depends on an unknown or a stand-in.
fn holds(condition: &Condition, prior: &Value, planned: &Value) -> Option<bool> {
    let value = follow(if condition.prior { prior } else { planned }, &condition.field);
    let text = match value.view() {
        // Providers treat an unknown as a value that is set.
        View::Unknown(_) if condition.one_of == [""] => return Some(condition.negated),
        View::Unknown(_) => return None,
        _ if value.is_provisional() => return None,
        _ if is_zero(value) => String::new(),
        View::String(text) => text.into(),
        _ => value.to_json().to_string(),
    };
    let matches =
        |pattern: &str| pattern.strip_suffix('*').map_or(pattern == text, |start| text.starts_with(start));
    Some(condition.one_of.iter().any(|pattern| matches(pattern)) != condition.negated)
}
