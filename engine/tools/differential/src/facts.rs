//! Reduces a planner's output to the facts that are compared. The same code reads planscope's and the real
//! tool's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a planner prints for a case.
#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Refused(Vec<String>),
    /// The plan as JSON, and both graphs as DOT.
    Planned {
        plan: Value,
        apply_graph: String,
        plan_graph: String,
    },
}

/// The facts of one plan, such as an instance's action. Each is short text, keyed by its subject and address.
#[derive(Debug, PartialEq, Eq)]
pub struct Facts(BTreeMap<(Subject, String), String>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Error,
    Action,
    ApplyOrder,
    PlanOrder,
}

/// One statement on which two planners differ.
#[derive(Debug)]
pub struct Difference {
    subject: Subject,
    address: String,
    expected: Option<String>,
    found: Option<String>,
}

impl Facts {
    pub fn new(answer: &Answer) -> Self {
        let (plan, apply_graph, plan_graph) = match answer {
            Answer::Refused(errors) => {
                return Self([((Subject::Error, String::new()), errors.join("; "))].into());
            }
            Answer::Planned { plan, apply_graph, plan_graph } => (plan, apply_graph, plan_graph),
        };
        let resources = || plan["resource_changes"].as_array().into_iter().flatten();
        let changed: BTreeSet<&str> = resources()
            .filter(|entry| entry["change"]["actions"][0] != "no-op")
            .filter_map(|entry| entry["address"].as_str())
            .collect();
        let is_operation = |node: &str| {
            node == "(execute checks)"
                || !node.ends_with("(expand)") && changed.contains(node.split(" (").next().unwrap_or(node))
        };
        let outputs = plan["output_changes"].as_object().into_iter().flatten();
        let outputs = outputs.map(|(name, change)| (format!("output.{name}"), change["actions"].to_string()));
        let statements = [
            (Subject::Action, resources().map(action).chain(outputs).collect()),
            (Subject::ApplyOrder, order(apply_graph, is_operation)),
            (Subject::PlanOrder, order(plan_graph, is_resource_block)),
        ];
        let label = |(subject, list): (Subject, Vec<_>)| {
            list.into_iter().map(move |(address, text)| ((subject, address), text))
        };
        Self(statements.into_iter().flat_map(label).collect())
    }

    /// The differences in the first [`Subject`] that has any. Later subjects mostly differ as a result of those.
    /// If both planners refuse the case, they agree, whatever their messages.
    pub fn differences(&self, found: &Self) -> Vec<Difference> {
        if self.is_refusal() && found.is_refusal() {
            return Vec::new();
        }
        let keys: BTreeSet<_> =
            self.0.keys().chain(found.0.keys()).filter(|key| self.0.get(key) != found.0.get(key)).collect();
        let first = keys.first().map(|(subject, _)| *subject);
        let difference = |key: &(Subject, String)| Difference {
            subject: key.0,
            address: key.1.clone(),
            expected: self.0.get(key).cloned(),
            found: found.0.get(key).cloned(),
        };
        keys.into_iter().filter(|(subject, _)| Some(*subject) == first).map(difference).collect()
    }

    pub fn is_refusal(&self) -> bool {
        self.0.keys().any(|(subject, _)| *subject == Subject::Error)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = match self.subject {
            Subject::Error => "error",
            Subject::Action => "action of ",
            Subject::ApplyOrder => "apply order of ",
            Subject::PlanOrder => "plan order of ",
        };
        let [expected, found] = [&self.expected, &self.found].map(|text| text.as_deref().unwrap_or("none"));
        write!(formatter, "{subject}{}\n      real tool: {expected}\n      planscope: {found}", self.address)
    }
}

fn action(entry: &Value) -> (String, String) {
    let change = &entry["change"];
    let paths = change["replace_paths"].as_array().into_iter().flatten().sorted_by_key(ToString::to_string);
    let parts =
        [&change["actions"], &entry["action_reason"], &entry["previous_address"]].into_iter().chain(paths);
    let text = parts.filter(|part| !part.is_null()).join(" ");
    (entry["address"].as_str().unwrap_or_default().to_owned(), text)
}

fn is_resource_block(node: &str) -> bool {
    let Some(address) = node.strip_suffix(" (expand)") else { return false };
    let mut words: &[&str] = &address.split('.').collect::<Vec<_>>();
    while let ["module", _, rest @ ..] = words {
        words = rest;
    }
    !matches!(words, [] | ["var" | "local" | "output" | "check", ..])
}

/// For each node that passes `keep`, the other such nodes that it waits for, without implied edges.
fn order(dot: &str, keep: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let edges = dot.lines().filter_map(edge).into_group_map();
    let beyond = |start| {
        let (mut reached, mut pending) = (BTreeSet::<&String>::new(), vec![start]);
        while let Some(node) = pending.pop() {
            pending.extend(edges.get(node).into_iter().flatten().filter(|next| reached.insert(*next)));
        }
        reached.retain(|node| keep(node));
        reached
    };
    let reach: BTreeMap<&String, BTreeSet<&String>> =
        edges.keys().filter(|node| keep(node)).map(|node| (node, beyond(node))).collect();
    let direct = |awaited: &BTreeSet<&String>| {
        let implied: BTreeSet<_> = awaited.iter().filter_map(|node| reach.get(node)).flatten().collect();
        awaited.iter().filter(|node| !implied.contains(node)).join(", ")
    };
    let waiting = reach.iter().filter(|(_, awaited)| !awaited.is_empty());
    waiting.map(|(node, awaited)| (node.to_string(), direct(awaited))).collect()
}

/// Parses a DOT edge. Both planners write each edge on its own line, and quote names as JSON does.
fn edge(line: &str) -> Option<(String, String)> {
    let name = |text: &str| {
        let name: String = serde_json::Deserializer::from_str(text).into_iter().next()?.ok()?;
        let name = name.trim_start_matches("[root] ");
        // The key of a deposed object is random.
        Some(name.split_once(" deposed ").map_or(name.to_owned(), |(start, _)| format!("{start} deposed)")))
    };
    let (from, to) = line.split_once(" -> ")?;
    name(from).zip(name(to))
}
