use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use ecow::EcoString;

use super::CachedPack;
use crate::manifest::{Fit, Release, major_of};
use crate::pack::{Pack, TypeFacts, TypeKind};
use crate::schema_file::SchemaFile;
use crate::special::{self, builtin};
use crate::{ResourceType, Schema};

/// The types that are known for one version of one provider. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Provider {
    is_builtin: bool,
    /// Whether the built-in `terraform_data` has a `store` block.
    has_store: bool,
    shipped: Option<Shipped>,
    own: Option<(Own, Arc<TypeCache>)>,
}

/// The shipped pack that is nearest to the provider.
#[derive(Clone)]
pub(super) struct Shipped {
    pub(super) release: Release,
    pub(super) fit: Fit,
    /// `None` until the host supplies it.
    pub(super) pack: Option<Arc<CachedPack>>,
}

/// What the user has supplied about the very provider that runs. The shipped pack adds what that leaves open.
#[derive(Clone)]
pub(super) enum Own {
    Measured(Arc<Pack>),
    /// A schema file, and the provider's source address in it.
    Described(Arc<SchemaFile>, String),
}

/// The types that have been decoded so far, by kind and name.
#[derive(Default)]
pub(super) struct TypeCache(Mutex<BTreeMap<(TypeKind, EcoString), Arc<ResourceType>>>);

/// Without and with the `store` block.
static BUILTIN_TYPES: [TypeCache; 2] = [const { TypeCache(Mutex::new(BTreeMap::new())) }; 2];

impl Provider {
    /// The provider that is built into the real tools.
    pub fn builtin(has_store: bool) -> Self {
        Self { is_builtin: true, has_store, ..Self::default() }
    }

    pub(super) fn new(shipped: Option<Shipped>, own: Option<Own>) -> Self {
        Self { shipped, own: own.map(|own| (own, Arc::default())), ..Self::default() }
    }

    /// The same provider, for a version that is only inferred and so may have more than the pack.
    pub fn inferred(mut self) -> Self {
        self.shipped.iter_mut().for_each(|shipped| shipped.fit = shipped.fit.max(Fit::Partial));
        self
    }

    /// The name of the pack that the host must still supply before this provider is used.
    pub fn missing_pack(&self) -> Option<&'static str> {
        self.shipped.as_ref().filter(|it| it.pack.is_none()).map(|it| it.release.pack)
    }

    pub fn has_schemas(&self) -> bool {
        self.is_builtin || self.own.is_some() || self.pack().is_some()
    }

    /// How well the schemas describe the provider that would really run.
    pub fn fit(&self) -> Fit {
        match &self.shipped {
            Some(shipped) if self.own.is_none() && shipped.pack.is_some() => shipped.fit,
            _ => Fit::Whole,
        }
    }

    /// Whether the defaults and verdicts of this major version are known.
    pub fn is_measured(&self) -> bool {
        let is_near = self.shipped.as_ref().is_some_and(|it| it.pack.is_some() && it.fit != Fit::OtherMajor);
        self.is_builtin || self.measured().is_some() || is_near
    }

    pub fn is_measured_here(&self) -> bool {
        self.measured().is_some()
    }

    /// The version of the provider that its pack was measured from.
    pub fn version(&self) -> Option<&str> {
        self.measured().or(self.pack()).map(|pack| pack.version.as_str())
    }

    /// The major version of its pack, even while that is missing.
    pub fn major(&self) -> Option<u64> {
        self.measured()
            .and_then(|pack| major_of(&pack.version))
            .or(self.shipped.as_ref().map(|it| it.release.major()))
    }

    /// Whether the effect on resources of changing this argument of the `provider` block is planned.
    pub fn plans_argument(&self, name: &str) -> bool {
        let release = self.shipped.as_ref().map(|it| it.release);
        self.is_measured() && release.is_some_and(|release| special::plans_argument(release, name))
    }

    pub fn type_names(&self, kind: TypeKind) -> Vec<&str> {
        match &self.own {
            _ if self.is_builtin => builtin::type_name(kind).into_iter().collect(),
            Some((Own::Measured(pack), _)) => pack.names(kind).collect(),
            Some((Own::Described(file, source), _)) => file.type_names(source, kind),
            None => self.pack().into_iter().flat_map(|pack| pack.names(kind)).collect(),
        }
    }

    /// The schema of the `provider` block.
    pub fn config_schema(&self) -> Option<Arc<Schema>> {
        self.resource_type(TypeKind::Provider, "")?.schema().cloned()
    }

    /// The type with this name, which has no schema if the provider has none. `None` if the provider is known and
    /// has no such type.
    pub fn resource_type(&self, kind: TypeKind, name: &str) -> Option<Arc<ResourceType>> {
        let shipped = || match self.shipped.as_ref().and_then(|it| it.pack.as_ref()) {
            Some(cached) => cached.types.get(kind, name, || cached.pack()?.facts(kind, name)),
            None => Some(ResourceType::schemaless(kind, name)),
        };
        match &self.own {
            _ if self.is_builtin => BUILTIN_TYPES[usize::from(self.has_store)]
                .get(kind, name, || builtin::facts(kind, name, self.has_store)),
            None => shipped(),
            Some((own, types)) => {
                let facts = || Some(self.completed(own.facts(kind, name)?, kind, name));
                // The file was cut down, or has the type in a form that cannot be read.
                let may_exist = || matches!(own, Own::Described(file, _) if file.is_excerpt() || self.type_names(kind).contains(&name));
                types.get(kind, name, facts).or_else(|| may_exist().then(shipped)?)
            }
        }
    }

    /// Adds what the shipped pack knows about the fields that were not measured. Another major version's verdicts
    /// would be guesses, and are left out.
    fn completed(&self, facts: TypeFacts, kind: TypeKind, name: &str) -> TypeFacts {
        let is_near = self.shipped.as_ref().is_some_and(|it| it.fit != Fit::OtherMajor);
        match self.pack().filter(|_| is_near).and_then(|pack| pack.facts(kind, name)) {
            Some(shipped) => facts.completed_from(shipped),
            None => facts,
        }
    }

    fn pack(&self) -> Option<&Pack> {
        self.shipped.as_ref()?.pack.as_ref()?.pack()
    }

    fn measured(&self) -> Option<&Pack> {
        if let Some((Own::Measured(pack), _)) = &self.own { Some(pack) } else { None }
    }
}

impl Own {
    fn facts(&self, kind: TypeKind, name: &str) -> Option<TypeFacts> {
        match self {
            Self::Measured(pack) => pack.facts(kind, name),
            Self::Described(file, source) => Some(file.schema(source, kind, name)?.unmeasured_facts()),
        }
    }
}

impl TypeCache {
    fn get(
        &self,
        kind: TypeKind,
        name: &str,
        facts: impl FnOnce() -> Option<TypeFacts>,
    ) -> Option<Arc<ResourceType>> {
        let mut types = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (kind, name.into());
        if let Some(decoded) = types.get(&key) {
            return Some(decoded.clone());
        }
        let decoded = Arc::new(ResourceType::new(kind, name, facts()?)?);
        types.insert(key, decoded.clone());
        Some(decoded)
    }
}
