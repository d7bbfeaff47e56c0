//! The CloudFormation pack, from AWS's resource schemas as the Python package cfn-lint ships them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ecow::EcoString;
use itertools::Itertools;
use planscope_cloudformation::{ResourceSchema, Schemas};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

/// cfn-lint makes no promise about the layout of its data, so only this version is read.
const CFN_LINT: &str = "1.64.0";
/// Where regions have different schemas for a type, this region's is used.
const MAIN_REGION: &str = "us-east-1.json";

#[derive(Deserialize)]
struct Version {
    schema_date: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Published {
    properties: BTreeMap<EcoString, IgnoredAny>,
    create_only_properties: Vec<String>,
    conditional_create_only_properties: Vec<String>,
    read_only_properties: Vec<String>,
    primary_identifier: Vec<String>,
    replacement_strategy: String,
    handlers: BTreeMap<String, IgnoredAny>,
}

/// `installed` is a folder that cfn-lint was installed or unpacked into.
pub(crate) fn make(installed: &Path, packs: &Path) -> Result<()> {
    let is_pinned = installed.join(format!("cfn_lint-{CFN_LINT}.dist-info")).is_dir();
    ensure!(is_pinned, "run: pip install --no-deps --target {} cfn-lint=={CFN_LINT}", installed.display());
    let data = installed.join("cfnlint/data/schemas");
    let mut regions: Vec<PathBuf> =
        fs::read_dir(data.join("providers"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    regions.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    regions.sort_by_key(|path| (path.ends_with(MAIN_REGION), path.clone()));
    let mut hashes: BTreeMap<EcoString, String> = BTreeMap::new();
    for region in regions {
        hashes.extend(read::<BTreeMap<EcoString, String>>(&region)?);
    }
    // SAM's types are expanded into others before anything is compared.
    hashes.retain(|name, _| name.contains("::") && !name.starts_with("AWS::Serverless::"));
    let types = hashes
        .into_iter()
        .map(|(name, hash)| Ok((name, facts(&read(&data.join(format!("resources/{hash}.json")))?))));
    let Version { schema_date } = read(&data.join("version.json"))?;
    let schemas = Schemas {
        date: schema_date.split('T').next().unwrap_or_default().into(),
        types: types.collect::<Result<_>>()?,
    };
    let bytes = schemas.to_pack()?;
    println!("{} types of {} in {} bytes", schemas.types.len(), schemas.date, bytes.len());
    Ok(fs::write(packs.join(format!("{}.pack", Schemas::PACK_NAME)), bytes)?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let parsed = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    parsed().with_context(|| format!("cannot read {}", path.display()))
}

fn facts(published: &Published) -> ResourceSchema {
    let pointers = |list: &[String]| -> Vec<EcoString> {
        list.iter().filter_map(|pointer| pointer.strip_prefix("/properties/")).map(EcoString::from).collect()
    };
    let read_only = pointers(&published.read_only_properties);
    let properties: Vec<EcoString> =
        published.properties.keys().filter(|name| !read_only.contains(name)).cloned().collect();
    // A type with no update handler can only be replaced.
    let is_immutable = !published.handlers.is_empty() && !published.handlers.contains_key("update");
    let create_only =
        if is_immutable { properties.clone() } else { pointers(&published.create_only_properties) };
    let names = read_only.iter().filter_map(|pointer| pointer.split(['/', '.']).next()).map(EcoString::from);
    ResourceSchema {
        attributes: names.filter(|name| !properties.contains(name)).sorted().dedup().collect(),
        create_only,
        conditional: pointers(&published.conditional_create_only_properties),
        identifier: match pointers(&published.primary_identifier).as_slice() {
            [only] if properties.contains(only) => Some(only.clone()),
            _ => None,
        },
        deletes_first: published.replacement_strategy == "delete_then_create",
        properties,
    }
}
