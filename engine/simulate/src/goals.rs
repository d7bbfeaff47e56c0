//! Finds an author's mistakes in the goal of a Fix step. A goal describes the plan after the learner's edit, so the
//! current plan cannot simply confirm it.

use planscope_look::quiz::{DESTROY_SUFFIX, UNKNOWN_QUESTION, choices};
use planscope_plan::Plan;
use planscope_protocol::{Ask, Dialect, Goal};
use planscope_syntax::nearest_name;

use crate::answers::{action, answer, parallelism};
use crate::names::covers;

/// A sentence on why no edit can reach the goal, if that is so.
pub fn mistake_in(goal: &Goal) -> Option<String> {
    let (question, wanted) = (goal.question(), goal.is.trim());
    let (one, choices) = (question.subject(0), choices(&question, Dialect::Terraform));
    let number = || match wanted.parse::<u32>() {
        Ok(number) if number.to_string() == wanted => Ok(()),
        _ => Err("The wanted result must be a whole number, in digits.".to_owned()),
    };
    let checked = match goal.ask {
        Ask::Unknown => Err(UNKNOWN_QUESTION.into()),
        Ask::Count => action(one).and_then(|()| number()),
        Ask::Rounds => parallelism(one).and_then(|_| number()),
        Ask::First | Ask::Last if choices.len() < 2 => Err("This goal needs at least two choices.".into()),
        _ if addresses(goal).contains(&"") => Err("This goal lacks an address.".into()),
        Ask::Order if one == question.subject(1) => Err(format!("This goal orders `{one}` with itself.")),
        _ if choices.iter().all(|(word, _)| word != wanted) => Err("Choose the wanted result.".into()),
        _ => Ok(()),
    };
    checked.err()
}

/// A sentence on an address or attribute that the goal names and the plan lacks. That is a typing error, unless the
/// learner is meant to add it.
pub fn unknown_name_in(plan: &Plan, goal: &Goal) -> Option<String> {
    let changes = plan.changes.iter().chain(&plan.reads).map(|change| change.address.as_str());
    let nodes = plan.plan_graph.nodes().chain(plan.apply_graph.nodes());
    let known: Vec<&str> =
        changes.chain(nodes.flat_map(|(_, node)| [node.address.as_str(), node.name.as_str()])).collect();
    let is_known = |name: &&str| {
        let address = name.strip_suffix(DESTROY_SUFFIX).unwrap_or(name);
        known.iter().any(|other| covers(address, other))
    };
    let Some(name) = addresses(goal).into_iter().find(|name| !is_known(name)) else {
        let has_attribute = goal.ask == Ask::Known && !plan.has_errors();
        return has_attribute.then(|| answer(plan, &goal.question()).err())?;
    };
    let advice = match nearest_name(name, known.iter().copied()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => "Check the address.".to_owned(),
    };
    Some(format!("These files have no `{name}`. {advice} As it is, the learner has to add it."))
}

fn addresses(goal: &Goal) -> Vec<&str> {
    let subject = |index: usize| goal.about.get(index).map_or("", |name| name.trim());
    match goal.ask {
        Ask::First | Ask::Last => (0..goal.about.len()).map(subject).filter(|it| !it.is_empty()).collect(),
        Ask::Order | Ask::Skipped => vec![subject(0), subject(1)],
        Ask::Action | Ask::Known => vec![subject(0)],
        Ask::Count | Ask::Rounds | Ask::Unknown => Vec::new(),
    }
}
