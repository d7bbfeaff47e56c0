//! Why a plan has no changes. Every output takes its words for such a plan from here.

use ecow::EcoString;
use planscope_vocabulary::code_list;

use crate::{Action, Mode, Plan};

/// A sentence names this many addresses, and counts the rest.
const MAX_NAMED: usize = 3;

#[derive(Debug, Clone, Copy)]
pub enum NoChanges<'a> {
    /// The whole configuration was compared with what exists.
    Matches,
    NothingToDestroy,
    StackUnchanged,
    /// A real tool's plan lists none, and does not say why.
    NoneListed,
    Narrowed(&'a Narrowing),
}

/// An option that keeps a plan from doing all that the configuration calls for.
#[derive(Debug, Clone)]
pub struct Narrowing {
    pub option: NarrowingOption,
    /// The addresses that change without the option. `None` if that plan has errors.
    pub left_out: Option<Vec<EcoString>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NarrowingOption {
    Targets,
    /// No target names an instance.
    UnmatchedTargets(Vec<EcoString>),
    Exclusions,
    RefreshOnly,
}

impl Plan {
    /// Whether applying the plan would do anything, even if only to the state, or whether it has a blind spot.
    pub fn has_changes(&self) -> bool {
        self.changing_addresses().next().is_some()
    }

    /// The blind spots, instances, actions and outputs that make [`Self::has_changes`] true.
    pub fn changing_addresses(&self) -> impl Iterator<Item = EcoString> {
        let instances = self.changes.iter().filter(|change| change.is_listed()).map(|it| it.address.text());
        let outputs = self.outputs.iter().filter(|output| output.action != Action::NoOp);
        (self.blind_spots.iter().map(|spot| spot.address.text()))
            .chain(instances)
            .chain(self.invocations.iter().map(|run| run.action.text()))
            .cloned()
            .chain(outputs.map(|output| output.address().into()))
    }

    /// Why the plan has no changes. `None` if it has changes, blind spots or errors, or was read from a state or a
    /// graph.
    pub fn no_changes(&self) -> Option<NoChanges<'_>> {
        if self.has_changes() || self.has_errors() {
            return None;
        }
        Some(match (self.imported(), &self.narrowing) {
            (Some(imported), _) => return imported.lists_changes().then_some(NoChanges::NoneListed),
            (_, Some(narrowing)) => NoChanges::Narrowed(narrowing),
            _ if self.stack().is_some() => NoChanges::StackUnchanged,
            _ if self.mode == Mode::Destroy => NoChanges::NothingToDestroy,
            _ => NoChanges::Matches,
        })
    }
}

impl NoChanges<'_> {
    /// A few words without a full stop.
    pub fn heading(self) -> &'static str {
        let Self::Narrowed(narrowing) = self else { return "No changes" };
        match narrowing.option {
            NarrowingOption::UnmatchedTargets(_) => "Nothing matched",
            _ if !narrowing.hides_something() => "No changes",
            NarrowingOption::Targets => "No changes to what is targeted",
            NarrowingOption::Exclusions => "No changes outside what is excluded",
            NarrowingOption::RefreshOnly => "No changes in a refresh-only plan",
        }
    }

    /// What follows the heading. Text between backticks is code.
    pub fn sentence(self) -> String {
        let sentence = match self {
            Self::Matches => "What exists already matches the configuration.",
            Self::NothingToDestroy => "There is nothing to destroy.",
            Self::StackUnchanged => "No resource or output gets another value.",
            Self::NoneListed => "The plan lists none.",
            Self::Narrowed(narrowing) => return narrowing.sentence(),
        };
        sentence.to_owned()
    }

    /// Whether the plan is empty only because of an option, and so must not be taken for an all-clear.
    pub fn is_misleading_alone(self) -> bool {
        matches!(self, Self::Narrowed(narrowing)
            if narrowing.hides_something() || matches!(narrowing.option, NarrowingOption::UnmatchedTargets(_)))
    }
}

impl Narrowing {
    fn hides_something(&self) -> bool {
        self.left_out.as_ref().is_none_or(|addresses| !addresses.is_empty())
    }

    fn sentence(&self) -> String {
        let (lead, subject) = match &self.option {
            NarrowingOption::Targets => (String::new(), "Targeting"),
            NarrowingOption::UnmatchedTargets(targets) => {
                (format!("No resource instance is at {}. ", code_list(targets, MAX_NAMED, "or")), "Targeting")
            }
            NarrowingOption::Exclusions => (String::new(), "Excluding"),
            NarrowingOption::RefreshOnly => (
                "planscope reads no real objects, so it cannot see whether they have drifted. ".to_owned(),
                "Refresh-only mode",
            ),
        };
        match self.left_out.as_deref() {
            None => format!("{lead}{subject} leaves out a part of the configuration that has errors."),
            Some([]) => format!("{lead}A full plan would change nothing either."),
            Some([address]) => format!("{lead}{subject} leaves out a change to `{address}`."),
            Some(all) => {
                format!("{lead}{subject} leaves out changes to {}.", code_list(all, MAX_NAMED, "and"))
            }
        }
    }
}
