//! Makes the pack of one release that the manifest lists.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use planscope_measure::{Sweep, Written};
use planscope_providers::manifest::Release;
use planscope_providers::pack::Pack;
use planscope_providers::pack::outline::TypeSchema;

/// Starts the release's binary, which lies under `plugins` at any depth.
pub(crate) fn start(release: &Release, plugins: &Path, cache: &Path) -> Result<(Sweep, Vec<TypeSchema>)> {
    let Release { name, version, .. } = release;
    let file = format!("terraform-provider-{name}_v{version}");
    let binary = find(plugins, &file).with_context(|| format!("no {file} under {plugins:?}"))?;
    Sweep::start(&binary, Written::for_release(release)?, &cache.join(format!("{name}-{version}")))
        .with_context(|| format!("starting {file}"))
}

/// With `only`, the other types keep the measurements of the `current` pack, and get their written rules anew.
pub(crate) fn pack(
    release: &Release,
    sweep: &mut Sweep,
    schemas: &[TypeSchema],
    only: Option<&[String]>,
    current: Option<Pack>,
) -> Result<Vec<u8>> {
    let current = current.filter(|pack| pack.version == release.version);
    let mut types = Vec::new();
    for schema in schemas {
        let facts = if only.is_none_or(|only| only.contains(&schema.name)) {
            sweep.measure(schema)?
        } else {
            let kept = current.as_ref().and_then(|pack| pack.facts(schema.kind, &schema.name));
            sweep.renew(schema, kept.context("--only needs a pack of this provider version")?)?
        };
        types.push((schema.kind, schema.name.clone(), facts));
    }
    Ok(Pack::write(release.name, release.version, types)?)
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
