//! Plans a CloudFormation template as the flags say.

mod local_files;
mod submission;

use std::path::{Path, PathBuf};

use planscope_api::Options;
use planscope_workspace::{File, Input, StackSettings};

use self::submission::{Submission, text_file};
use crate::args::{ChangeSetArgs, Inputs, StackArgs};
use crate::assume;
use crate::failure::Failure;
use crate::run::{Origins, Run};

/// All that the command line says a change set is to be made from.
pub(crate) struct Stack {
    input: Input,
    pub(crate) options: Options,
    origins: Origins,
}

impl Stack {
    pub(crate) fn for_change_set(args: &ChangeSetArgs) -> Result<Self, Failure> {
        let ChangeSetArgs { template, before, stack, assume, before_assume, .. } = args;
        let options = Options {
            strict: args.strict,
            property_values: args.include_property_values,
            ..Options::default()
        };
        Self::read(template, text_file(template)?, before.as_deref(), stack, [assume, before_assume], options)
    }

    /// `template` is the file that `inputs` name.
    pub(crate) fn open(inputs: &Inputs, template: File) -> Result<Self, Failure> {
        if inputs.has_terraform_flags() {
            let detail = format!("{} is a CloudFormation template.", template.path);
            let hint =
                "A template takes --before, --assume, --strict and what --help lists under CloudFormation.";
            return Err(Failure::new("A flag for Terraform", detail).with_hint(hint));
        }
        let Inputs { dir, before, stack, assume, before_assume, .. } = inputs;
        let options = Options { strict: inputs.strict, ..Options::default() };
        Self::read(dir, template, before.as_deref(), stack, [assume, before_assume], options)
    }

    pub(crate) fn plan(self) -> Run {
        Run { planned: planscope_api::plan(self.input, self.options), origins: self.origins }
    }

    /// `place` is the path that `template` was read from.
    fn read(
        place: &Path,
        template: File,
        before: Option<&Path>,
        args: &StackArgs,
        [assume, before_assume]: [&[PathBuf]; 2],
        mut options: Options,
    ) -> Result<Self, Failure> {
        let mut after = Submission::read(template, args.parameters.as_deref(), &args.parameter)?;
        let before = before.map(|path| after.before(place, path, args)).transpose()?.flatten();
        options.settings.stack = StackSettings {
            region: args.region.clone(),
            account: args.account.clone(),
            name: args.stack_name.clone(),
            parameters: after.parameters,
            before_parameters: before.as_ref().map(|it| it.parameters.clone()).unwrap_or_default(),
            ..StackSettings::default()
        };
        let origins = Origins {
            subject: place.to_owned(),
            after: after.origin,
            before: before.as_ref().map(|it| it.origin.clone()).unwrap_or_default(),
            output: None,
            assumption_files: assume::read(assume, before_assume, &mut options.settings)?,
        };
        let input = Input::Stack { after: after.deployment, before: before.map(|it| it.deployment) };
        Ok(Self { input, options, origins })
    }
}
