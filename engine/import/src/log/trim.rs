//! Trims a log to the fields that are read. Sentences, ids, values and the output of provisioners are dropped.

use planscope_workspace::detect::transcript;
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use super::messages::{self, LogItem};
use crate::InputFile;
use crate::trim::Allowlist::{self, Each, Fields, Scalar, With};
use crate::trim::{TrimmedJson, TrimmedTranscript};

/// Replaces a damaged message, so that the reader still warns of it.
const DAMAGED: &str = "{\"@message\" was damaged here";

pub(crate) fn trimmed(input: InputFile<'_>) -> Option<String> {
    let mut transcript = TrimmedTranscript::default();
    for lines in transcript::by_unit(transcript::lines(input.text)) {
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
    ("@level", &Scalar),
    ("@timestamp", &Scalar),
    ("type", &Scalar),
    ("terraform", &Scalar),
    ("tofu", &Scalar),
    ("change", &CHANGE),
    ("reason", &Scalar),
    ("deferred_change", &Fields(&[("reason", &Scalar), ("change", &CHANGE)])),
    ("invocation", &Fields(&[("action_addr", &ADDRESS), ("lifecycle_trigger", &PLANNED_TRIGGER)])),
    ("hook", &Fields(&[("resource", &ADDRESS), ("action", &With(action)), ("lifecycle", &STARTED_TRIGGER)])),
    ("changes", &COUNTS),
    ("outputs", &Each(&Fields(&[("action", &Scalar), ("sensitive", &Scalar)]))),
    ("diagnostic", &DIAGNOSTIC),
]);

static ADDRESS: Allowlist = Fields(&[("addr", &Scalar)]);

/// A hook's `action` is either the name of an operation, or the address of an `action` block.
fn action(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    Scalar.keep(raw).or_else(|| ADDRESS.keep(raw))
}

static CHANGE: Allowlist = Fields(&[
    ("resource", &ADDRESS),
    ("previous_resource", &ADDRESS),
    ("action", &Scalar),
    ("reason", &Scalar),
    ("importing", &Fields(&[("id", &Scalar)])),
    ("generated_config", &Scalar),
]);

static PLANNED_TRIGGER: Allowlist = Fields(&[
    ("triggering_resource", &ADDRESS),
    ("triggering_event", &Scalar),
    ("action_trigger_block_index", &Scalar),
    ("actions_list_index", &Scalar),
    ("on_failure", &Scalar),
]);

static STARTED_TRIGGER: Allowlist = Fields(&[
    ("resource", &ADDRESS),
    ("trigger_event", &Scalar),
    ("trigger_index", &Scalar),
    ("actions_index", &Scalar),
    ("on_failure", &Scalar),
]);

static COUNTS: Allowlist = Fields(&[
    ("operation", &Scalar),
    ("import", &Scalar),
    ("add", &Scalar),
    ("change", &Scalar),
    ("remove", &Scalar),
    ("forget", &Scalar),
]);

static DIAGNOSTIC: Allowlist = Fields(&[
    ("severity", &Scalar),
    ("summary", &Scalar),
    ("detail", &Scalar),
    ("address", &Scalar),
    ("range", &Fields(&[("filename", &Scalar), ("start", &Fields(&[("line", &Scalar)]))])),
]);
