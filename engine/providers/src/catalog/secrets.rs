//! Tells the search for secrets which arguments a schema calls sensitive.

use ecow::EcoString;
use itertools::Itertools;
use planscope_secrets::{BlockKind, SecretSchemas};
use planscope_syntax::nearest_name;

use super::{BUILTIN, Catalog, Provider};
use crate::manifest::{VersionRequest, source_named};
use crate::pack::TypeKind;

/// The provider is inferred from the start of the type's name. A fork with the same name is assumed to keep the
/// same secrets.
impl SecretSchemas for Catalog {
    fn secret_paths(&self, kind: BlockKind, type_name: &str) -> Option<Vec<Vec<EcoString>>> {
        let providers = self.providers_named(first_word(type_name));
        let (kind, name) = match kind {
            BlockKind::Resource => (TypeKind::Resource, type_name),
            BlockKind::Data => (TypeKind::DataSource, type_name),
            BlockKind::Ephemeral => (TypeKind::Ephemeral, type_name),
            BlockKind::Provider => (TypeKind::Provider, ""),
        };
        let mut types: Vec<_> = providers.iter().filter_map(|it| it.resource_type(kind, name)).collect();
        if types.is_empty() {
            // A mistyped type gets the schema of the nearest name, since its arguments were written for that type.
            let meant = |it: &Provider| it.resource_type(kind, nearest_name(name, it.type_names(kind))?);
            types.extend(providers.iter().filter_map(meant));
        }
        let paths = types.iter().filter_map(|it| it.schema()).map(|schema| schema.secret_paths());
        paths.reduce(|all, more| all.into_iter().chain(more).sorted().dedup().collect())
    }
}

impl Catalog {
    /// The providers with this name that the plan used, on either side. Failing that, the newest one that is at hand.
    fn providers_named(&self, name: &str) -> Vec<Provider> {
        let has_name = |source: &str| source.rsplit('/').next().is_some_and(|last| first_word(last) == name);
        let settled = self.settled.iter().filter(|(source, it)| has_name(source) && it.has_schemas());
        let settled: Vec<_> = settled.map(|(_, provider)| provider.clone()).collect();
        let Some(source) = (name == "terraform").then_some(BUILTIN).or(source_named(name)) else {
            return settled;
        };
        match settled.is_empty() {
            true => {
                let candidates = self.candidates(source, &VersionRequest::default());
                candidates.into_iter().find(Provider::has_schemas).into_iter().collect()
            }
            false => settled,
        }
    }
}

fn first_word(name: &str) -> &str {
    name.split(['_', '-']).next().unwrap_or(name)
}
