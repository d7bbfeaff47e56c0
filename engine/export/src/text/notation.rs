//! The notation in which the diffs of a configuration and of a template differ.

use planscope_plan::{Dialect, Plan};

pub(super) struct Notation {
    /// The text right after a name, and the text after the padding that aligns the values.
    pub(super) assigns: (&'static str, &'static str),
    /// Whether a removal is written as a change to null.
    pub(super) has_null: bool,
    /// What opens and closes a string that holds JSON, and one of several lines.
    pub(super) json: (&'static str, &'static str),
    pub(super) lines: (&'static str, &'static str),
    /// What the parts of an object and of a list are called.
    pub(super) attribute: &'static str,
    pub(super) element: &'static str,
    /// How to write the file for `--assume`.
    pub(super) how_to_assume: &'static str,
}

const HCL: Notation = Notation {
    assigns: ("", " = "),
    has_null: true,
    json: ("jsonencode(", ")"),
    lines: ("<<-EOT", "EOT"),
    attribute: "attribute",
    element: "element",
    how_to_assume: "To set one, put a line of \"key\" = value in a file, and pass it with --assume=FILE.",
};

const TEMPLATE: Notation = Notation {
    assigns: (":", " "),
    has_null: false,
    json: ("JSON text (", ")"),
    lines: ("\"\"\"", "\"\"\""),
    attribute: "value",
    element: "item",
    how_to_assume: "To set one, put its key and value in a JSON object, and pass that with --assume=FILE.",
};

impl Notation {
    pub(super) fn of(plan: &Plan) -> &'static Self {
        match plan.dialect() {
            Dialect::Terraform => &HCL,
            Dialect::CloudFormation => &TEMPLATE,
        }
    }
}
