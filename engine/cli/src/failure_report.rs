//! A report of why a command stopped. A workflow posts its output whatever the exit code, so it is never empty.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use planscope_api::Planned;
use planscope_protocol::{Export, ExportFormat, ViewState};
use planscope_workspace::{Flavor, InputKind, Workspace};

use crate::failure::Failure;
use crate::output::print_text;

/// Prints the report, if `arguments` ask for Markdown or HTML. They are searched as words, since they may not parse.
pub(crate) fn print(failure: &Failure, arguments: &[OsString]) {
    let words: Vec<&str> = arguments.iter().filter_map(|word| word.to_str()).collect();
    let format = words.iter().enumerate().rev().find_map(|(index, word)| {
        match word.trim_start_matches('-').strip_prefix("format").filter(|_| word.starts_with('-'))? {
            "" => words.get(index + 1).copied(),
            attached => attached.strip_prefix('='),
        }
    });
    let format = match format {
        Some("markdown") => ExportFormat::Markdown,
        Some("html") => ExportFormat::Html,
        _ => return,
    };
    let is_terraform = words.iter().any(|word| word.ends_with("-flavor=terraform"))
        || words.windows(2).any(|two| two[0].ends_with("-flavor") && two[1] == "terraform");
    let flavor = if is_terraform { Flavor::Terraform } else { Flavor::OpenTofu };
    let kind = if words.contains(&"changeset") { InputKind::Stack } else { InputKind::Configuration };
    let planned = Planned::of_failure((*failure.0).clone(), kind, flavor);
    let export = Export { format, ..Export::default() };
    // Standard error has the failure too.
    let _ = print_text(&planned.export(Workspace::default, &ViewState::default(), &export).text);
}

/// A usage error as a report may show it. A word that is no flag is not repeated, since it may be a secret.
pub(crate) fn of_usage(error: &clap::Error) -> Failure {
    let word = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let detail = match error.kind() {
        ErrorKind::UnknownArgument if !word.starts_with("--") => "It has an argument too many.".to_owned(),
        _ => {
            let message = error.render().to_string();
            let first = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            format!("{}.", first.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    };
    Failure::new("Invalid command line", detail).with_hint("planscope --help lists the commands and flags.")
}
