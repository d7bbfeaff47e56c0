//! The entry of one change or one action invocation.

use std::collections::BTreeSet;

use planscope_plan::{
    Action, Address, AssumptionKind, Change, ChangeReason, DiffEntry, Invocation, Plan, ResourceMode,
    StatedReason,
};
use planscope_value::{AssumptionId, PathStep};
use planscope_vocabulary::counted;

use super::attributes::DiffWriter;
use super::writer::{Style, TextWriter};
use crate::printable::quoted;

/// The sign in a change's margin, three columns wide.
pub(super) fn put_symbol(out: &mut TextWriter, action: Action) -> &mut TextWriter {
    match action {
        Action::Create => out.spaces(2).style(Style::Green, "+"),
        Action::Update => out.spaces(2).style(Style::Yellow, "~"),
        Action::Delete => out.spaces(2).style(Style::Red, "-"),
        Action::Forget => out.spaces(2).style(Style::Red, "."),
        Action::Read => out.spaces(1).style(Style::Cyan, "<="),
        Action::DeleteThenCreate => out.style(Style::Red, "-").put("/").style(Style::Green, "+"),
        Action::CreateThenDelete => out.style(Style::Green, "+").put("/").style(Style::Red, "-"),
        Action::CreateThenForget => out.style(Style::Green, "+").put("/").style(Style::Red, "."),
        Action::Unknown => out.spaces(2).style(Style::Yellow, "?"),
        Action::NoOp | Action::Open => out.spaces(3),
    }
}

pub(super) fn put_change(out: &mut TextWriter, plan: &Plan, change: &Change) {
    out.gap().style(Style::Bold, &format!("  # {}", subject(change))).put(" ");
    if change.action.destroys() {
        out.style(Style::Red, &verdict(change)).end();
    } else {
        out.line(&verdict(change));
    }
    for note in notes(change) {
        out.line(&format!("  # ({note})"));
    }
    put_body(out, plan, change, change.importing.is_some());
}

/// The block with its attributes, without the comments above it.
pub(super) fn put_body(out: &mut TextWriter, plan: &Plan, change: &Change, shows_unchanged: bool) {
    let keyword = if change.address.mode() == ResourceMode::Data { "data" } else { "resource" };
    put_symbol(out, change.action).put(" ").put(&header(keyword, &change.address));
    let mut entries = change.diff();
    let count = entries.len();
    if change.action.destroys() && !out.is_verbose {
        entries.retain(|entry| !is_made_up(plan, change, entry));
    }
    let made_up = count - entries.len();
    let has_unlisted = !change.has_schema && (change.action.creates() || change.action == Action::Read);
    if count == 0 && !has_unlisted {
        out.line("}");
        return;
    }
    out.end();
    DiffWriter { out, plan, subject: change.address.text(), shows_unchanged }.body(&entries, 8);
    if made_up > 0 {
        let text = format!("# ({} hidden)", counted(made_up, "made-up attribute"));
        out.spaces(8).style(Style::Faint, &text).end();
    }
    if has_unlisted {
        out.spaces(8).style(Style::Faint, "# (any other attributes are known after apply)").end();
    }
    out.line("    }");
}

/// Whether to hide an attribute of a destroyed object, because nobody wrote it and simulating Before made it up. A
/// replacement's `id` is still shown, since its change is what spreads to other resources.
fn is_made_up(plan: &Plan, change: &Change, entry: &DiffEntry) -> bool {
    let is_simulated =
        |id: &AssumptionId| plan.assumption(*id).is_some_and(|it| it.kind == AssumptionKind::Existing);
    let is_written =
        change.block.iter().flat_map(|block| &block.arguments).any(|(name, _)| *name == entry.name);
    let stays_open = change.after.get(&entry.name).is_none_or(|new| !new.is_known());
    let forces =
        change.replace_paths.iter().any(|path| path.first().and_then(PathStep::name) == Some(&entry.name));
    change.before.get(&entry.name).is_some_and(|old| old.deep_marks().assumptions().iter().any(is_simulated))
        && stays_open
        && !(is_written || forces || (entry.name == "id" && change.action.is_replace()))
}

pub(super) fn put_invocation(out: &mut TextWriter, plan: &Plan, invocation: &Invocation) {
    out.spaces(4).line(&header("action", &invocation.action));
    let arguments = invocation.arguments();
    if !arguments.is_empty() {
        out.spaces(8).line("config {");
        DiffWriter { out, plan, subject: invocation.action.text(), shows_unchanged: true }
            .body(&arguments, 12);
        out.spaces(8).line("}");
    }
    out.line("    }");
}

fn header(keyword: &str, address: &Address) -> String {
    format!("{keyword} {} {} {{", quoted(address.type_name()), quoted(address.name()))
}

fn subject(change: &Change) -> String {
    let moved_from = change.previous_address.as_ref().filter(|_| change.action == Action::NoOp);
    let address = moved_from.unwrap_or(&change.address);
    match &change.deposed {
        Some(key) => format!("{address} (deposed object {key})"),
        None => address.to_string(),
    }
}

fn verdict(change: &Change) -> String {
    let words = match (change.action, &change.reason) {
        (Action::NoOp, _) if change.previous_address.is_some() => {
            return format!("has moved to {}", change.address);
        }
        (Action::NoOp, _) => "will be imported",
        (Action::Create, _) => "will be created",
        (Action::Read, _) => "will be read during apply",
        (Action::Open, _) => "will be opened",
        (Action::Unknown, _) => "has an unknown action",
        (Action::Update, _) if change.may_replace.is_empty() => "will be updated in-place",
        (Action::Update, _) => "will be updated, and may be replaced",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) => "will be forgotten, but not destroyed",
        (_, Some(ChangeReason::Tainted)) => "is tainted, so it must be replaced",
        (_, Some(ChangeReason::Requested)) => "will be replaced, as requested",
        (_, Some(ChangeReason::Triggered { .. } | ChangeReason::Stated(StatedReason::Triggered))) => {
            "will be replaced"
        }
        _ => "must be replaced",
    };
    words.to_owned()
}

fn notes(change: &Change) -> Vec<String> {
    let mut notes = Vec::new();
    let is_news = |reason: &&ChangeReason| {
        !matches!(reason, ChangeReason::CannotUpdate | ChangeReason::Tainted | ChangeReason::Requested)
    };
    notes.extend(change.reason.as_ref().filter(is_news).map(|reason| as_note(&reason.sentence())));
    if change.deposed.is_some() {
        notes.push("an earlier replacement left it behind".into());
    }
    let is_only_moved = change.action == Action::NoOp && change.previous_address.is_some();
    notes.extend(
        change.previous_address.iter().filter(|_| !is_only_moved).map(|old| format!("moved from {old}")),
    );
    if let Some(import) = &change.importing {
        if change.action != Action::NoOp || is_only_moved {
            // An imported plan may not give the id.
            let from =
                if import.id.is_empty() { String::new() } else { format!(" from {}", quoted(&import.id)) };
            notes.push(format!("imported{from}"));
        }
        if import.generated_config.is_some() {
            notes.push("config will be generated".into());
        }
        if change.action.destroys() {
            notes.push("the imported object is the one that is destroyed".into());
        }
    }
    if change.action == Action::CreateThenForget {
        notes.push("the old object is forgotten, but not destroyed".into());
    }
    if change.is_ghost {
        notes.push("it stands for a number of instances that is not known yet".into());
    }
    if change.action == Action::Update {
        let doubts: BTreeSet<&str> = change.may_replace.iter().map(|may| may.doubt.sentence()).collect();
        notes.extend(doubts.into_iter().map(as_note));
    }
    notes
}

/// Turns a sentence into a note for brackets: no full stop, and a lower-case first word unless that is an address.
pub(super) fn as_note(sentence: &str) -> String {
    let sentence = sentence.strip_suffix('.').unwrap_or(sentence);
    match sentence.split_once(' ') {
        Some((first, rest)) if !first.contains('.') => format!("{} {rest}", first.to_lowercase()),
        _ => sentence.to_owned(),
    }
}
