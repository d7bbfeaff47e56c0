//! Tells what a command's path names. A file is read once, since it may be a pipe.

use planscope_protocol::File;

use crate::args::Inputs;
use crate::failure::Failure;
use crate::file::read_text;
use crate::folder::Folder;
use crate::imported::Imported;
use crate::planning::Workspace;
use crate::stack::{Stack, StackArgs};
use crate::stdin;

#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub(crate) enum Subject {
    Configuration(Workspace),
    Template(Stack),
    /// What a real tool made.
    Output(Imported),
}

impl Subject {
    pub(crate) fn open(inputs: &Inputs) -> Result<Self, Failure> {
        let path = &inputs.dir;
        let is_stream = stdin::is_named_by(path) || (path.exists() && !path.is_dir() && !path.is_file());
        if !is_stream && !path.is_file() {
            return Self::configuration(inputs, None);
        }
        let file = File::new(stdin::name_of(path), read_text(path)?);
        if !planscope_workspace::kind::is_terraform_source(&file.path)
            && planscope_workspace::detect::detect(&file.text).is_some()
        {
            return Imported::open(inputs, file.text).map(Self::Output);
        }
        if file.is_template() || file.is_parameter_file() {
            refuse_source(inputs)?;
            return Stack::open(inputs, file).map(Self::Template);
        }
        let folder = if is_stream { Folder::piped(file.text.as_bytes()) } else { Folder::open(path) };
        Self::configuration(inputs, Some(folder?))
    }

    fn configuration(inputs: &Inputs, piped: Option<Folder>) -> Result<Self, Failure> {
        let workspace = Workspace::open(inputs, piped)?;
        refuse_source(inputs)?;
        if inputs.stack != StackArgs::default() {
            let detail = format!("{} is no CloudFormation template.", stdin::name_of(&inputs.dir));
            return Err(Failure::new("Not a template", detail)
                .with_hint("Name the template's file, or leave the CloudFormation flags out."));
        }
        Ok(Self::Configuration(workspace))
    }
}

fn refuse_source(inputs: &Inputs) -> Result<(), Failure> {
    if inputs.source.is_none() {
        return Ok(());
    }
    Err(Failure::new(
        "Nothing for --source to complete",
        format!("{} is no plan.", stdin::name_of(&inputs.dir)),
    )
    .with_hint("Name a plan that a real tool made, or leave --source out."))
}
