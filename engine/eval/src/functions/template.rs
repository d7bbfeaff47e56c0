//! `templatefile` and `templatestring`.

use ecow::{EcoString, eco_format};
use planscope_secrets::concealed_under;
use planscope_syntax::hcl::parse_template;
use planscope_syntax::{Diagnostic, FileId};
use planscope_value::{Attributes, Type, convert};

use super::FunctionError;
use super::arguments::{Args, Outcome, bad_call, check_variable_names, line_of};
use super::cost::{Cost, check_room_to_parse};
use super::file::{text, with_file};
use super::signature::Shape::{Any, Mapping, Str};
use super::signature::{Function, Param, function};
use crate::Flavor;
use crate::budget::BYTES_PER_STEP;
use crate::expression::Failure;

const VARS: Param = Mapping.named("vars");

pub(super) const FUNCTIONS: &[Function] = &[
    function("templatefile", &[Str.named("path"), VARS], Any, templatefile)
        .costing(Cost::Renders)
        .reading_scope()
        .nullable(),
    function("templatestring", &[Str.named("template"), VARS.marked()], Any, templatestring)
        .costing(Cost::Renders)
        .reading_scope()
        .nullable()
        .only(Flavor::OpenTofu),
    function("templatestring", &[Any.named("template"), VARS], Str, templatestring_as_text)
        .costing(Cost::Renders)
        .reading_scope()
        .only(Flavor::Terraform),
];

fn templatestring(args: &Args) -> Outcome {
    render(args, args[0].as_str().ok_or_else(|| args.wrong_type(0, "a string"))?, "the template")
}

/// Terraform's `templatestring` always returns a string.
fn templatestring_as_text(args: &Args) -> Outcome {
    let text = convert(&templatestring(args)?, &Type::String).ok().filter(|text| !text.is_null());
    text.ok_or_else(|| bad_call("the template must give a string"))
}

fn templatefile(args: &Args) -> Outcome {
    with_file(args, |bytes| render(args, text(bytes)?, args.str(0)))
}

fn render(args: &Args, source: &str, name: &str) -> Outcome {
    if args.flavor() == Flavor::Terraform && args.caller.borrow().is_rendering() {
        return Err(bad_call("Terraform does not let one template render another"));
    }
    let given = args[1].as_attributes().ok_or_else(|| args.wrong_type(1, "a map or object"))?;
    check_variable_names(given, 1)?;
    let place = |mut error: Diagnostic| {
        error.detail = eco_format!("In line {} of {name}: {}", line_of(source, error.span), error.detail);
        error.labels = Box::default();
        FunctionError::Worded(Box::new(error))
    };
    args.spend(source.len() as u64 / BYTES_PER_STEP + given.len() as u64)?;
    check_room_to_parse(source, args)?;
    let (template, errors) = parse_template(source, FileId::NONE);
    if let Some(error) = errors.into_iter().find(Diagnostic::is_error) {
        return Err(place(error));
    }
    let is_closed = args.flavor() == Flavor::Terraform && args.name == "templatestring";
    let reads_files = |name: &str| name.trim_start_matches("core::").starts_with("file");
    if is_closed && template.calls().iter().any(|call| reads_files(&call.name.text)) {
        return Err(bad_call("Terraform does not let a template from a string read files"));
    }
    let mut variables = Attributes::new();
    for root in template.references().into_iter().map(|reference| &reference.root) {
        let missing = || place(undefined(&root.text, given).at(root.span));
        let value = args[1].attribute(&root.text).ok_or_else(missing)?;
        variables.insert(root.text.clone(), concealed_under(&root.text, value));
    }
    args.caller.borrow_mut().render(&template, &variables, args.span).map_err(|failure| match failure {
        Failure::Fatal(error) => FunctionError::Fatal(error),
        failure => place(failure.into_diagnostic()),
    })
}

fn undefined(name: &str, given: &Attributes) -> Diagnostic {
    Diagnostic::error(
        "Missing template variable",
        eco_format!("The template uses \"{name}\", which the second argument does not give."),
    )
    .with_hint(eco_format!("Pass it there, or write $${{{name}}} if the text is meant literally."))
    .suggesting(name, given.keys().map(EcoString::as_str))
}
