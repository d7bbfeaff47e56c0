//! Opens what a command's path names. A file is read only once, since it may be a pipe.

use planscope_workspace::{File, InputKind};

use crate::args::{Inputs, StackArgs};
use crate::configuration::Configuration;
use crate::failure::Failure;
use crate::file::read_text;
use crate::folder::Folder;
use crate::run::Run;
use crate::stack::Stack;
use crate::{stdin, tool_output};

#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub(crate) enum Subject {
    Configuration(Configuration),
    Stack(Stack),
    /// What a real tool made, which needs no planning.
    Output(Run),
}

impl Subject {
    pub(crate) fn open(inputs: &Inputs) -> Result<Self, Failure> {
        let path = &inputs.dir;
        let is_stream = stdin::is_named_by(path) || (path.exists() && !path.is_dir() && !path.is_file());
        if !is_stream && !path.is_file() {
            return Self::configuration(inputs, None);
        }
        let file = File::new(stdin::name_of(path), read_text(path)?);
        match InputKind::of(&file) {
            InputKind::Output => tool_output::open(inputs, file).map(Self::Output),
            InputKind::Stack => {
                refuse_source(inputs).and_then(|()| Stack::open(inputs, file)).map(Self::Stack)
            }
            InputKind::Configuration => {
                let folder = if is_stream { Folder::piped(file.text.as_bytes()) } else { Folder::open(path) };
                Self::configuration(inputs, Some(folder?))
            }
        }
    }

    /// Plans as the page does, assuming a variable or a parameter that has no value.
    pub(crate) fn explore(self) -> Result<Run, Failure> {
        match self {
            Self::Configuration(mut configuration) => {
                configuration.options.assume_missing = true;
                configuration.plan()
            }
            Self::Stack(mut stack) => {
                stack.options.assume_missing = true;
                Ok(stack.plan())
            }
            Self::Output(run) => Ok(run),
        }
    }

    fn configuration(inputs: &Inputs, piped: Option<Folder>) -> Result<Self, Failure> {
        let configuration = Configuration::open(inputs, piped)?;
        refuse_source(inputs)?;
        if inputs.stack != StackArgs::default() {
            let detail = format!("{} is no CloudFormation template.", stdin::name_of(&inputs.dir));
            return Err(Failure::new("Not a template", detail)
                .with_hint("Name the template's file, or leave the CloudFormation flags out."));
        }
        Ok(Self::Configuration(configuration))
    }
}

fn refuse_source(inputs: &Inputs) -> Result<(), Failure> {
    if inputs.source.is_none() {
        return Ok(());
    }
    let detail = format!("{} is no plan.", stdin::name_of(&inputs.dir));
    Err(Failure::new("Nothing for --source to complete", detail)
        .with_hint("Name a plan that a real tool made, or leave --source out."))
}
