//! A change as a reader finds it, and the parsing of its parts that several readers share.

use std::sync::Arc;

use ecow::EcoString;
use itertools::Itertools;
use planscope_address::{AbsInstance, ResourceMode};
use planscope_plan::{Action, Address, Change, OutputChange, SourceBlock};
use planscope_syntax::{Diagnostic, Span};
use planscope_terraform::GivenChange;
use planscope_value::Value;

/// A change with no values, reason or provider. `span` is where the file states it.
pub(crate) fn change_at(address: Address, action: Action, span: Span) -> Change {
    let block = SourceBlock { header: span, whole: span, arguments: Vec::new() };
    Change { block: Some(Arc::new(block)), ..Change::new(address, action) }
}

/// [`change_at`], in the form in which the Terraform planner puts changes in order.
pub(crate) fn new_entry(address: AbsInstance, action: Action, span: Span) -> GivenChange {
    let change = change_at((&address).into(), action, span);
    GivenChange { address, change, dependencies: None, knows_halves: true }
}

pub(crate) fn parse_entry(address: &str, action: Action, span: Span) -> Result<GivenChange, Diagnostic> {
    let address = address.parse().map_err(|error: Diagnostic| Diagnostic { hint: None, ..error.at(span) })?;
    Ok(new_entry(address, action, span))
}

/// The warning for a change that is skipped because [`parse_entry`] rejected its address.
pub(crate) fn skipped_change(error: Diagnostic) -> Diagnostic {
    Diagnostic::warning("A change whose address cannot be read", error.detail).at(error.span)
}

/// An output of a state, as a change that does nothing.
pub(crate) fn unchanged_output(
    name: EcoString,
    value: Value,
    sensitive: bool,
    span: Option<Span>,
) -> OutputChange {
    OutputChange { sensitive, ..OutputChange::new(name, Action::NoOp, [value.clone(), value], span) }
}

/// Parses the address of a resource instance.
pub(crate) fn instance_address(text: &str) -> Option<Address> {
    Some(Address::from(&text.parse::<AbsInstance>().ok()?))
}

/// Parses an address such as `module.a.action.aws_lambda_invoke.b[0]`.
pub(crate) fn action_address(text: &str) -> Result<Address, Diagnostic> {
    Ok(Address::from(&AbsInstance::parse_action(text)?).spelled(text))
}

/// Looks up the `mode` of a resource in JSON. An unfamiliar one counts as managed.
pub(crate) fn resource_mode(name: &str) -> ResourceMode {
    ResourceMode::from_name(name).unwrap_or(ResourceMode::Managed)
}

/// Guesses which attributes are nested blocks when there is no schema: those that hold lists of objects.
pub(crate) fn block_names(sides: [&Value; 2]) -> Vec<EcoString> {
    let holds_objects = |value: &Value| {
        let elements = value.as_elements().unwrap_or_default();
        !elements.is_empty() && elements.iter().all(|element| element.as_attributes().is_some())
    };
    let attributes = sides.into_iter().filter_map(Value::as_attributes).flatten();
    let names = attributes.filter(|(_, it)| holds_objects(it)).map(|(name, _)| name);
    names.sorted_unstable().dedup().cloned().collect()
}
