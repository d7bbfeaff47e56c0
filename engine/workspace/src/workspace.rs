use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::file::File;
use crate::kind::{FileKind, automatic_variable_files};
use crate::options::Side;
use crate::settings::Settings;

/// Everything that a plan is computed from: one root, with its files on both sides and its settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Workspace {
    /// The configuration to plan.
    pub after: Vec<File>,
    /// What exists already: nothing, a configuration or a state file. See [`Workspace::prior`].
    pub before: Vec<File>,
    pub settings: Settings,
}

/// What the Before side of a workspace holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prior<'a> {
    Nothing,
    /// A configuration that the engine applies in simulation.
    Configuration(&'a [File]),
    State(&'a File),
}

impl Workspace {
    pub fn files(&self, side: Side) -> &[File] {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }

    pub fn files_mut(&mut self, side: Side) -> &mut Vec<File> {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }

    /// What the Before side stands for. A state file wins over a configuration beside it.
    pub fn prior(&self) -> Prior<'_> {
        let mut written = self.before.iter().filter(|file| !file.is_blank());
        match written.clone().find(|file| file.is_state()) {
            Some(state) => Prior::State(state),
            None if written.next().is_some() => Prior::Configuration(&self.before),
            None => Prior::Nothing,
        }
    }

    /// Whether After holds a CloudFormation template, and no Terraform configuration that might deploy it.
    pub fn is_stack(&self) -> bool {
        let is_terraform = |file: &File| {
            FileKind::of_any_case(&file.path) == FileKind::Configuration
                && !file.is_blank()
                && !file.is_template()
        };
        self.template(Side::After).is_some() && !self.after.iter().any(is_terraform)
    }

    pub fn template(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_template())
    }

    pub fn parameter_file(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_parameter_file())
    }

    /// The files that give values to a side's root variables, in the order of loading.
    pub fn variable_files(&self, side: Side) -> Vec<&File> {
        let files = self.files(side);
        let automatic = automatic_variable_files(files.iter().map(|file| file.path.as_str()));
        let paths =
            automatic.into_iter().chain(self.settings.variable_files_of(side).iter().map(String::as_str));
        paths.filter_map(|path| files.iter().find(|file| file.path == path)).collect()
    }

    /// Takes the paths that have no file off the lists of variable files.
    pub fn unlist_absent_variable_files(&mut self) {
        for (side, files) in [(Side::After, &self.after), (Side::Before, &self.before)] {
            self.settings.variable_files_mut(side).retain(|path| files.iter().any(|file| file.path == *path));
        }
    }

    /// After's files of the remote modules that Before has none for. Both sides use them, so that
    /// attaching a module does not show as creating all that is in it.
    pub fn shared_attachments(&self) -> impl Iterator<Item = &File> {
        let own: BTreeSet<&str> = self.before.iter().filter_map(File::attached_folder).collect();
        self.after
            .iter()
            .filter(move |file| file.attached_folder().is_some_and(|folder| !own.contains(folder)))
    }

    /// Makes what After describes the thing that exists, so that the plan has no changes.
    pub fn use_after_as_before(&mut self) {
        self.before = self.after.clone();
        let settings = &mut self.settings;
        settings.before_variable_files = settings.variable_files.clone();
        settings.before_variables = settings.variables.clone();
        settings.before_assumptions.clear();
        settings.withheld.before_files = settings.withheld.files.clone();
        settings.withheld.before_hashes = settings.withheld.hashes.clone();
        settings.private.before_files = settings.private.files.clone();
        settings.private.before_variables = settings.private.variables.clone();
        settings.stack.edited_files.clear();
        settings.stack.before_parameters = settings.stack.parameters.clone();
    }

    /// Names each file and each value that a reader of this workspace can see.
    pub fn contents(&self) -> Vec<String> {
        let (settings, mut names) = (&self.settings, Vec::new());
        for side in [Side::After, Side::Before] {
            let files = self.files(side).iter().filter(|file| !file.is_blank()).map(|file| file.path.clone());
            let variables = settings.variables_of(side).keys().map(|name| format!("the value of var.{name}"));
            let parameters =
                settings.stack.values(side).keys().map(|name| format!("the value of the parameter {name}"));
            let assumed = settings
                .assumptions_of(side)
                .into_iter()
                .map(|(key, _)| format!("your assumption for {key}"));
            names.extend(
                files.chain(variables).chain(parameters).chain(assumed).map(|name| side.qualify(&name)),
            );
        }
        names
    }
}
