//! Reads what `init` left behind: the list of downloaded modules, and the providers' lock file.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use planscope_syntax::{Diagnostic, FileId, FileUse, Span, decode_text, join_path};
use planscope_workspace::kind::{LOCK_FILE, MODULE_MANIFEST};
use serde::Deserialize;

use super::Loader;
use super::json::BodyKind;
use super::source::SourceKind;
use crate::VersionConstraint;
use crate::address::ProviderSource;

/// The downloaded modules. The key is the names of the calls that lead to each, joined with dots.
pub(super) type Manifest = BTreeMap<String, Installed>;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "PascalCase")]
struct ManifestFile {
    modules: Vec<Installed>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Installed {
    key: String,
    source: String,
    version: String,
    dir: String,
}

impl Installed {
    pub(super) fn folder(&self) -> String {
        join_path("", &self.dir)
    }

    /// Whether this download is what the call asks for. The manifest has the full spelling of a source that
    /// the call may abbreviate.
    pub(super) fn satisfies(
        &self,
        kind: SourceKind,
        source: &str,
        version: Option<&VersionConstraint>,
    ) -> bool {
        let same_source = match kind {
            SourceKind::Registry => {
                format!("/{}", self.source.to_lowercase()).ends_with(&format!("/{}", source.to_lowercase()))
            }
            _ => query(&self.source) == query(source) && location(&self.source) == location(source),
        };
        same_source
            && version.is_none_or(|constraint| self.version.is_empty() || constraint.allows(&self.version))
    }
}

/// The package and subfolder of a source, normalised so that its short and full spellings are equal.
fn location(source: &str) -> (Vec<String>, String) {
    let address = source.split('?').next().unwrap_or(source);
    let address = address.split_once("::").map_or(address, |(_, rest)| rest);
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (package, subfolder) = address.split_once("//").unwrap_or((address, ""));
    let package = package.split_once('@').map_or(package, |(_, rest)| rest).to_lowercase();
    let mut parts: Vec<String> =
        package.split(['/', ':']).map(|part| part.trim_end_matches(".git").to_owned()).collect();
    let host = parts.first().cloned().unwrap_or_default();
    // The short forms of GitHub and Bitbucket may name a subfolder with one slash.
    let is_short = matches!(host.as_str(), "github.com" | "bitbucket.org") && parts.len() > 3;
    let inside = if is_short { parts.split_off(3).join("/") } else { String::new() };
    // A bucket's name may stand in the host or in the path, so only the object's name is compared.
    if host.ends_with(".amazonaws.com") || host.ends_with(".googleapis.com") {
        parts = parts.split_off(parts.len() - 1);
    }
    (parts, join_path(&inside, &subfolder.to_lowercase()))
}

fn query(source: &str) -> Vec<String> {
    let query = source.split_once('?').map_or("", |(_, query)| query);
    query.split('&').map(|parameter| parameter.replace("%2F", "/")).sorted().collect()
}

impl Loader<'_> {
    pub(super) fn manifest(&mut self) -> Manifest {
        let Some(bytes) = self.files.read(MODULE_MANIFEST) else { return Manifest::new() };
        self.reads.note(self.side, MODULE_MANIFEST, Span::new(FileId::NONE, 0, 0), FileUse::Content);
        let file: ManifestFile = serde_json::from_str(&decode_text(&bytes)).unwrap_or_else(|error| {
            let line = error.line();
            let detail =
                eco_format!("{MODULE_MANIFEST} is damaged at line {line}, so no downloaded module is read.");
            let warning = Diagnostic::warning("Unreadable module list", detail);
            self.diagnostics.push(warning.with_hint("Run init again."));
            ManifestFile::default()
        });
        file.modules.into_iter().map(|module| (module.key.clone(), module)).collect()
    }

    pub(super) fn locked_providers(&mut self) -> BTreeMap<ProviderSource, EcoString> {
        let Some(body) = self.parse(LOCK_FILE, BodyKind::Literals) else { return BTreeMap::new() };
        let locks = body.blocks_of("provider").filter_map(|block| {
            let source = ProviderSource::parse(&block.labels.first()?.text, self.flavor).ok()?;
            Some((source, block.body.attribute("version")?.expr.as_str()?.clone()))
        });
        locks.collect()
    }
}
