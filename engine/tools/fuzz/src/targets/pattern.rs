use std::collections::BTreeMap;

use planscope_cloudformation::{Deployment, Inputs, Options, Schemas, plan};
use planscope_workspace::File;
use serde_json::json;

/// The first line is the pattern, and the rest is the value that must match it.
pub(super) fn run(text: &str) {
    let (pattern, value) = text.split_once('\n').unwrap_or((text, "Value-1"));
    let template = json!({
        "Parameters": {"P": {"Type": "String", "AllowedPattern": pattern}},
        "Resources": {"R": {"Type": "Custom::R"}},
    });
    let after = Deployment {
        files: None,
        template: &File::new("template.json", template.to_string()),
        parameter_file: None,
        parameters: &BTreeMap::from([("P".to_owned(), value.to_owned())]),
    };
    plan(&Inputs { after, before: None, schemas: &Schemas::default(), options: &Options::default() });
}
