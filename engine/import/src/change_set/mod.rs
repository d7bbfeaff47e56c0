//! What `aws cloudformation describe-change-set` prints, with or without property values.

mod document;
mod order;
mod resource;
pub(crate) mod trim;

use std::ops::Range;

use planscope_plan::{Action, Caveat, ImportFormat, Stack, Tool, Variable};
use planscope_syntax::{Diagnostic, Span};
use planscope_workspace::detect::transcript::{self, Joined};
use serde::Deserialize;
use serde_json::{Deserializer, Value as Json};

use self::document::{Document, Listed, ResourceChange};
use crate::Input;
use crate::draft::Draft;
use crate::report::{add_shortfall, caveat};

const SAVE: &str = "Save it with `aws cloudformation describe-change-set … --output json > change-set.json`.";

pub(crate) fn read(input: Input<'_>) -> Result<Draft, Diagnostic> {
    let lines = transcript::lines(input.text);
    // Without line breaks, a string that a terminal wrapped is whole again.
    let joined = Joined::new(&lines, "");
    let span = |part: Range<usize>| {
        let origin = joined.origin(part);
        Span::new(input.file, origin.start, origin.end)
    };
    let document = find(&joined, span)?;

    let mut draft = Draft::new(ImportFormat::ChangeSet, input);
    let (mut stack, mut has_nested) = (Stack::default(), false);
    for raw in document.changes.iter().flatten() {
        let start = raw.get().as_ptr() as usize - joined.text.as_ptr() as usize;
        let span = span(start..start + raw.get().len());
        let Listed { resource_change: listed } = serde_json::from_str(raw.get())
            .map_err(|error| invalid("This entry of Changes cannot be read", &error).at(span))?;
        stack.has_property_values |= listed.before_context.is_some() || listed.after_context.is_some();
        has_nested |= listed.change_set_id.is_some();
        draft.plan.diagnostics.extend(drift(&listed).map(|it| it.at(span)));
        let (change, entry) = resource::convert(listed, span);
        stack.is_update |= change.action != Action::Create;
        stack.entries.insert(change.address.text.clone(), entry);
        draft.plan.changes.push(change);
    }
    let plan = &mut draft.plan;
    plan.tool = Tool::CloudFormation;
    plan.changes.sort_by(|a, b| a.address.text.cmp(&b.address.text));
    plan.variables.extend(document.parameters.iter().flatten().filter_map(|it| {
        let value = resource::value(&Json::from(it.parameter_value.as_deref()?));
        Some(Variable { name: it.parameter_key.as_str().into(), value })
    }));
    let place = |key: &str| joined.text.rfind(key).map(|at| span(at..at + key.len()));
    plan.diagnostics.extend(status(&document).map(|it| it.at(place("\"Status\""))));
    plan.diagnostics.extend(execution_status(&document).map(|it| it.at(place("\"ExecutionStatus\""))));
    (plan.plan_graph, plan.apply_graph) = order::graphs(&plan.changes, &stack);
    stack.is_update |= plan.changes.is_empty();
    if !stack.has_property_values && !plan.changes.is_empty() {
        let sentence =
            "It holds no property values. Add --include-property-values to describe-change-set for them.";
        draft.imported.caveats.push(Caveat::Other { name: "no_values", sentence: sentence.into() });
    }
    draft.plan.stack = Some(stack);
    let detail = "It has a NextToken, so this is only one page of its changes.";
    let paged =
        document.next_token.as_ref().map(|_| Diagnostic::warning("The change set is cut short", detail));
    add_shortfall(&mut draft, paged.map(|it| it.at(place("\"NextToken\"")).with_hint(SAVE)));
    let sentence = "Edges may be missing: a change set names a reference only where that causes a change.";
    caveat(&mut draft, "edges_may_be_missing", sentence);
    if has_nested {
        caveat(
            &mut draft,
            "nested_stacks",
            "A nested stack has a change set of its own, whose changes are not here.",
        );
    }
    Ok(draft)
}

/// The first JSON that starts a line and has changes: the whole answer, or the list that `--query Changes` gives.
fn find<'a>(joined: &'a Joined<'_>, span: impl Fn(Range<usize>) -> Span) -> Result<Document<'a>, Diagnostic> {
    let text = joined.text.as_str();
    let changes =
        ["\"Changes\"", "\"ResourceChange\""].iter().filter_map(|key| text.find(key)).min().unwrap_or(0);
    let mut read = 0;
    for (&line, &end) in joined.starts().iter().zip(joined.starts().iter().skip(1).chain([&text.len()])) {
        let start = end - text[line..end].trim_start().len();
        if start < read || start > changes || start == end || !text[start..].starts_with(['{', '[']) {
            continue;
        }
        let mut parser = Deserializer::from_str(&text[start..]);
        let (result, is_list) = match text[start..].starts_with('[') {
            true => (
                Deserialize::deserialize(&mut parser)
                    .map(|changes| Document { changes, ..Document::default() }),
                true,
            ),
            false => (Document::deserialize(&mut parser), false),
        };
        let mut whole = Deserializer::from_str(&text[start..]).into_iter::<serde::de::IgnoredAny>();
        // The text is one line, so a column is an offset.
        let length = match whole.next() {
            Some(Err(error)) => error.column().saturating_sub(usize::from(!error.is_eof())),
            _ => whole.byte_offset(),
        };
        read = (0..=(start + length).min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(start);
        match result {
            _ if read <= changes => {}
            Ok(document) if is_list || document.changes.is_some() || document.status.is_some() => {
                return Ok(document);
            }
            Ok(_) => break,
            Err(error) => {
                let summary = if error.is_eof() {
                    "The change set is cut short"
                } else {
                    "The change set cannot be read"
                };
                let last = text[..read].trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
                return Err(invalid(summary, &error).at(span(last..read)));
            }
        }
    }
    let detail = "It names resource changes, but not in the list that DescribeChangeSet has them in.";
    Err(Diagnostic::error("The change set cannot be read", detail).at(span(changes..changes)).with_hint(SAVE))
}

fn invalid(summary: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let detail = match error.is_eof() {
        true => "It stops here, before its end.".to_owned(),
        false => {
            format!("The JSON is wrong here: {}.", message.split(" at line ").next().unwrap_or_default())
        }
    };
    Diagnostic::error(summary, detail).with_hint(SAVE)
}

fn status(document: &Document<'_>) -> Option<Diagnostic> {
    let reason = document.status_reason.as_deref().unwrap_or("It gives no reason.");
    // AWS fails a change set that changes nothing.
    let changes_nothing = reason.contains("didn't contain changes")
        || reason.contains("No updates are to be")
        || reason.contains("change nothing");
    match document.status.as_deref()? {
        "FAILED" if !changes_nothing => {
            Some(Diagnostic::error("CloudFormation could not create the change set", reason))
        }
        status @ ("CREATE_PENDING" | "CREATE_IN_PROGRESS") => Some(
            Diagnostic::warning(
                "The change set is not ready",
                format!("Its status is {status}, so changes may be missing."),
            )
            .with_hint("Run `aws cloudformation wait change-set-create-complete`, and describe it again."),
        ),
        _ => None,
    }
}

fn execution_status(document: &Document<'_>) -> Option<Diagnostic> {
    let detail = match document.execution_status.as_deref()? {
        "OBSOLETE" => "The stack has been updated since it was made.",
        "EXECUTE_IN_PROGRESS" => "It is being executed.",
        "EXECUTE_COMPLETE" => "It has been executed already.",
        "EXECUTE_FAILED" => "It was executed, and that failed.",
        _ => return None,
    };
    Some(Diagnostic::warning("The change set cannot be executed", detail))
}

/// What a drift-aware change set found.
fn drift(listed: &ResourceChange) -> Option<Diagnostic> {
    let happened = match (listed.action.as_str(), listed.resource_drift_status.as_deref()) {
        ("SyncWithActual", _) => "will not be changed. CloudFormation only updates its own record of it",
        (_, Some("MODIFIED")) => "was modified outside CloudFormation",
        (_, Some("DELETED")) => "was deleted outside CloudFormation",
        _ => return None,
    };
    Some(Diagnostic::warning("Drifted resource", format!("{} {happened}.", listed.logical_resource_id)))
}
