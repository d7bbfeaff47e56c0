//! Trims a change set to its changes and status. Parameters, tags and the stack's ids are dropped.

use planscope_workspace::detect::transcript::{self, Joined};

use super::find;
use crate::InputFile;
use crate::trim::Allowlist::{self, Each, Fields, Present};
use crate::trim::Field::{Member, Scalars, Whole};
use crate::trim::{NOT_SHARED, TrimmedJson};

pub(crate) fn trimmed(input: InputFile<'_>) -> Option<String> {
    super::read(input).ok()?;
    let lines = transcript::lines(input.text);
    let joined = Joined::new(&lines, "");
    let document = find(input, &joined).ok()?;
    let changes = document.changes.iter().flatten().filter_map(|raw| CHANGE.keep(raw));
    let mut kept = TrimmedJson::Object(vec![("Changes".to_owned(), TrimmedJson::Array(changes.collect()))]);
    let has_failed = document.status.as_deref() == Some("FAILED");
    let words = [
        // Format detection needs this key to recognize a change set with no changes.
        ("ChangeSetId", Some(NOT_SHARED)),
        ("ExecutionStatus", document.execution_status.as_deref()),
        ("Status", document.status.as_deref()),
        ("StatusReason", document.status_reason.as_deref().filter(|_| has_failed)),
        ("NextToken", document.next_token.as_ref().map(|_| NOT_SHARED)),
    ];
    for (key, word) in words {
        word.into_iter().for_each(|word| kept.set(key, TrimmedJson::Text(word)));
    }
    kept.pretty()
}

static CHANGE: Allowlist = Fields(&[Member("ResourceChange", &RESOURCE_CHANGE)]);

static RESOURCE_CHANGE: Allowlist = Fields(&[
    Scalars(&["Action", "LogicalResourceId", "PhysicalResourceId", "ResourceType", "ResourceDriftStatus"]),
    Scalars(&["Replacement", "PolicyAction"]),
    Member("Details", &Each(&DETAIL)),
    Member("ChangeSetId", &Present),
    Whole(&["BeforeContext", "AfterContext"]),
]);

static DETAIL: Allowlist =
    Fields(&[Member("Target", &TARGET), Scalars(&["Evaluation", "ChangeSource", "CausingEntity"])]);

static TARGET: Allowlist =
    Fields(&[Scalars(&["Attribute", "Name", "RequiresRecreation", "Path", "AttributeChangeType"])]);
