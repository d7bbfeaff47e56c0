//! All that the host has supplied about providers: shipped packs, packs that the user measured, and a schema file.

mod provider;
mod secrets;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use ecow::{EcoString, eco_format};

pub use self::provider::Provider;
use self::provider::{Own, Shipped, TypeCache};
use crate::manifest::{self, Fit, Release, VersionRequest, major_of, short_source};
use crate::pack::{Pack, PackError};
use crate::schema_file::SchemaFile;

#[cfg(feature = "embedded")]
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

const BUILTIN: &str = "terraform.io/builtin/terraform";

#[derive(Clone, Default)]
pub struct Catalog {
    /// By the names in the manifest, such as `aws-5`.
    packs: BTreeMap<EcoString, Arc<CachedPack>>,
    measured: Vec<MeasuredPack>,
    schema_file: Option<Arc<SchemaFile>>,
    /// The providers that a plan has chosen, by their source addresses. See [`Self::settled`].
    settled: Vec<(String, Provider)>,
}

/// A pack that is opened on first use, with a cache of the types decoded from it.
#[derive(Default)]
struct CachedPack {
    embedded: &'static [u8],
    pack: OnceLock<Option<Pack>>,
    types: TypeCache,
}

#[derive(Clone)]
struct MeasuredPack {
    source: String,
    pack: Arc<Pack>,
    is_installed: bool,
}

impl Catalog {
    /// A catalog with every shipped pack.
    #[cfg(feature = "embedded")]
    pub fn embedded() -> Self {
        let cached = |embedded| Arc::new(CachedPack { embedded, ..CachedPack::default() });
        let packs = EMBEDDED.iter().map(|&(name, bytes)| (name.into(), cached(bytes))).collect();
        Self { packs, ..Self::default() }
    }

    /// Adds a shipped pack, which [`Provider::missing_pack`] has named.
    pub fn add_pack(&mut self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<(), PackError> {
        let pack = Pack::open(bytes.into())?;
        let name = eco_format!("{}-{}", pack.name, major_of(&pack.version).ok_or(PackError)?);
        self.packs.insert(name, Arc::new(CachedPack { pack: Some(pack).into(), ..CachedPack::default() }));
        Ok(())
    }

    /// Adds a pack of the user's own. It serves a side whose lock file has its version. If `init` has installed that
    /// version, it also serves a side that locks none and allows it.
    pub fn add_measured(
        &mut self,
        source: &str,
        bytes: Vec<u8>,
        is_installed: bool,
    ) -> Result<(), PackError> {
        let pack = Arc::new(Pack::open(bytes.into())?);
        self.measured.push(MeasuredPack { source: short_source(source), pack, is_installed });
        Ok(())
    }

    pub fn set_schema_file(&mut self, file: Option<Arc<SchemaFile>>) {
        self.schema_file = file;
    }

    /// The catalog without the packs that the user measured, as someone else has it.
    pub fn without_measured(&self) -> Self {
        Self { measured: Vec::new(), ..self.clone() }
    }

    /// A catalog in which [`Self::provider`] gives these providers. Of two with one source, it gives the first.
    pub fn settled(&self, providers: impl IntoIterator<Item = (String, Provider)>) -> Self {
        Self { settled: providers.into_iter().collect(), ..self.clone() }
    }

    /// The provider with this source address, such as `hashicorp/aws`. Unless it is settled, it is the newest.
    pub fn provider(&self, source: &str) -> Provider {
        let settled = self.settled.iter().find(|(own, _)| own == source).map(|(_, it)| it.clone());
        settled.unwrap_or_else(|| self.candidates(source, &VersionRequest::default()).remove(0))
    }

    /// The providers that could run for `request`, newest first. There is at least one, and there are several only if
    /// the request leaves the major version open.
    pub fn candidates(&self, source: &str, request: &VersionRequest) -> Vec<Provider> {
        if source == BUILTIN {
            return vec![Provider::builtin(false)];
        }
        let short = short_source(source);
        let serves = |it: &&MeasuredPack| match request.locked_in_force() {
            Some(locked) => locked == it.pack.version,
            None => it.is_installed && request.allows_release(&it.pack.version),
        };
        let measured = self.measured.iter().filter(|it| it.source == short).find(serves).map(|it| &it.pack);
        let described = self.schema_file.as_ref().filter(|file| file.has_provider(&short));
        let own = measured.map(|pack| Own::Measured(pack.clone()));
        let own = own.or_else(|| Some(Own::Described(described?.clone(), short)));

        let exact =
            measured.map(|pack| VersionRequest { locked: Some(pack.version.to_string()), clauses: vec![] });
        let shipped = |(release, fit): (Release, Fit)| Shipped {
            release,
            fit,
            pack: self.packs.get(release.pack).cloned(),
        };
        let releases = manifest::candidates(source, exact.as_ref().unwrap_or(request));
        match releases.is_empty() {
            true => vec![Provider::new(None, own)],
            false => releases.into_iter().map(|it| Provider::new(Some(shipped(it)), own.clone())).collect(),
        }
    }
}

impl CachedPack {
    fn pack(&self) -> Option<&Pack> {
        self.pack.get_or_init(|| Pack::open(self.embedded.into()).ok()).as_ref()
    }
}
