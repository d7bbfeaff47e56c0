//! Makes one provider's pack: starts the provider, measures each type that is not cached, and builds the pack.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use planscope_providers::pack::{Pack, TypeKind};
use serde_json::Value as Json;

use crate::assemble::{assemble, with_rules};
use crate::mock::Mock;
use crate::plugin::Launcher;
use crate::probe::{self, Measurement, Provider};
use crate::schema::{self, Block, TypeSchema};
use crate::tree::Tree;
use crate::written::{Written, WrittenType};

pub(crate) struct Sweep {
    /// A folder that holds the providers' binaries, at any depth.
    pub(crate) plugins: PathBuf,
    pub(crate) cache: PathBuf,
    /// If set, only these types are measured. The others get only their written rules and stand-ins updated.
    pub(crate) only: Option<Vec<String>>,
}

impl Sweep {
    /// Starts and configures the provider. The caller must keep the mock for as long as the provider runs.
    pub(crate) fn start(&self, name: &str, written: &Written) -> Result<(Provider, Vec<TypeSchema>, Mock)> {
        let folder = self.folder(name, written)?;
        let mock = Mock::start()?;
        let launcher = self.launcher(name, written, &folder, &mock)?;
        let plugin = launcher.start()?;
        let schemas = schema::read(plugin.schemas()?, plugin.protocol)?;
        let own =
            schemas.iter().find(|schema| schema.kind == TypeKind::Provider).context("no provider schema")?;
        let config = configuration(&own.block, written, &mock)?;
        plugin.configure(&config)?;
        Ok((Provider { launcher, config, running: Some(plugin) }, schemas, mock))
    }

    pub(crate) fn make(&self, name: &str, written: &Written, current: Option<&Pack>) -> Result<Vec<u8>> {
        let (mut provider, schemas, _mock) = self.start(name, written)?;
        let folder = self.folder(name, written)?;
        for type_name in written.resource.keys().chain(written.data.keys()) {
            ensure!(schemas.iter().any(|schema| schema.name == *type_name), "{name} has no type {type_name}");
        }
        let mut types = Vec::new();
        for schema in &schemas {
            let nothing = WrittenType::default();
            let about = written.of(schema.kind, &schema.name).unwrap_or(&nothing);
            let facts = if self.only.as_ref().is_none_or(|only| only.contains(&schema.name)) {
                assemble(schema, &measurement(&mut provider, schema, written, &folder)?, about)?
            } else {
                let kept = current.filter(|pack| pack.version == written.version);
                let kept = kept.and_then(|pack| pack.facts(schema.kind, &schema.name));
                with_rules(schema, kept.context("--only needs a pack of this provider version")?, about)?
            };
            types.push((schema.kind, schema.name.clone(), facts));
        }
        Ok(Pack::write(name, &written.version, types)?)
    }

    fn folder(&self, name: &str, written: &Written) -> Result<PathBuf> {
        let folder = std::path::absolute(&self.cache)?.join(format!("{name}-{}", written.version));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    fn launcher(&self, name: &str, written: &Written, folder: &Path, mock: &Mock) -> Result<Launcher> {
        let file = format!("terraform-provider-{name}_v{}", written.version);
        let binary =
            find(&self.plugins, &file).with_context(|| format!("no {file} under {:?}", self.plugins))?;
        let folder = folder.join(format!("home-{}", std::process::id()));
        fs::create_dir_all(&folder)?;
        let certificate = folder.join("mock.pem");
        fs::write(&certificate, &mock.certificate_pem)?;
        let expand = |text: &str| {
            text.replace("{mock}", &mock.address.to_string())
                .replace("{certificate}", &certificate.to_string_lossy())
        };
        let proxies = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name.to_owned(), expand("http://{mock}")));
        let own = written.environment.iter().map(|(name, value)| (name.clone(), expand(value)));
        Ok(Launcher {
            binary: std::path::absolute(binary)?,
            environment: own.chain(proxies).collect(),
            folder,
        })
    }
}

fn measurement(
    provider: &mut Provider,
    schema: &TypeSchema,
    written: &Written,
    folder: &Path,
) -> Result<Measurement> {
    if schema.kind != TypeKind::Resource {
        return Ok(Measurement::default());
    }
    let (seeds, file) = (written.seeds(&schema.name), folder.join(format!("{}.json", schema.name)));
    let cached =
        fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<(String, Measurement)>(&bytes).ok());
    let fingerprint = seeds.fingerprint(probe::METHOD);
    if let Some((_, measurement)) = cached.filter(|(cached, _)| *cached == fingerprint) {
        return Ok(measurement);
    }
    // Fail here if the provider cannot restart, or the cache would fill with empty measurements.
    provider.plugin()?;
    let measurement = probe::measure(provider, schema, &seeds);
    let (fields, Measurement { calls, crashes, .. }) = (schema.block.size(), &measurement);
    eprintln!("{}: {calls} calls, {crashes} crashes, {fields} fields", schema.name);
    fs::write(file, serde_json::to_vec(&(fingerprint, &measurement))?)?;
    Ok(measurement)
}

fn configuration(block: &Block, written: &Written, mock: &Mock) -> Result<Tree> {
    let mut config = Tree::empty_map();
    for (pattern, value) in &written.configure {
        let value: Json =
            serde_json::from_str(&value.to_string().replace("{mock}", &mock.address.to_string()))?;
        let matches =
            |name: &str| pattern.strip_prefix('*').map_or(name == pattern, |end| name.ends_with(end));
        let fields: Vec<_> = block.0.iter().filter(|field| matches(&field.name)).collect();
        ensure!(!fields.is_empty(), "the provider has no argument {pattern}");
        fields.iter().for_each(|field| config.set(&[&field.name], Tree::from(&value)));
    }
    Ok(block.complete(&config))
}

/// Searches `folder` for the binary `name`, which may have a protocol suffix such as `_x5`.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).find_map(|path| {
        let rest = path.file_name()?.to_str()?.strip_prefix(name);
        match path.is_dir() {
            true => find(&path, name),
            false => rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_')).then(|| path.clone()),
        }
    })
}
