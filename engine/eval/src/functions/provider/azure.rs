use itertools::Itertools;
use planscope_value::{Type, Value};

use crate::functions::arguments::{Args, Outcome};
use crate::functions::signature::Shape::{Any, Str};
use crate::functions::signature::{Function, function};

pub(crate) const FUNCTIONS: &[Function] =
    &[function("provider::azurerm::parse_resource_id", &[Str.named("id")], Any, parse_resource_id)];

/// An id is a list of pairs such as `resourceGroups/shop`. The pair `providers/NAMESPACE` starts the resource's own
/// part. An extension of another resource has that resource's id before it, as its scope.
fn parse_resource_id(args: &Args) -> Outcome {
    let segments: Vec<_> = args.str(0).strip_prefix('/').unwrap_or_default().split('/').collect();
    let pairs: Vec<(&str, &str)> = segments.iter().copied().tuples().collect();
    if 2 * pairs.len() != segments.len() {
        return Err(args.is_not(0, "an Azure resource id"));
    }
    let start = pairs.iter().rposition(|(key, _)| key.eq_ignore_ascii_case("providers"));
    let (outer, own) = pairs.split_at(start.unwrap_or(pairs.len()));
    let (namespace, own) = own.split_first().map_or(("", own), |((_, namespace), rest)| (*namespace, rest));
    let is_extension = namespace == "Microsoft.Authorization"
        || outer.iter().any(|(key, _)| key.eq_ignore_ascii_case("providers"));
    let (scope, outer) = match is_extension {
        true => (outer.iter().map(|(key, value)| format!("/{key}/{value}")).join(""), &[][..]),
        false => (String::new(), outer),
    };
    let named =
        |name: &str| outer.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |pair| pair.1);
    let ((kind, name), parents) = match own.split_last() {
        Some((last, parents)) => (*last, parents),
        None if named("resourceGroups").is_empty() => (("subscriptions", ""), own),
        None => (("resourceGroups", ""), own),
    };
    let full_type = [namespace].into_iter().chain(parents.iter().map(|pair| pair.0)).chain([kind]).join("/");
    let parents = parents.iter().map(|&(kind, name)| (kind, name.into()));
    Ok(Value::object([
        ("full_resource_type", full_type.into()),
        ("parent_resources", Value::map(Type::String, parents)),
        ("resource_group_name", named("resourceGroups").into()),
        ("resource_name", name.into()),
        ("resource_provider", namespace.into()),
        ("resource_scope", scope.into()),
        ("resource_type", kind.into()),
        ("subscription_id", named("subscriptions").into()),
    ]))
}
