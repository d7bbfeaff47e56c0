//! Tells the files that everyone with the repository has from those that only this machine has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use planscope_api::{Diagnostic, Severity};

use crate::commit::Ignored;
use crate::failure::Failure;
use crate::{report, stdin};

#[derive(Default)]
pub(crate) struct PrivateFiles {
    /// What git ignores in each repository that was asked, by its top folder. `None` if git did not answer.
    ignored: BTreeMap<PathBuf, Option<Ignored>>,
}

impl PrivateFiles {
    /// Whether git ignores `file`, or it comes through a pipe. `subject` is the folder or template that is planned with
    /// it. If that lies in a repository, a file that lies in none is private too.
    pub(crate) fn contains(&mut self, file: &Path, subject: &Path) -> bool {
        if stdin::is_named_by(file) || file.exists() && !file.is_file() {
            return true;
        }
        // Only a commit has a file that is not on disk.
        let Ok(real) = file.canonicalize() else { return false };
        // A symbolic link is private if it is ignored itself, or if what it leads to is.
        let folder = file.parent().map(|it| it.join(".")).and_then(|it| it.canonicalize().ok());
        let named = folder.zip(file.file_name()).map(|(folder, name)| folder.join(name));
        let home = subject.canonicalize().ok().and_then(|subject| top_of(&subject));
        named.into_iter().chain([real]).any(|path| {
            let Some(own) = top_of(&path) else { return home.is_some() };
            // A clone in an ignored folder is ignored with all that it holds.
            let outer = home.clone().filter(|home| own.starts_with(home));
            [Some(own), outer].into_iter().flatten().any(|top| self.is_ignored(top, &path))
        })
    }

    fn is_ignored(&mut self, top: PathBuf, path: &Path) -> bool {
        let inside = path.strip_prefix(&top).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let warn = |failure: &Failure| {
            let warning = Diagnostic { severity: Severity::Warning, ..(*failure.0).clone() };
            let hint = "Until git says which files it ignores, no link holds any.";
            report::print_diagnostic(&warning.with_hint(hint));
        };
        let ignored =
            self.ignored.entry(top).or_insert_with_key(|top| Ignored::read(top).inspect_err(warn).ok());
        ignored.as_ref().is_none_or(|ignored| ignored.covers(&inside))
    }
}

fn top_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}
