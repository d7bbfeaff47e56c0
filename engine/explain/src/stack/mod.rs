//! Follows a change in a change set back to the line that was edited, or the parameter that was set.
//!
//! ```text
//! a parameter → a condition → a property → a replacement → a Ref to it → a modification
//! ```

mod renames;
mod wording;

use std::cmp::Reverse;

use ecow::{EcoString, eco_format};
use planscope_graph::Direction;
use planscope_plan::{
    Action, CauseKind, Change, ChangeSource, EdgeKind, NodeKind, OutputChange, Recreation, Stack, StackCause,
    StackEdge, StackEntry,
};
use planscope_value::{Origin, Path};
use rustc_hash::FxHashSet;

pub(crate) use self::renames::renames;
use self::wording::{conclusion, fate, name_of, quoted, sentence};
use crate::explanation::capitalized;
use crate::values::way_to;
use crate::{Explainer, Explanation, Step, Topic};

/// No more causes of one thing than this are followed back.
const MOST_CAUSES: usize = 4;
const SECTIONS: [&str; 4] = ["Parameters", "Conditions", "Mappings", "Outputs"];

/// What is still to be explained: an address, and the part of it.
type Lead = (EcoString, Path);

/// One answer in the making. What it has told once, it does not tell again.
pub(crate) struct Story<'e, 'a> {
    explainer: &'e Explainer<'a>,
    stack: &'a Stack,
    told: FxHashSet<Lead>,
}

impl<'a> Explainer<'a> {
    /// `None` unless the plan is a change set.
    pub(crate) fn story(&self) -> Option<Story<'_, 'a>> {
        Some(Story { explainer: self, stack: self.plan.stack()?, told: FxHashSet::default() })
    }
}

impl<'a> Story<'_, 'a> {
    pub(crate) fn change(mut self, change: &Change) -> Option<Explanation> {
        let address = change.address.text();
        let entry = self.stack.entries.get(address)?;
        let mut steps = self.tell_all(address);
        steps.extend(conclusion(change, entry, self.stack));
        steps.extend(entry.outcome(change.action).map(|text| Step::new(text, None)));
        Some(Explanation::new(format!("Why is `{address}` {}?", fate(change)), steps))
    }

    /// Why a property or an output has no value in the change set. `address` is a logical id, or `output.NAME`.
    pub(crate) fn unknown(
        mut self,
        address: &str,
        path: &Path,
        origin: Option<&Origin>,
    ) -> Option<Explanation> {
        let plan = self.explainer.plan;
        let (address, value) = match address.strip_prefix("output.") {
            Some(name) => {
                (eco_format!("Outputs.{name}"), plan.outputs.iter().find(|it| it.name == name)?.after.clone())
            }
            None => (address.into(), self.explainer.change_at(address)?.1.after.part(path)?),
        };
        let origin = origin.filter(|origin| way_to(&value, origin).is_some()).or(value.first_origin())?;
        let path: Path =
            path.iter().chain(way_to(&value, origin).unwrap_or_default().iter()).cloned().collect();
        let name = name_of(&address, &path);
        let mut steps = self.tell(Some((origin.address.clone(), Path::default())));
        let wanted = match origin.attribute.is_empty() {
            true => format!("the physical id of `{}`", origin.address),
            false => format!("`{origin}`"),
        };
        let graph = &plan.plan_graph;
        let reference = graph.edges().find(|edge| {
            edge.reason.kind != EdgeKind::Stack(StackEdge::DependsOn)
                && graph.node(edge.from).address == address
                && graph.node(edge.to).address == origin.address
        });
        let text = format!("{name} needs {wanted}, which AWS has only during the deployment.");
        steps
            .push(Step::new(capitalized(&text), reference.and_then(|edge| edge.reason.span)).about(&address));
        Some(Explanation::new(format!("Why is {name} not known yet?"), steps))
    }

    /// The answers about a parameter, condition, mapping or output, with or without the name of its section,
    /// or about a resource that neither stack has.
    pub(crate) fn declaration(mut self, name: &str) -> Vec<Explanation> {
        if let Some(answer) = self.left_out(name) {
            return vec![answer];
        }
        let mut addresses =
            [name.into()].into_iter().chain(SECTIONS.map(|section| eco_format!("{section}.{name}")));
        let Some((address, entry)) =
            addresses.find_map(|address| self.entry(&address).map(|entry| (address, entry)))
        else {
            return Vec::new();
        };
        let name = name_of(&address, &Path::default());
        let plain = |text: String| Step::new(text, entry.span).about(&address);
        let verb = match entry.action {
            Action::Update => "changed",
            Action::Create if self.stack.is_update => "added",
            Action::Delete => "removed",
            _ => {
                let output = format!("output.{}", entry.name);
                let value =
                    quoted(&entry.after).map_or("It is set here.".into(), |value| format!("It is {value}."));
                let known = Explanation {
                    topic: Topic::Value,
                    ..Explanation::new(format!("What is {name}?"), vec![plain(value)])
                };
                return vec![self.unknown(&output, &Path::default(), None).unwrap_or(known)];
            }
        };
        let mut steps = self.tell_all(&address);
        if steps.is_empty() {
            steps.push(plain(format!("You {verb} it.")));
        }
        vec![Explanation::new(format!("Why is {name} {verb}?"), steps)]
    }

    fn entry(&self, address: &str) -> Option<&'a OutputChange> {
        match address.strip_prefix("Outputs.") {
            Some(name) => self.explainer.plan.outputs.iter().find(|it| it.name == name),
            None => self.stack.sections.iter().find(|it| it.name == address),
        }
    }

    /// Why a resource or an output whose condition is false is not there, and what that condition reads.
    fn left_out(&self, address: &str) -> Option<Explanation> {
        let graph = &self.explainer.plan.plan_graph;
        let (id, node) = graph.nodes().find(|(_, node)| node.address == address)?;
        let is_absent = matches!(node.kind, NodeKind::Block { .. } | NodeKind::Output)
            && node.changes().is_empty()
            && self.entry(address).is_none();
        let test = graph.waits_for(id).next().filter(|_| is_absent)?;
        let condition =
            self.entry(&graph.node(test.to).address).filter(|it| it.after.as_bool() == Some(false))?;
        let reached = graph.reach([test.to], Direction::Dependencies);
        let parameters =
            graph.nodes().filter(|(id, node)| reached[id.index()] && node.kind == NodeKind::Variable);
        let inputs = parameters.filter_map(|(_, node)| self.entry(&node.address));
        let mut steps: Vec<Step> = (inputs.take(MOST_CAUSES))
            .filter_map(|input| {
                let text =
                    format!("{} is {}.", name_of(&input.name, &Path::default()), quoted(&input.after)?);
                Some(Step::new(capitalized(&text), input.span).about(&input.name))
            })
            .collect();
        let [name, tested] = [address, &condition.name].map(|address| name_of(address, &Path::default()));
        steps.push(
            Step::new(capitalized(&format!("{tested} is false.")), condition.span).about(&condition.name),
        );
        steps.push(Step::new(
            capitalized(&format!("{name} has that condition, so it is not created.")),
            test.reason.span,
        ));
        Some(Explanation::new(format!("Why is {name} not in the stack?"), steps))
    }

    /// Each cause of `address`, from where it starts.
    fn tell_all(&mut self, address: &EcoString) -> Vec<Step> {
        self.told.insert((address.clone(), Path::default()));
        let causes = self.causes(address, &Path::default());
        let mut steps = Vec::new();
        for cause in causes.iter().take(MOST_CAUSES) {
            steps.extend(self.tell(behind(cause)));
            steps.push(self.step(address, cause));
        }
        let more = causes.len() > MOST_CAUSES;
        steps.extend(more.then(|| Step::new("It has further changes, which its diff shows.", None)));
        steps
    }

    /// The strongest cause of `lead`, and of that cause in turn, in the order of telling.
    fn tell(&mut self, mut lead: Option<Lead>) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some((address, part)) = lead.take().filter(|lead| self.told.insert(lead.clone())) {
            if let Some((change, entry)) = self.resource(&address) {
                steps.extend(conclusion(change, entry, self.stack));
            }
            if let Some(cause) = self.causes(&address, &part).first() {
                steps.push(self.step(&address, cause));
                lead = behind(cause);
            }
        }
        steps.reverse();
        steps
    }

    fn step(&self, address: &EcoString, cause: &StackCause) -> Step {
        let holds = |name: &str| self.entry(&format!("Conditions.{name}"))?.after.as_bool();
        let is_added = self.resource(address).is_some_and(|(change, _)| change.action == Action::Create);
        let step = Step::new(capitalized(&sentence(address, cause, is_added, holds)), cause.span);
        Step { is_secret: wording::is_secret(address, cause), ..step.about(address) }
    }

    fn resource(&self, address: &str) -> Option<(&'a Change, &'a StackEntry)> {
        Some((self.explainer.change_at(address)?.1, self.stack.entries.get(address)?))
    }

    /// The causes of `part` of `address`. Of a resource, what replaces it comes first.
    fn causes(&self, address: &str, part: &Path) -> Vec<StackCause> {
        let traced =
            self.stack.causes.get(address).into_iter().flatten().filter(|it| it.path.starts_with(part));
        let Some((change, entry)) = self.resource(address) else { return traced.cloned().collect() };
        let is_near = |one: &Path, other: &Path| one.starts_with(other) || other.starts_with(one);
        let mut ranked: Vec<(Recreation, StackCause)> = Vec::new();
        for cause in traced {
            let verdict = match &cause.path {
                path if change.replace_paths.iter().any(|it| is_near(it, path)) => Recreation::Always,
                path if change.may_replace.iter().any(|it| is_near(&it.path, path)) => {
                    Recreation::Conditionally
                }
                _ => Recreation::Never,
            };
            ranked.push((verdict, cause.clone()));
        }
        // A change set that was read from AWS has only its details.
        let traced: FxHashSet<EcoString> =
            ranked.iter().filter_map(|(_, it)| it.path.first()?.name().cloned()).collect();
        for detail in entry.causes() {
            let is_own = matches!(
                detail.source,
                ChangeSource::DirectModification | ChangeSource::ParameterReference(_)
            );
            if !(is_own && traced.contains(detail.target())) {
                let kind = CauseKind::Source(detail.source.clone(), detail.evaluation);
                ranked.push((
                    detail.verdict(),
                    StackCause::new(Path::attribute(detail.target()), kind, detail.span),
                ));
            }
        }
        ranked.sort_by_key(|(verdict, _)| Reverse(*verdict));
        ranked.into_iter().map(|(_, cause)| cause).collect()
    }
}

fn behind(cause: &StackCause) -> Option<Lead> {
    let address = match &cause.kind {
        CauseKind::Parameter { name, .. }
        | CauseKind::Loop { parameter: Some(name), .. }
        | CauseKind::Source(ChangeSource::ParameterReference(name), _) => eco_format!("Parameters.{name}"),
        CauseKind::Condition(name) => eco_format!("Conditions.{name}"),
        CauseKind::Mapping { name, keys } => return Some((eco_format!("Mappings.{name}"), keys.clone())),
        CauseKind::Source(ChangeSource::ResourceAttribute { resource, .. }, _) => resource.clone(),
        CauseKind::Source(source, _) => source.causing_entity()?.clone(),
        _ => return None,
    };
    Some((address, Path::default()))
}
