//! Finds the provider's type for each block, and records which providers the plan uses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::eco_format;
use planscope_address::{Resource, ResourceMode};
use planscope_config::address::ProviderSource;
use planscope_plan::ProviderUse;
use planscope_providers::{Catalog, Provider, ResourceType, TypeKind};
use planscope_syntax::Diagnostic;

pub(crate) struct ProviderTypes<'a> {
    catalog: &'a Catalog,
    used: RefCell<UsedProviders>,
}

pub(crate) type UsedProviders = BTreeMap<ProviderSource, Provider>;

impl<'a> ProviderTypes<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, used: RefCell::default() }
    }

    pub(crate) fn provider(&self, source: &ProviderSource) -> Provider {
        let mut used = self.used.borrow_mut();
        used.entry(source.clone()).or_insert_with(|| self.catalog.provider(&source.to_string())).clone()
    }

    /// The type of a stored object. It never fails, because the provider may have dropped the type since.
    pub(crate) fn of_object(&self, source: &ProviderSource, resource: &Resource) -> Arc<ResourceType> {
        let (kind, name) = (kind_of(resource.mode), &resource.type_name);
        self.provider(source)
            .resource_type(kind, name)
            .unwrap_or_else(|| ResourceType::schemaless(kind, name))
    }

    /// The type of a resource or action block. The error has no span.
    pub(crate) fn of_block(
        &self,
        source: &ProviderSource,
        address: &Resource,
    ) -> Result<Arc<ResourceType>, Diagnostic> {
        let (provider, kind, name) = (self.provider(source), kind_of(address.mode), &address.type_name);
        provider.resource_type(kind, name).ok_or_else(|| {
            let version = provider.version().map(|version| format!(" {version}")).unwrap_or_default();
            let detail = format!("The provider {}{version} has no {} \"{name}\".", source.name, noun(kind));
            let error = Diagnostic::error(format!("Unknown {}", noun(kind)), detail);
            let others = [
                (TypeKind::Resource, "a resource"),
                (TypeKind::DataSource, "a data"),
                (TypeKind::Ephemeral, "an ephemeral"),
            ];
            match others.iter().find(|(other, _)| provider.resource_type(*other, name).is_some()) {
                Some((_, block)) => error.with_hint(format!("Did you mean {block} block?")),
                None => error
                    .with_hint("Check the provider's documentation for its name.")
                    .suggesting(name, provider.type_names(kind)),
            }
        })
    }

    pub(crate) fn snapshot(&self) -> UsedProviders {
        self.used.borrow().clone()
    }

    pub(crate) fn restore(&self, snapshot: &UsedProviders) {
        self.used.replace(snapshot.clone());
    }

    pub(crate) fn used(&self) -> Vec<ProviderUse> {
        let describe = |(source, provider): (&ProviderSource, &Provider)| ProviderUse {
            source: eco_format!("{source}"),
            version: provider.version().map(Into::into),
            has_schema: provider.has_schemas(),
        };
        self.used.borrow().iter().map(describe).collect()
    }
}

pub(crate) fn kind_of(mode: ResourceMode) -> TypeKind {
    match mode {
        ResourceMode::Managed => TypeKind::Resource,
        ResourceMode::Action => TypeKind::Action,
        ResourceMode::Data => TypeKind::DataSource,
        ResourceMode::Ephemeral => TypeKind::Ephemeral,
    }
}

fn noun(kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Resource => "resource type",
        TypeKind::DataSource => "data source",
        TypeKind::Ephemeral => "ephemeral resource type",
        TypeKind::Action => "action type",
        TypeKind::Provider => "provider",
    }
}
