//! What is shared of a log: the fields that are read, without sentences, ids, values and provisioners' output.

use planscope_workspace::detect::transcript;
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use super::messages::{self, Found};
use crate::Input;
use crate::trim::Shape::{self, Each, Fields, Scalar, With};
use crate::trim::{Kept, Transcript};

/// Starts as a message does, and is no JSON.
const DAMAGED: &str = "{\"@message\" was damaged here";

pub(crate) fn trimmed(input: Input<'_>) -> Option<String> {
    let mut transcript = Transcript::default();
    for lines in transcript::by_unit(transcript::lines(input.text)) {
        let kept = messages::find(&lines, input.file).into_iter().map(|found| match found {
            Found::Message(json, span) => Some((span.start as usize, message(&json)?)),
            Found::Damaged(span) => Some((span.start as usize, DAMAGED.to_owned())),
        });
        transcript.add(&lines, kept.collect::<Option<_>>()?);
    }
    Some(transcript.text())
}

fn message(json: &Json) -> Option<String> {
    let raw = to_raw_value(json).ok()?;
    let mut kept = MESSAGE.keep(&raw)?;
    // A log is told by this key.
    kept.set("@message", Kept::Text(""));
    serde_json::to_string(&kept).ok()
}

static MESSAGE: Shape = Fields(&[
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

static ADDRESS: Shape = Fields(&[("addr", &Scalar)]);

/// A word for an operation, or the address of an `action` block.
fn action(raw: &RawValue) -> Option<Kept<'_>> {
    Scalar.keep(raw).or_else(|| ADDRESS.keep(raw))
}

static CHANGE: Shape = Fields(&[
    ("resource", &ADDRESS),
    ("previous_resource", &ADDRESS),
    ("action", &Scalar),
    ("reason", &Scalar),
    ("importing", &Fields(&[("id", &Scalar)])),
    ("generated_config", &Scalar),
]);

static PLANNED_TRIGGER: Shape = Fields(&[
    ("triggering_resource", &ADDRESS),
    ("triggering_event", &Scalar),
    ("action_trigger_block_index", &Scalar),
    ("actions_list_index", &Scalar),
    ("on_failure", &Scalar),
]);

static STARTED_TRIGGER: Shape = Fields(&[
    ("resource", &ADDRESS),
    ("trigger_event", &Scalar),
    ("trigger_index", &Scalar),
    ("actions_index", &Scalar),
    ("on_failure", &Scalar),
]);

static COUNTS: Shape = Fields(&[
    ("operation", &Scalar),
    ("import", &Scalar),
    ("add", &Scalar),
    ("change", &Scalar),
    ("remove", &Scalar),
    ("forget", &Scalar),
]);

static DIAGNOSTIC: Shape = Fields(&[
    ("severity", &Scalar),
    ("summary", &Scalar),
    ("detail", &Scalar),
    ("address", &Scalar),
    ("range", &Fields(&[("filename", &Scalar), ("start", &Fields(&[("line", &Scalar)]))])),
]);
