//! From flags and the disk to a plan.

use std::path::Path;

use planscope_api::{Flavor, Mode, Options, Plan, Prior, VariableArgument};
use planscope_explain::Explainer;
use planscope_syntax::{Side, Source, decode_text};

use crate::args;
use crate::assume::{Assumed, AssumptionFile};
use crate::environment::{self, DefaultFlags};
use crate::failure::Failure;
use crate::folder::Folder;
use crate::report;
use crate::sides::{self, Existing};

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
    /// Whether the environment asks for `--detailed-exitcode`.
    pub(crate) detailed_exitcode: bool,
    /// Those of the options' variables that `TF_CLI_ARGS` gave.
    pub(crate) variables_from_environment: Vec<VariableArgument>,
    pub(crate) assumption_files: Vec<AssumptionFile>,
}

impl Workspace {
    /// `piped` is the configuration, if `inputs` name no folder.
    pub(crate) fn open(inputs: &args::Inputs, piped: Option<Folder>) -> Result<Self, Failure> {
        let root = piped.as_ref().map_or(inputs.dir.as_path(), Folder::root);
        let defaults = DefaultFlags::read(inputs.real_command, root)?;
        let (after, existing) = sides::open(inputs, piped, defaults.state.as_deref())?;
        let options = options(inputs, &defaults, after.root())?;
        let assumed = Assumed::read(&inputs.assume, &inputs.before_assume)?;
        let mut workspace = Self {
            after,
            existing,
            options: Options { assumed: assumed.after, before_assumed: assumed.before, ..options },
            detailed_exitcode: defaults.detailed_exitcode,
            variables_from_environment: Vec::new(),
            assumption_files: assumed.files,
        };
        defaults.variables.iter().try_for_each(|variable| workspace.add_variable(variable, &inputs.dir))?;
        workspace.variables_from_environment = workspace.options.variables.clone();
        inputs.variables.iter().try_for_each(|variable| workspace.add_variable(variable, &inputs.dir))?;
        inputs.before_variables.iter().try_for_each(|variable| workspace.add_before_variable(variable))?;
        // A commit is the same root module, and so was applied with the same flags.
        if workspace.existing.folder().is_some_and(Folder::is_commit) {
            workspace.share_variables();
        }
        Ok(workspace)
    }

    /// Also settles whether a folder for Before shares After's flags: only a plan tells which files matter.
    pub(crate) fn plan(&mut self, purpose: Purpose) -> Result<Plan, Failure> {
        let plan = self.plan_once(purpose)?;
        let before =
            self.existing.folder().filter(|it| !it.is_commit() && !self.options.variables.is_empty());
        let Some(before) = before else { return Ok(plan) };
        if !self.after.reads_the_same_as(before) {
            if self.options.before_variables.is_empty() && plan.has_changes() {
                report::print_note(
                    "The folders differ, so Before takes --var and --var-file only for a required variable. If it \
                     was applied with them, add --before-var or --before-var-file.",
                );
            }
            return Ok(plan);
        }
        drop((plan, before.take_read(), self.after.take_read()));
        self.share_variables();
        self.plan_once(purpose)
    }

    fn plan_once(&self, purpose: Purpose) -> Result<Plan, Failure> {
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
        Explainer::new(plan, &self.after, self.existing.folder().map(|folder| folder as _))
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
}

fn options(inputs: &args::Inputs, defaults: &DefaultFlags, root: &Path) -> Result<Options, Failure> {
    let environment = std::env::vars_os().filter_map(|(name, value)| {
        let name = name.into_string().ok().filter(|name| name.starts_with("TF_VAR_"))?;
        Some((name, value.to_string_lossy().into_owned()))
    });
    Ok(Options {
        flavor: inputs.flavor.map(|flavor| match flavor {
            args::Flavor::Opentofu => Flavor::OpenTofu,
            args::Flavor::Terraform => Flavor::Terraform,
        }),
        mode: match (inputs.destroy || defaults.destroy, inputs.refresh_only || defaults.refresh_only) {
            (true, true) => {
                return Err(Failure::new(
                    "Incompatible options",
                    "A plan cannot both destroy and only refresh.",
                )
                .with_hint("Check TF_CLI_ARGS and TF_CLI_ARGS_plan for -destroy and -refresh-only."));
            }
            (true, false) => Mode::Destroy,
            (false, true) => Mode::RefreshOnly,
            (false, false) => Mode::Normal,
        },
        workspace: workspace_name(inputs, root),
        environment: environment.collect(),
        replace: [&defaults.replace[..], &inputs.replace].concat(),
        targets: [&defaults.targets[..], &inputs.target].concat(),
        excludes: [&defaults.excludes[..], &inputs.exclude].concat(),
        invoke: defaults.invoke.iter().chain(&inputs.invoke).cloned().collect(),
        strict: inputs.strict,
        ..Options::default()
    })
}

/// The flag's or the environment's, or else the one that `workspace select` noted.
fn workspace_name(inputs: &args::Inputs, root: &Path) -> Option<String> {
    let selected = || {
        let bytes = std::fs::read(root.join(environment::data_dir()).join("environment")).ok()?;
        Some(decode_text(&bytes).trim().to_owned())
    };
    let is_named = |name: &String| !name.is_empty();
    inputs.workspace.clone().filter(is_named).or_else(selected).filter(is_named)
}
