//! Plans a Terraform or OpenTofu configuration as the flags and the environment say.

mod sides;
mod variables;

use std::path::Path;
use std::rc::Rc;

use planscope_api::{Diagnostic, Options, Planned, SchemaFile};
use planscope_workspace::kind::SCHEMAS_FILE;
use planscope_workspace::{Existing, Input, Mode, Settings, decode_text};

use self::sides::{Before, Sides};
use crate::args::Inputs;
use crate::assume::{self, AssumptionFile};
use crate::environment::{self, DefaultFlags};
use crate::failure::Failure;
use crate::file::read_text;
use crate::folder::Folder;
use crate::modules::Modules;
use crate::providers::OwnProviders;
use crate::report;
use crate::run::{Origin, Origins, Run};

/// All that the command line says a plan is to be made from.
pub(crate) struct Configuration {
    sides: Sides,
    modules: Modules,
    pub(crate) options: Options,
    /// Whether the environment asks for `--detailed-exitcode`.
    pub(crate) detailed_exitcode: bool,
    /// Whether a stale pack of the user's is made again.
    pub(crate) remakes_packs: bool,
    assumption_files: Vec<AssumptionFile>,
}

impl Configuration {
    /// `piped` is the configuration, if `inputs` name no folder.
    pub(crate) fn open(inputs: &Inputs, piped: Option<Folder>) -> Result<Self, Failure> {
        let root = piped.as_ref().map_or(inputs.dir.as_path(), Folder::root);
        let defaults = DefaultFlags::read(inputs.real_command, root)?;
        let mut sides = Sides::open(inputs, piped, defaults.state.as_deref())?;
        let mut options = options(inputs, &defaults, sides.after.root())?;
        let assumption_files = assume::read(&inputs.assume, &inputs.before_assume, &mut options.settings)?;
        for flag in defaults.variables.iter().chain(&inputs.variables) {
            options.variables.push(variables::for_after(&mut sides, flag, &inputs.dir)?);
        }
        options.private_variables = options.variables[..defaults.variables.len()].to_vec();
        for flag in &inputs.before_variables {
            options.before_variables.extend(variables::for_before(&mut sides, flag)?);
        }
        // A commit is the same root module, and so was applied with the same flags.
        if matches!(&sides.before, Before::Folder(folder) if folder.is_commit()) {
            variables::share_with_before(&mut options, &sides.after);
        }
        if let Some(path) = &inputs.schemas {
            sides.after.supply(SCHEMAS_FILE, &read_schemas(path)?, Some(path));
        }
        let modules = Modules::new(&inputs.fetch);
        Ok(Self {
            sides,
            modules,
            options,
            detailed_exitcode: defaults.detailed_exitcode,
            remakes_packs: true,
            assumption_files,
        })
    }

    /// If Before is a copy of After, it shares After's variable flags. Only a plan tells which files to compare, so
    /// that case is planned twice.
    pub(crate) fn plan(self) -> Result<Run, Failure> {
        let Self { sides, modules, mut options, assumption_files, remakes_packs, .. } = self;
        let after = Rc::new(sides.after.with_modules(&modules.store));
        let (existing, before) = match sides.before {
            Before::Nothing => (Existing::Nothing, None),
            Before::State(file) => (Existing::State(Rc::new(file)), None),
            Before::Folder(folder) => {
                let folder = Rc::new(folder.with_modules(&modules.store));
                (Existing::Configuration(folder.clone()), Some(folder))
            }
        };
        let plan_once = |options: &Options| -> Result<Planned, Failure> {
            let input = Input::Configuration { files: after.clone(), existing: existing.clone() };
            let planned = planscope_api::plan(input, options.clone());
            [&after].into_iter().chain(&before).try_for_each(|folder| folder.check_reads())?;
            Ok(planned)
        };
        let plan_with = |options: &Options| modules.plan(|| plan_once(options));
        let providers = OwnProviders::of(after.root());
        options.measured_packs = providers.packs();
        let mut planned = plan_with(&options)?;
        if remakes_packs && providers.remake_stale(&planned) {
            options.measured_packs = providers.packs();
            planned = plan_with(&options)?;
        }
        if let Some(before) = before.as_ref().filter(|it| !it.is_commit() && !options.variables.is_empty()) {
            if after.reads_the_same_as(before) {
                drop(planned);
                variables::share_with_before(&mut options, &after);
                planned = plan_with(&options)?;
            } else if options.before_variables.is_empty() && planned.has_changes() {
                report::print_note(
                    "The folders differ, so Before takes --var and --var-file only for a required variable. If it \
                     was applied with them, add --before-var or --before-var-file.",
                );
            }
        }
        modules.print_notes(&planned);
        let (subject, before) = (after.root().to_owned(), before.map(Origin::Folder).unwrap_or_default());
        let origins =
            Origins { subject, after: Origin::Folder(after), before, output: None, assumption_files };
        Ok(Run { planned, origins })
    }
}

/// The engine takes a blank file for none, which would hide that the command behind it failed.
fn read_schemas(path: &Path) -> Result<Vec<u8>, Failure> {
    let text = read_text(path)?;
    SchemaFile::check_start(&text).map_err(|error| Diagnostic {
        detail: format!("{}: {}", path.display(), error.detail).into(),
        ..error
    })?;
    Ok(text.into())
}

fn options(inputs: &Inputs, defaults: &DefaultFlags, root: &Path) -> Result<Options, Failure> {
    let environment = std::env::vars_os().filter_map(|(name, value)| {
        let name = name.into_string().ok().filter(|name| name.starts_with("TF_VAR_"))?;
        Some((name, value.to_string_lossy().into_owned()))
    });
    let settings = Settings {
        flavor: inputs.flavor,
        mode: match (inputs.destroy || defaults.destroy, inputs.refresh_only || defaults.refresh_only) {
            (true, true) => {
                let detail = "A plan cannot both destroy and only refresh.";
                return Err(Failure::new("Incompatible options", detail)
                    .with_hint("Check TF_CLI_ARGS and TF_CLI_ARGS_plan for -destroy and -refresh-only."));
            }
            (true, false) => Mode::Destroy,
            (false, true) => Mode::RefreshOnly,
            (false, false) => Mode::Normal,
        },
        workspace_name: workspace_name(inputs, root),
        replace: [&defaults.replace[..], &inputs.replace].concat(),
        target: [&defaults.targets[..], &inputs.target].concat(),
        exclude: [&defaults.excludes[..], &inputs.exclude].concat(),
        ..Settings::default()
    };
    Ok(Options {
        settings,
        environment: environment.collect(),
        invoke: defaults.invoke.iter().chain(&inputs.invoke).cloned().collect(),
        strict: inputs.strict,
        ..Options::default()
    })
}

/// The name from `--workspace` or `TF_WORKSPACE`, or else the one that `workspace select` saved.
fn workspace_name(inputs: &Inputs, root: &Path) -> Option<String> {
    let selected = || {
        let bytes = std::fs::read(root.join(environment::data_dir()).join("environment")).ok()?;
        Some(decode_text(&bytes).trim().to_owned())
    };
    let is_named = |name: &String| !name.is_empty();
    inputs.workspace.clone().filter(is_named).or_else(selected).filter(is_named)
}
