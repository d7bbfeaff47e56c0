//! What one plan keeps for the next, so that editing After does not compute the prior state again.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use ecow::EcoString;
use planscope_config::{Configuration, Input, InputOrigin, State};
use planscope_eval::Flavor;
use planscope_syntax::{Diagnostic, FileRead, Source};
use planscope_value::{Type, Value};

use crate::Options;
use crate::assumptions::Assumptions;
use crate::prior::PriorState;
use crate::types::ProviderTypes;
use crate::types::versions::VersionRequests;
use crate::walk::Evaluated;

/// The prior state of the last plan, kept so that an edit to After does not compute it again.
///
/// The cache notices changes to the options and to After by itself. Its owner must start a new one when the
/// files of the [`Prior`](crate::Prior) or the catalog change.
#[derive(Default)]
pub struct PriorCache {
    pub(super) simulated: Option<(CacheKey, SimulatedBefore)>,
    pub(super) state: Option<(Flavor, Rc<Result<State, Diagnostic>>)>,
    /// The flavor that the state file or Before's files point to.
    pub(super) prior_flavor: OnceCell<Option<Flavor>>,
}

/// Everything that a simulated apply depends on besides its files and the catalog.
#[derive(PartialEq)]
pub(super) struct CacheKey {
    options: Options,
    /// After's values for the required variables that Before has no value for.
    borrowed_inputs: Vec<(EcoString, Value, Type, InputOrigin)>,
    /// What After has fetched, which is confined in Before too.
    fetched: BTreeSet<String>,
    /// See [`ProviderTypes::choices`].
    versions: (VersionRequests, bool),
}

impl CacheKey {
    pub(super) fn new(
        options: &Options,
        before: &Configuration,
        after: &Configuration,
        types: &ProviderTypes,
    ) -> Self {
        let variables = &before.root().module.variables;
        let is_borrowed = |name: &EcoString| {
            variables.get(name).is_some_and(|variable| options.requires(variable))
                && !before.inputs.contains_key(name)
        };
        let borrowed = after.inputs.iter().filter(|(name, _)| is_borrowed(name));
        Self {
            options: Options { flavor: Some(after.flavor), ..options.for_before() },
            borrowed_inputs: borrowed
                .map(|(name, Input { value, origin })| (name.clone(), value.clone(), value.ty(), *origin))
                .collect(),
            fetched: after.fetched_names(),
            versions: types.choices(),
        }
    }
}

/// A simulated apply of Before, with everything that it adds to a run.
pub(super) struct SimulatedBefore {
    pub(super) state: PriorState,
    pub(super) evaluated: Rc<Evaluated>,
    pub(super) sources: Vec<Source>,
    pub(super) reads: Vec<FileRead>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) assumptions: Assumptions,
}
