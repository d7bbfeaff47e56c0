//! Describes provider configurations for the `configuration` of plan JSON.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use planscope_config::address::LocalProvider;
use planscope_config::{Configuration, ModuleId, ModuleNode, VersionClause};
use planscope_providers::Catalog;
use serde_json::{Map, Value as Json};

use super::expressions::body;
use super::sparse;

/// The entries of `provider_config`, and the entry that each local provider name in each module leads to.
///
/// A module shares its parent's entry if the call passes that in, or if the module has no block of its own
/// and the parent uses the same provider. Otherwise it gets its own entry, even for an empty configuration.
#[derive(Default)]
pub(super) struct Providers {
    pub(super) entries: Map<String, Json>,
    keys: BTreeMap<(ModuleId, LocalProvider), String>,
}

impl Providers {
    pub(super) fn new(configuration: &Configuration, catalog: &Catalog) -> Self {
        let mut providers = Self::default();
        for node in &configuration.modules {
            for local in names_in(configuration, node) {
                let key = providers.shared_key(configuration, node, &local).unwrap_or_else(|| {
                    let path = node.path.to_string();
                    let key = if path.is_empty() { local.to_string() } else { format!("{path}:{local}") };
                    providers.entries.insert(key.clone(), entry(configuration, catalog, node, &local));
                    key
                });
                providers.keys.insert((node.id, local), key);
            }
        }
        providers
    }

    pub(super) fn key(&self, module: ModuleId, local: &LocalProvider) -> Option<String> {
        self.keys.get(&(module, local.clone())).cloned()
    }

    fn shared_key(
        &self,
        configuration: &Configuration,
        node: &ModuleNode,
        local: &LocalProvider,
    ) -> Option<String> {
        let (parent, call) = configuration.caller(node.id)?;
        if let Some(passed) = call.providers.iter().find(|passed| passed.in_child.value == *local) {
            return self.key(parent.id, &passed.in_parent.local);
        }
        let source = |node: &ModuleNode| node.module.provider_source(&local.name, configuration.flavor);
        let inherits = !node.module.providers.contains_key(local) && source(node) == source(parent);
        self.key(parent.id, local).filter(|_| inherits)
    }
}

/// Every provider configuration that the module declares, requires, uses, is given or passes on.
fn names_in(configuration: &Configuration, node: &ModuleNode) -> BTreeSet<LocalProvider> {
    let module = &node.module;
    let mut names: BTreeSet<LocalProvider> = module.providers.keys().cloned().collect();
    for (name, required) in &module.required_providers {
        names.extend(required.configuration_aliases.iter().cloned());
        names.insert(LocalProvider { name: name.clone(), alias: None });
    }
    for used in module.used_providers() {
        names.extend([used.local.clone(), LocalProvider { alias: None, ..used.local.clone() }]);
    }
    names.extend(module.calls.values().flat_map(|call| &call.providers).map(|it| it.in_parent.local.clone()));
    let given = configuration.caller(node.id).into_iter().flat_map(|(_, call)| &call.providers);
    names.extend(given.map(|it| it.in_child.value.clone()));
    names
}

fn entry(configuration: &Configuration, catalog: &Catalog, node: &ModuleNode, local: &LocalProvider) -> Json {
    let module = &node.module;
    let source = module.provider_source(&local.name, configuration.flavor).to_string();
    let block = module.providers.get(local);
    let required =
        module.required_providers.get(&local.name).and_then(|it| Some(&it.version.as_ref()?.value));
    let blocks = module.providers.values().filter(|it| it.address.name == local.name);
    let constraints = required.into_iter().chain(blocks.filter_map(|it| it.version.as_ref()));
    let schema = catalog.provider(&source).config_schema();
    sparse([
        ("name", local.name.as_str().into()),
        ("full_name", source.into()),
        ("alias", local.alias.as_deref().into()),
        ("version_constraint", canonical(constraints.flat_map(|text| text.split(','))).into()),
        ("module_address", node.path.to_string().into()),
        ("expressions", block.map(|block| body(&block.body, schema.as_deref())).into()),
    ])
}

/// Sorts and spells the clauses as the real tools do: `<9` and `>=3.0` give `>= 3.0.0, < 9.0.0`.
fn canonical<'a>(clauses: impl Iterator<Item = &'a str>) -> String {
    let parsed = clauses.filter_map(VersionClause::parse);
    let sorted: BTreeSet<_> = parsed.map(|it| (it.canonical_numbers(), it.to_string())).collect();
    sorted.into_iter().map(|(_, text)| text).join(", ")
}
