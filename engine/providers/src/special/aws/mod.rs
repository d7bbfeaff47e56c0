mod certificate;
mod instance;
mod load_balancer;
mod policy_document;
mod replacement;
mod tags;

use itertools::Itertools;
use planscope_syntax::Diagnostic;
use planscope_value::{Type, Value};

use super::{AttributeValues, Lookup, SpecialCases};
use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::stand_in::StandIns;
use crate::values::{follow, get, inherit, text, with};
use crate::{DataFiles, InstanceRequest};

/// For each prefix of a region's name, the partition and its domain.
const PARTITIONS: [(&str, &str, &str); 3] = [
    ("cn-", "aws-cn", "amazonaws.com.cn"),
    ("us-gov-", "aws-us-gov", "amazonaws.com"),
    ("", "aws", "amazonaws.com"),
];

pub(super) struct Aws;

impl SpecialCases for Aws {
    fn validate(&self, planning: &Planning<'_>) -> Option<Diagnostic> {
        (planning.model.name == "aws_instance").then(|| instance::groups_by_id(planning.request.config))?
    }

    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let planned = tags::plan(planning, planned);
        match planning.model.name.as_str() {
            "aws_acm_certificate" => certificate::plan(planning, planned),
            "aws_lb" | "aws_alb" => load_balancer::plan(planning, &planned),
            _ => planned,
        }
    }

    fn adjust_update(&self, planning: &Planning<'_>, _: &[FieldChange<'_>], planned: Value) -> Value {
        match planning.prior {
            Some(prior) if planning.model.name == "aws_instance" => instance::stay_private(prior, &planned),
            _ => planned,
        }
    }

    fn verdict(&self, planning: &Planning<'_>, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
        replacement::verdict(&planning.model.name, change, planned)
    }

    /// Generates each name that is left out from its `_prefix` argument.
    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        let fields = stand_ins.model.schema.fields.iter();
        let name = |prefix_field: &'_ crate::schema::Field| {
            let name = stand_ins.model.schema.field(prefix_field.name.strip_suffix("_prefix")?)?;
            let prefix = text(planned, &prefix_field.name).unwrap_or("terraform-");
            let suffix = stand_ins.rng(&name.name).text(crate::stand_in::rng::DIGITS, 22);
            (name.ty == Type::String).then(|| (name.name.as_str(), format!("{prefix}2026{suffix}").into()))
        };
        let mut values: Vec<_> = fields.filter_map(name).collect();
        if stand_ins.model.name == "aws_instance" && stand_ins.kind == crate::TypeKind::Resource {
            values.extend(instance::public_addresses(planned));
        }
        stand_ins.fill_unknowns(&tags::apply(planned), values)
    }

    fn read(&self, model: &TypeModel, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Lookup {
        let config = request.config;
        let region = text(config, "region").or(text(request.provider_config, "region"));
        let partition =
            region.and_then(|region| PARTITIONS.into_iter().find(|(start, ..)| region.starts_with(start)));
        Ok(match model.name.as_str() {
            "aws_iam_policy_document" => policy_document::read(config)?,
            "aws_arn" => Some(arn_parts(get(config, "arn"))?).filter(|parts| !parts.is_empty()),
            "aws_default_tags" => partition.map(|(_, name, _)| {
                let tags = follow(request.provider_config, "default_tags.tags").as_attributes().cloned();
                vec![("id", name.into()), ("tags", Value::map(Type::String, tags.unwrap_or_default()))]
            }),
            "aws_partition" => partition.map(|(_, name, domain)| {
                let reversed = domain.rsplit('.').join(".");
                vec![
                    ("id", name.into()),
                    ("partition", name.into()),
                    ("dns_suffix", domain.into()),
                    ("reverse_dns_prefix", reversed.into()),
                ]
            }),
            _ => None,
        })
    }

    /// Fills in the region. `aws_region` has it under two names, of which versions before 6 know only `name`.
    fn before_stand_ins(&self, model: &TypeModel, request: &InstanceRequest<'_>, unread: Value) -> Value {
        if model.name != "aws_region" {
            return inherit(&unread, request.provider_config, &["region"]);
        }
        let sources = [(&unread, "name"), (&unread, "region"), (request.provider_config, "region")];
        let region = sources.into_iter().find(|(object, name)| text(object, name).is_some());
        let names = ["id", "name", "region"].into_iter().filter(|name| model.schema.field(name).is_some());
        with(&unread, names.filter_map(|name| region.map(|(object, own)| (name, get(object, own).clone()))))
    }
}

/// The attributes of the data source `aws_arn`. Empty if the ARN is a stand-in that cannot be split.
fn arn_parts(arn: &Value) -> Result<AttributeValues, Diagnostic> {
    let text = arn.as_str().unwrap_or_default();
    match text.splitn(6, ':').collect::<Vec<_>>()[..] {
        ["arn", partition, service, region, account, resource] => {
            let names = ["id", "partition", "service", "region", "account", "resource"];
            let parts = [text, partition, service, region, account, resource].map(Value::from);
            Ok(names.into_iter().zip(parts).collect())
        }
        _ if arn.is_provisional() => Ok(Vec::new()),
        _ => Err(Diagnostic::error(
            "Invalid ARN",
            "An ARN has the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE.",
        )),
    }
}
