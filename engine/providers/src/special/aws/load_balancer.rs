//! `aws_lb` has three kinds, and each ignores the arguments of the others.

use planscope_value::Value;

use crate::planning::Planning;
use crate::values::{get, text, with};

const APPLICATION_ONLY: [&str; 10] = [
    "client_keep_alive",
    "desync_mitigation_mode",
    "drop_invalid_header_fields",
    "enable_http2",
    "enable_tls_version_and_cipher_suite_headers",
    "enable_waf_fail_open",
    "enable_xff_client_port",
    "idle_timeout",
    "preserve_host_header",
    "xff_header_processing_mode",
];
const CROSS_ZONE: &str = "enable_cross_zone_load_balancing";
const ROUTING: &str = "dns_record_client_routing_policy";

pub(super) fn plan(planning: &Planning<'_>, planned: &Value) -> Value {
    let (ignored, defaults): (&[&str], Vec<(&str, Value)>) = match text(planned, "load_balancer_type") {
        Some("application") => (&[CROSS_ZONE, ROUTING], Vec::new()),
        Some("network") => {
            (&APPLICATION_ONLY, vec![(CROSS_ZONE, false.into()), (ROUTING, "any_availability_zone".into())])
        }
        Some(_) => (&APPLICATION_ONLY, vec![(CROSS_ZONE, false.into())]),
        None => return planned.clone(),
    };
    let kept = ignored.iter().map(|name| {
        let prior = planning.prior.and_then(|prior| prior.get(name));
        (*name, prior.cloned().unwrap_or_else(|| Value::null(get(planned, name).ty())))
    });
    let is_unset = |(name, _): &(&str, Value)| get(planning.request.config, name).is_null();
    with(planned, kept.chain(defaults.into_iter().filter(is_unset)))
}
