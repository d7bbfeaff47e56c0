//! The logs of `plan -json` and `apply -json`.

mod messages;
mod runs;
pub(crate) mod trim;

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_plan::{
    Action, Address, Caveat, ChangeReason, Deferred, DiffAction, DiffShape, Import, ImportFormat, Invocation,
    LifecycleTrigger, Mode, OutputChange, StatedReason, Tool, Totals,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::Value;
use planscope_workspace::detect::transcript;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::messages::Found;
use self::runs::Runs;
use crate::draft::{Draft, Entry};
use crate::report::{self, Report, action_address};
use crate::{Input, text, words};

pub(crate) fn read(input: Input<'_>) -> Draft {
    let (mut reports, mut is_apply) = (Vec::new(), false);
    for lines in transcript::by_unit(transcript::lines(input.text)) {
        let name: EcoString = lines.first().map_or("", |line| &line.unit).into();
        let mut log = Log::default();
        let mut end = |log: Log| {
            is_apply |= log.is_apply();
            reports.push(Report { name: name.clone(), ..log.finish() });
        };
        for found in messages::find(&lines, input.file) {
            match found {
                Found::Message(message, span) => {
                    if message["type"] == "version" && log.last.is_some() {
                        end(std::mem::take(&mut log));
                    }
                    log.hear(&message, span);
                }
                Found::Damaged(span) => log.damaged.push(span),
            }
        }
        end(log);
    }
    let format = if is_apply { ImportFormat::ApplyLog } else { ImportFormat::PlanLog };
    let mut draft = report::gather(reports, format, input);
    draft.imported.caveats.insert(0, Caveat::NoValues);
    draft
}

/// The messages of one run of the tool.
#[derive(Default)]
struct Log {
    report: Report,
    runs: Runs,
    has_applied: bool,
    /// Whether the plan announced its invocations. That of a saved plan does not.
    lists_invocations: bool,
    last: Option<Span>,
    damaged: Vec<Span>,
}

impl Log {
    fn hear(&mut self, message: &Json, span: Span) {
        self.last = Some(span);
        let kind = word(&message["type"]);
        let result = match kind {
            "version" => {
                let (tool, version) = match message.get("tofu") {
                    Some(version) => (Tool::OpenTofu, version),
                    None => (Tool::Terraform, &message["terraform"]),
                };
                (self.report.tool, self.report.version) = (Some(tool), version.as_str().map(Into::into));
                Ok(())
            }
            "planned_change" => self.add_change(&message["change"], span),
            "resource_drift" => entry(&message["change"], span).map(|it| self.report.drift.push(it.change)),
            "deferred_change" => {
                let deferred = message.get("deferred_change").unwrap_or(message);
                let reason = word(&deferred["reason"]).into();
                entry(&deferred["change"], span)
                    .map(|it| self.report.deferred.push(Deferred { change: it.change, reason }))
            }
            _ => {
                self.hear_other(kind, message, span);
                Ok(())
            }
        };
        if let Err(error) = result {
            self.report
                .diagnostics
                .push(Diagnostic::warning("A change whose address cannot be read", error.detail).at(span));
        }
    }

    fn hear_other(&mut self, kind: &str, message: &Json, span: Span) {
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
                self.report.invocations.extend(invocation(
                    &run["action_addr"],
                    &run["lifecycle_trigger"],
                    keys,
                    span,
                ));
            }
            "action_start" if !self.lists_invocations => {
                let (run, keys) =
                    (&message["hook"], ["resource", "trigger_event", "trigger_index", "actions_index"]);
                self.report.invocations.extend(invocation(&run["action"], &run["lifecycle"], keys, span));
            }
            "change_summary" => self.add_summary(&message["changes"], span),
            "outputs" => {
                let outputs = message["outputs"].as_object().into_iter().flatten();
                self.report.outputs.extend(outputs.filter_map(|(name, it)| output(name, it, span)));
            }
            "diagnostic" => self.report.diagnostics.push(diagnostic(&message["diagnostic"]).at(span)),
            _ => {}
        }
        self.runs.hear(kind, message, span);
    }

    fn add_change(&mut self, change: &Json, span: Span) -> Result<(), Diagnostic> {
        // What has run so far was read while planning.
        self.runs = Runs::default();
        let entry = entry(change, span)?;
        if entry.change.action.is_replace() {
            self.report.unordered.push(self.report.entries.len());
        }
        self.report.entries.push(entry);
        Ok(())
    }

    fn add_summary(&mut self, changes: &Json, span: Span) {
        let count =
            |key: &str| changes[key].to_string().trim_matches('"').parse::<f64>().unwrap_or(0.0) as usize;
        let operation = word(&changes["operation"]);
        if operation == "plan" {
            let [import, add, change, remove, forget] =
                ["import", "add", "change", "remove", "forget"].map(count);
            (self.report.totals, self.runs) =
                (Some((Totals { import, add, change, remove, forget }, span)), Runs::default());
        }
        self.has_applied |= operation != "plan";
        if operation == "destroy" {
            self.report.mode = Mode::Destroy;
        }
    }

    fn is_apply(&self) -> bool {
        self.has_applied || self.runs.has_changes()
    }

    fn finish(self) -> Report {
        let is_apply = self.is_apply();
        let Self { mut report, runs, has_applied, last, mut damaged, .. } = self;
        let has_ended = report.has_errors() || if is_apply { has_applied } else { report.totals.is_some() };
        let cut = damaged.pop_if(|cut| last.is_none_or(|last| last.end <= cut.start));
        report.stops_at = cut.or(last.filter(|_| !has_ended));
        if let [first, others @ ..] = &damaged[..] {
            let more =
                if others.is_empty() { String::new() } else { format!(" So were {} more.", others.len()) };
            let detail = format!("This message is not whole JSON, and was passed over.{more}");
            report.diagnostics.push(Diagnostic::warning("Damaged message", detail).at(*first));
        }
        if is_apply {
            (report.runs, report.epoch) = runs.finish();
        }
        mark_deposed(&mut report.entries);
        report
    }
}

fn word(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn address(resource: &Json) -> Option<Address> {
    Some(planscope_terraform::plan_address(&resource["addr"].as_str()?.parse().ok()?))
}

fn action(word: &str) -> Option<Action> {
    Some(match word {
        "noop" | "move" | "import" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::DeleteThenCreate,
        "delete" => Action::Delete,
        "remove" | "forget" => Action::Forget,
        "open" => Action::Open,
        _ => return None,
    })
}

fn entry(json: &Json, span: Span) -> Result<Entry, Diagnostic> {
    let stated = word(&json["action"]);
    let mut entry =
        Entry::new(word(&json["resource"]["addr"]), action(stated).unwrap_or(Action::Unknown), span)?;
    let change = &mut entry.change;
    change.reason = match change.action {
        Action::Unknown => Some(ChangeReason::Stated(StatedReason::UnfamiliarAction(stated.into()))),
        _ => words::reason(word(&json["reason"])),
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

/// A log has no keys for deposed objects. An address that comes twice gives one away.
fn mark_deposed(entries: &mut [Entry]) {
    let mut counts: FxHashMap<EcoString, usize> = FxHashMap::default();
    entries.iter().for_each(|entry| *counts.entry(entry.change.address.text.clone()).or_default() += 1);
    for Entry { change, .. } in entries.iter_mut().rev() {
        let Some(count) = counts.get_mut(&change.address.text).filter(|count| **count > 1) else { continue };
        if matches!(change.action, Action::Delete | Action::Forget) && change.reason.is_none() {
            *count -= 1;
            change.deposed =
                Some(if *count == 1 { "unknown".into() } else { eco_format!("unknown-{count}") });
        }
    }
}

/// `keys` name the trigger's resource, event, block and place in the list.
fn invocation(action: &Json, trigger: &Json, keys: [&str; 4], span: Span) -> Option<Invocation> {
    let [resource, event, block, place] = keys.map(|key| &trigger[key]);
    let index = |json: &Json| json.as_u64().unwrap_or(0) as usize;
    let trigger =
        address(resource).zip(words::event(word(event))).map(|(resource, event)| LifecycleTrigger {
            resource,
            event,
            block_index: index(block),
            list_index: index(place),
            on_failure: words::on_failure(word(&trigger["on_failure"])),
        });
    let action = action_address(word(&action["addr"]))?;
    Some(Invocation { action, provider: EcoString::new(), config: Value::empty_object(), trigger, span })
}

/// `None` for the values that an apply lists at its end, which have no action.
fn output(name: &str, json: &Json, span: Span) -> Option<OutputChange> {
    let action = action(json["action"].as_str()?).unwrap_or(Action::Unknown);
    let sign = match action {
        Action::NoOp => DiffAction::Unchanged,
        Action::Create => DiffAction::Created,
        Action::Delete => DiffAction::Removed,
        _ => DiffAction::Updated,
    };
    Some(OutputChange {
        name: name.into(),
        action,
        before: Value::NULL,
        after: Value::NULL,
        stated_diff: Some(text::diff(sign, DiffShape::Literal("(not in the log)".into()))),
        sensitive: json["sensitive"] == true,
        span: Some(span),
    })
}

fn diagnostic(json: &Json) -> Diagnostic {
    let range = &json["range"];
    let place = range["filename"].as_str().map(|file| format!("{file} line {}", range["start"]["line"]));
    let problem =
        report::problem(json["severity"] != "warning", word(&json["summary"]), word(&json["detail"]), place);
    Diagnostic { address: json["address"].as_str().map(Into::into), ..problem }
}
