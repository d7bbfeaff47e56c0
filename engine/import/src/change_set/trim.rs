//! What is shared of a change set: its changes and status, without parameters, tags and the stack's own ids.

use planscope_syntax::Span;
use planscope_workspace::detect::transcript::{self, Joined};

use super::find;
use crate::Input;
use crate::trim::Shape::{self, Each, Fields, Present, Scalar, Whole};
use crate::trim::{Kept, NOT_SHARED};

pub(crate) fn trimmed(input: Input<'_>) -> Option<String> {
    super::read(input).ok()?;
    let lines = transcript::lines(input.text);
    let joined = Joined::new(&lines, "");
    let document = find(&joined, |_| Span::new(input.file, 0, 0)).ok()?;
    let changes = document.changes.iter().flatten().filter_map(|raw| LISTED.keep(raw));
    let mut kept = Kept::Object(vec![("Changes".to_owned(), Kept::Array(changes.collect()))]);
    let has_failed = document.status.as_deref() == Some("FAILED");
    let words = [
        // A change set with no changes is told by this key.
        ("ChangeSetId", Some(NOT_SHARED)),
        ("ExecutionStatus", document.execution_status.as_deref()),
        ("Status", document.status.as_deref()),
        ("StatusReason", document.status_reason.as_deref().filter(|_| has_failed)),
        ("NextToken", document.next_token.as_ref().map(|_| NOT_SHARED)),
    ];
    for (key, word) in words {
        word.into_iter().for_each(|word| kept.set(key, Kept::Text(word)));
    }
    kept.pretty()
}

static LISTED: Shape = Fields(&[("ResourceChange", &RESOURCE_CHANGE)]);

static RESOURCE_CHANGE: Shape = Fields(&[
    ("Action", &Scalar),
    ("LogicalResourceId", &Scalar),
    ("PhysicalResourceId", &Scalar),
    ("ResourceType", &Scalar),
    ("ResourceDriftStatus", &Scalar),
    ("Replacement", &Scalar),
    ("PolicyAction", &Scalar),
    ("Details", &Each(&DETAIL)),
    ("ChangeSetId", &Present),
    ("BeforeContext", &Whole),
    ("AfterContext", &Whole),
]);

static DETAIL: Shape = Fields(&[
    ("Target", &TARGET),
    ("Evaluation", &Scalar),
    ("ChangeSource", &Scalar),
    ("CausingEntity", &Scalar),
]);

static TARGET: Shape = Fields(&[
    ("Attribute", &Scalar),
    ("Name", &Scalar),
    ("RequiresRecreation", &Scalar),
    ("Path", &Scalar),
    ("AttributeChangeType", &Scalar),
]);
