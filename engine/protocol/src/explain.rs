//! Questions about a plan, and their answers.

use serde::{Deserialize, Serialize};

use crate::{Reason, Severity, Side, SourceRange};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExplainQuery {
    Unknown(UnknownRef),
    /// Asks whether one of two nodes waits for the other. Both are names that [`crate::Query::Details`] takes.
    Order {
        one: String,
        other: String,
    },
    /// Asks for the value of an expression in a module instance. The root module's address is empty.
    Evaluate {
        module: String,
        expression: String,
    },
    /// The module instances that [`ExplainQuery::Evaluate`] takes, other than the root.
    Modules,
    /// Asks for the value of the expression under the pointer. `offset` counts as [`SourceRange::start`] does.
    Hover {
        side: Side,
        path: String,
        offset: u32,
    },
}

/// Identifies one unknown value of a diff.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownRef {
    /// The address of the instance or output that holds it.
    pub address: String,
    /// The top-level attribute that holds it. An output has none.
    pub attribute: Option<String>,
    /// The address and the attribute that it waits for.
    pub origin: (String, String),
}

/// The answer to an [`ExplainQuery`]. Parts that do not apply are empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExplainReply {
    pub explanations: Vec<Explanation>,
    pub values: Vec<Evaluation>,
    /// The expression that the values are of.
    pub place: Option<SourceRange>,
    /// Prose: why there is no value, or how many more there are.
    pub remark: Option<String>,
    /// The module instances. A large plan lists only the first.
    pub modules: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// Prose.
    pub question: String,
    /// The sentences of the answer, in order.
    pub steps: Vec<Reason>,
    /// What the user could do about it.
    pub advice: Vec<Reason>,
    /// The text of each `moved` block to add to the root module.
    pub moved_blocks: Vec<String>,
    /// `Error` if it explains what stops the plan, and `Warning` if it explains what may be unintended.
    pub severity: Option<Severity>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The instance that has this value. Empty if that does not matter.
    pub instance: String,
    /// HCL, with secrets masked.
    pub text: String,
    /// Prose: what it waits for, and the stand-ins that it rests on.
    pub notes: Vec<String>,
}
