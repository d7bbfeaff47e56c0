//! The table of words, with one row for each dialect.

use serde::{Deserialize, Serialize};

use crate::page::{self, PageWords};

/// How CloudFormation writes a value that is known only during the deployment.
pub const KNOWN_AFTER_APPLY: &str = "{{changeSet:KNOWN_AFTER_APPLY}}";

/// How CloudFormation writes the value of a `NoEcho` parameter.
pub const NO_ECHO_MASK: &str = "****";

/// Names a row of the table. A view carries this name, and the page looks the words up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    /// OpenTofu uses the same words.
    #[default]
    Terraform,
    CloudFormation,
}

impl Dialect {
    pub const fn words(self) -> &'static Vocabulary {
        match self {
            Self::Terraform => &TERRAFORM,
            Self::CloudFormation => &CLOUDFORMATION,
        }
    }
}

/// The words in which the tools differ.
pub struct Vocabulary {
    pub plan: &'static str,
    /// The title of the graph of operations.
    pub apply_order: &'static str,
    /// The title of the list of outputs.
    pub outputs: &'static str,
    pub instance: &'static str,
    pub variable: &'static str,
    pub local: &'static str,
    /// The node that holds one phase of an apply back until another is done.
    pub gate: &'static str,
    pub create: Verb,
    pub update: Verb,
    /// The action on a resource that leaves the configuration.
    pub delete: Verb,
    /// The operation that ends an object, whether for a deletion or for a replacement.
    pub destroy: Verb,
    pub forget: Verb,
    pub may_replace: &'static str,
    /// What a legend says of the arrows between removals.
    pub removal_order: &'static str,
    /// A sentence on why the order of declarations is given for an address that has no operation.
    pub idle_order: fn(address: &str) -> String,
    /// Whether values are written as HCL. Otherwise they are written as in a template.
    pub writes_hcl: bool,
    /// What stands between a name and its value in a diff.
    pub assignment: &'static str,
    /// What the page shows for an unknown value, and what text and reports write for it.
    pub unknown_label: &'static str,
    pub unknown_value: &'static str,
    /// What the page and reports call a sensitive value, and what the command line's diff writes for it.
    pub sensitive_label: &'static str,
    pub sensitive_value: &'static str,
    pub quiz: QuizWords,
    pub page: PageWords,
}

/// The forms of a verb, such as "create", "creating" and "created".
#[derive(Clone, Copy)]
pub struct Verb {
    pub base: &'static str,
    pub gerund: &'static str,
    pub participle: &'static str,
}

impl Verb {
    pub const fn new(base: &'static str, gerund: &'static str, participle: &'static str) -> Self {
        Self { base, gerund, participle }
    }
}

/// The wording of a lesson's questions and answers.
pub struct QuizWords {
    /// Each action's name in a lesson file, and the phrase that completes "It is …".
    pub actions: &'static [(&'static str, &'static str)],
    /// The subject and verb of a sentence that counts no instances.
    pub none_are: &'static str,
    /// The two answers to "When is it known?".
    pub known_in_plan: &'static str,
    pub known_in_apply: &'static str,
    /// A sentence on when an attribute is known. The attribute is empty for a data source as a whole.
    pub known_answer: fn(address: &str, attribute: &str, is_in_plan: bool) -> String,
    pub rounds_question: fn(parallelism: &str) -> String,
    /// `rounds` includes its noun, as in "3 rounds".
    pub rounds_answer: fn(parallelism: &str, rounds: &str) -> String,
}

static TERRAFORM: Vocabulary = Vocabulary {
    plan: "plan",
    apply_order: "Apply order",
    outputs: "Outputs",
    instance: "instance",
    variable: "variable",
    local: "local value",
    gate: "check gate",
    create: Verb::new("create", "creating", "created"),
    update: Verb::new("update", "updating", "updated"),
    delete: Verb::new("delete", "deleting", "deleted"),
    destroy: Verb::new("destroy", "destroying", "destroyed"),
    forget: Verb::new("forget", "forgetting", "forgotten"),
    may_replace: "update, may replace",
    removal_order: "order of destroying",
    idle_order: |it| {
        format!("`{it}` has nothing to do during the apply, so this is the order while planning.")
    },
    writes_hcl: true,
    assignment: " = ",
    unknown_label: "known after apply",
    unknown_value: "(known after apply)",
    sensitive_label: "sensitive value",
    sensitive_value: "(sensitive value)",
    page: page::TERRAFORM,
    quiz: QuizWords {
        actions: &[
            ("none", "left as it is"),
            ("create", "created"),
            ("update", "updated in place"),
            ("replace", "replaced"),
            ("delete", "destroyed"),
            ("move", "moved"),
            ("import", "imported"),
            ("forget", "forgotten"),
            ("read", "read during the apply"),
        ],
        none_are: "Nothing is",
        known_in_plan: "While planning",
        known_in_apply: "Only during the apply",
        known_answer: |address, attribute, is_in_plan| {
            let when = if is_in_plan { "while planning" } else { "only during the apply" };
            match attribute {
                "" => format!("`{address}` is read {when}."),
                _ => format!("The `{attribute}` of `{address}` is known {when}."),
            }
        },
        rounds_question: |parallelism| {
            format!("With {parallelism} at a time, how many rounds does the apply take?")
        },
        rounds_answer: |parallelism, rounds| {
            format!("With {parallelism} at a time, the apply takes {rounds}.")
        },
    },
};

static CLOUDFORMATION: Vocabulary = Vocabulary {
    plan: "change set",
    apply_order: "Deploy order",
    outputs: "Outputs and other sections",
    instance: "resource",
    variable: "parameter",
    local: "condition or mapping",
    gate: "clean-up phase",
    create: Verb::new("add", "adding", "added"),
    update: Verb::new("modify", "modifying", "modified"),
    delete: Verb::new("remove", "removing", "removed"),
    destroy: Verb::new("delete", "deleting", "deleted"),
    forget: Verb::new("retain", "retaining", "retained"),
    may_replace: "modify, may replace",
    removal_order: "order of removing",
    idle_order: |it| {
        format!("This deployment does nothing to `{it}`, so this is only what the template says.")
    },
    writes_hcl: false,
    assignment: ": ",
    unknown_label: KNOWN_AFTER_APPLY,
    unknown_value: KNOWN_AFTER_APPLY,
    sensitive_label: "NoEcho",
    sensitive_value: "**** (NoEcho)",
    page: page::CLOUDFORMATION,
    quiz: QuizWords {
        actions: &[
            ("none", "left as it is"),
            ("create", "added"),
            ("update", "modified in place"),
            ("replace", "replaced"),
            ("delete", "removed and deleted"),
            ("forget", "removed but retained"),
        ],
        none_are: "0 resources are",
        known_in_plan: "In the change set",
        known_in_apply: "Only during the deployment",
        known_answer: |address, attribute, is_in_plan| match is_in_plan {
            true => format!("The change set has the `{attribute}` of `{address}`."),
            false => format!("The `{attribute}` of `{address}` is known only during the deployment."),
        },
        rounds_question: |_| "How many rounds does the deployment take?".to_owned(),
        rounds_answer: |_, rounds| format!("The deployment takes {rounds}."),
    },
};
