//! The ways in which an edit to a template has effects that planscope cannot see.

use ecow::EcoString;

use crate::Action;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StackBlindSpot {
    /// The `Transform` section names other macros, or gives them other parameters.
    TransformsEdited,
    /// Something that the macro `name` reads differs.
    MacroInput { name: EcoString },
    /// A resource that stands for several is added, removed or given other inputs.
    Unexpanded { kind: Unexpanded, action: Action },
    /// The template names the local path `named`, and `file` differs. That is the path itself, a file under
    /// it, or a file that a nested template there names.
    LocalFile { named: EcoString, file: EcoString },
    /// An edit lies in a branch, a mapping entry or a resource that only a stand-in keeps out of the stack.
    BehindStandIn,
    /// A deployed resource is still declared, and only a stand-in says that it leaves the stack.
    MayBeRemoved,
    /// A parameter gets a value, and the deployed one is masked.
    MaskedParameter,
}

/// A type of resource that AWS turns into others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unexpanded {
    NestedStack,
    Serverless,
    Module,
}

impl StackBlindSpot {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::TransformsEdited => "transform",
            Self::MacroInput { .. } => "macro_input",
            Self::Unexpanded { kind: Unexpanded::NestedStack, .. } => "nested_stack",
            Self::Unexpanded { kind: Unexpanded::Serverless, .. } => "serverless_resource",
            Self::Unexpanded { kind: Unexpanded::Module, .. } => "stack_module",
            Self::LocalFile { .. } => "local_file",
            Self::BehindStandIn => "behind_stand_in",
            Self::MayBeRemoved => "may_be_removed",
            Self::MaskedParameter => "masked_parameter",
        }
    }

    pub(crate) fn sentence(&self, address: &str) -> String {
        match self {
            Self::TransformsEdited => {
                format!("{address} differs. Its macros are not run here, so any resource may change.")
            }
            Self::MacroInput { name } => {
                format!(
                    "{address} differs, and is an input of {name}. That is not run here, so what it changes is not seen."
                )
            }
            Self::Unexpanded { kind, action } => {
                let kind = match kind {
                    Unexpanded::NestedStack => "a nested stack",
                    Unexpanded::Serverless => "a SAM resource",
                    Unexpanded::Module => "a module",
                };
                let (edit, unseen) = match action {
                    Action::Create => ("is added", "what it creates"),
                    Action::Delete | Action::Forget => ("is removed", "what goes with it"),
                    _ => ("gets other inputs", "what changes in it"),
                };
                format!(
                    "{address} {edit}. It is {kind}, which is not expanded here, so {unseen} is not seen."
                )
            }
            Self::LocalFile { named, file } => {
                let difference = match named == file {
                    true => "which differs between the sides".to_owned(),
                    false => format!("and through it {file}, which differs between the sides"),
                };
                format!(
                    "{address} uses {named}, {difference}. Packaging uploads it anew, and what that changes is not seen."
                )
            }
            Self::BehindStandIn => format!(
                "{address} is edited in a way that shows only with other values than the stand-ins. Set the assumptions to see whether it changes."
            ),
            Self::MaskedParameter => format!(
                "{address} gets a value, and the deployed one is masked. If they differ, what uses it changes."
            ),
            Self::MayBeRemoved => format!(
                "{address} may be removed: whether it stays in the stack rests on a stand-in. Set the assumptions to see."
            ),
        }
    }
}
