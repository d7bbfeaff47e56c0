//! Reads the logs of `plan -json` and `apply -json`.

mod messages;
mod runs;
pub(crate) mod trim;

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_plan::{
    Action, Address, Caveat, CaveatKind, ChangeReason, Deferred, Diff, DiffAction, DiffShape, Flavor, Import,
    ImportFormat, Invocation, LifecycleTrigger, Mode, OnFailure, OutputChange, StatedReason, Totals,
    TriggerEvent,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::Value;
use planscope_workspace::detect::transcript;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::messages::LogItem;
use self::runs::RunTracker;
use crate::InputFile;
use crate::builder::NO_VALUES;
use crate::builder::PlanBuilder;
use crate::entry::{ChangeEntry, action_address, instance_address, skipped_change};
use crate::merge::merge;
use crate::printed::{PrintedPlan, tool_diagnostic};

pub(crate) fn read(input: InputFile<'_>) -> PlanBuilder {
    let (mut plans, mut is_apply) = (Vec::new(), false);
    for lines in transcript::by_unit(transcript::lines(input.text)) {
        let name: EcoString = lines.first().map_or("", |line| &line.unit).into();
        let mut log = LogReader::default();
        let mut end = |log: LogReader| {
            is_apply |= log.is_apply();
            plans.push(PrintedPlan { name: name.clone(), ..log.finish() });
        };
        for found in messages::find(&lines, input) {
            match found {
                LogItem::Message(message, span) => {
                    if message["type"] == "version" && log.last.is_some() {
                        end(std::mem::take(&mut log));
                    }
                    log.add_message(&message, span);
                }
                LogItem::Damaged(span) => log.damaged.push(span),
            }
        }
        end(log);
    }
    let format = if is_apply { ImportFormat::ApplyLog } else { ImportFormat::PlanLog };
    let mut builder = merge(plans, format, input);
    builder.imported.caveats.insert(0, Caveat::new(CaveatKind::NoValues, NO_VALUES));
    builder
}

/// Reads the messages of one run of the tool.
#[derive(Default)]
struct LogReader {
    printed: PrintedPlan,
    runs: RunTracker,
    has_applied: bool,
    /// Whether the log announced its action invocations. The log of applying a saved plan does not.
    lists_invocations: bool,
    last: Option<Span>,
    damaged: Vec<Span>,
}

impl LogReader {
    fn add_message(&mut self, message: &Json, span: Span) {
        self.last = Some(span);
        let kind = word(&message["type"]);
        let result = match kind {
            "version" => {
                let (flavor, version) = match message.get("tofu") {
                    Some(version) => (Flavor::OpenTofu, version),
                    None => (Flavor::Terraform, &message["terraform"]),
                };
                (self.printed.flavor, self.printed.version) =
                    (Some(flavor), version.as_str().map(Into::into));
                Ok(())
            }
            "planned_change" => self.add_change(&message["change"], span),
            "resource_drift" => entry(&message["change"], span).map(|it| self.printed.drift.push(it.change)),
            "deferred_change" => {
                let deferred = message.get("deferred_change").unwrap_or(message);
                let reason = word(&deferred["reason"]).into();
                entry(&deferred["change"], span)
                    .map(|it| self.printed.deferred.push(Deferred { change: it.change, reason }))
            }
            _ => {
                self.add_other_message(kind, message, span);
                Ok(())
            }
        };
        self.printed.diagnostics.extend(result.err().map(skipped_change));
    }

    fn add_other_message(&mut self, kind: &str, message: &Json, span: Span) {
        match kind {
            "planned_action_invocation" => {
                self.lists_invocations = true;
                let run = &message["invocation"];
                let keys = [
                    "triggering_resource",
                    "triggering_event",
                    "action_trigger_block_index",
                    "actions_list_index",
                ];
                let found = invocation(&run["action_addr"], &run["lifecycle_trigger"], keys, span);
                self.printed.invocations.extend(found);
            }
            "action_start" if !self.lists_invocations => {
                let (run, keys) =
                    (&message["hook"], ["resource", "trigger_event", "trigger_index", "actions_index"]);
                self.printed.invocations.extend(invocation(&run["action"], &run["lifecycle"], keys, span));
            }
            "change_summary" => self.add_summary(&message["changes"], span),
            "outputs" => {
                let outputs = message["outputs"].as_object().into_iter().flatten();
                self.printed.outputs.extend(outputs.filter_map(|(name, it)| output(name, it, span)));
            }
            "diagnostic" => self.printed.diagnostics.push(diagnostic(&message["diagnostic"]).at(span)),
            _ => {}
        }
        self.runs.add_message(kind, message, span);
    }

    fn add_change(&mut self, change: &Json, span: Span) -> Result<(), Diagnostic> {
        // The operations so far were reads during planning, and are not part of an apply.
        self.runs = RunTracker::default();
        let entry = entry(change, span)?;
        if entry.change.action.is_replace() {
            self.printed.unordered.push(self.printed.entries.len());
        }
        self.printed.entries.push(entry);
        Ok(())
    }

    fn add_summary(&mut self, changes: &Json, span: Span) {
        let count =
            |key: &str| changes[key].to_string().trim_matches('"').parse::<f64>().unwrap_or(0.0) as usize;
        let operation = word(&changes["operation"]);
        if operation == "plan" {
            let [import, add, change, remove, forget] =
                ["import", "add", "change", "remove", "forget"].map(count);
            (self.printed.totals, self.runs) =
                (Some((Totals { import, add, change, remove, forget }, span)), RunTracker::default());
        }
        self.has_applied |= operation != "plan";
        if operation == "destroy" {
            self.printed.mode = Mode::Destroy;
        }
    }

    fn is_apply(&self) -> bool {
        self.has_applied || self.runs.has_changes()
    }

    fn finish(self) -> PrintedPlan {
        let is_apply = self.is_apply();
        let Self { mut printed, runs, has_applied, last, mut damaged, .. } = self;
        let has_ended = printed.has_errors() || if is_apply { has_applied } else { printed.totals.is_some() };
        let cut = damaged.pop_if(|cut| last.is_none_or(|last| last.end <= cut.start));
        printed.stops_at = cut.or(last.filter(|_| !has_ended));
        if let [first, others @ ..] = &damaged[..] {
            let more =
                if others.is_empty() { String::new() } else { format!(" So were {} more.", others.len()) };
            let detail = format!("This message is not whole JSON, and was passed over.{more}");
            printed.diagnostics.push(Diagnostic::warning("Damaged message", detail).at(*first));
        }
        if is_apply {
            (printed.runs, printed.epoch) = runs.finish();
        }
        mark_deposed(&mut printed.entries);
        printed
    }
}

fn word(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn address(resource: &Json) -> Option<Address> {
    instance_address(resource["addr"].as_str()?)
}

fn entry(json: &Json, span: Span) -> Result<ChangeEntry, Diagnostic> {
    let stated = word(&json["action"]);
    let mut entry = ChangeEntry::new(word(&json["resource"]["addr"]), Action::from_log_name(stated), span)?;
    let change = &mut entry.change;
    change.reason = match change.action {
        Action::Unknown => Some(ChangeReason::Stated(StatedReason::UnfamiliarAction(stated.into()))),
        _ => ChangeReason::from_name(word(&json["reason"])),
    };
    change.previous_address = address(&json["previous_resource"]);
    change.stated_diff = Some(Arc::default());
    change.importing = (json["importing"].is_object() || stated == "import").then(|| Import {
        id: word(&json["importing"]["id"]).into(),
        identity: None,
        generated_config: json["generated_config"].as_str().map(String::from),
    });
    Ok(entry)
}

/// A log gives no keys for deposed objects. If an address comes twice, a removal with no reason is taken to be of
/// one.
fn mark_deposed(entries: &mut [ChangeEntry]) {
    let mut counts: FxHashMap<EcoString, usize> = FxHashMap::default();
    entries.iter().for_each(|entry| *counts.entry(entry.change.address.text().clone()).or_default() += 1);
    for ChangeEntry { change, .. } in entries.iter_mut().rev() {
        let Some(count) = counts.get_mut(change.address.text()).filter(|count| **count > 1) else { continue };
        if matches!(change.action, Action::Delete | Action::Forget) && change.reason.is_none() {
            *count -= 1;
            change.deposed =
                Some(if *count == 1 { "unknown".into() } else { eco_format!("unknown-{count}") });
        }
    }
}

/// `keys` are the names of the trigger's fields: its resource, event, block index and list index.
fn invocation(action: &Json, trigger: &Json, keys: [&str; 4], span: Span) -> Option<Invocation> {
    let [resource, event, block, list] = keys.map(|key| &trigger[key]);
    let index = |json: &Json| json.as_u64().unwrap_or(0) as usize;
    let trigger = address(resource).zip(TriggerEvent::from_name(word(event))).map(|(resource, event)| {
        LifecycleTrigger {
            resource,
            event,
            block_index: index(block),
            list_index: index(list),
            on_failure: OnFailure::from_name(word(&trigger["on_failure"])),
        }
    });
    let action = action_address(word(&action["addr"])).ok()?;
    Some(Invocation { action, provider: EcoString::new(), config: Value::empty_object(), trigger, span })
}

/// `None` for the final values that an apply lists, which have no action.
fn output(name: &str, json: &Json, span: Span) -> Option<OutputChange> {
    let action = Action::from_log_name(json["action"].as_str()?);
    let sign = match action {
        Action::NoOp => DiffAction::Unchanged,
        Action::Create => DiffAction::Created,
        Action::Delete => DiffAction::Removed,
        _ => DiffAction::Updated,
    };
    Some(OutputChange {
        stated_diff: Some(Diff::new(sign, DiffShape::Literal("(not in the log)".into()))),
        sensitive: json["sensitive"] == true,
        ..OutputChange::new(name.into(), action, [Value::NULL; 2], Some(span))
    })
}

fn diagnostic(json: &Json) -> Diagnostic {
    let range = &json["range"];
    let location = range["filename"].as_str().map(|file| format!("{file} line {}", range["start"]["line"]));
    let problem = tool_diagnostic(
        json["severity"] != "warning",
        word(&json["summary"]),
        word(&json["detail"]),
        location,
    );
    Diagnostic { address: json["address"].as_str().map(Into::into), ..problem }
}
