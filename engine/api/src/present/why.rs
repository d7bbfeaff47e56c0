//! Why a change happens, and what a node is, in plain words.

use planscope_plan::{
    Action, Change, ChangeReason, DiffAction, DiffEntry, DiffShape, Invocation, Mode, NodeKind, TriggerEvent,
};
use planscope_protocol::Reason;
use planscope_value::{Path, Value};

use super::changes::argument;
use super::{Presenter, counted, diff};

const MOST_ATTRIBUTES: usize = 4;
/// A longer value is left to the diff.
const LONGEST_QUOTE: usize = 48;

impl Presenter<'_> {
    pub(super) fn why(&self, change: &Change) -> Vec<Reason> {
        if let Some(steps) = self.stack_why(change) {
            return steps;
        }
        let header = change.block.as_ref().map(|block| block.header);
        let mut steps = Vec::new();
        if change.is_ghost {
            let text =
                "Its `count` or `for_each` is not known yet, so this one stands for all its instances.";
            steps.push(self.places.reason(text, header));
        }
        if let Some(previous) = &change.previous_address {
            steps.push(self.places.reason(format!("It moves from `{previous}`."), None));
        }
        if change.importing.is_some() {
            steps.push(self.places.reason("An `import` block adopts an object that exists already.", None));
        }
        steps.extend(self.edits(change));
        match &change.reason {
            Some(reason @ ChangeReason::Triggered { span, .. }) => {
                steps.push(self.places.reason(reason.sentence(), *span))
            }
            Some(reason @ ChangeReason::DependencyPending { span, .. }) => {
                steps.push(self.places.reason(reason.sentence(), *span));
            }
            Some(ChangeReason::CannotUpdate) => {
                steps.push(self.places.reason(ChangeReason::CannotUpdate.sentence(), None))
            }
            Some(reason) => steps.push(self.places.reason(reason.sentence(), header)),
            None => steps.extend(self.default_reason(change).map(|text| self.places.reason(text, header))),
        }
        if let Some(doubtful) = change.may_replace.first() {
            steps.push(self.places.reason(doubtful.doubt.sentence(), None));
        }
        let lifecycle = argument(change, "lifecycle").filter(|_| change.action != Action::DeleteThenCreate);
        steps.extend(replacement_order(change.action).map(|text| self.places.reason(text, lifecycle)));
        steps
    }

    /// The attributes whose change causes an update or forces a replacement.
    fn edits(&self, change: &Change) -> Vec<Reason> {
        let forces = |name: &str| change.replace_paths.iter().any(|path| root(path) == Some(name));
        let is_cause = |entry: &DiffEntry| match change.action {
            // An unknown that waits for the instance itself follows from the update, and does not cause it.
            Action::Update => {
                let origin = change.after.get(&entry.name).and_then(Value::first_origin);
                entry.diff.action != DiffAction::Unchanged
                    && origin.is_none_or(|origin| origin.address != change.address.text)
            }
            _ => forces(&entry.name),
        };
        let causes: Vec<DiffEntry> = change.diff().into_iter().filter(is_cause).collect();
        let named = causes.iter().take(MOST_ATTRIBUTES);
        let mut steps: Vec<Reason> = named
            .map(|entry| self.places.reason(edit(change, entry), argument(change, &entry.name)))
            .collect();
        if causes.len() > MOST_ATTRIBUTES {
            let rest = counted(causes.len() - MOST_ATTRIBUTES, "more attribute");
            steps.push(self.places.reason(format!("The diff has {rest}."), None));
        }
        steps
    }

    fn default_reason(&self, change: &Change) -> Option<&'static str> {
        Some(match change.action {
            Action::Create => "It is in the configuration and does not exist yet.",
            Action::Delete if change.deposed.is_some() => {
                "It is an old object that an earlier replacement left behind."
            }
            Action::Delete if self.plan.mode == Mode::Destroy => {
                "This is a destroy plan, which deletes everything."
            }
            Action::Delete => "It is no longer wanted by the configuration.",
            Action::Forget => "It is dropped from the state, and the object itself stays.",
            Action::NoOp => "It matches its configuration already.",
            Action::Open => "It is opened for the run, closed afterwards, and never stored.",
            Action::Read => "It is read during the apply.",
            Action::Update
            | Action::DeleteThenCreate
            | Action::CreateThenDelete
            | Action::CreateThenForget => return None,
        })
    }
}

pub(super) fn root(path: &Path) -> Option<&str> {
    path.0.first()?.name().map(|name| name.as_str())
}

fn edit(change: &Change, entry: &DiffEntry) -> String {
    let name = &entry.name;
    let after = change.after.get(name).filter(|value| !value.holds_sensitive());
    if let Some(origin) =
        after.and_then(Value::first_origin).filter(|origin| origin.address != change.address.text)
    {
        return format!(
            "`{name}` needs `{origin}`, which is known only after apply, so it counts as changed."
        );
    }
    let quote = |diff| {
        Some(diff::text(diff)).filter(|text| text.len() <= LONGEST_QUOTE && !text.contains(['`', '\n']))
    };
    let detailed = match (&entry.diff.shape, entry.diff.action) {
        (DiffShape::Masked(_), _) => Some(format!("`{name}` changes. Its value is sensitive.")),
        (DiffShape::Swap { before, after }, _) => quote(before)
            .zip(quote(after))
            .map(|(before, after)| format!("`{name}` changes from `{before}` to `{after}`.")),
        (_, DiffAction::Created) => {
            quote(&entry.diff).map(|value| format!("`{name}` is now set, to `{value}`."))
        }
        (_, DiffAction::Removed) => Some(format!("`{name}` is no longer set.")),
        _ => None,
    };
    detailed.unwrap_or_else(|| format!("`{name}` changes."))
}

fn replacement_order(action: Action) -> Option<&'static str> {
    match action {
        Action::DeleteThenCreate => {
            Some("The old object is destroyed first, and then the new one is created.")
        }
        Action::CreateThenDelete => Some(
            "The new object is created first, because `create_before_destroy` is set on it or on something that \
             depends on it.",
        ),
        Action::CreateThenForget => {
            Some("The new object is created, and the old one is left in place and forgotten.")
        }
        _ => None,
    }
}

pub(super) fn run_reason(run: &Invocation) -> String {
    let Some(trigger) = &run.trigger else { return "You asked for it to be invoked.".to_owned() };
    let event = match trigger.event {
        TriggerEvent::BeforeCreate | TriggerEvent::AfterCreate => "created",
        TriggerEvent::BeforeUpdate | TriggerEvent::AfterUpdate => "updated",
        TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy => "destroyed",
    };
    let when = if trigger.event.is_before() { "before" } else { "after" };
    format!("It runs {when} `{}` is {event}.", trigger.resource)
}

/// What a node is, for the kinds that a newcomer would wonder about.
pub(super) fn nature(kind: &NodeKind) -> Option<&'static str> {
    Some(match kind {
        NodeKind::CheckGate => {
            "This gate holds back the data sources in `check` blocks until every create and update is done, so \
             that checks see the finished result. It does not wait for destroys."
        }
        NodeKind::CleanUp => {
            "CloudFormation deletes nothing until every create and update has succeeded, so that it can still roll \
             back. Removed and replaced resources are then deleted, dependents first."
        }
        NodeKind::Check(_) => {
            "A check is tested at the end of the plan and of the apply. A failure is only a warning."
        }
        NodeKind::RemoteModule => {
            "This module's files are not here, so its resources are missing from the plan and its outputs are \
             assumed. To look inside, attach its folder or paste its files."
        }
        NodeKind::Missing => {
            "Something refers to this, but no file declares it. Add its block, or correct the name."
        }
        NodeKind::ModuleStart => {
            "Everything in the module waits for this point, where its instances are decided."
        }
        NodeKind::ModuleEnd => "This point is reached when everything in the module is done.",
        NodeKind::Provider => "A provider is configured before any of its resources is planned or changed.",
        NodeKind::Junction => "All that follows this point waits for all that leads to it.",
        _ => return None,
    })
}
