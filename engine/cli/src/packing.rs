//! The files that planning read and the flags, as a workspace for the page.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use planscope_config::{InputOrigin, LoadOptions, VariableArgument};
use planscope_plan::{FileUse, Plan};
use planscope_protocol::{self as protocol, File, Private, Settings};
use planscope_syntax::{Diagnostic, Side, Sources, decode_text, join_path};

use crate::assume::AssumptionFile;
use crate::folder::Folder;
use crate::planning::Workspace;
use crate::private::PrivateFiles;
use crate::sides::Existing;
use crate::{environment, report};

/// `is_shared` says that a link is made of it. Only then is git asked which of the files are private.
pub(crate) fn pack(workspace: &Workspace, plan: &Plan, is_shared: bool) -> protocol::Workspace {
    let (options, before) = (&workspace.options, workspace.existing.folder());
    let typed = |folder, variables: &[VariableArgument]| {
        let flavor = plan.flavor();
        let environment = options.environment.clone();
        typed_variables(
            folder,
            &LoadOptions { flavor, environment, variables: variables.to_vec() },
            workspace,
        )
    };
    let (variables, from_environment) = typed(&workspace.after, &options.variables);
    let (before_variables, before_from_environment) =
        before.map(|folder| typed(folder, &options.before_variables)).unwrap_or_default();
    let mut packer = Packer::new(is_shared);
    packer.add_assumptions(&workspace.assumption_files, workspace.after.root());
    let after = packer.files_read(protocol::Side::After, &workspace.after, &options.variables, plan);
    let before = match &workspace.existing {
        Existing::Nothing => Vec::new(),
        Existing::Before(folder) => {
            packer.files_read(protocol::Side::Before, folder, &options.before_variables, plan)
        }
        Existing::State { text, .. } => vec![File::new(File::STATE_PATH, text)],
    };
    let settings = Settings {
        flavor: options.flavor,
        workspace_name: options.workspace.clone(),
        mode: options.mode,
        replace: options.replace.clone(),
        taint: options.taint.clone(),
        target: options.targets.clone(),
        exclude: options.excludes.clone(),
        variables,
        before_variables,
        private: Private {
            variables: from_environment,
            before_variables: before_from_environment,
            ..packer.private
        },
        assumptions: options.assumed.clone(),
        before_assumptions: options.before_assumed.clone(),
        ..Settings::default()
    };
    protocol::Workspace { after, before, settings }
}

/// The text of each `--var` and `TF_VAR_*` that decides a variable, and the names of those from the environment.
fn typed_variables(
    folder: &Folder,
    options: &LoadOptions,
    workspace: &Workspace,
) -> (BTreeMap<String, String>, BTreeSet<String>) {
    let (configuration, _) = planscope_config::load(folder, Side::After, &mut Sources::default(), options);
    let environment = options
        .environment
        .iter()
        .filter_map(|(name, text)| Some((name.strip_prefix("TF_VAR_")?, (text, true))));
    let flags = options.variables.iter().filter_map(|argument| match argument {
        VariableArgument::Value { name, text } => {
            Some((name.as_str(), (text, workspace.variables_from_environment.contains(argument))))
        }
        VariableArgument::File(_) => None,
    });
    let mut typed: BTreeMap<&str, (&String, bool)> = environment.chain(flags).collect();
    typed.retain(|name, _| {
        let origin = configuration.inputs.get(*name).map(|input| input.origin);
        matches!(origin, Some(InputOrigin::Environment | InputOrigin::Argument))
    });
    let texts = typed.iter().map(|(name, (text, _))| (name.to_string(), text.to_string())).collect();
    (
        texts,
        typed.iter().filter(|(_, (_, is_private))| *is_private).map(|(name, _)| name.to_string()).collect(),
    )
}

/// Gathers files, and notes which are private.
pub(crate) struct Packer {
    /// `None` if nothing is shared, so that it does not matter.
    private_files: Option<PrivateFiles>,
    pub(crate) private: Private,
}

impl Packer {
    pub(crate) fn new(is_shared: bool) -> Self {
        Self { private_files: is_shared.then(PrivateFiles::default), private: Private::default() }
    }

    /// See [`PrivateFiles::contains`].
    pub(crate) fn is_private(&mut self, location: &Path, subject: &Path) -> bool {
        self.private_files.as_mut().is_some_and(|files| files.contains(location, subject))
    }

    pub(crate) fn add_assumptions(&mut self, files: &[AssumptionFile], subject: &Path) {
        for (location, keys) in files {
            if self.is_private(location, subject) {
                self.private.assumptions.extend(keys.iter().cloned());
            }
        }
    }

    pub(crate) fn files_read(
        &mut self,
        side: protocol::Side,
        folder: &Folder,
        variables: &[VariableArgument],
        plan: &Plan,
    ) -> Vec<File> {
        let mut read = folder.take_read();
        // Of a file that `fileset` lists, only the name was read.
        let listed = plan
            .file_reads
            .iter()
            .filter(|it| it.usage == FileUse::Name && folder.has(&it.path).is_ok_and(|has| has));
        for file in listed {
            read.entry(file.path.to_string()).or_default();
        }
        let installed =
            [".terraform/modules/".to_owned(), join_path(&environment::data_dir(), "modules") + "/"];
        let (mut files, mut outside) = (Vec::new(), String::new());
        for (path, bytes) in read {
            let flag = variables
                .iter()
                .rposition(|argument| matches!(argument, VariableArgument::File(file) if *file == path));
            let name = flag.map_or_else(|| path.clone(), |place| automatic_name(&path, place));
            let location =
                folder.location(&path).filter(|_| !installed.iter().any(|folder| path.starts_with(folder)));
            if location.is_some_and(|location| self.is_private(&location, folder.place())) {
                self.private.files_mut(side).insert(name.clone());
            } else if self.private_files.is_some() && folder.is_outside(&path) {
                outside.extend(["\n  ", &path]);
            }
            files.push(File::new(name, decode_text(&bytes)));
        }
        if !outside.is_empty() {
            let summary = format!("Files from outside {}", folder.root().display());
            let detail = format!("The plan read these, so a link may hold them:{outside}");
            report::print_diagnostic(
                &Diagnostic::warning(summary, detail).with_hint("Check them before you share."),
            );
        }
        files
    }
}

/// The page has no `--var-file`, so such a file gets a name that loads it by itself, last and in order.
fn automatic_name(path: &str, place: usize) -> String {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    format!("zz{place:03}-{stem}.auto.tfvars{}", if path.ends_with(".json") { ".json" } else { "" })
}
