//! The files of `--assume` and `--before-assume`.

use std::path::PathBuf;

use planscope_workspace::{File, Settings};

use crate::failure::Failure;
use crate::file::read_text;
use crate::stdin;

#[derive(Clone)]
pub(crate) struct AssumptionFile {
    pub(crate) path: PathBuf,
    pub(crate) keys: Vec<String>,
}

/// Reads the files into `settings`. A later file wins.
pub(crate) fn read(
    after: &[PathBuf],
    before: &[PathBuf],
    settings: &mut Settings,
) -> Result<Vec<AssumptionFile>, Failure> {
    let mut files = Vec::new();
    let mut entries_of = |path: &PathBuf| -> Result<Vec<(String, String)>, Failure> {
        let entries = planscope_api::read_assumptions(&File::new(stdin::name_of(path), read_text(path)?))?;
        let keys = entries.iter().map(|(key, _)| key.clone()).collect();
        files.push(AssumptionFile { path: path.clone(), keys });
        Ok(entries)
    };
    for path in after {
        settings.assumptions.extend(entries_of(path)?);
    }
    for path in before {
        // `null` keeps Before's stand-in.
        let entries =
            entries_of(path)?.into_iter().map(|(key, text)| (key, Some(text).filter(|it| it != "null")));
        settings.before_assumptions.extend(entries);
    }
    Ok(files)
}
