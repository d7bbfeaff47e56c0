//! The transforms and macros that a template asks for. Only the language extensions are run here.

use ecow::{EcoString, eco_format};
use planscope_plan::StackAssumption;
use planscope_syntax::json::{Kind, Node};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::Marks;

use crate::context::Context;
use crate::tree::{items_at, scalar};

pub(crate) const FUNCTION: &str = "Fn::Transform";
pub(super) const LOOP: &str = "Fn::ForEach::";
pub(crate) const EXTENSIONS: &str = "AWS::LanguageExtensions";
pub(crate) const INCLUDE: &str = "AWS::Include";
/// The greatest depth below the root at which a macro call can add or change a declaration.
const DECLARATION_DEPTH: usize = 2;

#[derive(Default)]
pub(super) struct Transforms {
    pub(super) has_extensions: bool,
    pub(super) is_serverless: bool,
    /// Whether some macro may change any part of the template.
    pub(super) is_rewritten: bool,
}

impl Transforms {
    /// Reads `Transform`, and removes from `root` the macro calls that stand among the declarations.
    pub(super) fn read(root: &mut Node, context: &mut Context<'_>) -> Self {
        let is_rewritten = remove_calls(root, DECLARATION_DEPTH, context);
        let mut transforms = Self { is_rewritten, ..Self::default() };
        for entry in items_at(root, "Transform") {
            let named = entry.get("Name").unwrap_or(entry);
            let Kind::String(name) = &named.kind else {
                let error =
                    Diagnostic::error("Invalid transform", "The name of a transform must be a plain string.");
                context.report_certain(error.at(named.span));
                continue;
            };
            match name.value.as_str() {
                EXTENSIONS => transforms.has_extensions = true,
                name => {
                    transforms.is_serverless |= name.starts_with("AWS::Serverless");
                    transforms.is_rewritten |= may_rewrite_anything(name);
                    note(eco_format!("Transform {name}"), named.span, context);
                }
            }
        }
        if transforms.is_rewritten {
            context.rewritten.push(root.span.file);
        }
        transforms
    }
}

/// False for AWS's own transforms, which touch only their own syntax and resource types.
pub(crate) fn may_rewrite_anything(name: &str) -> bool {
    name != EXTENSIONS && !name.starts_with("AWS::Serverless") && !name.starts_with("AWS::SecretsManager")
}

/// Removes the macro calls down to `depth`, and returns whether there were any.
fn remove_calls(node: &mut Node, depth: usize, context: &mut Context<'_>) -> bool {
    let Kind::Object(members) = &mut node.kind else { return false };
    let mut found = false;
    members.retain_mut(|(key, value)| {
        let is_call = key.value == FUNCTION;
        if is_call {
            note_call(value, context);
        }
        found |= is_call || (depth > 0 && remove_calls(value, depth - 1, context));
        !is_call
    });
    found
}

pub(super) fn note_call(call: &Node, context: &mut Context<'_>) -> Marks {
    let first = call.one_or_many().iter().find(|entry| !entry.members().is_empty());
    let name = first.and_then(|entry| scalar(entry.get("Name")?)).or_else(|| scalar(call));
    note(name.map_or(FUNCTION.into(), |name| eco_format!("Transform {name}")), call.span, context)
}

pub(super) fn note(key: EcoString, span: Span, context: &mut Context<'_>) -> Marks {
    context.note(key, StackAssumption::Unexpanded, span)
}

pub(super) fn extensions_needed(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error("Language extensions are off", eco_format!("{what} needs the {EXTENSIONS} transform."))
        .at(span)
        .with_hint(eco_format!("Add \"Transform: {EXTENSIONS}\" at the top of the template."))
}
