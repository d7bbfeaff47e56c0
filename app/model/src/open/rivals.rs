//! Files that came together, of which a side can use only one.

use planscope_protocol::link::is_workspace_file;
use planscope_workspace::kind::is_terraform_source;
use planscope_workspace::{File, Side, Workspace};

use super::Opened;
use crate::paste::Paste;

/// What a side has only one of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    WorkspaceFile,
    SavedPlan,
    State,
    Template,
    Parameters,
}

/// Two or more files with one role, among which the user must choose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rivals {
    pub role: Role,
    /// Indexes into [`Opened::files`].
    pub indexes: Vec<usize>,
}

impl Opened {
    /// The next choice that the user must make before these files are placed in `workspace`.
    pub fn rivals(&self, workspace: &Workspace, side: Side) -> Option<Rivals> {
        if self.files.len() < 2 || (self.root.is_some() && self.has_configuration()) {
            return None;
        }
        let roles = self.roles(workspace, side);
        [Role::WorkspaceFile, Role::SavedPlan, Role::State, Role::Template, Role::Parameters]
            .into_iter()
            .map(|role| Rivals {
                role,
                indexes: (0..roles.len()).filter(|&it| roles[it] == Some(role)).collect(),
            })
            .find(|rivals| rivals.indexes.len() > 1)
    }

    /// Drops all of `rivals` but the file at `chosen`.
    pub fn choose(&mut self, rivals: &Rivals, chosen: Option<usize>) {
        // A workspace file is a whole workspace, so nothing joins it.
        let is_dropped =
            |index| rivals.role == Role::WorkspaceFile || rivals.indexes.binary_search(&index).is_ok();
        let files = std::mem::take(&mut self.files).into_iter().enumerate();
        self.files = files.filter(|&(it, _)| Some(it) == chosen || !is_dropped(it)).map(|it| it.1).collect();
    }

    /// The role of each of the files.
    pub(super) fn roles(&self, workspace: &Workspace, side: Side) -> Vec<Option<Role>> {
        // Beside a configuration, a template or a list of parameters is data that it deploys.
        let is_stack = !self.has_configuration();
        let has_template = is_stack && (workspace.is_stack() || self.files.iter().any(File::is_template));
        // Of a plan in two forms the fuller one is shown, so only those in that form compete.
        let plan_kind = self.output(side).map(|(kind, _)| kind);
        let role = |file: &File| match Paste::read(&file.text) {
            _ if is_terraform_source(&file.path) => None,
            _ if is_workspace_file(&file.text) => Some(Role::WorkspaceFile),
            _ if file.is_state() => Some(Role::State),
            Paste::State(_) => Some(Role::State),
            Paste::Output(kind, _) => (Some(kind) == plan_kind).then_some(Role::SavedPlan),
            _ if self.root.is_some() => file.is_parameter_file().then_some(Role::Parameters),
            Paste::Template(_) => is_stack.then_some(Role::Template),
            Paste::Parameters(_) => is_stack.then_some(Role::Parameters),
            _ => (has_template && file.is_parameter_file()).then_some(Role::Parameters),
        };
        self.files.iter().map(role).collect()
    }
}
