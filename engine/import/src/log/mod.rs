//! Reads the logs of `plan -json` and `apply -json`.

mod messages;
mod runs;
pub(crate) mod trim;

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use planscope_plan::{
    Action, Address, Caveat, CaveatKind, ChangeReason, Deferred, Diff, DiffAction, DiffShape, Flavor, Import,
    ImportFormat, Invocation, LifecycleTrigger, Mode, OnFailure, OutputChange, StatedReason, Totals,
    TriggerEvent,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_terraform::GivenChange;
use planscope_value::Value;
use serde_json::Value as Json;

use self::messages::LogItem;
use self::runs::RunTracker;
use crate::InputFile;
use crate::builder::{NO_VALUES, PlanBuilder};
use crate::entry::{action_address, instance_address, parse_entry, skipped_change};
use crate::merge::merge;
use crate::printed::{PrintedPlan, skipped_warning, tool_diagnostic};

/// The keys of a trigger's resource, event, block index and list index. Two kinds of message name them differently.
const PLANNED_TRIGGER_KEYS: [&str; 4] =
    ["triggering_resource", "triggering_event", "action_trigger_block_index", "actions_list_index"];
const STARTED_TRIGGER_KEYS: [&str; 4] = ["resource", "trigger_event", "trigger_index", "actions_index"];

pub(crate) fn read(input: InputFile<'_>) -> PlanBuilder {
    let (mut plans, mut is_apply) = (Vec::new(), false);
    for lines in input.units() {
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
                    let skipped = log.add_message(&message, span).err();
                    log.printed.diagnostics.extend(skipped.map(skipped_change));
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
    /// Fails if the message is about a change whose address cannot be read.
    fn add_message(&mut self, message: &Json, span: Span) -> Result<(), Diagnostic> {
        self.last = Some(span);
        let printed = &mut self.printed;
        match word(&message["type"]) {
            "version" => {
                let (flavor, version) = match message.get("tofu") {
                    Some(version) => (Flavor::OpenTofu, version),
                    None => (Flavor::Terraform, &message["terraform"]),
                };
                (printed.flavor, printed.version) = (Some(flavor), version.as_str().map(Into::into));
            }
            "planned_change" => {
                // The operations so far were reads during planning, and are not part of an apply.
                self.runs = RunTracker::default();
                printed.entries.push(entry(&message["change"], span)?);
            }
            "resource_drift" => printed.drift.push(entry(&message["change"], span)?.change),
            "deferred_change" => {
                let deferred = message.get("deferred_change").unwrap_or(message);
                let change = entry(&deferred["change"], span)?.change;
                printed.deferred.push(Deferred { change, reason: word(&deferred["reason"]).into() });
            }
            "planned_action_invocation" => {
                self.lists_invocations = true;
                let run = &message["invocation"];
                let (action, trigger) = (&run["action_addr"], &run["lifecycle_trigger"]);
                printed.invocations.extend(invocation(action, trigger, PLANNED_TRIGGER_KEYS, span));
            }
            "change_summary" => self.add_summary(&message["changes"], span),
            "outputs" => {
                let outputs = message["outputs"].as_object().into_iter().flatten();
                printed.outputs.extend(outputs.filter_map(|(name, it)| output(name, it, span)));
            }
            "diagnostic" => printed.diagnostics.push(diagnostic(&message["diagnostic"]).at(span)),
            kind => {
                if kind == "action_start" && !self.lists_invocations {
                    let (action, trigger) = (&message["hook"]["action"], &message["hook"]["lifecycle"]);
                    printed.invocations.extend(invocation(action, trigger, STARTED_TRIGGER_KEYS, span));
                }
                self.runs.add_message(kind, message, span);
            }
        }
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
        let detail = "This message is not whole JSON, and was passed over.";
        printed.diagnostics.extend(skipped_warning(&damaged, "Damaged message", detail, "more"));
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

fn entry(json: &Json, span: Span) -> Result<GivenChange, Diagnostic> {
    let stated = word(&json["action"]);
    let mut entry = parse_entry(word(&json["resource"]["addr"]), Action::from_log_name(stated), span)?;
    let change = &mut entry.change;
    entry.knows_halves = !change.action.is_replace();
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
fn mark_deposed(entries: &mut [GivenChange]) {
    let mut counts = entries.iter().map(|entry| entry.change.address.clone()).counts();
    for GivenChange { change, .. } in entries.iter_mut().rev() {
        let Some(count) = counts.get_mut(&change.address).filter(|count| **count > 1) else { continue };
        if matches!(change.action, Action::Delete | Action::Forget) && change.reason.is_none() {
            *count -= 1;
            change.deposed =
                Some(if *count == 1 { "unknown".into() } else { eco_format!("unknown-{count}") });
        }
    }
}

fn invocation(action: &Json, trigger: &Json, keys: [&str; 4], span: Span) -> Option<Invocation> {
    let [resource, event, block, list] = keys.map(|key| &trigger[key]);
    let index = |json: &Json| json.as_u64().unwrap_or(0) as usize;
    let (block_index, list_index) = (index(block), index(list));
    let on_failure = OnFailure::from_name(word(&trigger["on_failure"]));
    let trigger = (address(resource).zip(TriggerEvent::from_name(word(event))))
        .map(|(resource, event)| LifecycleTrigger { resource, event, block_index, list_index, on_failure });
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
    let is_error = json["severity"] != "warning";
    let problem = tool_diagnostic(is_error, word(&json["summary"]), word(&json["detail"]), location);
    Diagnostic { address: json["address"].as_str().map(Into::into), ..problem }
}
