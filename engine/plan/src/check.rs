use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::AssumptionId;

use crate::ResourceMode;

/// A place in [`crate::Plan::checks`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckId(pub u32);

/// A declaration that has conditions, and how they came out for each of its instances.
#[derive(Debug, Clone)]
pub struct Check {
    /// Without instance keys, such as `module.net.check.health`.
    pub address: EcoString,
    /// Such as `module.net`; empty in the root module.
    pub module: EcoString,
    pub name: EcoString,
    pub kind: CheckKind,
    pub status: CheckStatus,
    /// The number of conditions that it declares.
    pub conditions: usize,
    pub instances: Vec<CheckInstance>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CheckKind {
    Block,
    Resource { mode: ResourceMode, type_name: EcoString },
    Output,
    Variable,
}

#[derive(Debug, Clone)]
pub struct CheckInstance {
    pub address: EcoString,
    pub module: EcoString,
    pub status: CheckStatus,
    /// The message of each failed condition.
    pub problems: Vec<EcoString>,
    /// The stand-ins that kept a condition from being decided, or that it was decided on.
    pub assumptions: Vec<AssumptionId>,
}

/// Ordered so that the status of a group is the greatest of its members'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckStatus {
    Pass,
    Unknown,
    Fail,
    /// A condition could not be evaluated.
    Error,
}
