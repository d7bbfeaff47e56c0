//! Reading a fetched module's files, and editing a call's version.

use planscope_protocol::{ModuleFiles, RemoteModule, VersionEdit};
use planscope_workspace::remote::{ModuleLibrary, PackageAddress};
use planscope_workspace::{Prior, Side, Workspace, decode_text, join_path, split_path};

use crate::files::{editor_text, splice};

/// A file of a fetched module, which the editor shows read-only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleFile {
    pub side: Side,
    /// The package's label, and the file's path in the package.
    pub label: String,
    pub inner_path: String,
    pub text: String,
    /// Such as `github.com/acme/net at 1a2b3c4`.
    pub origin: String,
    /// The paths of all the package's files that were fetched.
    pub neighbours: Vec<String>,
}

impl ModuleFile {
    /// Finds the file that a source range names. For a folder, it gives the module's first file.
    pub fn find(library: &ModuleLibrary, modules: &[RemoteModule], side: Side, path: &str) -> Option<Self> {
        modules.iter().find_map(|module| {
            let ModuleFiles::Fetched { label, resolved, .. } = &module.files else { return None };
            let wanted =
                format!("{path}/").strip_prefix(&format!("{label}/"))?.trim_end_matches('/').to_owned();
            let package = library.package(resolved)?;
            let fetched =
                || package.files.iter().filter_map(|(path, content)| Some((path, content.as_ref()?)));
            let named = [wanted.clone(), join_path(&wanted, "main.tf")];
            let named = named.iter().find_map(|name| fetched().find(|(path, _)| *path == name));
            let (inner_path, bytes) =
                named.or_else(|| fetched().find(|(path, _)| split_path(path).0 == wanted))?;
            Some(Self {
                side,
                label: label.clone(),
                inner_path: inner_path.clone(),
                text: editor_text(&decode_text(bytes)),
                origin: format!("github.com/{} at {}", package.repository, resolved.short_commit()?),
                neighbours: fetched().map(|(path, _)| path.clone()).collect(),
            })
        })
    }

    /// As a source range has it.
    pub fn path(&self) -> String {
        join_path(&self.label, &self.inner_path)
    }
}

/// A path for a narrow pane. A fetched module's file has only the module's own name: `vpc@6.6.0/main.tf`.
pub fn short_path(modules: &[RemoteModule], path: &str) -> String {
    let Some((name, rest)) = path.split_once('@') else { return path.to_owned() };
    match modules.iter().map(|module| &module.request.package).find(|package| package.name() == name) {
        Some(PackageAddress::Registry(address)) => format!("{}@{rest}", address.name),
        Some(_) => format!("{}@{rest}", split_path(name).1),
        None => path.to_owned(),
    }
}

/// Makes a call ask for `version`. If nothing exists yet, the present files become Before, so that the plan is that of
/// the bump. Returns whether they did.
pub fn choose_version(workspace: &mut Workspace, edit: &VersionEdit, version: &str) -> bool {
    let is_first = workspace.prior() == Prior::Nothing;
    if is_first {
        workspace.use_after_as_before();
    }
    let VersionEdit { place, prefix, suffix } = edit;
    if let Some(file) = workspace.files_mut(place.side).iter_mut().find(|file| file.path == place.path) {
        splice(
            &mut file.text,
            place.start as usize..place.end as usize,
            &format!("{prefix}{version}{suffix}"),
        );
    }
    is_first
}
