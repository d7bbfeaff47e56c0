//! `--var`, `--var-file` and their twins for Before: which side gets which.

use std::path::Path;

use planscope_api::Options;
use planscope_workspace::VariableArgument;

use super::sides::{Before, Sides};
use crate::args::VariableArg;
use crate::failure::Failure;
use crate::file::read_file;
use crate::folder::{Folder, path_from};
use crate::stdin;

/// Reads a `--var` or `--var-file` for After. The file is also supplied to Before, because [`share_with_before`] may
/// later give Before the same flags.
///
/// `named` is the folder on the command line. Git may have deleted or renamed it, and the file along with it.
pub(super) fn for_after(
    sides: &mut Sides,
    flag: &VariableArg,
    named: &Path,
) -> Result<VariableArgument, Failure> {
    let file = match flag {
        VariableArg::Assignment(assignment) => return value("--var", assignment),
        VariableArg::File(file) => file,
    };
    let Sides { after, before } = sides;
    let before = if let Before::Folder(folder) = before { Some(folder) } else { None };
    let place = if after.root() == named || file.exists() { after.root() } else { named };
    let mut path = path_from(place, file);
    let before_has_own = before.as_ref().map_or(Ok(false), |before| before.has(&path))?;
    let went_with_folder = before_has_own && (place != after.root() || after.is_deleted());
    if !went_with_folder {
        let bytes = read_file(file)?;
        path = piped_name(file, &bytes).unwrap_or(path);
        after.supply(&path, &bytes, Some(file));
        // Where Before has its own version of the file, that is what it was applied with.
        if let Some(before) = before.filter(|_| !before_has_own) {
            before.supply(&path, &bytes, Some(file));
        }
    }
    Ok(VariableArgument::File(path))
}

/// Reads a flag for Before alone. `None` if Before is no configuration.
pub(super) fn for_before(sides: &mut Sides, flag: &VariableArg) -> Result<Option<VariableArgument>, Failure> {
    let Before::Folder(before) = &mut sides.before else { return Ok(None) };
    Ok(Some(match flag {
        VariableArg::Assignment(assignment) => value("--before-var", assignment)?,
        VariableArg::File(file) => {
            let bytes = read_file(file)?;
            let root = if before.is_commit() { sides.after.root() } else { before.root() };
            let path = piped_name(file, &bytes).unwrap_or_else(|| path_from(root, file));
            before.supply(&path, &bytes, Some(file));
            VariableArgument::File(path)
        }
    }))
}

/// Applies Before with After's flags too. Its own come later, and so win.
pub(super) fn share_with_before(options: &mut Options, after: &Folder) {
    options.before_variables.splice(..0, options.variables.iter().cloned());
    if after.is_deleted() {
        options.variables.clear();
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
