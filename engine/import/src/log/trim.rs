//! Trims a log to the fields that are read. Sentences, ids, values and the output of provisioners are dropped.

use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use super::messages::{self, LogItem};
use crate::InputFile;
use crate::trim::Allowlist::{self, Each, Fields, Scalar, With};
use crate::trim::Field::{Member, Object, Scalars};
use crate::trim::{TrimmedJson, TrimmedTranscript};

/// Replaces a damaged message, so that the reader still warns of it.
const DAMAGED: &str = "{\"@message\" was damaged here";

pub(crate) fn trimmed(input: InputFile<'_>) -> Option<String> {
    let mut transcript = TrimmedTranscript::default();
    for lines in input.units() {
        let kept = messages::find(&lines, input).into_iter().map(|found| match found {
            LogItem::Message(json, span) => Some((span.start as usize, message(&json)?)),
            LogItem::Damaged(span) => Some((span.start as usize, DAMAGED.to_owned())),
        });
        transcript.add(&lines, kept.collect::<Option<_>>()?);
    }
    Some(transcript.text())
}

fn message(json: &Json) -> Option<String> {
    let raw = to_raw_value(json).ok()?;
    let mut kept = MESSAGE.keep(&raw)?;
    // Format detection needs this key to recognize a log.
    kept.set("@message", TrimmedJson::Text(""));
    serde_json::to_string(&kept).ok()
}

static MESSAGE: Allowlist = Fields(&[
    Scalars(&["@level", "@timestamp", "type", "terraform", "tofu"]),
    Member("change", &CHANGE),
    Scalars(&["reason"]),
    Object("deferred_change", &[Scalars(&["reason"]), Member("change", &CHANGE)]),
    Object("invocation", &[Member("action_addr", &ADDRESS), Member("lifecycle_trigger", &PLANNED_TRIGGER)]),
    Object(
        "hook",
        &[
            Member("resource", &ADDRESS),
            Member("action", &With(action)),
            Member("lifecycle", &STARTED_TRIGGER),
        ],
    ),
    Member("changes", &COUNTS),
    Member("outputs", &Each(&Fields(&[Scalars(&["action", "sensitive"])]))),
    Member("diagnostic", &DIAGNOSTIC),
]);

static ADDRESS: Allowlist = Fields(&[Scalars(&["addr"])]);

/// A hook's `action` is either the name of an operation, or the address of an `action` block.
fn action(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    Scalar.keep(raw).or_else(|| ADDRESS.keep(raw))
}

static CHANGE: Allowlist = Fields(&[
    Member("resource", &ADDRESS),
    Member("previous_resource", &ADDRESS),
    Scalars(&["action", "reason"]),
    Object("importing", &[Scalars(&["id"])]),
    Scalars(&["generated_config"]),
]);

static PLANNED_TRIGGER: Allowlist = Fields(&[
    Member("triggering_resource", &ADDRESS),
    Scalars(&["triggering_event", "action_trigger_block_index", "actions_list_index", "on_failure"]),
]);

static STARTED_TRIGGER: Allowlist = Fields(&[
    Member("resource", &ADDRESS),
    Scalars(&["trigger_event", "trigger_index", "actions_index", "on_failure"]),
]);

static COUNTS: Allowlist = Fields(&[Scalars(&["operation", "import", "add", "change", "remove", "forget"])]);

static DIAGNOSTIC: Allowlist = Fields(&[
    Scalars(&["severity", "summary", "detail", "address"]),
    Object("range", &[Scalars(&["filename"]), Object("start", &[Scalars(&["line"])])]),
]);
