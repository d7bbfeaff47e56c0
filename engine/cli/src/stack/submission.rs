//! One side of a change set: a template, and the values for its parameters.

use std::collections::BTreeMap;
use std::path::Path;

use planscope_api::is_same_template;
use planscope_workspace::{Deployment, File, decode_text};

use super::local_files;
use crate::args::StackArgs;
use crate::commit::{self, Commit, Found};
use crate::failure::Failure;
use crate::file::read_text;
use crate::run::Origin;
use crate::{report, stdin};

pub(super) struct Submission {
    pub(super) deployment: Deployment,
    pub(super) parameters: BTreeMap<String, String>,
    pub(super) origin: Origin,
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
        let origin = parameter_file.map(|path| Origin::ParameterFile(without_scheme(path).to_owned()));
        let parameter_file = parameter_file.map(text_file).transpose()?;
        Ok(Self {
            deployment: Deployment { template, parameter_file, files: None },
            origin: origin.unwrap_or_default(),
            parameters: parameters.collect::<Result<_, Failure>>()?,
        })
    }

    /// Reads what `--before` names, and gives both sides their local files. `self` is After, which lies at `place`.
    /// `None` for a commit that does not have the template.
    pub(super) fn before(
        &mut self,
        place: &Path,
        before: &Path,
        args: &StackArgs,
    ) -> Result<Option<Self>, Failure> {
        let read = |template| Self::read(template, args.before_parameters.as_deref(), &args.before_parameter);
        let Some(reference) = commit::reference(before) else {
            let mut old = read(text_file(before)?)?;
            if is_same_template(&old.deployment.template.text, &self.deployment.template.text) {
                old.share_values(self, None);
            }
            if let Some(files) = local_files::on_disk([before, place].map(without_scheme)) {
                [old.deployment.files, self.deployment.files] = files.map(Some);
            }
            return Ok(Some(old));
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
        [old.deployment.files, self.deployment.files] = local_files::with_commit(place, commit).map(Some);
        Ok(Some(old))
    }

    /// Gives Before the values of After, unless it has a parameter file of its own. Its own flags still win.
    /// `committed` is an earlier version of After's parameter file, which is then used in place of that.
    fn share_values(&mut self, after: &Self, committed: Option<File>) {
        if self.deployment.parameter_file.is_none() {
            if committed.is_none() {
                self.origin = after.origin.clone();
            }
            self.deployment.parameter_file = committed.or_else(|| after.deployment.parameter_file.clone());
            self.parameters = after.parameters.clone().into_iter().chain(self.parameters.clone()).collect();
        }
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
