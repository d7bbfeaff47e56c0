//! Chooses the version of each provider for one side, finds its type for each block, and records what was used.

pub(crate) mod versions;
mod written_for;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use planscope_address::{Resource, ResourceMode};
use planscope_config::address::ProviderSource;
use planscope_config::{self as config, Configuration, State};
use planscope_eval::Flavor;
use planscope_plan::ProviderUse;
use planscope_providers::manifest::{Fit, VersionRequest};
use planscope_providers::{Catalog, Provider, ResourceType, TypeKind};
use planscope_syntax::{Diagnostic, Side};
use planscope_value::Value;

use versions::VersionRequests;
use written_for::OlderFit;

const DATA: &str = "terraform_data";

#[derive(Clone, Default)]
pub(crate) struct ProviderTypes {
    catalog: Catalog,
    requests: VersionRequests,
    /// For Before, what After asks for.
    later_requests: Option<VersionRequests>,
    /// Whether a `terraform_data` has the `store` block of Terraform 1.16. Only then do its objects get that attribute.
    uses_store: Cell<bool>,
    used: RefCell<BTreeMap<ProviderSource, UsedProvider>>,
}

#[derive(Clone)]
struct UsedProvider {
    provider: Provider,
    is_from_state: bool,
    type_names: BTreeSet<EcoString>,
}

impl ProviderTypes {
    pub(crate) fn new(catalog: &Catalog, configuration: &Configuration) -> Self {
        let mut resources = configuration.modules.iter().flat_map(|node| node.module.resources.values());
        let has_store = |it: &config::Resource| {
            it.address.type_name == DATA && it.body.blocks_of("store").next().is_some()
        };
        let uses_store = Cell::new(configuration.flavor == Flavor::Terraform && resources.any(has_store));
        Self {
            catalog: catalog.clone(),
            requests: VersionRequests::of(configuration),
            uses_store,
            ..Self::default()
        }
    }

    /// The types for the Before side of the same plan.
    pub(crate) fn for_before(&self, before: &Configuration) -> Self {
        let mut own = Self::new(&self.catalog, before);
        own.follow_names(before, Side::Before);
        own.uses_store.set(own.uses_store.get() || self.uses_store.get());
        Self { later_requests: Some(self.requests.clone()), ..own }
    }

    /// Rules out the major versions that would refuse the configuration's names, if an earlier one is allowed and
    /// accepts them. Returns a warning for each such provider. Before was applied, so any version may have run, while
    /// After must have a constraint that suggests the earlier one.
    pub(crate) fn follow_names(&mut self, configuration: &Configuration, side: Side) -> Vec<Diagnostic> {
        let older_fit = |source: &ProviderSource| {
            let request = Some(self.requests.get(source))
                .filter(|it| side == Side::Before || !it.clauses.is_empty())?;
            Some((source.clone(), OlderFit::find(configuration, source, &self.candidates(source, request))?))
        };
        let found = self.requests.sources().filter_map(older_fit).collect_vec();
        found.iter().for_each(|(source, older)| self.requests.limit(source, &older.provider));
        found.iter().map(|(source, older)| older.warning(source)).collect()
    }

    /// Makes room for a `store` block that only the prior objects have.
    pub(crate) fn follow_stores<'v>(&self, mut objects: impl Iterator<Item = (&'v Resource, &'v Value)>) {
        if objects.any(|(resource, it)| resource.type_name == DATA && it.get("store").is_some()) {
            self.uses_store.set(true);
        }
    }

    /// All that [`Self::for_before`] takes from this side.
    pub(crate) fn choices(&self) -> (VersionRequests, bool) {
        (self.requests.clone(), self.uses_store.get())
    }

    /// Where the configuration leaves the major version open, chooses the one that wrote the state.
    pub(crate) fn follow_state(&self, state: &State) {
        let objects = state
            .resources
            .iter()
            .flat_map(|it| it.objects.iter().map(|object| (&it.address.resource, &object.attributes)));
        self.follow_stores(objects);
        for (source, resources) in state.resources.iter().into_group_map_by(|it| &it.provider.source) {
            let candidates = self.candidates(source, self.requests.get(source));
            if let Some(older) = versions::older_writer(candidates, &resources) {
                let used =
                    UsedProvider { provider: older.inferred(), is_from_state: true, type_names: [].into() };
                // The state may name the other tool's registry.
                let names = self.requests.sources().filter(|it| it.is_same_provider(source)).chain([source]);
                self.used.borrow_mut().extend(names.map(|name| (name.clone(), used.clone())));
            }
        }
    }

    /// Settles the provider for the objects that `before` made. If that is another version, returns its fit.
    pub(crate) fn take_over(&self, source: &ProviderSource, before: &Self) -> Option<Fit> {
        let old = before.provider(source);
        let is_named = self.requests.sources().any(|it| it.is_same_provider(source));
        self.with_used(source, |used| {
            // A provider that this side no longer names has only objects to destroy.
            if !is_named {
                used.provider = old.clone();
            }
            (used.provider.version() != old.version()).then(|| used.provider.fit())
        })
    }

    /// Whether neither a lock file nor a constraint says which major version runs.
    pub(crate) fn is_major_open(&self, source: &ProviderSource) -> bool {
        let request = self.requests.get(source);
        request.locked_in_force().is_none() && versions::is_open_ended(&request)
    }

    pub(crate) fn provider(&self, source: &ProviderSource) -> Provider {
        self.with_used(source, |used| used.provider.clone())
    }

    pub(crate) fn fit(&self, source: &ProviderSource) -> Fit {
        self.with_used(source, |used| used.provider.fit())
    }

    fn with_used<T>(&self, source: &ProviderSource, read: impl FnOnce(&mut UsedProvider) -> T) -> T {
        let choose =
            || UsedProvider { provider: self.choose(source), is_from_state: false, type_names: [].into() };
        read(self.used.borrow_mut().entry(source.clone()).or_insert_with(choose))
    }

    /// The newest version that is allowed. Before is not given a later major version than After, if it allows
    /// another: it was applied earlier, and its lock file may just not be committed.
    fn choose(&self, source: &ProviderSource) -> Provider {
        if self.uses_store.get() && source.namespace == "builtin" {
            return Provider::builtin(true);
        }
        let later = self.later_requests.as_ref().map(|requests| requests.get(source));
        let mut own = self.requests.get(source);
        own.locked = own.locked.or_else(|| later.as_ref()?.locked_in_force().map(Into::into));
        let ceiling = later.and_then(|later| self.candidates(source, later).first()?.major());
        let is_old_enough =
            |provider: &Provider| ceiling.is_none_or(|ceiling| provider.major() <= Some(ceiling));
        self.candidates(source, own).into_iter().find_or_last(is_old_enough).unwrap_or_default()
    }

    fn candidates(&self, source: &ProviderSource, request: VersionRequest) -> Vec<Provider> {
        self.catalog.candidates(&source.to_string(), &request)
    }

    fn provider_of(&self, source: &ProviderSource, resource: &Resource) -> Provider {
        self.with_used(source, |used| {
            used.type_names.insert(resource.type_name.clone());
            used.provider.clone()
        })
    }

    /// The type of a stored object. It never fails, because the provider may have dropped the type since.
    pub(crate) fn of_object(&self, source: &ProviderSource, resource: &Resource) -> Arc<ResourceType> {
        let (kind, name) = (kind_of(resource.mode), &resource.type_name);
        let known = self.provider_of(source, resource).resource_type(kind, name);
        known.unwrap_or_else(|| ResourceType::schemaless(kind, name))
    }

    /// The type of a resource or action block. The error has no span.
    pub(crate) fn of_block(
        &self,
        source: &ProviderSource,
        address: &Resource,
    ) -> Result<Arc<ResourceType>, Diagnostic> {
        let (provider, kind, name) =
            (self.provider_of(source, address), kind_of(address.mode), &address.type_name);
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

    /// The catalog in which each provider is the one that this side, or else `before`, has chosen.
    pub(crate) fn settled_catalog(&self, before: Option<&Self>) -> Catalog {
        let chosen = |side: &Self| {
            side.used
                .borrow()
                .iter()
                .map(|(source, it)| (source.to_string(), it.provider.clone()))
                .collect_vec()
        };
        self.catalog.settled([self].into_iter().chain(before).flat_map(chosen))
    }

    /// The providers that this side and `before` have used.
    pub(crate) fn used(&self, before: Option<&Self>) -> Vec<ProviderUse> {
        let (new, old) = (self.used.borrow(), before.map(|it| it.used.borrow().clone()).unwrap_or_default());
        let major = |it: &UsedProvider| it.provider.major().filter(|_| it.provider.fit() != Fit::OtherMajor);
        let describe = |source: &ProviderSource| {
            let sides = [new.get(source), old.get(source)].into_iter().flatten().collect_vec();
            let UsedProvider { provider, is_from_state, .. } = sides.first()?;
            let version = provider.version();
            Some(ProviderUse {
                source: eco_format!("{source}"),
                version: version.map(Into::into),
                before_version: sides
                    .last()?
                    .provider
                    .version()
                    .filter(|it| Some(*it) != version)
                    .map(Into::into),
                planned_bump: major(sides.last()?).zip(major(sides.first()?)).filter(|(old, new)| old != new),
                is_measured_here: sides.iter().any(|it| it.provider.is_measured_here()),
                has_schema: provider.has_schemas(),
                is_from_state: *is_from_state,
                locked_version: self.requests.get(source).locked_in_force().map(Into::into),
                missing_packs: sides.iter().filter_map(|it| it.provider.missing_pack()).collect(),
                type_names: sides.iter().flat_map(|it| it.type_names.iter().cloned()).collect(),
            })
        };
        new.keys().chain(old.keys()).sorted().dedup().filter_map(describe).collect()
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
