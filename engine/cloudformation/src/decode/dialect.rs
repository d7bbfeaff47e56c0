//! Handles the places where CloudFormation reads YAML differently from what an author may expect. It follows
//! YAML 1.1, in which `010` is the number 8, but supports no aliases, no merges and only some tags.

use ecow::eco_format;
use planscope_syntax::Diagnostic;
use planscope_syntax::json::{Kind, Node};
use planscope_syntax::yaml::{Feature, Features};

use crate::context::Context;

/// Converts integers such as `010` to the value that AWS reads, and warns of those and of unsupported features.
pub(super) fn apply(root: &mut Node, features: &Features, context: &mut Context<'_>) {
    let mut has_alias = false;
    for (&span, feature) in features {
        let warning = match feature {
            // Only the first alias is reported: a template with one has many, and the fix is the same.
            Feature::Alias | Feature::Merge if std::mem::replace(&mut has_alias, true) => continue,
            Feature::Alias | Feature::Merge => {
                Diagnostic::warning("YAML alias or merge", "CloudFormation supports neither. They are expanded here.")
                    .with_hint("Deploy what \"aws cloudformation package\" or SAM writes, which has them expanded.")
            }
            Feature::Tag(name) => Diagnostic::warning(
                "Unsupported YAML tag",
                eco_format!("CloudFormation does not support !!{name}. It is ignored here."),
            )
            .with_hint("Remove the tag."),
            Feature::Integer(_) => Diagnostic::warning(
                "Text that YAML reads as another number",
                "CloudFormation follows YAML 1.1, in which 010 is 8, 1_0 is 10 and 1:30 is 90. So does planscope.",
            )
            .with_hint("To keep it as it is written, put it in quotes."),
        };
        context.report_certain(warning.at(span));
    }
    if !features.is_empty() {
        convert_integers(root, features);
    }
}

fn convert_integers(node: &mut Node, features: &Features) {
    match &mut node.kind {
        Kind::Array(items) => items.iter_mut().for_each(|item| convert_integers(item, features)),
        Kind::Object(members) => members.iter_mut().for_each(|(_, value)| convert_integers(value, features)),
        Kind::String(text) => {
            if let Some(Feature::Integer(value)) = features.get(&text.span) {
                node.kind = Kind::Number(eco_format!("{value}"));
            }
        }
        _ => {}
    }
}
