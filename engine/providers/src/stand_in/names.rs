//! Guesses the form of an attribute's value from its name.

use planscope_value::NOW;

/// The account, region and similar settings that are assumed where the configuration gives none.
pub(super) fn setting(name: &str) -> Option<&'static str> {
    Some(match name {
        "account" => "123456789012",
        "region" => "us-east-1",
        "project" => "example-project",
        "subscription" => "00000000-0000-0000-0000-000000000001",
        "tenant" => "00000000-0000-0000-0000-000000000002",
        "now" => NOW,
        _ => return None,
    })
}

/// Whether no two objects of a type have the same value for this attribute.
pub(super) fn is_identity(type_name: &str, name: &str) -> bool {
    matches!(name, "id" | "arn" | "self_link" | "unique_id" | "uid" | "name" | "bucket")
        || type_name.starts_with("random_")
}

pub(super) fn singular(name: &str) -> &str {
    name.strip_suffix("es")
        .filter(|stem| stem.ends_with("ss") || stem.ends_with('x'))
        .or(name.strip_suffix('s'))
        .unwrap_or(name)
}

pub(super) fn number(name: &str) -> i64 {
    if name.ends_with("port") { 443 } else { 0 }
}

/// The template for the stand-in of a string attribute.
pub(super) fn template(type_name: &str, name: &str) -> String {
    let (provider, noun) = type_name.split_once('_').unwrap_or((type_name, type_name));
    let (service, kind) = noun.split_once('_').unwrap_or((noun, noun));
    let last = name.rsplit('_').next().unwrap_or(name);
    let has = |word| name.split('_').any(|part| part == word);
    let stem = name.strip_suffix("_id").and_then(|stem| stem.rsplit('_').next());
    match (provider, name, last) {
        (_, "name_prefix" | "bucket_prefix" | "identifier_prefix" | "description", _) => "",
        ("aws", "region", _) => "{region}",
        ("aws", "owner_id" | "account_id", _) => "{account}",
        ("aws", "availability_zone", _) => "{region}a",
        ("aws", "arn", _) => {
            return format!("arn:aws:{service}:{{region}}:{{account}}:{kind}/{{name|hex:12}}");
        }
        ("aws", _, "arn") => return format!("arn:aws:{service}:{{region}}:{{account}}:{kind}/{{hex:12}}"),
        ("aws", _, "id") => return format!("{}-0{{hex:16}}", stem.unwrap_or(kind).replace('_', "-")),
        ("azurerm", "id", _) => {
            let group = "/subscriptions/{subscription}/resourceGroups/{resource_group_name|lower:8}";
            return format!("{group}/providers/Microsoft.Resources/{noun}/{{name|uuid}}");
        }
        ("azurerm", "tenant_id", _) => "{tenant}",
        ("azurerm", "subscription_id", _) => "{subscription}",
        ("azurerm", "location", _) => "eastus",
        ("google", "project", _) => "{project}",
        ("google", "region", _) => "us-central1",
        ("google", "zone", _) => "us-central1-a",
        ("google", "id" | "self_link", _) => return format!("projects/{{project}}/{kind}s/{{name|hex:12}}"),
        (_, _, "id" | "uid" | "uuid" | "guid") => "{uuid}",
        (_, _, "time" | "date" | "at" | "timestamp") => "{now}",
        (_, _, "json" | "policy") => "{}",
        (_, _, "url" | "uri" | "issuer") => "https://{lower:10}.example.com",
        (_, _, "email") => "{lower:10}@example.com",
        (_, _, "version") => "1",
        _ if has("ipv6") && has("cidr") => "2001:db8:{digits:2}00::/56",
        _ if has("ipv6") => "2001:db8::{hex:4}",
        _ if has("cidr") || name == "address_prefix" || name == "address_space" => "10.{octet}.0.0/16",
        _ if has("ip") && has("public") => "203.0.113.{octet}",
        _ if has("ip") => "10.0.{octet}.{octet}",
        _ if ["dns", "fqdn", "endpoint", "domain", "host", "hostname", "address"].into_iter().any(has) => {
            "{lower:10}.example.com"
        }
        _ if has("certificate") || has("base64") => "{lower:24}",
        _ => return format!("{}-{{hex:8}}", name.replace('_', "-")),
    }
    .into()
}
