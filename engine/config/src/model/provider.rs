//! Provider configurations, and how a reference leads to one.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_syntax::hcl::{Body, Expr};

use super::{Configuration, ModuleId, ModuleNode, Setting};
use crate::address::{AbsProvider, LocalProvider, ProviderSource};

/// A `provider` block.
#[derive(Debug, Clone)]
pub struct ProviderConfig {
    pub address: LocalProvider,
    pub source: ProviderSource,
    /// Only OpenTofu allows `for_each` here.
    pub for_each: Option<Expr>,
    /// The deprecated `version` argument.
    pub version: Option<EcoString>,
    pub body: Body,
    pub header: Span,
    pub span: Span,
}

impl ProviderConfig {
    /// Whether the block sets nothing. In a child module, an empty block only says that the caller passes the
    /// configuration in.
    pub fn is_empty(&self) -> bool {
        self.body.attributes.is_empty() && self.body.blocks.is_empty() && self.for_each.is_none()
    }
}

/// An entry of `required_providers`.
#[derive(Debug, Clone)]
pub struct RequiredProvider {
    pub source: ProviderSource,
    /// A constraint such as `~> 5.0`.
    pub version: Option<Setting<EcoString>>,
    pub configuration_aliases: Vec<LocalProvider>,
    pub span: Span,
}

/// The provider configuration that a block names, or that its type implies.
#[derive(Debug, Clone)]
pub struct ProviderRef {
    pub local: LocalProvider,
    pub source: ProviderSource,
    /// The key that picks an instance of a configuration with `for_each`.
    pub key: Option<Expr>,
    /// The span of the reference. `None` if the resource's type implies the provider.
    pub span: Option<Span>,
}

/// An entry of a module block's `providers`.
#[derive(Debug, Clone)]
pub struct PassedProvider {
    pub in_child: Setting<LocalProvider>,
    pub in_parent: ProviderRef,
}

/// The provider configuration that a [`ProviderRef`] leads to.
#[derive(Debug, Clone)]
pub struct ResolvedProvider<'a> {
    pub address: AbsProvider,
    /// The module that holds the configuration.
    pub module: ModuleId,
    /// The instance key, and the module in which it is written.
    pub key: Option<(ModuleId, &'a Expr)>,
}

impl Configuration {
    /// Follows a reference in `module` up through `providers` arguments and inheritance to its
    /// configuration. `None` if it names an alias that nothing provides, which loading reports.
    pub fn resolve_provider<'a>(
        &'a self,
        module: ModuleId,
        reference: &'a ProviderRef,
    ) -> Option<ResolvedProvider<'a>> {
        let mut node = &self[module];
        let mut wanted = reference;
        let mut key = reference.key.as_ref().map(|key| (module, key));
        loop {
            let config = node.module.provider_config(wanted);
            let caller = self.caller(node.id);
            let passed = self.passed_to(node, wanted).filter(|_| config.is_none_or(ProviderConfig::is_empty));
            match (caller, passed) {
                (Some((parent, _)), Some(passed)) => {
                    (node, wanted) = (parent, passed);
                    key = passed.key.as_ref().map(|key| (parent.id, key)).or(key);
                }
                _ if config.is_none() && wanted.local.alias.is_some() => return None,
                (Some((parent, _)), None) if config.is_none() => node = parent,
                _ => {
                    let (source, alias) = (wanted.source.clone(), wanted.local.alias.clone());
                    let address = AbsProvider { module: node.path.clone(), source, alias };
                    return Some(ResolvedProvider { address, module: node.id, key });
                }
            }
        }
    }

    /// The configuration that the caller of `node` passes in for `wanted`, as the caller names it.
    pub(crate) fn passed_to(&self, node: &ModuleNode, wanted: &ProviderRef) -> Option<&ProviderRef> {
        let (_, call) = self.caller(node.id)?;
        let passed = call.providers.iter().find(|passed| {
            let LocalProvider { name, alias } = &passed.in_child.value;
            *alias == wanted.local.alias && node.module.provider_source(name, self.flavor) == wanted.source
        });
        passed.map(|passed| &passed.in_parent)
    }
}
