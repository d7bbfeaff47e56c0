//! A plan, with what only this machine knows of its files: where each lies, and whether it is private.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use planscope_api::{Diagnostic, Planned};
use planscope_workspace::kind::MODULE_MANIFEST;
use planscope_workspace::{Side, Workspace, join_path, split_path};

use crate::assume::AssumptionFile;
use crate::folder::Folder;
use crate::private::PrivateFiles;
use crate::{environment, report};

pub(crate) struct Run {
    pub(crate) planned: Planned,
    pub(crate) origins: Origins,
}

/// Where the files of a plan came from.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    /// The folder or template that the user named.
    pub(crate) subject: PathBuf,
    pub(crate) after: Origin,
    pub(crate) before: Origin,
    /// The name of a real tool's output, which does not lie in After's folder.
    pub(crate) output: Option<String>,
    pub(crate) assumption_files: Vec<AssumptionFile>,
}

/// Where the files of one side came from.
#[derive(Clone, Default)]
pub(crate) enum Origin {
    /// The plan names each file by the path that the user gave, and none is private.
    #[default]
    Named,
    Folder(Rc<Folder>),
    /// As `Named`, for a stack whose parameter file lies here and may be private.
    ParameterFile(PathBuf),
}

impl Run {
    pub(crate) fn print_problems(&self) {
        report::print_problems(&self.planned.problems(), |side, path| self.locate(side, path));
    }

    /// The path by which the user would open one of the plan's files. A fetched module's files have only a name.
    pub(crate) fn locate(&self, side: Side, path: &str) -> String {
        let mut fetched = self.planned.modules().iter().filter_map(|module| module.fetched());
        match self.origin(side) {
            _ if fetched.any(|package| package.inner_of_source(path).is_some()) => path.to_owned(),
            Origin::Folder(folder)
                if folder.root() != Path::new(".") && self.origins.output.as_deref() != Some(path) =>
            {
                folder.root().join(path).display().to_string()
            }
            _ => path.to_owned(),
        }
    }

    /// The plan's files and options, for a report without a link. Git is not asked which of them are private.
    pub(crate) fn workspace(&self) -> Workspace {
        self.planned.workspace(&mut |_, _| false)
    }

    /// The plan's files and options for a link, with the private ones marked. Warns of files outside the root module.
    pub(crate) fn workspace_to_share(&self) -> Workspace {
        let (mut private, mut outside) = (PrivateFiles::default(), Vec::new());
        let subject = &self.origins.subject;
        let mut workspace = self.planned.workspace(&mut |side, path| match self.origin(side) {
            Origin::Named => false,
            Origin::ParameterFile(location) => private.contains(location, subject),
            Origin::Folder(folder) => {
                let location = folder.location(path).filter(|_| !is_installed(path));
                let is_private = location.is_some_and(|location| private.contains(&location, folder.place()));
                outside.extend(
                    (!is_private && folder.is_outside(path)).then(|| (side, folder.root(), path.to_owned())),
                );
                is_private
            }
        });
        for file in self.origins.assumption_files.iter().filter(|file| private.contains(&file.path, subject))
        {
            workspace.settings.private.assumptions.extend(file.keys.iter().cloned());
        }
        for files in outside.chunk_by(|a, b| a.0 == b.0) {
            let paths: String = files.iter().map(|(.., path)| format!("\n  {path}")).collect();
            let summary = format!("Files from outside {}", files[0].1.display());
            let warning =
                Diagnostic::warning(summary, format!("The plan read these, so a link may hold them:{paths}"));
            report::print_diagnostic(&warning.with_hint("Check them before you share."));
        }
        workspace
    }

    fn origin(&self, side: Side) -> &Origin {
        if side == Side::After { &self.origins.after } else { &self.origins.before }
    }
}

/// Whether `init` downloaded the file. Git ignores such files, but they are not the user's secrets.
fn is_installed(path: &str) -> bool {
    let folders = [split_path(MODULE_MANIFEST).0, &join_path(&environment::data_dir(), "modules")];
    folders.iter().any(|folder| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
}
