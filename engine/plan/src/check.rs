use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::AssumptionId;

use crate::{Address, Item};

/// An index into [`crate::Plan::checks`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckId(pub u32);

/// A declaration that has conditions, and how they came out for each of its instances.
#[derive(Debug, Clone)]
pub struct Check {
    /// Without instance keys, such as `module.net.check.health`.
    pub address: Address,
    pub status: CheckStatus,
    /// The number of conditions that it declares.
    pub conditions: usize,
    pub instances: Vec<CheckInstance>,
    pub span: Span,
}

impl Check {
    /// Whether it is a `check` block, and not the conditions of a resource, an output or a variable.
    pub fn is_block(&self) -> bool {
        !matches!(self.address.item(), Item::Resource(_) | Item::Output(_) | Item::Variable(_))
    }
}

#[derive(Debug, Clone)]
pub struct CheckInstance {
    pub address: Address,
    pub status: CheckStatus,
    /// The message of each failed condition.
    pub problems: Vec<EcoString>,
    /// The stand-ins that kept a condition from being decided, or that it was decided on.
    pub assumptions: Vec<AssumptionId>,
}

/// A later status is worse, so the status of a group is the greatest among its members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckStatus {
    Pass,
    Unknown,
    Fail,
    /// A condition could not be evaluated.
    Error,
}
