//! The entries of `checks`.

use ecow::EcoString;
use planscope_plan::{Address, Check, CheckInstance, CheckStatus};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::InputFile;
use crate::raw::{self, JsonResult};

#[derive(Deserialize, Default)]
#[serde(default)]
struct CheckJson {
    address: CheckAddress,
    status: EcoString,
    instances: Option<Vec<CheckJson>>,
    problems: Option<Vec<ProblemJson>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct CheckAddress {
    to_display: EcoString,
}

#[derive(Deserialize)]
struct ProblemJson {
    message: EcoString,
}

pub(super) fn read<'a>(input: InputFile<'a>, raw: &'a RawValue) -> JsonResult<Check> {
    let (CheckJson { address, status: word, instances, .. }, span) = raw::entry(input, raw)?;
    let instance = |entry: CheckJson| CheckInstance {
        address: Address::parse(&entry.address.to_display),
        status: CheckStatus::from_name(&entry.status),
        problems: entry.problems.into_iter().flatten().map(|problem| problem.message).collect(),
        assumptions: Vec::new(),
    };
    Ok(Check {
        address: Address::parse(&address.to_display),
        status: CheckStatus::from_name(&word),
        conditions: 0,
        instances: instances.into_iter().flatten().map(instance).collect(),
        span,
    })
}
