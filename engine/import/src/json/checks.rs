//! The entries of `checks`.

use ecow::EcoString;
use planscope_plan::{Check, CheckInstance, CheckKind, CheckStatus, ResourceMode};
use planscope_syntax::Diagnostic;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::InputFile;
use crate::raw;

#[derive(Deserialize, Default)]
#[serde(default)]
struct CheckJson {
    address: CheckAddress,
    status: EcoString,
    instances: Option<Vec<CheckJson>>,
    problems: Option<Vec<Problem>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct CheckAddress {
    kind: EcoString,
    mode: EcoString,
    module: EcoString,
    name: EcoString,
    to_display: EcoString,
    r#type: EcoString,
}

#[derive(Deserialize)]
struct Problem {
    message: EcoString,
}

pub(super) fn read<'a>(input: InputFile<'a>, raw: &'a RawValue) -> Result<Check, Diagnostic> {
    let CheckJson { address, status: word, instances, .. } = raw::read(input, raw.get())?;
    let mode = match address.mode.as_str() {
        "data" => ResourceMode::Data,
        "ephemeral" => ResourceMode::Ephemeral,
        _ => ResourceMode::Managed,
    };
    let instance = |entry: CheckJson| CheckInstance {
        address: entry.address.to_display,
        module: entry.address.module,
        status: status(&entry.status),
        problems: entry.problems.into_iter().flatten().map(|problem| problem.message).collect(),
        assumptions: Vec::new(),
    };
    Ok(Check {
        kind: match address.kind.as_str() {
            "resource" => CheckKind::Resource { mode, type_name: address.r#type },
            "output_value" => CheckKind::Output,
            "var" => CheckKind::Variable,
            _ => CheckKind::Block,
        },
        address: address.to_display,
        module: address.module,
        name: address.name,
        status: status(&word),
        conditions: 0,
        instances: instances.into_iter().flatten().map(instance).collect(),
        span: input.span(raw.get()),
    })
}

fn status(word: &str) -> CheckStatus {
    match word {
        "pass" => CheckStatus::Pass,
        "fail" => CheckStatus::Fail,
        "error" => CheckStatus::Error,
        _ => CheckStatus::Unknown,
    }
}
