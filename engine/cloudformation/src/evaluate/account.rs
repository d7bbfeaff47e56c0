//! Values that come from the account and not from the template, and their stand-ins.

use ecow::{EcoString, eco_format};
use planscope_plan::{NO_ECHO_MASK, StackAssumption};
use planscope_syntax::Span;
use planscope_value::{Marks, Value};

use super::{Dependency, Evaluator};
use crate::context::{Context, provisional};

const DEFAULT_REGION: &str = "us-east-1";
const DEFAULT_ACCOUNT: &str = "123456789012";
const DEFAULT_STACK_NAME: &str = "stack";

/// A region prefix with its partition and URL suffix. The first match wins.
const PARTITIONS: [(&str, &str, &str); 7] = [
    ("cn-", "aws-cn", "amazonaws.com.cn"),
    ("us-gov-", "aws-us-gov", "amazonaws.com"),
    ("us-iso-", "aws-iso", "c2s.ic.gov"),
    ("us-isob-", "aws-iso-b", "sc2s.sgov.gov"),
    ("us-isof-", "aws-iso-f", "csp.hci.ic.gov"),
    ("eu-isoe-", "aws-iso-e", "cloud.adc-e.uk"),
    ("eusc-", "aws-eusc", "amazonaws.eu"),
];

fn partition(region: &str) -> (&'static str, &'static str) {
    let found = PARTITIONS.iter().find(|(start, ..)| region.starts_with(start));
    found.map_or(("aws", "amazonaws.com"), |&(_, partition, suffix)| (partition, suffix))
}

pub(super) fn pseudo_parameter(name: &str, span: Span, context: &mut Context<'_>) -> Option<Value> {
    let options = context.options;
    Some(match name {
        "AWS::NoValue" => Value::NULL,
        "AWS::Region" => region(span, context),
        "AWS::AccountId" => setting(name, options.account.as_deref(), DEFAULT_ACCOUNT, span, context),
        "AWS::StackName" => setting(name, options.stack_name.as_deref(), DEFAULT_STACK_NAME, span, context),
        "AWS::Partition" | "AWS::URLSuffix" => {
            let region = region(span, context);
            let (partition, suffix) = partition(region.as_str()?);
            Value::from(if name == "AWS::Partition" { partition } else { suffix }).with_marks(region.marks())
        }
        "AWS::StackId" => {
            let stack = options.stack_name.as_deref().unwrap_or(DEFAULT_STACK_NAME);
            let resource = format!("stack/{stack}/00000000-0000-0000-0000-000000000000");
            let id = arn("cloudformation", &resource, context);
            context.assume(name.into(), StackAssumption::Setting, span, id.into())
        }
        "AWS::NotificationARNs" => {
            context.assume(name.into(), StackAssumption::Setting, span, Value::tuple([]))
        }
        _ => return None,
    })
}

fn setting(name: &str, given: Option<&str>, default: &str, span: Span, context: &mut Context<'_>) -> Value {
    given.map_or_else(
        || context.assume(name.into(), StackAssumption::Setting, span, default.into()),
        Value::from,
    )
}

fn region(span: Span, context: &mut Context<'_>) -> Value {
    let options = context.options;
    setting("AWS::Region", options.region.as_deref(), DEFAULT_REGION, span, context)
}

fn arn(service: &str, resource: &str, context: &Context<'_>) -> EcoString {
    let region = context.options.region.as_deref().unwrap_or(DEFAULT_REGION);
    let account = context.options.account.as_deref().unwrap_or(DEFAULT_ACCOUNT);
    eco_format!("arn:{}:{service}:{region}:{account}:{resource}", partition(region).0)
}

/// A stand-in for an id or an attribute that AWS generated for a deployed resource.
pub(crate) fn generated(read: &Dependency, type_name: &str, context: &mut Context<'_>) -> Value {
    let name = &read.name;
    let text = match read.attribute.as_deref() {
        None => eco_format!("<{name}>"),
        Some("Arn") => {
            let service = type_name.split("::").nth(1).unwrap_or_default().to_lowercase();
            arn(&service, &format!("<{name}>"), context)
        }
        Some(attribute) => eco_format!("<{name}.{attribute}>"),
    };
    provisional(text.into()).with_marks(&context.note_deployed())
}

pub(super) fn zones(argument: &Value, span: Span, context: &mut Context<'_>) -> Option<Value> {
    let region = if argument.as_str()?.is_empty() { region(span, context) } else { argument.clone() };
    let name = region.as_str()?;
    let zones = Value::tuple(['a', 'b', 'c'].map(|letter| eco_format!("{name}{letter}").into()));
    let key = eco_format!("zones:{}", shown(&region)?);
    let zones =
        context.assume(key, StackAssumption::Lookup, span, zones.with_marks(&region.marks().only_secrecy()));
    Some(zones.with_marks(region.marks()))
}

/// The value of an export or an output of another stack: the user's assumed value, or a stand-in.
pub(super) fn look_up(kind: &str, names: &[&Value], span: Span, context: &mut Context<'_>) -> Option<Value> {
    let joined = |text: fn(&Value) -> Option<&str>| {
        names.iter().map(|name| text(name)).collect::<Option<Vec<_>>>().map(|it| it.join("."))
    };
    let secrecy = names.iter().fold(Marks::NONE, |marks, name| marks.union(&name.marks().only_secrecy()));
    let stand_in = Value::from(eco_format!("<{kind}:{}>", joined(Value::as_str)?)).with_marks(&secrecy);
    let key = eco_format!("{kind}:{}", joined(shown)?);
    Some(match secrecy.sensitive {
        // Secret names all share one masked key, so the user cannot set a value: it would make them all equal.
        true => provisional(stand_in).with_marks(&context.note(key, StackAssumption::Lookup, span)),
        false => context.assume(key, StackAssumption::Lookup, span, stand_in),
    })
}

fn shown(name: &Value) -> Option<&str> {
    name.as_str().map(|text| if name.is_sensitive() { NO_ECHO_MASK } else { text })
}

impl Evaluator<'_, '_> {
    /// Records an assumption for each `{{resolve:…}}`: that its value does not change. The text stays as it is, as
    /// in AWS's change sets.
    pub(super) fn note_dynamic_references(&mut self, value: Value, span: Span) -> Value {
        const OPENING: &str = "{{resolve:";
        let mut marks = Marks::NONE;
        for rest in value.as_str().unwrap_or_default().split(OPENING).skip(1) {
            if let Some((target, _)) = rest.split_once("}}") {
                let key =
                    eco_format!("{OPENING}{}}}}}", if value.is_sensitive() { NO_ECHO_MASK } else { target });
                marks.add(&self.context.note(key, StackAssumption::Lookup, span));
                marks.provisional = true;
            }
        }
        value.with_marks(&marks)
    }
}
