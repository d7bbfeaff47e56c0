//! What a diff spells differently for a configuration and for a template.

use planscope_plan::{KNOWN_AFTER_APPLY, Plan};

pub(super) struct Notation {
    /// What follows a name at once, and what follows the padding after that.
    pub(super) assigns: (&'static str, &'static str),
    /// Whether a removal is written as a change to null.
    pub(super) has_null: bool,
    pub(super) unknown: &'static str,
    pub(super) masked: &'static str,
    /// What opens and closes a string that holds JSON, and one of several lines.
    pub(super) json: (&'static str, &'static str),
    pub(super) lines: (&'static str, &'static str),
    /// What the parts of an object and of a list are called.
    pub(super) attribute: &'static str,
    pub(super) element: &'static str,
}

const HCL: Notation = Notation {
    assigns: ("", " = "),
    has_null: true,
    unknown: "(known after apply)",
    masked: "(sensitive value)",
    json: ("jsonencode(", ")"),
    lines: ("<<-EOT", "EOT"),
    attribute: "attribute",
    element: "element",
};

const TEMPLATE: Notation = Notation {
    assigns: (":", " "),
    has_null: false,
    unknown: KNOWN_AFTER_APPLY,
    masked: "**** (NoEcho)",
    json: ("JSON text (", ")"),
    lines: ("\"\"\"", "\"\"\""),
    attribute: "value",
    element: "item",
};

impl Notation {
    pub(super) fn of(plan: &Plan) -> &'static Self {
        if plan.stack().is_some() { &TEMPLATE } else { &HCL }
    }
}
