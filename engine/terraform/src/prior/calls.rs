//! What Before passed to remote modules, kept so that After's calls can be compared with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use planscope_address::ModuleInstance;
use planscope_config::Configuration;
use planscope_syntax::Span;
use planscope_value::Value;

use super::moves::moved_modules;

/// One instance of a call of a remote module.
#[derive(Clone)]
pub(crate) struct RemoteCall {
    /// The call's arguments, along with its `source`, `version` and `providers`. No variable may have those
    /// three names.
    pub(crate) inputs: Value,
    pub(crate) arguments: Arc<[(EcoString, Span)]>,
    pub(crate) outputs: Value,
    /// Whether the user gave the outputs.
    pub(crate) is_given: bool,
    pub(crate) is_closed: bool,
    pub(crate) header: Span,
}

/// Before's calls, keyed by the address that each has after the moves. Each comes with its address in Before.
#[derive(Clone, Default)]
pub(crate) struct PriorCalls(pub(crate) BTreeMap<ModuleInstance, (ModuleInstance, RemoteCall)>);

impl PriorCalls {
    pub(crate) fn new(before: &BTreeMap<ModuleInstance, RemoteCall>, after: &Configuration) -> Self {
        let destinations = moved_modules(after, before.keys());
        let mut calls = BTreeMap::new();
        for ((address, call), destination) in before.iter().zip(destinations) {
            // Nothing moves to an address that is taken.
            let is_taken = before.contains_key(&destination) || calls.contains_key(&destination);
            let key = if is_taken { address.clone() } else { destination };
            calls.insert(key, (address.clone(), call.clone()));
        }
        Self(calls)
    }
}
