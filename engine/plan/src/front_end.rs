//! What the rest of planscope asks about the front end that made a plan.

use planscope_vocabulary::{Capabilities, Dialect};

use crate::{Plan, Tool};

impl Plan {
    pub fn dialect(&self) -> Dialect {
        if self.tool == Tool::CloudFormation { Dialect::CloudFormation } else { Dialect::Terraform }
    }

    pub fn capabilities(&self) -> Capabilities {
        let planned = if self.tool == Tool::CloudFormation {
            Capabilities::CLOUDFORMATION
        } else {
            Capabilities::TERRAFORM
        };
        let Some(imported) = &self.imported else { return planned };
        let (lists_changes, has_order) = (imported.lists_changes(), imported.has_order());
        Capabilities {
            is_planned_here: false,
            lists_changes,
            lists_unchanged: imported.lists_unchanged(),
            has_order,
            can_play: imported.replay.is_some() || (lists_changes && has_order && !self.has_errors()),
            can_evaluate: false,
            has_plan_options: false,
            has_parameters: false,
            ..planned
        }
    }
}
