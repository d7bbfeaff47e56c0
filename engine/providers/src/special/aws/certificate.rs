//! `aws_acm_certificate` knows its domains before apply, so that a `for_each` can create their validation records.

use planscope_value::{Origin, Type, Value};

use crate::planning::Planning;
use crate::values::{get, text, with};

const NAMES: &str = "subject_alternative_names";
const OPTIONS: &str = "domain_validation_options";

pub(super) fn plan(planning: &Planning<'_>, planned: Value) -> Value {
    let (domain, others) = (get(&planned, "domain_name"), get(&planned, NAMES));
    let is_awaited = !get(planning.request.config, NAMES).is_wholly_known();
    if domain.as_str().is_none_or(str::is_empty) || is_awaited {
        return planned;
    }
    let others = others.as_elements().unwrap_or_default().iter();
    let domains = Value::set(Type::String, others.chain([domain]).cloned());
    let option_type = planning.model.schema.field(OPTIONS).and_then(|field| field.ty.element());
    let is_new_by_dns = planning.prior.is_none() && text(&planned, "validation_method") == Some("DNS");
    let options = option_type.filter(|_| is_new_by_dns).map(|ty| {
        let option = |domain: &Value| {
            let unknown = Value::unknown(Type::String, Origin::new(planning.request.address, OPTIONS));
            let names = ty.attributes().into_iter().flat_map(|attributes| attributes.keys());
            let open = Value::object(names.map(|name| (name.clone(), unknown.clone())));
            with(&open, [("domain_name", domain.clone())])
        };
        (OPTIONS, Value::set(ty.clone(), domains.as_elements().unwrap_or_default().iter().map(option)))
    });
    with(&planned, options.into_iter().chain([(NAMES, domains.clone())]))
}
