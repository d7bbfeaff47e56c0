//! Advice for the error "Block refers to itself".

use planscope_address::ResourceMode;
use planscope_config::Resource;
use planscope_plan::EdgeKind;
use planscope_syntax::hcl::{StepKind, TraversalStep};

/// The types whose `ingress` and `egress` rules name their own group with `self = true`.
const SECURITY_GROUPS: [&str; 2] = ["aws_security_group", "aws_default_security_group"];

/// Says how to remove the reference. `kind` tells where it is written, and `steps` are what follows the block's name.
/// The advice is never to read the attribute through a local, which only makes the cycle longer.
pub(super) fn advice(
    resource: &Resource,
    kind: EdgeKind,
    steps: &[TraversalStep],
    allows_self: bool,
) -> String {
    let advice = match kind {
        EdgeKind::DependsOn => {
            "Remove it from depends_on. To order its instances, split them into two blocks."
        }
        EdgeKind::ReplaceTriggeredBy => {
            "Put the value that should replace it in the input of a terraform_data block, and name that block here."
        }
        EdgeKind::Condition if allows_self => "Write self in the place of its address.",
        EdgeKind::Condition => "Make this a postcondition, and write self in the place of its address.",
        EdgeKind::Repetition => "Base its instances on a variable, or on a local that does not refer to it.",
        EdgeKind::Import => "Write out the id to import, or take it from a variable.",
        _ => return argument_advice(resource, steps),
    };
    advice.to_owned()
}

fn argument_advice(resource: &Resource, steps: &[TraversalStep]) -> String {
    let name = steps.first().and_then(|step| match &step.kind {
        StepKind::Attribute(name) => Some((name.as_str(), step.span)),
        StepKind::Number(_) | StepKind::String(_) => None,
    });
    // An argument that refers to itself has no expression that could be repeated.
    let is_set_elsewhere = |(name, span): &(&str, _)| {
        resource.body.attribute(name).is_some_and(|argument| !argument.span.contains(*span))
    };
    let is_group = resource.address.mode == ResourceMode::Managed
        && SECURITY_GROUPS.contains(&resource.address.type_name.as_str());
    match name {
        Some(("id", _)) if is_group => "To let the group's members reach each other, remove its id from the rule and \
            set self = true there. Or make the rule a resource of its own, such as an \
            aws_vpc_security_group_ingress_rule."
            .to_owned(),
        Some(read @ (name, _)) if is_set_elsewhere(&read) => {
            format!("Repeat here the expression that sets {name}, or put that expression in a local and use it in both places.")
        }
        _ => "Its attributes exist only once all of its arguments are known. Move the part that needs them into a \
              second block that refers to this one."
            .to_owned(),
    }
}
