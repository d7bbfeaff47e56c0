//! From a Terraform configuration to a [`Plan`].

use std::collections::BTreeMap;

use planscope_plan::{Applied, Mode, Plan};
use planscope_protocol::{self as protocol, File, Settings, Workspace};
use planscope_providers::Catalog;
use planscope_syntax::MemoryFiles;
use planscope_terraform::{Flavor, Inputs, Options, Prior, VariableArgument};

/// Plans `files` with every provider pack that ships. Problems are in the plan's diagnostics.
#[cfg(feature = "embedded-packs")]
pub fn plan(files: &dyn planscope_syntax::Files, prior: Prior<'_>, options: &Options) -> Plan {
    planscope_terraform::plan(&Inputs { files, prior, catalog: &Catalog::embedded(), options })
}

pub(crate) fn plan_workspace(workspace: &Workspace, catalog: &Catalog) -> Plan {
    with_inputs(workspace, catalog, planscope_terraform::plan)
}

pub(crate) fn apply_workspace(workspace: &Workspace, catalog: &Catalog) -> Applied {
    // A change set holds no attribute values to fill in.
    if workspace.is_stack() {
        return Applied::default();
    }
    with_inputs(workspace, catalog, planscope_terraform::simulate_apply)
}

fn with_inputs<T>(workspace: &Workspace, catalog: &Catalog, run: fn(&Inputs<'_>) -> T) -> T {
    let before;
    let prior = match workspace.prior() {
        protocol::Prior::Nothing => Prior::Nothing,
        protocol::Prior::Configuration(files) => {
            before = in_memory(files.iter().chain(workspace.shared_attachments()));
            Prior::Before(&before)
        }
        protocol::Prior::State(file) => {
            Prior::State { path: &file.path, text: file.text.trim_start_matches('\u{feff}') }
        }
    };
    let (files, options) = (in_memory(&workspace.after), options(&workspace.settings));
    run(&Inputs { files: &files, prior, catalog, options: &options })
}

pub(crate) fn in_memory<'a>(files: impl IntoIterator<Item = &'a File>) -> MemoryFiles {
    files.into_iter().map(|file| (&file.path, file.text.as_str())).collect()
}

fn options(settings: &Settings) -> Options {
    let arguments = |values: &BTreeMap<String, String>| {
        values.clone().into_iter().map(|(name, text)| VariableArgument::Value { name, text }).collect()
    };
    Options {
        flavor: settings.flavor.map(|flavor| match flavor {
            protocol::Flavor::OpenTofu => Flavor::OpenTofu,
            protocol::Flavor::Terraform => Flavor::Terraform,
        }),
        mode: match settings.mode {
            protocol::Mode::Normal => Mode::Normal,
            protocol::Mode::Destroy => Mode::Destroy,
            protocol::Mode::RefreshOnly => Mode::RefreshOnly,
        },
        workspace: settings.workspace_name.clone(),
        variables: arguments(&settings.variables),
        before_variables: arguments(&settings.before_variables),
        replace: settings.replace.clone(),
        taint: settings.taint.clone(),
        targets: settings.target.clone(),
        excludes: settings.exclude.clone(),
        assumed: settings.assumptions.clone(),
        // The page shows all that it can, where a script would stop.
        generate_config: true,
        assume_variables: true,
        ..Options::default()
    }
}
