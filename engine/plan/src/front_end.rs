//! The front end that made a plan. This is the one place that tells front ends apart for the layers above.

use planscope_vocabulary::{Capabilities, Dialect};
use planscope_workspace::Flavor;

use crate::{ImportedFile, Stack, Tool};

/// Which front end made a plan, with the data that only it has.
#[derive(Debug, Clone)]
pub enum FrontEnd {
    Terraform(Flavor),
    CloudFormation(Stack),
    /// A plan, log, state or graph that the real tool wrote.
    ImportedTerraform(Flavor, ImportedFile),
    /// A change set that AWS wrote.
    ImportedChangeSet(Stack, ImportedFile),
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self::Terraform(Flavor::default())
    }
}

impl FrontEnd {
    /// The same tool's front end, for a plan that was read from `file`.
    pub fn read_from(self, file: ImportedFile) -> Self {
        match self {
            Self::Terraform(flavor) | Self::ImportedTerraform(flavor, _) => {
                Self::ImportedTerraform(flavor, file)
            }
            Self::CloudFormation(stack) | Self::ImportedChangeSet(stack, _) => {
                Self::ImportedChangeSet(stack, file)
            }
        }
    }

    pub fn imported_mut(&mut self) -> Option<&mut ImportedFile> {
        match self {
            Self::ImportedTerraform(_, file) | Self::ImportedChangeSet(_, file) => Some(file),
            Self::Terraform(_) | Self::CloudFormation(_) => None,
        }
    }

    pub(crate) fn imported(&self) -> Option<&ImportedFile> {
        match self {
            Self::ImportedTerraform(_, file) | Self::ImportedChangeSet(_, file) => Some(file),
            Self::Terraform(_) | Self::CloudFormation(_) => None,
        }
    }

    pub(crate) fn stack(&self) -> Option<&Stack> {
        match self {
            Self::CloudFormation(stack) | Self::ImportedChangeSet(stack, _) => Some(stack),
            Self::Terraform(_) | Self::ImportedTerraform(..) => None,
        }
    }

    pub(crate) fn tool(&self) -> Tool {
        match self {
            Self::Terraform(flavor) | Self::ImportedTerraform(flavor, _) => match flavor {
                Flavor::OpenTofu => Tool::OpenTofu,
                Flavor::Terraform => Tool::Terraform,
            },
            Self::CloudFormation(_) | Self::ImportedChangeSet(..) => Tool::CloudFormation,
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self {
            Self::Terraform(_) | Self::ImportedTerraform(..) => Dialect::Terraform,
            Self::CloudFormation(_) | Self::ImportedChangeSet(..) => Dialect::CloudFormation,
        }
    }

    /// `has_errors` is called only for an imported file, which has nothing to play if the real run failed.
    pub(crate) fn capabilities(&self, has_errors: impl FnOnce() -> bool) -> Capabilities {
        let (planned, file) = match self {
            Self::Terraform(_) => return Capabilities::TERRAFORM,
            Self::CloudFormation(_) => return Capabilities::CLOUDFORMATION,
            Self::ImportedTerraform(_, file) => (Capabilities::TERRAFORM, file),
            Self::ImportedChangeSet(_, file) => (Capabilities::CLOUDFORMATION, file),
        };
        let (lists_changes, has_order) = (file.lists_changes(), file.has_order());
        Capabilities {
            is_planned_here: false,
            lists_changes,
            lists_unchanged: file.lists_unchanged(),
            has_order,
            can_play: file.replay.is_some() || (lists_changes && has_order && !has_errors()),
            can_evaluate: false,
            has_plan_options: false,
            has_parameters: false,
            ..planned
        }
    }
}
