//! Questions about a plan, and their answers.

use serde::{Deserialize, Serialize};

use crate::{Reason, Severity, Side, SourceRange};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExplainQuery {
    Unknown(UnknownRef),
    /// Both are names that [`crate::Query::Details`] takes.
    Order {
        one: String,
        other: String,
    },
    /// An expression in a module instance. The root's address is empty.
    Evaluate {
        module: String,
        expression: String,
    },
    /// The module instances that [`ExplainQuery::Evaluate`] takes, other than the root.
    Modules,
    /// `offset` counts as [`SourceRange::start`] does.
    Hover {
        side: Side,
        path: String,
        offset: u32,
    },
}

/// Tells one unknown of a diff from the others.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownRef {
    /// Of an instance or an output.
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
    /// A large plan lists only the first.
    pub modules: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// Prose.
    pub question: String,
    /// To be read in order.
    pub steps: Vec<Reason>,
    /// What the user could do about it.
    pub advice: Vec<Reason>,
    /// Blocks to add to the root module.
    pub fix: Option<String>,
    /// An error if it is about what stops the plan, and a warning if about what may be unintended.
    pub severity: Option<Severity>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The instance that it holds for, if that matters.
    pub instance: String,
    /// HCL, with secrets masked.
    pub text: String,
    /// Prose: what it waits for, and the stand-ins that it rests on.
    pub notes: Vec<String>,
}
