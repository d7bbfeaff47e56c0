//! The public addresses and security groups of an `aws_instance`.

use planscope_syntax::Diagnostic;
use planscope_value::Value;

use crate::special::AttributeValues;
use crate::values::{get, is_zero, text, with};

const PUBLIC: [&str; 2] = ["public_dns", "public_ip"];

/// A restart gives an instance new public addresses, but only if it had some.
pub(super) fn stay_private(prior: &Value, planned: &Value) -> Value {
    let blank = PUBLIC.into_iter().filter(|name| is_zero(get(prior, name)));
    with(planned, blank.map(|name| (name, get(prior, name).clone())))
}

/// Decides whether a simulated instance has public addresses. It is assumed to be private if it names a subnet and
/// does not ask for one.
pub(super) fn public_addresses(planned: &Value) -> AttributeValues {
    let asked = get(planned, "associate_public_ip_address").as_bool();
    match asked.unwrap_or(text(planned, "subnet_id").is_none()) {
        true => vec![("associate_public_ip_address", true.into())],
        false => PUBLIC.map(|name| (name, "".into())).into(),
    }
}

/// Warns of ids in `security_groups`. A refresh reads back names there, or nothing outside the default VPC.
pub(super) fn groups_by_id(config: &Value) -> Option<Diagnostic> {
    let is_id = |group: &Value| match group.as_unknown() {
        Some(unknown) => unknown.origin.attribute == "id",
        None => group.as_str().is_some_and(|text| text.starts_with("sg-")),
    };
    let groups = get(config, "security_groups");
    (is_id(groups) || groups.children().any(|(_, group)| is_id(group))).then(|| {
        let detail = "security_groups takes names. With ids in it, the real provider replaces the instance in every plan after the first.";
        Diagnostic::warning("Instance will be replaced again and again", detail).with_hint("Move the ids to vpc_security_group_ids.")
    })
}
