//! The labels and sentences of the page in which the tools differ.

pub struct PageWords {
    /// The title of the middle pane on a narrow screen.
    pub plan_title: &'static str,
    /// The names of the two graphs in "How it is built".
    pub apply_graph: &'static str,
    pub plan_graph: &'static str,
    pub player: &'static str,
    pub attributes: &'static str,
    pub pack_versions: &'static str,
    /// The headings of the overview's lists of changes.
    pub created: &'static str,
    pub updated: &'static str,
    pub may_be_replaced: &'static str,
    pub deleted: &'static str,
    pub forgotten: &'static str,
    /// The switches that draw helper nodes. `None` for a kind that the front end lacks.
    pub variables: &'static str,
    pub locals: &'static str,
    pub providers: Option<&'static str>,
    /// The names of two kinds of assumption.
    pub assumed_variable: &'static str,
    pub assumed_object: &'static str,
    pub assumptions_intro: &'static str,
    /// The placeholder of the field for an assumption's value.
    pub value_syntax: &'static str,
    /// What the overview says that the plan was made against.
    pub without_before: &'static str,
    pub against_before: &'static str,
    pub how_to_select: &'static str,
    /// Precedes the first error in the banner over the graph.
    pub would_fail: &'static str,
    /// What an empty graph says if there are changes, but none to a resource.
    pub nothing_runs: &'static str,
    /// What an empty graph suggests if there are no changes.
    pub how_to_change: &'static str,
    /// What an empty graph suggests if there are no resources. `None` leaves that to `how_to_change`.
    pub how_to_add_resources: Option<&'static str>,
    /// What the player and "How it is built" say while there are errors.
    pub nothing_to_play: &'static str,
    pub no_apply_graph: &'static str,
    /// Describes a pass that changes nothing.
    pub idle_pass: &'static str,
    /// The name and the description of the JSON export.
    pub json_export: &'static str,
    pub json_export_about: &'static str,
}

pub(crate) const TERRAFORM: PageWords = PageWords {
    plan_title: "Plan",
    apply_graph: "Apply graph",
    plan_graph: "Plan graph",
    player: "Apply player",
    attributes: "Attributes",
    pack_versions: "Provider versions",
    created: "Created",
    updated: "Updated in place",
    may_be_replaced: "May be replaced",
    deleted: "Deleted",
    forgotten: "Forgotten",
    variables: "Variables",
    locals: "Locals",
    providers: Some("Providers"),
    assumed_variable: "Variable",
    assumed_object: "Existing object",
    assumptions_intro: "The real tool would look these up or ask for them. Each has a stand-in until you give it a value, written as in HCL.",
    value_syntax: "An HCL expression",
    without_before: "Planned from nothing: the Before side is empty.",
    against_before: "Planned against the Before configuration.",
    how_to_select: "Select a node, or click in a block, to see why.",
    would_fail: "This plan would fail.",
    nothing_runs: "This plan changes only the state or its outputs. The Changes tab lists them.",
    how_to_change: "Edit the After side to see what would happen.",
    how_to_add_resources: Some(
        "Add a `resource` block, or draw variables, locals and outputs from the View menu.",
    ),
    nothing_to_play: "There is nothing to apply until there is a plan without errors.",
    no_apply_graph: "There is no apply graph until the errors are fixed.",
    idle_pass: "This configuration gives it nothing to do.",
    json_export: "Plan JSON",
    json_export_about: "For policy tools. Holds sensitive values",
};

pub(crate) const CLOUDFORMATION: PageWords = PageWords {
    plan_title: "Change set",
    apply_graph: "Deploy order",
    plan_graph: "Dependencies",
    player: "Deployment player",
    attributes: "Properties",
    pack_versions: "Resource schemas",
    created: "Added",
    updated: "Modified in place",
    may_be_replaced: "Conditionally replaced",
    deleted: "Removed",
    forgotten: "Removed and retained",
    variables: "Parameters",
    locals: "Conditions and mappings",
    providers: None,
    assumed_variable: "Parameter",
    assumed_object: "Deployed stack",
    assumptions_intro: "AWS would look these up or ask for them. Each has a stand-in until you give it a value, as plain text or JSON.",
    value_syntax: "Text or JSON",
    without_before: "The change set of a new stack: the Before side is empty.",
    against_before: "The change set against the Before template.",
    how_to_select: "Select a resource to see why.",
    would_fail: "AWS would refuse this.",
    nothing_runs: "No resource is added, modified or removed. The Changes tab lists what else differs.",
    how_to_change: "Edit the After side, or set a parameter.",
    how_to_add_resources: None,
    nothing_to_play: "There is nothing to deploy until the errors are fixed.",
    no_apply_graph: "There is no deploy order until the errors are fixed.",
    idle_pass: "This template gives it nothing to do.",
    json_export: "Change set JSON",
    json_export_about: "As DescribeChangeSet has it",
};
