//! Answers a lesson's questions from the plan. No lesson holds an answer key.

use planscope_graph::{Direction, EdgeId, NodeId};
use planscope_look::quiz::{UNKNOWN_QUESTION, choices};
use planscope_plan::{Action, Change, OrderGraph, Plan};
use planscope_protocol::{Ask, Dialect, FailurePoint, JobStatus, PlayState, Question};

use crate::apply::Simulation;
use crate::names::{covers, named_work};

pub struct Solution {
    /// Every right answer, as a lesson file would write it.
    pub right: Vec<String>,
    /// For a question about order, the edges of the apply graph that prove the answer, starting at the node that
    /// waits.
    pub path: Vec<EdgeId>,
}

impl Solution {
    fn new(word: impl ToString) -> Self {
        Self { right: vec![word.to_string()], path: Vec::new() }
    }
}

/// Works out the answer from the plan. The error is a sentence on why the question does not fit the plan.
pub fn answer(plan: &Plan, question: &Question) -> Result<Solution, String> {
    let (graph, one, other) = (&plan.apply_graph, question.subject(0), question.subject(1));
    match question.ask {
        Ask::First | Ask::Last => first_or_last(graph, question),
        Ask::Order => order(graph, one, other),
        Ask::Action => {
            let mut words: Vec<&str> = instances(plan, one)?.into_iter().map(action_word).collect();
            words.dedup();
            match words[..] {
                [word] => Ok(Solution::new(word)),
                _ => Err(format!("The instances of `{one}` differ. Name one of them.")),
            }
        }
        Ask::Count => {
            action(one)?;
            Ok(Solution::new(
                plan.reported_changes().filter(|(_, change)| action_word(change) == one).count(),
            ))
        }
        Ask::Known => known(plan, one, other),
        Ask::Rounds => {
            let parallelism = parallelism(one)?;
            Ok(Solution::new(
                Simulation::new(plan, graph, &PlayState { parallelism, ..PlayState::default() }).rounds,
            ))
        }
        Ask::Skipped => {
            work(graph, one)?;
            let failing = [(one.to_owned(), FailurePoint::default())].into();
            let simulation = Simulation::new(plan, graph, &PlayState { failing, ..PlayState::default() });
            let is_skipped =
                work(graph, other)?.into_iter().any(|node| simulation.run(node).status == JobStatus::Skipped);
            Ok(Solution::new(if is_skipped { "skipped" } else { "runs" }))
        }
        Ask::Unknown => Err(UNKNOWN_QUESTION.into()),
    }
}

pub(crate) fn action(word: &str) -> Result<(), String> {
    let advice = "Use one such as `create`, `replace` or `delete`.";
    match word {
        _ if Dialect::Terraform.words().quiz.actions.iter().any(|(known, _)| *known == word) => Ok(()),
        "" => Err(format!("The action is missing. {advice}")),
        _ => Err(format!("`{word}` is no action. {advice}")),
    }
}

pub(crate) fn parallelism(text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| "The parallelism must be a whole number from 1.".into())
}

fn work(graph: &OrderGraph, name: &str) -> Result<Vec<NodeId>, String> {
    Some(named_work(graph, name))
        .filter(|nodes| !nodes.is_empty())
        .ok_or_else(|| format!("Nothing named `{name}` runs in this plan."))
}

fn instances<'a>(plan: &'a Plan, name: &str) -> Result<Vec<&'a Change>, String> {
    let all = plan.reported_changes().map(|(_, change)| change).chain(&plan.reads);
    Some(all.filter(|change| covers(name, change.address.text())).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .ok_or_else(|| format!("This plan has no `{name}`."))
}

fn action_word(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp if change.previous_address.is_some() => "move",
        Action::NoOp if change.importing.is_some() => "import",
        Action::NoOp | Action::Open | Action::Unknown => "none",
        Action::Create => "create",
        Action::Update => "update",
        Action::DeleteThenCreate | Action::CreateThenDelete | Action::CreateThenForget => "replace",
        Action::Delete => "delete",
        Action::Read => "read",
        Action::Forget => "forget",
    }
}

/// A path by which a node of `later` waits for a node of `earlier`, if there is one.
fn path(graph: &OrderGraph, later: &[NodeId], earlier: &[NodeId]) -> Option<Vec<EdgeId>> {
    let onward = later.iter().flat_map(|&node| graph.waits_for(node)).map(|edge| edge.to);
    let awaited = graph.reach(onward, Direction::Dependencies);
    let first = *earlier.iter().find(|node| awaited[node.index()])?;
    let waiting = graph.reach([first], Direction::Dependents);
    graph.path(*later.iter().find(|&&node| node != first && waiting[node.index()])?, first)
}

fn order(graph: &OrderGraph, one: &str, other: &str) -> Result<Solution, String> {
    let (ones, others) = (work(graph, one)?, work(graph, other)?);
    Ok(match (path(graph, &others, &ones), path(graph, &ones, &others)) {
        (Some(_), Some(_)) => return Err(format!("Parts of `{one}` run before `{other}`, and parts after.")),
        (Some(path), None) => Solution { path, ..Solution::new("before") },
        (None, Some(path)) => Solution { path, ..Solution::new("after") },
        (None, None) => Solution::new("together"),
    })
}

/// Answers "which runs first" with the choices that wait for no other choice, and "which runs last" with those that
/// no other waits for.
fn first_or_last(graph: &OrderGraph, question: &Question) -> Result<Solution, String> {
    let choices =
        choices(question, Dialect::default()).into_iter().map(|(name, _)| Ok((work(graph, &name)?, name)));
    let choices: Vec<(Vec<NodeId>, String)> = choices.collect::<Result<_, String>>()?;
    if choices.len() < 2 {
        return Err("This question needs at least two choices.".into());
    }
    let direction = if question.ask == Ask::First { Direction::Dependencies } else { Direction::Dependents };
    let is_extreme = |(nodes, name): &&(Vec<NodeId>, String)| {
        let beyond = graph.reach(nodes.iter().copied(), direction);
        let mut others = choices.iter().filter(|(_, other)| other != name).flat_map(|(nodes, _)| nodes);
        others.all(|node| !beyond[node.index()])
    };
    let right: Vec<String> = choices.iter().filter(is_extreme).map(|(_, name)| name.clone()).collect();
    if right.is_empty() {
        return Err("These choices overlap, so none of them is the answer.".into());
    }
    Ok(Solution { right, path: Vec::new() })
}

fn known(plan: &Plan, name: &str, attribute: &str) -> Result<Solution, String> {
    let mut is_known = true;
    for change in instances(plan, name)? {
        is_known &= match attribute {
            "" if change.address.mode() != planscope_plan::ResourceMode::Data => {
                return Err(format!("`{name}` is no data source. Name one of its attributes."));
            }
            "" => change.action != Action::Read,
            _ => (change.after.attribute(attribute))
                .ok_or_else(|| format!("`{name}` has no attribute `{attribute}`."))?
                .is_wholly_known(),
        };
    }
    Ok(Solution::new(if is_known { "plan" } else { "apply" }))
}
