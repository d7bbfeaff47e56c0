//! Reads what a real tool made: a plan, a log, a state, a graph or a change set.

use std::path::Path;
use std::rc::Rc;

use planscope_api::Options;
use planscope_workspace::{File, Input, Side};

use crate::args::{FetchArgs, Inputs, StackArgs};
use crate::failure::Failure;
use crate::folder::Folder;
use crate::modules::Modules;
use crate::run::{Origin, Origins, Run};

/// Reads `file`, which `inputs` name in the place of a folder.
pub(crate) fn open(inputs: &Inputs, file: File) -> Result<Run, Failure> {
    let has_values =
        inputs.before.is_some() || !inputs.assume.is_empty() || inputs.stack != StackArgs::default();
    if inputs.has_terraform_flags() || has_values {
        return Err(Failure::new("A flag for planning", format!("{} is planned already.", file.path))
            .with_hint("Give such flags to the real tool. Here it takes only --source."));
    }
    read(file, inputs.source.as_deref(), &inputs.fetch, Options::default())
}

/// `source` is the folder of the configuration that `file` was made from.
pub(crate) fn read(
    file: File,
    source: Option<&Path>,
    fetch: &FetchArgs,
    options: Options,
) -> Result<Run, Failure> {
    let modules = Modules::new(fetch);
    let source = source.map(Folder::open).transpose()?.map(|it| Rc::new(it.with_modules(&modules.store)));
    let after = source.clone().map(Origin::Folder).unwrap_or_default();
    let origins = Origins { after, output: Some(file.path.clone()), ..Origins::default() };
    let plan = |file| {
        let input =
            Input::Output { side: Side::After, file, source: source.clone().map(|folder| folder as _) };
        let planned = planscope_api::plan(input, options.clone());
        source.iter().try_for_each(|folder| folder.check_reads()).map(|()| planned)
    };
    // The file may be huge, so it is copied only where it may be read again.
    let planned =
        if source.is_some() && fetch.is_on { modules.plan(|| plan(file.clone())) } else { plan(file) }?;
    modules.print_notes(&planned);
    Ok(Run { planned, origins })
}
