//! Reads what `init` left behind: the list of downloaded modules, and the providers' lock file.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::{Diagnostic, FileId, FileUse, Files, Span, decode_text, join_path};
use planscope_workspace::kind::{LOCK_FILE, MODULE_MANIFEST};
use planscope_workspace::remote::{
    CopyKind, ModuleCopy, ModuleRequest, PackageAddress, Resolution, is_commit,
};
use serde::Deserialize;

use super::Loader;
use super::json::BodyKind;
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
    /// Whether this download is what the call asks for.
    pub(super) fn satisfies(&self, request: &ModuleRequest) -> bool {
        let (package, subfolder) = PackageAddress::parse(&self.source);
        let constraint = request.constraint.as_deref().and_then(VersionConstraint::parse);
        request.package.is_met_by(&package)
            && subfolder.eq_ignore_ascii_case(&request.subfolder)
            && constraint.is_none_or(|constraint| self.version.is_empty() || constraint.allows(&self.version))
    }

    /// `None` if its folder is gone.
    pub(super) fn copy(&self, files: &dyn Files, request: &ModuleRequest) -> Option<ModuleCopy> {
        let folder = join_path("", &self.dir);
        files.list(&folder)?;
        let own = format!("modules/{}/", self.key);
        let end = format!("{folder}/").find(&own).map(|start| start + own.len() - 1);
        let top = folder[..end.unwrap_or(folder.len())].to_owned();
        let resolved = Resolution {
            version: Some(self.version.clone()).filter(|version| !version.is_empty()),
            repository: request.package.github_repository(),
            commit: checked_out_commit(files, &top),
            folder: String::new(),
        };
        let is_public = request.package.is_in_public_registry();
        Some(ModuleCopy { kind: CopyKind::Installed, top, folder, resolved, is_public })
    }
}

/// `init` clones a repository, and leaves `HEAD` at a commit or at a branch.
fn checked_out_commit(files: &dyn Files, top: &str) -> Option<String> {
    let text = |name: &str| Some(decode_text(&files.peek(&format!("{top}/.git/{name}"))?).trim().to_owned());
    let head = text("HEAD")?;
    let branch = head.strip_prefix("ref: ").filter(|name| name.starts_with("refs/") && !name.contains(".."));
    branch.map_or(Some(head.clone()), text).filter(|commit| is_commit(commit))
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
