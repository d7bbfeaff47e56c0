//! A module, and its `module` and `check` blocks.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_address::{self as address, Reference};
use planscope_eval::Flavor;
use planscope_syntax::hcl::{Attribute, Block, Expr};
use planscope_syntax::{FileId, Span};

use super::{
    Action, Condition, Import, Local, Moved, Output, PassedProvider, ProviderConfig, ProviderRef, Removed,
    Repetition, RequiredProvider, Resource, Variable,
};
use crate::address::{LocalProvider, ProviderSource};

/// The declarations of one folder, with its override files applied.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// The module's files. Loading a folder that has none is not an error.
    pub files: Vec<FileId>,
    pub variables: BTreeMap<EcoString, Variable>,
    pub locals: BTreeMap<EcoString, Local>,
    pub outputs: BTreeMap<EcoString, Output>,
    /// The managed, data and ephemeral resources, including the data sources nested in checks.
    pub resources: BTreeMap<address::Resource, Resource>,
    pub calls: BTreeMap<EcoString, ModuleCall>,
    pub providers: BTreeMap<LocalProvider, ProviderConfig>,
    /// The entries of `required_providers`, by local name.
    pub required_providers: BTreeMap<EcoString, RequiredProvider>,
    /// The `backend`, `cloud` or `state_store` block.
    pub backend: Option<Block>,
    pub checks: BTreeMap<EcoString, Check>,
    pub actions: BTreeMap<address::Resource, Action>,
    pub moved: Vec<Moved>,
    pub imports: Vec<Import>,
    pub removed: Vec<Removed>,
}

impl Module {
    /// The block in this module that configures the same provider under the same alias.
    pub(crate) fn provider_config(&self, wanted: &ProviderRef) -> Option<&ProviderConfig> {
        self.providers
            .values()
            .find(|config| config.source == wanted.source && config.address.alias == wanted.local.alias)
    }

    /// The provider configuration that each resource, action and `import` block uses.
    pub fn used_providers(&self) -> impl Iterator<Item = &ProviderRef> {
        (self.resources.values().map(|resource| &resource.provider))
            .chain(self.actions.values().map(|action| &action.provider))
            .chain(self.imports.iter().map(|import| &import.provider))
    }

    /// The provider that a local name such as `aws` means in this module.
    pub fn provider_source(&self, local_name: &str, flavor: Flavor) -> ProviderSource {
        match self.required_providers.get(local_name) {
            Some(required) => required.source.clone(),
            None => ProviderSource::implied(local_name, flavor),
        }
    }
}

/// A `module` block. What it leads to is in [`ModuleNode::callees`](super::ModuleNode::callees).
#[derive(Debug, Clone)]
pub struct ModuleCall {
    pub name: EcoString,
    /// `None` only after an error.
    pub source: Option<Expr>,
    pub version: Option<Expr>,
    /// The values for the child's variables.
    pub arguments: BTreeMap<EcoString, Attribute>,
    pub repetition: Repetition,
    pub depends_on: Vec<Reference>,
    pub providers: Vec<PassedProvider>,
    pub header: Span,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub name: EcoString,
    /// The nested data source, which is in [`Module::resources`].
    pub data: Option<address::Resource>,
    pub asserts: Vec<Condition>,
    pub header: Span,
    pub span: Span,
}
