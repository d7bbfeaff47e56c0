//! Follows a change in a change set back to the line that was edited, or the parameter that was set.
//!
//! ```text
//! a parameter → a condition → a property → a replacement → a Ref to it → a modification
//! ```

mod wording;

use std::cmp::Reverse;

use ecow::EcoString;
use planscope_graph::Direction;
use planscope_plan::{
    Action, Address, CauseKind, Change, ChangeSource, EdgeKind, NodeKind, OutputChange, Recreation, Section,
    Stack, StackCause, StackEdge, StackEntry,
};
use planscope_value::{Origin, Path};
use rustc_hash::FxHashSet;

use self::wording::{conclusion, name_of, outcome, quoted, sentence};
use crate::explanation::capitalized;
use crate::values::path_to_unknown;
use crate::{Explainer, Explanation, ExplanationStep, Topic};

/// The most causes of one declaration that are traced.
const MAX_CAUSES: usize = 4;
const SECTIONS: [Section; 4] =
    [Section::Parameters, Section::Conditions, Section::Mappings, Section::Outputs];

/// What to explain next: a declaration, and a path into it.
type CauseTarget = (Address, Path);

/// Builds one explanation about a change set. It explains each declaration and path once.
pub(crate) struct StackExplainer<'e, 'a> {
    explainer: &'e Explainer<'a>,
    stack: &'a Stack,
    seen: FxHashSet<CauseTarget>,
}

impl<'a> Explainer<'a> {
    /// `None` unless the plan is a change set.
    pub(crate) fn stack_explainer(&self) -> Option<StackExplainer<'_, 'a>> {
        Some(StackExplainer { explainer: self, stack: self.plan.stack()?, seen: FxHashSet::default() })
    }
}

impl<'a> StackExplainer<'_, 'a> {
    pub(crate) fn change(mut self, change: &Change) -> Option<Explanation> {
        let address = &change.address;
        let entry = self.stack.entries.get(address)?;
        let mut steps = self.explain_all(address);
        steps.extend(conclusion(change, entry, self.stack));
        steps.extend(entry.outcome(change.action).map(|text| ExplanationStep::new(text, None)));
        Some(Explanation::new(format!("Why is `{address}` {}?", outcome(change)), steps))
    }

    /// Explains why a property or an output has no value in the change set.
    pub(crate) fn unknown(
        mut self,
        address: &Address,
        path: &Path,
        origin: Option<&Origin>,
    ) -> Option<Explanation> {
        let plan = self.explainer.plan;
        let (address, value) = match address.root_output() {
            Some(name) => (
                Section::Outputs.address(name),
                plan.outputs.iter().find(|it| it.name == *name)?.after.clone(),
            ),
            None => (address.clone(), self.explainer.change_at(address)?.1.after.part(path)?),
        };
        let origin =
            origin.filter(|origin| path_to_unknown(&value, origin).is_some()).or(value.first_origin())?;
        let path: Path =
            path.iter().chain(path_to_unknown(&value, origin).unwrap_or_default().iter()).cloned().collect();
        let name = name_of(&address, &path);
        let mut steps = self.explain(Some((Section::Resources.address(&origin.address), Path::default())));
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
        steps.push(
            ExplanationStep::new(capitalized(&text), reference.and_then(|edge| edge.reason.span))
                .about(&address),
        );
        Some(Explanation::new(format!("Why is {name} not known yet?"), steps))
    }

    /// Answers about a parameter, condition, mapping or output, or about a resource that neither stack has. The
    /// user may leave out the section, as in `Stage` for `Parameters.Stage`.
    pub(crate) fn declaration(mut self, name: &str) -> Vec<Explanation> {
        if let Some(answer) = self.left_out(name) {
            return vec![answer];
        }
        let qualified =
            SECTIONS.into_iter().filter_map(|it| Some(it.address(name.strip_prefix(&format!("{it:?}."))?)));
        let mut addresses = qualified.chain(SECTIONS.map(|section| section.address(name)));
        let Some((address, entry)) =
            addresses.find_map(|address| self.entry(&address).map(|entry| (address, entry)))
        else {
            return Vec::new();
        };
        let name = name_of(&address, &Path::default());
        let plain = |text: String| ExplanationStep::new(text, entry.span).about(&address);
        let verb = match entry.action {
            Action::Update => "changed",
            Action::Create if self.stack.is_update => "added",
            Action::Delete => "removed",
            _ => {
                let value =
                    quoted(&entry.after).map_or("It is set here.".into(), |value| format!("It is {value}."));
                let known = Explanation {
                    topic: Topic::Value,
                    ..Explanation::new(format!("What is {name}?"), vec![plain(value)])
                };
                return vec![self.unknown(&address, &Path::default(), None).unwrap_or(known)];
            }
        };
        let mut steps = self.explain_all(&address);
        if steps.is_empty() {
            steps.push(plain(format!("You {verb} it.")));
        }
        vec![Explanation::new(format!("Why is {name} {verb}?"), steps)]
    }

    fn entry(&self, address: &Address) -> Option<&'a OutputChange> {
        match address.root_output() {
            Some(name) => self.explainer.plan.outputs.iter().find(|it| it.name == *name),
            None => self.stack.sections.iter().find(|it| *address == it.name),
        }
    }

    /// Explains a resource or an output that is absent because its condition is false.
    fn left_out(&self, typed: &str) -> Option<Explanation> {
        let graph = &self.explainer.plan.plan_graph;
        let (id, node) = graph.nodes().find(|(_, node)| node.address == typed)?;
        let address = &node.address;
        let is_absent = matches!(node.kind, NodeKind::Block { .. } | NodeKind::Output)
            && node.changes().is_empty()
            && self.entry(address).is_none();
        let test = graph.waits_for(id).next().filter(|_| is_absent)?;
        let tested = &graph.node(test.to).address;
        let condition = self.entry(tested).filter(|it| it.after.as_bool() == Some(false))?;
        let reached = graph.reach([test.to], Direction::Dependencies);
        let parameters =
            graph.nodes().filter(|(id, node)| reached[id.index()] && node.kind == NodeKind::Variable);
        let inputs = parameters.filter_map(|(_, node)| Some((&node.address, self.entry(&node.address)?)));
        let mut steps: Vec<ExplanationStep> = (inputs.take(MAX_CAUSES))
            .filter_map(|(address, input)| {
                let text = format!("{} is {}.", name_of(address, &Path::default()), quoted(&input.after)?);
                Some(ExplanationStep::new(capitalized(&text), input.span).about(address))
            })
            .collect();
        let [name, tested_name] = [address, tested].map(|address| name_of(address, &Path::default()));
        steps.push(
            ExplanationStep::new(capitalized(&format!("{tested_name} is false.")), condition.span)
                .about(tested),
        );
        steps.push(ExplanationStep::new(
            capitalized(&format!("{name} has that condition, so it is not created.")),
            test.reason.span,
        ));
        Some(Explanation::new(format!("Why is {name} not in the stack?"), steps))
    }

    /// Explains each cause of `address`, starting from the edit or parameter behind it.
    fn explain_all(&mut self, address: &Address) -> Vec<ExplanationStep> {
        self.seen.insert((address.clone(), Path::default()));
        let causes = self.causes(address, &Path::default());
        let mut steps = Vec::new();
        for cause in causes.iter().take(MAX_CAUSES) {
            steps.extend(self.explain(behind(cause)));
            steps.push(self.step(address, cause));
        }
        let more = causes.len() > MAX_CAUSES;
        steps.extend(
            more.then(|| ExplanationStep::new("It has further changes, which its diff shows.", None)),
        );
        steps
    }

    /// Follows the strongest cause of `next` back to its start, and returns the steps in reading order.
    fn explain(&mut self, mut next: Option<CauseTarget>) -> Vec<ExplanationStep> {
        let mut steps = Vec::new();
        while let Some((address, part)) = next.take().filter(|next| self.seen.insert(next.clone())) {
            if let Some((change, entry)) = self.resource(&address) {
                steps.extend(conclusion(change, entry, self.stack));
            }
            if let Some(cause) = self.causes(&address, &part).first() {
                steps.push(self.step(&address, cause));
                next = behind(cause);
            }
        }
        steps.reverse();
        steps
    }

    fn step(&self, address: &Address, cause: &StackCause) -> ExplanationStep {
        let holds = |name: &str| self.entry(&Section::Conditions.address(name))?.after.as_bool();
        let is_added = self.resource(address).is_some_and(|(change, _)| change.action == Action::Create);
        let step = ExplanationStep::new(capitalized(&sentence(address, cause, is_added, holds)), cause.span);
        ExplanationStep { is_secret: wording::is_secret(address, cause), ..step.about(address) }
    }

    fn resource(&self, address: &Address) -> Option<(&'a Change, &'a StackEntry)> {
        Some((self.explainer.change_at(address)?.1, self.stack.entries.get(address)?))
    }

    /// The causes of the difference at `part` of `address`. For a resource, those that replace it come first.
    fn causes(&self, address: &Address, part: &Path) -> Vec<StackCause> {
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
        // Add the causes that only the details give. A change set that was read from AWS has no others.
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

fn behind(cause: &StackCause) -> Option<CauseTarget> {
    let address = match &cause.kind {
        CauseKind::Parameter { name, .. }
        | CauseKind::Loop { parameter: Some(name), .. }
        | CauseKind::Source(ChangeSource::ParameterReference(name), _) => Section::Parameters.address(name),
        CauseKind::Condition(name) => Section::Conditions.address(name),
        CauseKind::Mapping { name, keys } => return Some((Section::Mappings.address(name), keys.clone())),
        CauseKind::Source(ChangeSource::ResourceAttribute { resource, .. }, _) => {
            Section::Resources.address(resource)
        }
        CauseKind::Source(source, _) => Section::Resources.address(source.causing_entity()?),
        _ => return None,
    };
    Some((address, Path::default()))
}
