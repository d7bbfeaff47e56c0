use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

use crate::{Address, DiffEntry, OnFailure, TriggerEvent, diff_of_arguments};

/// An index into [`crate::Plan::invocations`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InvocationId(pub u32);

/// One planned run of a Terraform `action` block.
#[derive(Debug, Clone)]
pub struct Invocation {
    pub action: Address,
    pub provider: EcoString,
    pub config: Value,
    /// `None` when it was asked for by `--invoke`.
    pub trigger: Option<LifecycleTrigger>,
    pub span: Span,
}

impl Invocation {
    /// The arguments that are set in its `config` block, all unchanged.
    pub fn arguments(&self) -> Vec<DiffEntry> {
        diff_of_arguments(&self.config, &self.config)
    }
}

#[derive(Debug, Clone)]
pub struct LifecycleTrigger {
    pub resource: Address,
    pub event: TriggerEvent,
    /// Which `action_trigger` block of the resource, from 0.
    pub block_index: usize,
    /// Which entry of that block's `actions`, from 0.
    pub list_index: usize,
    pub on_failure: OnFailure,
}
