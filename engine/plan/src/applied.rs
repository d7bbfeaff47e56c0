//! What matters only once a plan is applied.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

use crate::Check;

/// The result of a simulated apply. Whatever only a provider would know is a marked stand-in.
#[derive(Debug, Clone, Default)]
pub struct SimulatedApply {
    /// Objects and data sources, by address.
    pub values: BTreeMap<EcoString, Value>,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone)]
pub struct Provisioner {
    /// The [`crate::SourceBlock::header`] of its resource.
    pub resource: Span,
    /// Such as `local-exec`.
    pub kind: EcoString,
    /// `when = destroy`
    pub on_destroy: bool,
    /// `on_failure = continue`
    pub continues: bool,
    pub span: Span,
}
