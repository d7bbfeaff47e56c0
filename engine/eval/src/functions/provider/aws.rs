use itertools::Itertools;
use planscope_value::Value;

use crate::functions::arguments::{Args, Outcome, bad_argument};
use crate::functions::signature::Shape::{Any, Str};
use crate::functions::signature::{Function, Param, function};

const ARN: &[Param] = &[Str.named("arn")];
const PARTS: [&str; 5] = ["partition", "service", "region", "account_id", "resource"];

pub(crate) const FUNCTIONS: &[Function] = &[
    function(
        "provider::aws::arn_build",
        &[
            Str.named(PARTS[0]),
            Str.named(PARTS[1]),
            Str.named(PARTS[2]),
            Str.named(PARTS[3]),
            Str.named(PARTS[4]),
        ],
        Str,
        |args| Ok(format!("arn:{}", (0..PARTS.len()).map(|index| args.str(index)).join(":")).into()),
    ),
    function("provider::aws::arn_parse", ARN, Any, |args| {
        Ok(Value::object(PARTS.into_iter().zip(parts(args)?).map(|(name, part)| (name, part.into()))))
    }),
    function("provider::aws::trim_iam_role_path", ARN, Str, trim_iam_role_path),
    function(
        "provider::aws::user_agent",
        &[Str.named("product_name"), Str.named("product_version"), Str.named("comment")],
        Str,
        user_agent,
    ),
];

fn parts<'a>(args: &'a Args) -> Outcome<[&'a str; 5]> {
    let parts =
        args.str(0).strip_prefix("arn:").and_then(|rest| rest.splitn(PARTS.len(), ':').collect_array());
    parts.ok_or_else(|| args.is_not(0, "of the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE"))
}

fn trim_iam_role_path(args: &Args) -> Outcome {
    match parts(args)? {
        [partition, "iam", "", account, resource] if resource.starts_with("role/") => {
            let name = resource.rsplit('/').next().unwrap_or(resource);
            Ok(format!("arn:{partition}:iam::{account}:role/{name}").into())
        }
        _ => Err(args.is_not(0, "the ARN of an IAM role")),
    }
}

fn user_agent(args: &Args) -> Outcome {
    let around = |index, start, end| match args.str(index) {
        "" => String::new(),
        text => format!("{start}{text}{end}"),
    };
    match args.str(0) {
        "" => Err(bad_argument(0, "it must not be empty")),
        name => Ok(format!("{name}{}{}", around(1, "/", ""), around(2, " (", ")")).into()),
    }
}
