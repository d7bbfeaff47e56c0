//! The sentences about a change set, in CloudFormation's words.

use planscope_plan::{
    Action, Address, CauseKind, Change, ChangeDetail, ChangeReason, ChangeSource, Diff, Item, Recreation,
    Section, Stack, StackCause, StackEntry, StackReason,
};
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_value::{Path, Value};

use crate::ExplanationStep;
use crate::explanation::listed;

/// The words that complete "It is …" for a change, such as "modified".
pub(super) fn outcome(change: &Change) -> &'static str {
    match change.action {
        Action::Create => "added",
        Action::Update => "modified",
        Action::Delete | Action::Forget => "removed",
        action if action.is_replace() => "replaced",
        _ => "unchanged",
    }
}

/// Names a declaration or a part of one for a sentence, such as "the parameter `Stage`".
pub(super) fn name_of(address: &Address, path: &Path) -> String {
    let whole = match address.item() {
        Item::TemplateEntry(section, name) => format!("the {} `{name}`", section.noun()),
        _ => format!("`{address}`"),
    };
    if path.is_empty() { whole } else { format!("`{path}` of {whole}") }
}

/// The value as code, if it may be shown and is short.
pub(super) fn quoted(value: &Value) -> Option<String> {
    crate::values::quoted(value).filter(|text| !value.is_null() && !text.contains("\\n"))?;
    Some(format!("`{}`", Diff::of_value(value).template_text()))
}

/// Whether either value is a `NoEcho` parameter's, or stands under the name of a secret.
pub(super) fn is_secret(address: &Address, cause: &StackCause) -> bool {
    let start =
        if !address.is_stack_resource() { NameContext::of_address(address) } else { NameContext::Open };
    let context = cause.path.iter().fold(start, |outer, step| match step.name() {
        Some(key) => outer.entry(key, |_| None),
        None => outer.item(None),
    });
    [&cause.before, &cause.after].iter().any(|value| concealed_by_name(value, context).holds_secret())
}

/// The sentence for one cause. `holds` returns the new value of a condition.
pub(super) fn sentence(
    address: &Address,
    cause: &StackCause,
    is_added: bool,
    holds: impl Fn(&str) -> Option<bool>,
) -> String {
    let name = name_of(address, &cause.path);
    let is_secret = is_secret(address, cause);
    let [old, new] = [&cause.before, &cause.after].map(|value| quoted(value).filter(|_| !is_secret));
    let is_condition = matches!(address.item(), Item::TemplateEntry(Section::Conditions, _));
    let transition = match (&old, &new) {
        (Some(old), Some(new)) => format!(" from {old} to {new}"),
        (None, Some(new)) => format!(" to {new}"),
        _ => String::new(),
    };
    let effect = match (cause.before.is_null(), cause.after.is_null(), &new) {
        _ if is_condition => format!(", so it is now {}", cause.after.as_str().unwrap_or("the opposite")),
        (true, true, _) => String::new(),
        (false, true, _) => ", so it is left out".to_owned(),
        (true, false, _) => format!(", so it is set{transition}"),
        (false, false, _) => format!(", so it changes{transition}"),
    };
    let is_item = cause.path.last().is_some_and(|step| step.name().is_none());
    let list = name_of(address, &Path(cause.path[..cause.path.len().saturating_sub(1)].to_vec()));
    match &cause.kind {
        CauseKind::Edit if is_condition => format!("You edited {name}{effect}."),
        CauseKind::Edit if is_item && cause.before.is_null() => {
            format!("You added {} to {list}.", new.as_deref().unwrap_or("an item"))
        }
        CauseKind::Edit if is_item && cause.after.is_null() => {
            format!("You removed {} from {list}.", old.as_deref().unwrap_or("an item"))
        }
        CauseKind::Edit if cause.after.is_null() => format!("You removed {name}."),
        CauseKind::Edit if cause.before.is_null() && new.is_none() => format!("You added {name}."),
        CauseKind::Edit if cause.before.is_null() => format!("You set {name}{transition}."),
        CauseKind::Edit => format!("You changed {name}{transition}."),
        CauseKind::Unedited => {
            format!("{name} is written as before, but what it stands for differs{effect}.")
        }
        CauseKind::Given => match (new, old) {
            (Some(new), Some(old)) => format!("{name} is given {new}, and was {old}."),
            (new, _) => format!("{name} is given {}.", new.as_deref().unwrap_or("a new value")),
        },
        CauseKind::Defaulted => format!(
            "{name} is given no value now, so it changes{transition}: it takes its `Default`, and not its previous value."
        ),
        CauseKind::Assumed => format!("{name} has no value, so a stand-in is used."),
        CauseKind::Parameter { name: parameter, mapping: None } => {
            format!("{name} reads `{parameter}`{effect}.")
        }
        CauseKind::Parameter { name: parameter, mapping: Some(mapping) } => {
            format!("{name} looks `{parameter}` up in the mapping `{mapping}`{effect}.")
        }
        CauseKind::Condition(condition) if cause.path.is_empty() && !is_condition => {
            let truth = holds(condition).map_or("different".to_owned(), |holds| holds.to_string());
            format!("{name} has the condition `{condition}`, which is now {truth}.")
        }
        CauseKind::Condition(condition) => format!("{name} tests `{condition}`{effect}."),
        CauseKind::Mapping { name: mapping, keys } => {
            format!("{name} looks up `{keys}` in `{mapping}`{effect}.")
        }
        CauseKind::Loop { name: looping, item, parameter } => {
            let list =
                parameter.as_ref().map_or("Its list".to_owned(), |it| format!("Its list reads `{it}`, and"));
            let has = if is_added { "now has" } else { "no longer has" };
            format!("`{looping}` makes {name} for the item `{item}`. {list} {has} that item.")
        }
        CauseKind::Source(source, evaluation) => source.sentence(&name, *evaluation),
    }
}

/// The last step of a resource's explanation, which states its action. `None` if it does not change.
pub(super) fn conclusion(change: &Change, entry: &StackEntry, stack: &Stack) -> Option<ExplanationStep> {
    let (address, outcome) = (&change.address, outcome(change));
    let text = match &change.reason {
        _ if change.action == Action::NoOp => return None,
        _ if !entry.details.is_empty() => return modification(change, entry),
        _ if stack.causes.contains_key(address) => format!("So `{address}` is {outcome}."),
        Some(ChangeReason::Stack(StackReason::Removed)) => {
            format!("`{address}` is no longer in the template, so it is removed.")
        }
        _ if !stack.is_update && change.action == Action::Create => {
            format!("The stack is new, so `{address}` is added.")
        }
        Some(ChangeReason::Stack(StackReason::Added)) => {
            format!("`{address}` is new in the template, so it is added.")
        }
        _ => format!("`{address}` is {outcome}."),
    };
    Some(ExplanationStep::of(change, text))
}

fn modification(change: &Change, entry: &StackEntry) -> Option<ExplanationStep> {
    let (address, verdict) = (&change.address, entry.recreation());
    let deciding = || entry.details.iter().filter(|detail| detail.verdict() == verdict);
    let mut targets: Vec<&str> = deciding().map(ChangeDetail::target).collect();
    targets.dedup();
    let first = deciding().max_by_key(|detail| detail.source != ChangeSource::DirectModification)?;
    let text = match verdict {
        Recreation::Always => {
            format!("Changing {} requires replacement, so `{address}` is replaced.", listed(&targets))
        }
        Recreation::Conditionally => {
            format!("{} So `{address}` is modified, and may be replaced.", first.consequence(change)?)
        }
        Recreation::Never if first.source == ChangeSource::Automatic => {
            format!("So `{address}` is modified.")
        }
        Recreation::Never => format!(
            "Changing {} needs no new resource, so `{address}` is modified in place.",
            listed(&targets)
        ),
    };
    let arguments = change.block.iter().flat_map(|block| &block.arguments);
    let span = arguments.filter(|(name, _)| targets.contains(&name.as_str())).map(|(_, span)| *span).next();
    Some(ExplanationStep::of(change, text).at(span))
}
