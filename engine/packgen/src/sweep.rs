//! Makes one provider's pack: starts it, measures each type that is not in the cache, and assembles.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use planscope_providers::pack::{Pack, TypeKind};
use serde_json::Value as Json;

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
    /// If not empty, other types are not measured now: they come from the cache, or have no verdicts.
    pub(crate) only: Vec<String>,
}

impl Sweep {
    pub(crate) fn make(&self, name: &str, written: &Written) -> Result<Vec<u8>> {
        let folder = std::path::absolute(&self.cache)?.join(format!("{name}-{}", written.version));
        fs::create_dir_all(&folder)?;
        let mock = Mock::start()?;
        let launcher = self.launcher(name, written, &folder, &mock)?;
        let plugin = launcher.start()?;
        let schemas = schema::read(plugin.schemas()?, plugin.protocol)?;
        let own =
            schemas.iter().find(|schema| schema.kind == TypeKind::Provider).context("no provider schema")?;
        let config = configuration(&own.block, written, &mock)?;
        plugin.configure(&config)?;
        let mut provider = Provider { launcher, config, running: Some(plugin) };

        for type_name in written.resource.keys().chain(written.data.keys()) {
            ensure!(schemas.iter().any(|schema| schema.name == *type_name), "{name} has no type {type_name}");
        }
        let mut types = Vec::new();
        for schema in &schemas {
            let measurement = self.measurement(&mut provider, schema, written, &folder)?;
            let nothing = WrittenType::default();
            let facts = crate::assemble::assemble(
                schema,
                &measurement,
                written.of(schema.kind, &schema.name).unwrap_or(&nothing),
            )?;
            types.push((schema.kind, schema.name.clone(), facts));
        }
        Ok(Pack::write(name, &written.version, types)?)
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

    fn measurement(
        &self,
        provider: &mut Provider,
        schema: &TypeSchema,
        written: &Written,
        folder: &Path,
    ) -> Result<Measurement> {
        if schema.kind != TypeKind::Resource {
            return Ok(Measurement::default());
        }
        let (seeds, file) = (written.seeds(&schema.name), folder.join(format!("{}.json", schema.name)));
        let cached = fs::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<(String, Measurement)>(&bytes).ok());
        match cached.filter(|(fingerprint, _)| *fingerprint == seeds.fingerprint()) {
            Some((_, measurement)) => return Ok(measurement),
            None if !self.only.is_empty() && !self.only.contains(&schema.name) => {
                return Ok(Measurement::default());
            }
            None => {}
        }
        // A provider that will not start again must stop the sweep, not fill the cache with blanks.
        provider.plugin()?;
        let measurement = probe::measure(provider, schema, &seeds);
        let (fields, Measurement { calls, crashes, .. }) = (schema.block.size(), &measurement);
        eprintln!("{}: {calls} calls, {crashes} crashes, {fields} fields", schema.name);
        fs::write(file, serde_json::to_vec(&(seeds.fingerprint(), &measurement))?)?;
        Ok(measurement)
    }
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

/// The binary of this name, which may go on with a protocol such as `_x5`.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).find_map(|path| {
        let rest = path.file_name()?.to_str()?.strip_prefix(name);
        match path.is_dir() {
            true => find(&path, name),
            false => rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_')).then(|| path.clone()),
        }
    })
}
