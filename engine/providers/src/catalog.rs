use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ecow::EcoString;
use planscope_secrets::{BlockKind, SecretSchemas};
use planscope_syntax::nearest_name;
use planscope_workspace::Flavor;

use crate::pack::{Pack, PackError, TypeFacts, TypeKind};
use crate::special::builtin;
use crate::{ResourceType, Schema};

macro_rules! packs {
    ($($name:literal),*) => {
        /// The providers of the `hashicorp` namespace that have a file `packs/NAME.pack`.
        const PACK_NAMES: &[&str] = &[$($name),*];
        #[cfg(feature = "embedded")]
        const EMBEDDED: &[(&str, &[u8])] = &[$(($name, include_bytes!(concat!("../packs/", $name, ".pack")))),*];
    };
}

packs!("aws", "azurerm", "google", "http", "kubernetes", "local", "null", "random", "time", "tls");

const BUILTIN: &str = "terraform.io/builtin/terraform";

/// The provider packs that the host has supplied.
#[derive(Clone, Default)]
pub struct Catalog {
    packs: BTreeMap<EcoString, Arc<CachedPack>>,
}

/// A pack that is opened on first use, with a cache of the types decoded from it.
#[derive(Default)]
struct CachedPack {
    embedded: &'static [u8],
    pack: OnceLock<Option<Pack>>,
    types: TypeCache,
}

/// The types that have been decoded so far, by kind and name.
#[derive(Default)]
struct TypeCache(Mutex<BTreeMap<(TypeKind, EcoString), Arc<ResourceType>>>);

static BUILTIN_TYPES: TypeCache = TypeCache(Mutex::new(BTreeMap::new()));

impl Catalog {
    /// A catalog with every pack.
    #[cfg(feature = "embedded")]
    pub fn embedded() -> Self {
        let cached = |embedded| Arc::new(CachedPack { embedded, ..CachedPack::default() });
        Self { packs: EMBEDDED.iter().map(|&(name, bytes)| (name.into(), cached(bytes))).collect() }
    }

    pub fn add_pack(&mut self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<(), PackError> {
        let pack = Pack::open(bytes.into())?;
        let (name, pack) = (pack.name.clone(), Some(pack).into());
        self.packs.insert(name, Arc::new(CachedPack { pack, ..CachedPack::default() }));
        Ok(())
    }

    /// The name of the pack for a provider source such as `hashicorp/aws`, if there is one.
    pub(crate) fn pack_name(source: &str) -> Option<&'static str> {
        let source = source.to_lowercase();
        let in_registry = |flavor: Flavor| source.strip_prefix(flavor.registry())?.strip_prefix('/');
        let short = in_registry(Flavor::Terraform).or(in_registry(Flavor::OpenTofu)).unwrap_or(&source);
        let name = match short.split_once('/').unwrap_or(("hashicorp", short)) {
            ("hashicorp" | "opentofu" | "-", name) => name,
            _ => return None,
        };
        PACK_NAMES.iter().copied().find(|known| *known == name)
    }

    /// The name of the pack that the host must still supply before this provider is used.
    pub fn missing_pack(&self, source: &str) -> Option<&'static str> {
        Self::pack_name(source).filter(|name| !self.packs.contains_key(*name))
    }

    pub fn provider(&self, source: &str) -> Provider {
        let cached = Self::pack_name(source).and_then(|name| self.packs.get(name));
        Provider(match cached.filter(|cached| cached.pack().is_some()) {
            _ if source == BUILTIN => SchemaSource::Builtin,
            Some(cached) => SchemaSource::Packed(cached.clone()),
            None => SchemaSource::None,
        })
    }
}

/// The provider is inferred from the start of the type's name. A fork with the same name is assumed to keep the
/// same secrets.
impl SecretSchemas for Catalog {
    fn secret_paths(&self, kind: BlockKind, type_name: &str) -> Option<Vec<Vec<EcoString>>> {
        let provider = match type_name.split(['_', '-']).next()? {
            "terraform" => self.provider(BUILTIN),
            name => self.provider(name),
        };
        let (kind, name) = match kind {
            BlockKind::Resource => (TypeKind::Resource, type_name),
            BlockKind::Data => (TypeKind::DataSource, type_name),
            BlockKind::Ephemeral => (TypeKind::Ephemeral, type_name),
            BlockKind::Provider => (TypeKind::Provider, ""),
        };
        // A mistyped type gets the schema of the nearest name, since its arguments were written for that type.
        let meant = || provider.resource_type(kind, nearest_name(name, provider.type_names(kind))?);
        Some(provider.resource_type(kind, name).or_else(meant)?.schema()?.secret_paths())
    }
}

impl CachedPack {
    fn pack(&self) -> Option<&Pack> {
        self.pack.get_or_init(|| Pack::open(self.embedded.into()).ok()).as_ref()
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

/// The types that are known for one provider. Cloning is O(1).
#[derive(Clone)]
pub struct Provider(SchemaSource);

#[derive(Clone)]
enum SchemaSource {
    Builtin,
    Packed(Arc<CachedPack>),
    None,
}

impl Provider {
    pub fn has_schemas(&self) -> bool {
        !matches!(self.0, SchemaSource::None)
    }

    /// The version of the provider that its pack was measured from.
    pub fn version(&self) -> Option<&str> {
        self.pack().map(|pack| pack.version.as_str())
    }

    pub fn type_names(&self, kind: TypeKind) -> Vec<&str> {
        match self.0 {
            SchemaSource::Builtin => builtin::type_name(kind).into_iter().collect(),
            _ => self.pack().into_iter().flat_map(|pack| pack.names(kind)).collect(),
        }
    }

    /// The schema of the `provider` block.
    pub fn config_schema(&self) -> Option<Arc<Schema>> {
        self.resource_type(TypeKind::Provider, "")?.schema().cloned()
    }

    /// The type with this name, which has no schema if the provider has no pack. `None` if the provider is known
    /// and has no such type.
    pub fn resource_type(&self, kind: TypeKind, name: &str) -> Option<Arc<ResourceType>> {
        match &self.0 {
            SchemaSource::Builtin => BUILTIN_TYPES.get(kind, name, || builtin::facts(kind, name)),
            SchemaSource::Packed(cached) => cached.types.get(kind, name, || cached.pack()?.facts(kind, name)),
            SchemaSource::None => Some(ResourceType::schemaless(kind, name)),
        }
    }

    fn pack(&self) -> Option<&Pack> {
        if let SchemaSource::Packed(cached) = &self.0 { cached.pack() } else { None }
    }
}
