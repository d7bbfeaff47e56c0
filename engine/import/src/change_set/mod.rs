//! Reads the output of `aws cloudformation describe-change-set`, with or without property values.

mod order;
mod resource;
mod response;
pub(crate) mod trim;

use planscope_plan::{Action, CaveatKind, FrontEnd, ImportFormat, Stack, Variable};
use planscope_syntax::Diagnostic;
use planscope_workspace::detect::transcript::{self, Joined};
use serde::Deserialize;
use serde_json::{Deserializer, Value as Json};

use self::response::{ChangeJson, ChangeSetJson, ResourceChange};
use crate::InputFile;
use crate::builder::PlanBuilder;

const CUT_SHORT: &str = "The change set is cut short";
const UNREADABLE: &str = "The change set cannot be read";
const SAVE_HINT: &str =
    "Save it with `aws cloudformation describe-change-set … --output json > change-set.json`.";

pub(crate) fn read(input: InputFile<'_>) -> Result<PlanBuilder, Diagnostic> {
    let lines = transcript::lines(input.text);
    // Joining the lines with no separator repairs strings that a terminal wrapped.
    let joined = Joined::new(&lines, "");
    let span = |part| input.joined_span(&joined, part);
    let document = find(input, &joined)?;

    let mut builder = PlanBuilder::new(ImportFormat::ChangeSet, input);
    let (mut stack, mut has_nested) = (Stack::default(), false);
    for raw in document.changes.iter().flatten() {
        let start = raw.get().as_ptr() as usize - joined.text.as_ptr() as usize;
        let span = span(start..start + raw.get().len());
        let ChangeJson { resource_change: listed } = serde_json::from_str(raw.get())
            .map_err(|error| invalid("This entry of Changes cannot be read", &error).at(span))?;
        stack.has_property_values |= listed.before_context.is_some() || listed.after_context.is_some();
        has_nested |= listed.change_set_id.is_some();
        builder.plan.diagnostics.extend(drift(&listed).map(|it| it.at(span)));
        let (change, entry) = resource::convert(listed, span);
        stack.is_update |= change.action != Action::Create;
        stack.entries.insert(change.address.clone(), entry);
        builder.plan.changes.push(change);
    }
    let plan = &mut builder.plan;
    plan.changes.sort_by(|a, b| a.address.cmp(&b.address));
    plan.variables.extend(document.parameters.iter().flatten().filter_map(|it| {
        let value = resource::value(&Json::from(it.parameter_value.as_deref()?));
        Some(Variable { name: it.parameter_key.as_str().into(), value })
    }));
    let key_span = |key: &str| joined.text.rfind(key).map(|at| span(at..at + key.len()));
    plan.diagnostics.extend(status(&document).map(|it| it.at(key_span("\"Status\""))));
    plan.diagnostics.extend(execution_status(&document).map(|it| it.at(key_span("\"ExecutionStatus\""))));
    (plan.plan_graph, plan.apply_graph) = order::graphs(&plan.changes, &stack);
    stack.is_update |= plan.changes.is_empty();
    if !stack.has_property_values && !plan.changes.is_empty() {
        let sentence =
            "It holds no property values. Add --include-property-values to describe-change-set for them.";
        builder.add_caveat(CaveatKind::NoValues, sentence);
    }
    builder.plan.front_end = FrontEnd::CloudFormation(stack);
    if document.next_token.is_some() {
        let detail = "It has a NextToken, so this is only one page of its changes.";
        let warning = Diagnostic::warning(CUT_SHORT, detail);
        builder.warn_incomplete(warning.at(key_span("\"NextToken\"")).with_hint(SAVE_HINT));
    }
    let sentence = "Edges may be missing: a change set names a reference only where that causes a change.";
    builder.add_caveat(CaveatKind::ChangeSetEdges, sentence);
    if has_nested {
        let sentence = "A nested stack has a change set of its own, whose changes are not here.";
        builder.add_caveat(CaveatKind::NestedStacks, sentence);
    }
    Ok(builder)
}

/// Finds the first JSON value that starts a line and holds changes: a whole response, or the list that `--query
/// Changes` prints.
fn find<'a>(input: InputFile<'_>, joined: &'a Joined<'_>) -> Result<ChangeSetJson<'a>, Diagnostic> {
    let span = |part| input.joined_span(joined, part);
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
        let is_list = text[start..].starts_with('[');
        let result = match is_list {
            true => Option::deserialize(&mut parser)
                .map(|changes| ChangeSetJson { changes, ..ChangeSetJson::default() }),
            false => ChangeSetJson::deserialize(&mut parser),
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
                let summary = if error.is_eof() { CUT_SHORT } else { UNREADABLE };
                let last = text[..read].trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
                return Err(invalid(summary, &error).at(span(last..read)));
            }
        }
    }
    let detail = "It names resource changes, but not in the list that DescribeChangeSet has them in.";
    Err(Diagnostic::error(UNREADABLE, detail).at(span(changes..changes)).with_hint(SAVE_HINT))
}

fn invalid(summary: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let detail = match error.is_eof() {
        true => "It stops here, before its end.".to_owned(),
        false => {
            format!("The JSON is wrong here: {}.", message.split(" at line ").next().unwrap_or_default())
        }
    };
    Diagnostic::error(summary, detail).with_hint(SAVE_HINT)
}

fn status(document: &ChangeSetJson<'_>) -> Option<Diagnostic> {
    let reason = document.status_reason.as_deref().unwrap_or("It gives no reason.");
    // AWS gives the status FAILED to a change set that merely changes nothing.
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

fn execution_status(document: &ChangeSetJson<'_>) -> Option<Diagnostic> {
    let detail = match document.execution_status.as_deref()? {
        "OBSOLETE" => "The stack has been updated since it was made.",
        "EXECUTE_IN_PROGRESS" => "It is being executed.",
        "EXECUTE_COMPLETE" => "It has been executed already.",
        "EXECUTE_FAILED" => "It was executed, and that failed.",
        _ => return None,
    };
    Some(Diagnostic::warning("The change set cannot be executed", detail))
}

/// A warning if a drift-aware change set says that the resource has drifted.
fn drift(listed: &ResourceChange) -> Option<Diagnostic> {
    let happened = match (listed.action.as_str(), listed.resource_drift_status.as_deref()) {
        ("SyncWithActual", _) => "will not be changed. CloudFormation only updates its own record of it",
        (_, Some("MODIFIED")) => "was modified outside CloudFormation",
        (_, Some("DELETED")) => "was deleted outside CloudFormation",
        _ => return None,
    };
    Some(Diagnostic::warning("Drifted resource", format!("{} {happened}.", listed.logical_resource_id)))
}
