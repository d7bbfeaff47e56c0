//! Finds the files of a remote module: an attached copy, an installed one, or a package that the host has fetched.

use std::rc::Rc;

use ecow::eco_format;
use planscope_syntax::{Diagnostic, Files, Span, join_path};
use planscope_workspace::kind::MODULES_FOLDER;
use planscope_workspace::remote::{CopyKind, ModuleCopy, ModuleRequest, PackageAddress, Resolution};
use planscope_workspace::{File, Package};

use super::Loader;
use super::installed::Installed;

impl Loader<'_> {
    /// The error is the host's cause for having no files, if it gave one.
    pub(super) fn remote_copy(
        &mut self,
        installed: Option<&Installed>,
        request: &ModuleRequest,
        header: Span,
    ) -> Result<Rc<ModuleCopy>, Option<String>> {
        let attached = File::folder_for_module([request.call.as_str()]);
        if self.files.list(&attached).is_some() {
            let (top, resolved) = (attached.clone(), Resolution::default());
            let is_public = request.package.is_in_public_registry();
            return Ok(Rc::new(ModuleCopy {
                kind: CopyKind::Attached,
                top,
                folder: attached,
                resolved,
                is_public,
            }));
        }
        let is_outdated = installed.is_some_and(|it| !it.satisfies(request));
        if let Some(copy) = installed.filter(|_| !is_outdated).and_then(|it| it.copy(self.files, request)) {
            return Ok(Rc::new(copy));
        }
        let package = self.files.package(request);
        if package.is_err() && is_outdated {
            let detail =
                "The copy in .terraform has another source or version than this call, so it is not read.";
            let warning = Diagnostic::warning("Outdated module", detail).at(header);
            self.diagnostics.push(warning.with_hint("Fetch the right one, or run init."));
        }
        package.map(|package| Rc::new(mounted(package, request)))
    }
}

/// Places a package where `init` would have put it.
fn mounted(Package { resolved, files, is_public }: Package, request: &ModuleRequest) -> ModuleCopy {
    let top = join_path(MODULES_FOLDER, &request.call);
    let subfolder = without_wildcards(&*files, &join_path(&resolved.folder, &request.subfolder));
    let kind = CopyKind::Fetched { label: label(&request.package, &resolved), files };
    ModuleCopy { kind, folder: join_path(&top, &subfolder), top, resolved, is_public }
}

/// Archives often wrap their files in a folder whose name has the version, and `//*` selects that.
fn without_wildcards(files: &dyn Files, subfolder: &str) -> String {
    subfolder.split('/').fold(String::new(), |parent, step| {
        let only_match = step.split_once('*').and_then(|(start, end)| {
            let mut names = files.list(&parent)?;
            names.retain(|name| name.starts_with(start) && name.ends_with(&format!("{end}/")));
            names.pop().filter(|_| names.is_empty())
        });
        join_path(&parent, only_match.as_deref().unwrap_or(step))
    })
}

/// A branch moves, so only a reference that looks like a version can stand for the commit.
fn label(package: &PackageAddress, resolved: &Resolution) -> String {
    let tag =
        package.reference().filter(|it| it.contains('.') && it.contains(|it: char| it.is_ascii_digit()));
    let revision = resolved.version.as_deref().or(tag).or(resolved.short_commit()).unwrap_or_default();
    // A stranger wrote both parts, and the result must be a plain relative path.
    let text = format!("{}@{}", package.name(), revision.replace('/', "-"));
    let text = text.replace(|it: char| !it.is_alphanumeric() && !"./@+-".contains(it), "_");
    join_path("", text.replace("..", "_").trim_start_matches('/'))
}

/// Checks that a folder which a fetched module calls lies in its own package, as the real tools require.
pub(super) fn check_inside(package: &ModuleCopy, folder: &str) -> Result<(), Diagnostic> {
    package.inner(folder).map(drop).ok_or_else(|| {
        let detail = eco_format!("This path leads out of {}, so it is not read.", package.label());
        Diagnostic::error("Module leaves its package", detail).with_hint("Name a folder inside the package.")
    })
}
