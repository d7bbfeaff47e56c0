//! Replacements that depend on how the old and new values compare, which a pack's rules cannot express.

use planscope_value::Value;

use crate::pack::Verdict;
use crate::planning::FieldChange;
use crate::values::{is_zero, text};

pub(super) fn verdict(type_name: &str, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
    let (before, after) = (&change.before, &change.after);
    let replaces = match (type_name, change.dotted.as_str()) {
        ("aws_lb" | "aws_alb", name) if text(planned, "load_balancer_type") == Some("network") => {
            match name {
                _ if !after.is_wholly_known() => return None,
                "subnets" | "subnet_mapping" => after.size() <= before.size(),
                "security_groups" => is_zero(before) || is_zero(after),
                "secondary_ips_auto_assigned_per_subnet" => after.as_i64() < before.as_i64(),
                _ if name.starts_with("subnet_mapping.") && !is_zero(before) => true,
                _ => return None,
            }
        }
        // The provider asks EC2 whether the two types share an architecture.
        ("aws_instance", "instance_type") => {
            return (is_arm(before.as_str()?) != is_arm(after.as_str()?)).then_some(Verdict::Conditional);
        }
        ("aws_elasticache_cluster" | "aws_elasticache_replication_group", "engine_version") => {
            version(after)? < version(before)? && !before.is_provisional()
        }
        _ => return None,
    };
    Some(if replaces { Verdict::Replace } else { Verdict::Update })
}

/// Whether the instance type has an ARM processor. A `g` after the generation, as in `m7gd.large`, stands for
/// Graviton.
fn is_arm(instance_type: &str) -> bool {
    let family = instance_type.split('.').next().unwrap_or_default();
    let traits = family.trim_start_matches(char::is_alphabetic).trim_start_matches(char::is_numeric);
    traits.starts_with('g') || family == "a1" || (family.starts_with("mac") && family != "mac1")
}

/// The numbers of a version. `None` for one such as `6.x`, which only the running cluster could resolve.
fn version(value: &Value) -> Option<Vec<u32>> {
    value.as_str()?.split('.').map(|part| part.parse().ok()).collect()
}
