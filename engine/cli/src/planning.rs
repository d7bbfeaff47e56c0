//! From flags and the disk to a plan.

use std::path::Path;

use planscope_api::{Flavor, Mode, Options, Plan, Prior, VariableArgument};
use planscope_explain::Explainer;
use planscope_syntax::{Diagnostic, Side, Source, decode_text};

use crate::args::{self, VariableArg};
use crate::assume::{read_assumptions, read_before_assumptions};
use crate::commit::{self, Commit};
use crate::failure::Failure;
use crate::file::{read_file, read_text};
use crate::folder::Folder;
use crate::{report, stdin};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Refuses a required variable with no value, as the real tools do in a script.
    Plan { generates_config: bool },
    /// Assumes it.
    Explore,
}

/// All that the command line says a plan is to be made from.
pub(crate) struct Workspace {
    pub(crate) after: Folder,
    pub(crate) existing: Existing,
    pub(crate) options: Options,
}

pub(crate) enum Existing {
    Nothing,
    Before(Folder),
    State { path: String, text: String },
}

impl Workspace {
    pub(crate) fn open(inputs: &args::Inputs, after: Folder) -> Result<Self, Failure> {
        let mut workspace = Self { after, existing: existing(inputs)?, options: options(inputs)? };
        inputs.variables.iter().try_for_each(|variable| workspace.add_variable(variable))?;
        Ok(workspace)
    }

    pub(crate) fn plan(&self, purpose: Purpose) -> Result<Plan, Failure> {
        let options = Options {
            generate_config: matches!(purpose, Purpose::Plan { generates_config: true }),
            assume_variables: matches!(purpose, Purpose::Explore),
            ..self.options.clone()
        };
        let prior = match &self.existing {
            Existing::Nothing => Prior::Nothing,
            Existing::Before(folder) => Prior::Before(folder),
            Existing::State { path, text } => Prior::State { path, text },
        };
        let plan = planscope_api::plan(&self.after, prior, &options);
        self.after.check_reads()?;
        if let Existing::Before(folder) = &self.existing {
            folder.check_reads()?;
        }
        Ok(plan)
    }

    pub(crate) fn explainer<'a>(&'a self, plan: &'a Plan) -> Explainer<'a> {
        let before = if let Existing::Before(folder) = &self.existing { Some(folder as _) } else { None };
        Explainer::new(plan, &self.after, before)
    }

    /// The path by which the user would open a source.
    pub(crate) fn locate(&self, source: &Source) -> String {
        let root = match (source.side, &self.existing) {
            (Side::After, _) => self.after.root(),
            (Side::Before, Existing::Before(folder)) => folder.root(),
            (Side::Before, _) => Path::new("."),
        };
        if root == Path::new(".") {
            source.path.to_string()
        } else {
            root.join(source.path.as_str()).display().to_string()
        }
    }

    fn add_variable(&mut self, variable: &VariableArg) -> Result<(), Failure> {
        let argument = match variable {
            VariableArg::Assignment(assignment) => {
                // The text is not repeated, since it may be a secret that lost its name.
                let (name, text) = assignment.split_once('=').ok_or_else(|| {
                    Failure::new("Invalid --var", "It has no equals sign.")
                        .with_hint("Write --var NAME=VALUE, or --var-file FILE for a file.")
                })?;
                VariableArgument::Value { name: name.to_owned(), text: text.to_owned() }
            }
            VariableArg::File(file) => {
                let bytes = read_file(file)?;
                let path = match stdin::is_named_by(file) {
                    true => stdin::name_for(&bytes, "tfvars"),
                    false => self.after.path_of(file),
                };
                self.after.supply(&path, &bytes);
                // Where Before has its own version of the file, that is what it was applied with.
                if let Existing::Before(folder) = &mut self.existing {
                    if !folder.has(&path)? {
                        folder.supply(&path, &bytes);
                    }
                    // A commit is the same root module, and so was applied with the same files.
                    if folder.is_commit() {
                        self.options.before_variables.push(VariableArgument::File(path.clone()));
                    }
                }
                VariableArgument::File(path)
            }
        };
        self.options.variables.push(argument);
        Ok(())
    }
}

fn existing(inputs: &args::Inputs) -> Result<Existing, Failure> {
    if let Some(path) = &inputs.state {
        let (text, path) = (read_text(path)?, stdin::name_of(path));
        if text.trim().is_empty() {
            let detail = "It is taken to mean that nothing exists yet.";
            let warning = Diagnostic::warning(format!("{path} is empty"), detail);
            report::print_diagnostic(
                &warning.with_hint("If something does, check the command that saved the state."),
            );
        }
        return Ok(Existing::State { path, text });
    }
    if let Some(path) = &inputs.before {
        let Some(reference) = commit::reference(path) else {
            return Folder::open(path).map(Existing::Before);
        };
        stdin::require_place(&inputs.dir)?;
        let commit = Commit::open(reference, &inputs.dir)?;
        if commit.has("")? {
            return Ok(Existing::Before(Folder::new(path, Some(commit))));
        }
        report::print_note(&format!("{reference} does not have this folder, so nothing exists yet."));
        return Ok(Existing::Nothing);
    }
    let state = inputs.dir.join("terraform.tfstate");
    if state.is_file() {
        let state = state.strip_prefix(".").unwrap_or(&state).display();
        report::print_note(&format!(
            "{state} is not read, so nothing exists yet. To compare with it, add --state={state}"
        ));
    }
    Ok(Existing::Nothing)
}

fn options(inputs: &args::Inputs) -> Result<Options, Failure> {
    let environment = std::env::vars_os().filter_map(|(name, value)| {
        let name = name.into_string().ok().filter(|name| name.starts_with("TF_VAR_"))?;
        Some((name, value.to_string_lossy().into_owned()))
    });
    Ok(Options {
        flavor: inputs.flavor.map(|flavor| match flavor {
            args::Flavor::Opentofu => Flavor::OpenTofu,
            args::Flavor::Terraform => Flavor::Terraform,
        }),
        mode: match (inputs.destroy, inputs.refresh_only) {
            (true, _) => Mode::Destroy,
            (_, true) => Mode::RefreshOnly,
            _ => Mode::Normal,
        },
        workspace: workspace_name(inputs),
        environment: environment.collect(),
        replace: inputs.replace.clone(),
        targets: inputs.target.clone(),
        excludes: inputs.exclude.clone(),
        invoke: inputs.invoke.iter().cloned().collect(),
        assumed: read_assumptions(&inputs.assume)?,
        before_assumed: read_before_assumptions(&inputs.before_assume)?,
        strict: inputs.strict,
        ..Options::default()
    })
}

/// The flag's or the environment's, or else the one that `workspace select` noted.
fn workspace_name(inputs: &args::Inputs) -> Option<String> {
    let selected = || {
        let bytes = std::fs::read(inputs.dir.join(".terraform/environment")).ok()?;
        Some(decode_text(&bytes).trim().to_owned())
    };
    let is_named = |name: &String| !name.is_empty();
    inputs.workspace.clone().filter(is_named).or_else(selected).filter(is_named)
}
