//! The front end that made a plan. This is the one place that tells front ends apart for the layers above.

use planscope_vocabulary::{Capabilities, Dialect};
use planscope_workspace::Flavor;

use crate::{ImportedFile, Plan, Stack, Tool};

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
}

impl Plan {
    /// The real tool's output that the plan was read from. `None` if planscope worked the plan out itself.
    pub fn imported(&self) -> Option<&ImportedFile> {
        match &self.front_end {
            FrontEnd::ImportedTerraform(_, file) | FrontEnd::ImportedChangeSet(_, file) => Some(file),
            FrontEnd::Terraform(_) | FrontEnd::CloudFormation(_) => None,
        }
    }

    /// The data that only a CloudFormation change set has, whether it was planned here or imported.
    pub fn stack(&self) -> Option<&Stack> {
        match &self.front_end {
            FrontEnd::CloudFormation(stack) | FrontEnd::ImportedChangeSet(stack, _) => Some(stack),
            FrontEnd::Terraform(_) | FrontEnd::ImportedTerraform(..) => None,
        }
    }

    pub fn tool(&self) -> Tool {
        match &self.front_end {
            FrontEnd::Terraform(flavor) | FrontEnd::ImportedTerraform(flavor, _) => match flavor {
                Flavor::OpenTofu => Tool::OpenTofu,
                Flavor::Terraform => Tool::Terraform,
            },
            FrontEnd::CloudFormation(_) | FrontEnd::ImportedChangeSet(..) => Tool::CloudFormation,
        }
    }

    /// The default flavor if the plan is a change set.
    pub fn flavor(&self) -> Flavor {
        if self.tool() == Tool::Terraform { Flavor::Terraform } else { Flavor::OpenTofu }
    }

    pub fn dialect(&self) -> Dialect {
        match &self.front_end {
            FrontEnd::Terraform(_) | FrontEnd::ImportedTerraform(..) => Dialect::Terraform,
            FrontEnd::CloudFormation(_) | FrontEnd::ImportedChangeSet(..) => Dialect::CloudFormation,
        }
    }

    pub fn capabilities(&self) -> Capabilities {
        let (planned, file) = match &self.front_end {
            FrontEnd::Terraform(_) => return Capabilities::TERRAFORM,
            FrontEnd::CloudFormation(_) => return Capabilities::CLOUDFORMATION,
            FrontEnd::ImportedTerraform(_, file) => (Capabilities::TERRAFORM, file),
            FrontEnd::ImportedChangeSet(_, file) => (Capabilities::CLOUDFORMATION, file),
        };
        let (lists_changes, has_order) = (file.lists_changes(), file.has_order());
        Capabilities {
            is_planned_here: false,
            lists_changes,
            lists_unchanged: file.lists_unchanged(),
            has_order,
            can_play: file.replay.is_some() || (lists_changes && has_order && !self.has_errors()),
            can_evaluate: false,
            has_plan_options: false,
            has_parameters: false,
            ..planned
        }
    }
}
