//! The providers' pure functions. The values were recorded from the real providers.

use serde_json::{Value as Json, json};

use crate::support::{plan, summary};

/// The result of a call, or `"error"`.
fn call(expression: &str) -> Json {
    let (provider, _) = expression.split_once("::").unwrap_or_default();
    let plan = plan(&format!(
        "terraform {{\n required_providers {{ {provider} = {{ source = \"hashicorp/{provider}\" }} }}\n}}
         output \"o\" {{ value = try(provider::{expression}, \"error\") }}"
    ));
    assert!(plan.diagnostics.is_empty() && plan.assumptions.is_empty(), "{}", summary(&plan));
    plan.outputs[0].after.to_json()
}

#[test]
fn each_gives_what_the_real_provider_gives() {
    let subnet = "/subscriptions/1/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/v/subnets/s";
    for (expression, expected) in [
        (
            r#"aws::arn_parse("arn:aws:s3:::b/k:x")"#,
            json!({"account_id": "", "partition": "aws", "region": "", "resource": "b/k:x", "service": "s3"}),
        ),
        (r#"aws::arn_parse("arn:a:b")"#, json!("error")),
        (r#"aws::arn_build("aws", "iam", "", "1", "root")"#, json!("arn:aws:iam::1:root")),
        (r#"aws::trim_iam_role_path("arn:aws:iam::1:role/a/b/c")"#, json!("arn:aws:iam::1:role/c")),
        (r#"aws::trim_iam_role_path("arn:aws:iam::1:user/a")"#, json!("error")),
        (r#"aws::user_agent("p", "1.0", "c")"#, json!("p/1.0 (c)")),
        (
            r#"time::rfc3339_parse("2027-01-03T23:04:05.5+05:30")"#,
            json!({"day": 3, "hour": 23, "iso_week": 53, "iso_year": 2026, "minute": 4, "month": 1,
                "month_name": "January", "second": 5, "unix": 1_798_997_645, "weekday": 0, "weekday_name": "Sunday",
                "year": 2027, "year_day": 3}),
        ),
        (r#"time::rfc3339_parse("2027-01-03")"#, json!("error")),
        ("time::unix_timestamp_parse(1690328596).rfc3339", json!("2023-07-25T23:43:16Z")),
        (r#"time::duration_parse("1h30m0.0005s").microseconds"#, json!(5_400_000_500_u64)),
        (r#"google::project_from_id("projects/p/zones/z-a/instances/i")"#, json!("p")),
        (r#"google::region_from_id("projects/p/zones/z-a/instances/i")"#, json!("error")),
        (r#"google::name_from_id("projects/p")"#, json!("p")),
        (
            &format!("azurerm::parse_resource_id(\"{subnet}\").parent_resources"),
            json!({"virtualNetworks": "v"}),
        ),
        (
            r#"kubernetes::manifest_decode("apiVersion: v1\nkind: A\nmetadata: {name: a}\ndata: {a: yes, b: 010}").data"#,
            json!({"a": true, "b": 8}),
        ),
        (r#"kubernetes::manifest_decode("a: 1")"#, json!("error")),
        (r#"local::direxists(".")"#, json!(true)),
    ] {
        assert_eq!(call(expression), expected, "{expression}");
    }
}
