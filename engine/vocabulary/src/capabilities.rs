use serde::{Deserialize, Serialize};

/// What a plan can tell, and what can be done with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities {
    /// True if planscope worked the plan out from source files, and false if it read a real tool's output.
    pub is_planned_here: bool,
    /// False for a state or a graph, which say only what exists.
    pub lists_changes: bool,
    /// Whether a block with no entry in the plan has no instances. Most real tools' outputs leave out what is
    /// unchanged.
    pub lists_unchanged: bool,
    /// Whether two operations with no path between them can run at the same time.
    pub has_order: bool,
    /// Whether there is an order, or the timings of a real apply, for the player to follow.
    pub can_play: bool,
    /// Whether expressions can be evaluated, in the console and in a simulated apply.
    pub can_evaluate: bool,
    /// Whether options such as `-target` and `-replace` apply.
    pub has_plan_options: bool,
    /// Whether the user fills in a form of parameters.
    pub has_parameters: bool,
    /// Whether the tool can limit how many operations run at once.
    pub has_parallelism: bool,
    /// Whether a `moved` block can keep an object whose address changes.
    pub has_moved_blocks: bool,
    /// Whether a failure stops everything and undoes what was done. Otherwise independent work goes on.
    pub rolls_back: bool,
}

impl Capabilities {
    /// For a Terraform or OpenTofu configuration.
    pub const TERRAFORM: Self = Self {
        is_planned_here: true,
        lists_changes: true,
        lists_unchanged: true,
        has_order: true,
        can_play: true,
        can_evaluate: true,
        has_plan_options: true,
        has_parameters: false,
        has_parallelism: true,
        has_moved_blocks: true,
        rolls_back: false,
    };

    /// For a CloudFormation template.
    pub const CLOUDFORMATION: Self = Self {
        can_evaluate: false,
        has_plan_options: false,
        has_parameters: true,
        has_parallelism: false,
        has_moved_blocks: false,
        rolls_back: true,
        ..Self::TERRAFORM
    };
}

impl Default for Capabilities {
    fn default() -> Self {
        Self::TERRAFORM
    }
}
