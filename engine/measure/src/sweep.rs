//! Starts one provider, and measures each of its types that is asked for and not cached.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use planscope_providers::pack::outline::TypeSchema;
use planscope_providers::pack::{TypeFacts, TypeKind, Verdict};
use serde_json::Value as Json;

use crate::assemble::{assemble, with_rules};
use crate::configuration::arguments;
use crate::mock::Mock;
use crate::plugin::Launcher;
use crate::probe::{self, Measurement, Provider};
use crate::schema;
use crate::tree::Tree;
use crate::written::Written;

pub struct Sweep {
    provider: Provider,
    written: Written,
    /// The folder of the cached measurements, which belongs to one binary.
    cache: PathBuf,
    _mock: Mock,
}

impl Sweep {
    /// Starts and configures the provider, and returns it with the schemas of all its types.
    pub fn start(binary: &Path, written: Written, cache: &Path) -> Result<(Self, Vec<TypeSchema>)> {
        fs::create_dir_all(cache).with_context(|| format!("cannot make {}", cache.display()))?;
        let mock = Mock::start()?;
        let launcher = launcher(binary, &written, &mock)?;
        let plugin = launcher.start()?;
        let schemas = schema::read(plugin.schemas()?, plugin.protocol)?;
        for type_name in written.type_names().filter(|_| written.is_strict) {
            ensure!(schemas.iter().any(|schema| schema.name == *type_name), "there is no type {type_name}");
        }
        let own =
            schemas.iter().find(|schema| schema.kind == TypeKind::Provider).context("no provider schema")?;
        let config = arguments(&own.block, &written, &mock)?;
        let provider = match plugin.configure(&config) {
            Ok(()) => Provider { launcher, config: Some(config), running: Some(plugin) },
            // Most types plan without a client, so a provider that insists on logging in is still worth asking.
            Err(_) if !written.is_shipped => Provider { launcher, config: None, running: None },
            Err(error) => return Err(error),
        };
        Ok((Self { provider, written, cache: cache.into(), _mock: mock }, schemas))
    }

    pub fn measure(&mut self, schema: &TypeSchema) -> Result<TypeFacts> {
        let is_resource = schema.kind == TypeKind::Resource;
        let measurement = if is_resource { self.measurement(schema)? } else { Measurement::default() };
        let facts = assemble(schema, &measurement, &self.written.about(schema)?)?;
        // Where not even a create could be planned, no default is known.
        let is_unmeasured = is_resource && measurement.fields.is_empty() && facts.rules.is_empty();
        Ok(if is_unmeasured {
            TypeFacts { blocks: schema.unmeasured_facts().blocks, ..facts }
        } else {
            facts
        })
    }

    /// Gives facts that were measured earlier the written rules and stand-ins of today.
    pub fn renew(&self, schema: &TypeSchema, facts: TypeFacts) -> Result<TypeFacts> {
        with_rules(facts, &self.written.about(schema)?)
    }

    /// What the provider does when the arguments `from` are applied and then edited into `to`.
    pub fn edit(&mut self, schema: &TypeSchema, from: &Json, to: &Json) -> Result<Verdict> {
        probe::edit(&mut self.provider, schema, &Tree::from(from), &Tree::from(to)).map_err(|complaints| {
            anyhow!("{:?}", complaints.iter().map(|complaint| &complaint.text).collect::<Vec<_>>())
        })
    }

    fn measurement(&mut self, schema: &TypeSchema) -> Result<Measurement> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
        ensure!(schema.name.chars().all(is_plain), "{:?} is not the name of a type", schema.name);
        let (seeds, file) =
            (self.written.seeds(&schema.name), self.cache.join(format!("{}.json", schema.name)));
        let cached = fs::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<(String, Measurement)>(&bytes).ok());
        let fingerprint = seeds.fingerprint(probe::METHOD);
        if let Some((_, measurement)) = cached.filter(|(cached, _)| *cached == fingerprint) {
            return Ok(measurement);
        }
        // Fail here if the provider cannot restart, or the cache would fill with empty measurements.
        self.provider.plugin()?;
        let measurement = probe::measure(&mut self.provider, schema, &seeds);
        fs::write(file, serde_json::to_vec(&(fingerprint, &measurement))?)?;
        Ok(measurement)
    }
}

fn launcher(binary: &Path, written: &Written, mock: &Mock) -> Result<Launcher> {
    let home = tempfile::tempdir()?;
    let certificate = home.path().join("mock.pem");
    fs::write(&certificate, &mock.certificate_pem)?;
    for (name, text) in &written.files {
        let file = home.path().join(name);
        file.parent().map(fs::create_dir_all).transpose()?;
        fs::write(file, text)?;
    }
    let expand = |text: &str| {
        text.replace("{mock}", &mock.address.to_string())
            .replace("{certificate}", &certificate.to_string_lossy())
    };
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name.to_owned(), expand("http://{mock}")));
    let own = written.environment.iter().map(|(name, value)| (name.clone(), expand(value)));
    Ok(Launcher { binary: std::path::absolute(binary)?, environment: own.chain(proxies).collect(), home })
}
