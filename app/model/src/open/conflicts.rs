//! Finds the opened files that compete for one place, such as two states, so that the user can choose.

use planscope_protocol::link::is_workspace_file;
use planscope_workspace::kind::is_terraform_source;
use planscope_workspace::{File, Side, TextKind, Workspace};

use super::OpenedFiles;
use crate::paste::Paste;

/// A kind of file of which a side can hold only one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    WorkspaceFile,
    SavedPlan,
    State,
    Template,
    Parameters,
}

/// Two or more files with one role, among which the user must choose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileConflict {
    pub role: FileRole,
    /// Indexes into [`OpenedFiles::files`].
    pub indexes: Vec<usize>,
}

impl OpenedFiles {
    /// The next choice that the user must make before these files are placed in `workspace`.
    pub fn conflict(&self, workspace: &Workspace, side: Side) -> Option<FileConflict> {
        if self.files.len() < 2 || (self.root.is_some() && self.has_configuration()) {
            return None;
        }
        let roles = self.roles(workspace, side);
        [
            FileRole::WorkspaceFile,
            FileRole::SavedPlan,
            FileRole::State,
            FileRole::Template,
            FileRole::Parameters,
        ]
        .into_iter()
        .map(|role| FileConflict {
            role,
            indexes: (0..roles.len()).filter(|&it| roles[it] == Some(role)).collect(),
        })
        .find(|conflict| conflict.indexes.len() > 1)
    }

    /// Drops all of `conflict` except the file at the index `chosen`.
    pub fn choose(&mut self, conflict: &FileConflict, chosen: Option<usize>) {
        // A workspace file is a whole workspace, so nothing joins it.
        let is_dropped = |index| {
            conflict.role == FileRole::WorkspaceFile || conflict.indexes.binary_search(&index).is_ok()
        };
        let files = std::mem::take(&mut self.files).into_iter().enumerate();
        self.files = files.filter(|&(it, _)| Some(it) == chosen || !is_dropped(it)).map(|it| it.1).collect();
    }

    /// The role of each of the files.
    pub(super) fn roles(&self, workspace: &Workspace, side: Side) -> Vec<Option<FileRole>> {
        // Beside a configuration, a template or a list of parameters is data that it deploys.
        let lacks_configuration = !self.has_configuration();
        let has_template =
            lacks_configuration && (workspace.is_stack() || self.files.iter().any(File::is_template));
        // A plan's JSON wins over its text without a question, so only plans in the winning form compete.
        let plan_kind = self.output(side).map(|(kind, _)| kind);
        let role = |file: &File| match Paste::read(&file.text) {
            _ if is_terraform_source(&file.path) => None,
            _ if is_workspace_file(&file.text) => Some(FileRole::WorkspaceFile),
            _ if file.is_state() => Some(FileRole::State),
            Paste::Text(TextKind::State, _) => Some(FileRole::State),
            Paste::Text(TextKind::Output(kind), _) => {
                (Some(kind) == plan_kind).then_some(FileRole::SavedPlan)
            }
            _ if self.root.is_some() => file.is_parameter_file().then_some(FileRole::Parameters),
            Paste::Text(TextKind::Template, _) => lacks_configuration.then_some(FileRole::Template),
            Paste::Text(TextKind::Parameters, _) => lacks_configuration.then_some(FileRole::Parameters),
            _ => (has_template && file.is_parameter_file()).then_some(FileRole::Parameters),
        };
        self.files.iter().map(role).collect()
    }
}
