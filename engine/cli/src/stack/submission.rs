//! One side of a change set: a template, and the values for its parameters.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use planscope_api::cloudformation::{Deployment, StackFile, is_same_document};
use planscope_protocol::{File, Side};
use planscope_syntax::{Files, decode_text};

use super::{StackArgs, local_files};
use crate::commit::{self, Commit, Found};
use crate::failure::Failure;
use crate::file::read_text;
use crate::packing::Packer;
use crate::{report, stdin};

pub(super) struct Submission {
    template: File,
    parameter_file: Option<File>,
    /// `None` if a commit has the file.
    parameter_location: Option<PathBuf>,
    pub(super) parameters: BTreeMap<String, String>,
}

impl Submission {
    pub(super) fn read(
        template: File,
        parameter_file: Option<&Path>,
        assignments: &[String],
    ) -> Result<Self, Failure> {
        let parameters = assignments.iter().map(|assignment| {
            // The AWS CLI's shorthand.
            let long =
                assignment.strip_prefix("ParameterKey=").and_then(|it| it.split_once(",ParameterValue="));
            let (name, value) = long.or(assignment.split_once('=')).ok_or_else(|| {
                Failure::new("Invalid --parameter", "Its argument has no \"=\".")
                    .with_hint("Write --parameter NAME=VALUE, or --parameters FILE for a file.")
            })?;
            Ok((name.to_owned(), value.to_owned()))
        });
        Ok(Self {
            template,
            parameter_file: parameter_file.map(text_file).transpose()?,
            parameter_location: parameter_file.map(|path| without_scheme(path).to_owned()),
            parameters: parameters.collect::<Result<_, Failure>>()?,
        })
    }

    /// What `--before` names, with both sides' local files. `self` is After, which lies at `place`.
    /// `None` for a commit that does not have the template.
    pub(super) fn before(
        &self,
        place: &Path,
        before: &Path,
        args: &StackArgs,
    ) -> Result<Option<(Self, Option<local_files::Pair>)>, Failure> {
        let read = |template| Self::read(template, args.before_parameters.as_deref(), &args.before_parameter);
        let Some(reference) = commit::reference(before) else {
            let mut old = read(text_file(before)?)?;
            if is_same_document(&old.template.text, &self.template.text) {
                old.share_values(self, None);
            }
            return Ok(Some((old, local_files::on_disk([before, place].map(without_scheme)))));
        };
        stdin::require_place(place)?;
        let place = without_scheme(place);
        let commit = Commit::open(reference, place.parent().unwrap_or(place))?;
        let version = |path: &Path| -> Result<Option<File>, Failure> {
            let path = without_scheme(path);
            let absolute = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let Found::File(bytes) = commit.find_former(&absolute.to_string_lossy())? else {
                return Ok(None);
            };
            Ok(Some(File::new(format!("git:{reference}/{}", path.display()), decode_text(&bytes))))
        };
        let Some(template) = version(place)? else {
            report::print_note(&format!("{reference} does not have this template, so the stack is new."));
            return Ok(None);
        };
        let mut old = read(template)?;
        old.share_values(self, args.parameters.as_deref().map(version).transpose()?.flatten());
        Ok(Some((old, Some(local_files::with_commit(place, commit)))))
    }

    /// Takes After's values under its own, unless a file says what is deployed. `committed` is an earlier
    /// version of After's parameter file.
    fn share_values(&mut self, after: &Self, committed: Option<File>) {
        if self.parameter_file.is_none() {
            self.parameter_location = after.parameter_location.clone().filter(|_| committed.is_none());
            self.parameter_file = committed.or_else(|| after.parameter_file.clone());
            self.parameters = after.parameters.clone().into_iter().chain(self.parameters.clone()).collect();
        }
    }

    pub(super) fn deployment<'a>(&'a self, files: Option<&'a dyn Files>) -> Deployment<'a> {
        fn document(file: &File) -> StackFile<'_> {
            StackFile { path: &file.path, text: &file.text }
        }
        let parameter_file = self.parameter_file.as_ref().map(document);
        Deployment { template: document(&self.template), parameter_file, parameters: &self.parameters, files }
    }

    /// Its files under names that the page knows. A template is shared wherever it lies, since it is the subject,
    /// and most often built.
    pub(super) fn renamed(&self, side: Side, place: &Path, packer: &mut Packer) -> Vec<File> {
        let parameters = self.parameter_file.as_ref().map(|file| File::data("parameters", &file.text));
        if self.parameter_location.as_ref().is_some_and(|location| packer.is_private(location, place)) {
            packer.private.files_mut(side).extend(parameters.as_ref().map(|file| file.path.clone()));
        }
        [File::data("template", &self.template.text)].into_iter().chain(parameters).collect()
    }
}

/// The AWS CLI wants `file://` before a path, so people type it here too.
fn without_scheme(path: &Path) -> &Path {
    path.to_str().and_then(|text| text.strip_prefix("file://")).map_or(path, Path::new)
}

pub(super) fn text_file(path: &Path) -> Result<File, Failure> {
    let path = without_scheme(path);
    Ok(File::new(stdin::name_of(path), read_text(path)?))
}
