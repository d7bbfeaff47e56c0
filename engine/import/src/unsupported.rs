//! Errors for files that cannot be read, each with a hint on how to get one that can.

use planscope_syntax::{Diagnostic, check_text};

use crate::InputFile;

const SAVE_PLAN: &str =
    "Save one with `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`.";

pub(crate) fn binary_plan() -> Diagnostic {
    Diagnostic::error("Binary plan file", "Only the release of the tool that saved a plan can read it.")
        .with_hint(
            "Where it was made, run `terraform show -json PLANFILE > plan.json` (or `tofu show …`), and use \
             plan.json.",
        )
}

pub(crate) fn unrecognized(input: InputFile<'_>) -> Diagnostic {
    if let Err(error) = check_text(input.text, input.file) {
        return error;
    }
    let lines = planscope_workspace::detect::transcript::lines(input.text);
    let starts = |words: &[&str]| {
        lines
            .iter()
            .any(|line| words.iter().any(|it| line.text.trim_start_matches([' ', '|', '-']).starts_with(it)))
    };
    let names_object =
        |line: &str| line.starts_with("# ") && line.trim_end_matches(" (tainted)").ends_with(':');
    let (detail, hint) = if input.text.trim().is_empty() {
        ("It is empty.", "Check that the command that wrote it succeeded.")
    } else if starts(&["resource \"", "data \""])
        && starts(&["id "])
        && lines.iter().any(|it| names_object(&it.text))
    {
        (
            "This is the text of a state, which lacks its dependencies.",
            "Use the output of `terraform show -json` or `terraform state pull`.",
        )
    } else if starts(&["resource \"", "module \"", "variable \""]) {
        ("This is a configuration, which has yet to be planned.", "Run `planscope plan` on its folder.")
    } else if starts(&[
        "AWSTemplateFormatVersion",
        "\"AWSTemplateFormatVersion\"",
        "Resources:",
        "\"Resources\"",
    ]) {
        ("This is a CloudFormation template.", "Run `planscope changeset` on it.")
    } else if starts(&["ResourceChange", "RESOURCECHANGE\t"]) {
        (
            "This is a change set as YAML, text or a table, and only its JSON is read.",
            "Add `--output json` to `aws cloudformation describe-change-set`.",
        )
    } else {
        ("This is not a plan as JSON, text or log, nor a state file, a graph or a change set.", SAVE_PLAN)
    };
    Diagnostic::error("Not a plan", detail).with_hint(hint)
}
