//! Opens the configuration to plan, and what it is compared with.

use std::path::Path;

use planscope_api::Diagnostic;
use planscope_workspace::File;
use planscope_workspace::kind::STATE_FILE;

use crate::args::Inputs;
use crate::commit::{self, Commit, History};
use crate::failure::Failure;
use crate::file::read_text;
use crate::folder::Folder;
use crate::{report, stdin};

pub(super) struct Sides {
    pub(super) after: Folder,
    pub(super) before: Before,
}

pub(super) enum Before {
    Nothing,
    Folder(Folder),
    State(File),
}

impl Sides {
    /// `piped` is the configuration, if it is no folder. `default_state` serves where no flag says what exists.
    pub(super) fn open(
        inputs: &Inputs,
        piped: Option<Folder>,
        default_state: Option<&Path>,
    ) -> Result<Self, Failure> {
        let before = inputs.before.as_deref();
        if let Some((name, reference)) = before.zip(before.and_then(commit::reference)) {
            stdin::require_place(&inputs.dir)?;
            return with_commit(&inputs.dir, name, reference);
        }
        let after = piped.map_or_else(|| Folder::open(&inputs.dir), Ok)?;
        // To the real tools, a state file that is not there yet means that nothing exists.
        let before = match (before, inputs.state.as_deref().or(default_state.filter(|path| path.exists()))) {
            (Some(path), _) => Before::Folder(Folder::open(path)?),
            (None, Some(path)) => state(path)?,
            (None, None) => {
                mention_unread_state(&inputs.dir);
                Before::Nothing
            }
        };
        Ok(Self { after, before })
    }
}

fn with_commit(folder: &Path, name: &Path, reference: &str) -> Result<Sides, Failure> {
    let mut commit = Commit::open(reference, folder)?;
    let (after, note) = match commit.follow_folder()? {
        History::Kept => (Folder::open(folder)?, None),
        History::Added => {
            let after = Folder::open(folder)?;
            report::print_note(&format!("{reference} does not have this module, so nothing exists yet."));
            return Ok(Sides { after, before: Before::Nothing });
        }
        History::Deleted => {
            let note = format!("This module was deleted since {reference}, so all that it had is destroyed.");
            (Folder::deleted(folder), Some(note))
        }
        History::RenamedFrom(old) => {
            let note = format!("git renamed this folder, so it is compared with {old}/ of {reference}.");
            (Folder::open(folder)?, Some(note))
        }
        History::RenamedTo(new) => {
            let here = std::env::current_dir().unwrap_or_default();
            let new = new.strip_prefix(here).unwrap_or(&new);
            let new = if new.as_os_str().is_empty() { Path::new(".") } else { new };
            let note =
                format!("git renamed this folder to {}, so that is planned in its place.", new.display());
            (Folder::open(new)?, Some(note))
        }
    };
    note.iter().for_each(|note| report::print_note(note));
    Ok(Sides { after, before: Before::Folder(Folder::new(name, Some(commit))) })
}

fn state(path: &Path) -> Result<Before, Failure> {
    let (text, path) = (read_text(path)?, stdin::name_of(path));
    if text.trim().is_empty() {
        let warning =
            Diagnostic::warning(format!("{path} is empty"), "It is taken to mean that nothing exists yet.");
        report::print_diagnostic(
            &warning.with_hint("If something does, check the command that saved the state."),
        );
    }
    Ok(Before::State(File::new(path, text)))
}

fn mention_unread_state(folder: &Path) {
    let state = folder.join(STATE_FILE);
    if state.is_file() {
        let state = state.strip_prefix(".").unwrap_or(&state).display();
        report::print_note(&format!(
            "{state} is not read, so nothing exists yet. To compare with it, add --state={state}"
        ));
    }
}
