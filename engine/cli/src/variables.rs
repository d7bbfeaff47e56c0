//! `--var`, `--var-file` and their twins for Before: which side gets which.

use std::path::Path;

use planscope_api::VariableArgument;

use crate::args::VariableArg;
use crate::failure::Failure;
use crate::file::read_file;
use crate::folder::path_from;
use crate::planning::Workspace;
use crate::sides::Existing;
use crate::stdin;

impl Workspace {
    /// Adds a flag for After, and readies Before for sharing it. `named` is the folder that the user named,
    /// which git may have deleted or renamed along with the files in it.
    pub(crate) fn add_variable(&mut self, variable: &VariableArg, named: &Path) -> Result<(), Failure> {
        let argument = match variable {
            VariableArg::Assignment(assignment) => value("--var", assignment)?,
            VariableArg::File(file) => {
                let place =
                    if self.after.root() == named || file.exists() { self.after.root() } else { named };
                let mut path = path_from(place, file);
                let before = self.existing.folder_mut();
                let has_own = before.as_ref().map_or(Ok(false), |before| before.has(&path))?;
                let went_with_folder = has_own && (place != self.after.root() || self.after.is_deleted());
                if !went_with_folder {
                    let bytes = read_file(file)?;
                    path = piped_name(file, &bytes).unwrap_or(path);
                    self.after.supply(&path, &bytes, Some(file));
                    // Where Before has its own version of the file, that is what it was applied with.
                    if let Some(before) = before.filter(|_| !has_own) {
                        before.supply(&path, &bytes, Some(file));
                    }
                }
                VariableArgument::File(path)
            }
        };
        self.options.variables.push(argument);
        Ok(())
    }

    pub(crate) fn add_before_variable(&mut self, variable: &VariableArg) -> Result<(), Failure> {
        let Existing::Before(before) = &mut self.existing else { return Ok(()) };
        self.options.before_variables.push(match variable {
            VariableArg::Assignment(assignment) => value("--before-var", assignment)?,
            VariableArg::File(file) => {
                let bytes = read_file(file)?;
                let root = if before.is_commit() { self.after.root() } else { before.root() };
                let path = piped_name(file, &bytes).unwrap_or_else(|| path_from(root, file));
                before.supply(&path, &bytes, Some(file));
                VariableArgument::File(path)
            }
        });
        Ok(())
    }

    /// Applies Before with After's flags too. Its own come later, and so win.
    pub(crate) fn share_variables(&mut self) {
        let options = &mut self.options;
        options.before_variables.splice(..0, options.variables.iter().cloned());
        if self.after.is_deleted() {
            options.variables.clear();
        }
    }
}

fn value(flag: &str, assignment: &str) -> Result<VariableArgument, Failure> {
    // The text is not repeated, since it may be a secret that lost its name.
    let (name, text) = assignment.split_once('=').ok_or_else(|| {
        Failure::new(&format!("Invalid {flag}"), "It has no equals sign.")
            .with_hint(format!("Write {flag} NAME=VALUE, or {flag}-file FILE for a file."))
    })?;
    Ok(VariableArgument::Value { name: name.to_owned(), text: text.to_owned() })
}

fn piped_name(file: &Path, bytes: &[u8]) -> Option<String> {
    stdin::is_named_by(file).then(|| stdin::name_for(bytes, "tfvars"))
}
