//! The public addresses of an `aws_instance`.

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
