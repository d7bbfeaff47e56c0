//! Places files that were dropped or picked.

mod rivals;
mod root;

use std::collections::BTreeSet;

use planscope_workspace::detect::{self, OutputKind};
use planscope_workspace::{File, Side, Workspace};
use serde::Deserialize;

use crate::files::{automatic_name, editor_text, is_configuration, is_variable_file, unused_path};
use crate::paste::repeat::is_new_version;
use crate::paste::{Paste, Placed, Target, output};
use crate::private::{keeping_marks, mark};
pub use rivals::{Rivals, Role};

/// What `app/files/arrival.ts` makes of files, a folder or a zip.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Opened {
    /// The root module or template, if the files are all of one. Otherwise each stands by itself.
    pub root: Option<String>,
    pub files: Vec<File>,
    /// The paths of those that git ignores.
    pub private: BTreeSet<String>,
    /// Files beside the root that it does not read. They are only searched for a saved plan to mention.
    pub unread: Vec<File>,
    /// Whether they came from a folder, of which a browser lists no symbolic links.
    pub hides_links: bool,
    pub workspace_name: Option<String>,
    /// Prose about files that could not be taken.
    pub problems: Vec<String>,
}

impl Opened {
    /// Whether it only gives values to whatever configuration is open.
    pub fn is_only_values(&self) -> bool {
        self.files.iter().all(is_variable_file)
    }

    /// As [`Paste::stands_alone`].
    pub fn stands_alone(&self, workspace: &Workspace, side: Side) -> bool {
        self.output(side)
            .is_some_and(|(kind, file)| output::stands_alone(workspace, kind, &file.text, Target::Page))
    }

    /// A whole configuration takes the place of a side's files, and single files join them.
    pub fn place(mut self, workspace: &mut Workspace, side: Side) -> Placed {
        self.files.iter_mut().for_each(|file| file.text = editor_text(&file.text));
        let caveat = if self.hides_links {
            " Browsers hide symbolic links in a folder, but not in a zip."
        } else {
            ""
        };
        let placed = match self.root.take() {
            Some(root) => root::place(workspace, side, &root, self),
            None => keeping_marks(workspace, |workspace| self.place_each(workspace, side)),
        };
        Placed { message: placed.message + caveat, ..placed }
    }

    /// The output of a real tool that is to be shown. In a root's folder, or beside the configuration that is
    /// opened as Before, one is only lying around.
    fn output(&self, side: Side) -> Option<(OutputKind, &File)> {
        if self.root.is_some() || (side == Side::Before && self.has_configuration()) {
            return None;
        }
        let (file, kind) = detect::find(self.files.iter().filter(|file| !file.is_state()))?;
        (kind != OutputKind::State).then_some((kind, file))
    }

    fn has_configuration(&self) -> bool {
        self.files.iter().any(is_configuration)
    }

    fn place_each(self, workspace: &mut Workspace, mut side: Side) -> Placed {
        let (is_alone, roles) = (self.files.len() == 1, self.roles(workspace, side));
        let (mut remarks, mut named, mut shown) = (Vec::new(), Vec::<File>::new(), None);
        let mut private = Vec::new();
        if let Some((kind, file)) = self.output(side) {
            // Only After can show it.
            side = Side::After;
            output::keep_only_source(workspace, kind, &file.text, Target::Page);
            if self.has_configuration() {
                remarks
                    .push(format!("`{}` is shown. Close it to plan the configuration instead.", file.path));
            }
        }
        for (mut file, role) in self.files.into_iter().zip(roles) {
            let is_private = self.private.contains(&file.path);
            if let Some(paste) = by_content(&file, role, is_alone) {
                let placed = paste.place(workspace, side, Target::Page);
                mark(workspace, placed.side, &placed.path, is_private);
                remarks.push(placed.message.clone());
                shown = Some(placed);
                continue;
            }
            let is_listed = workspace.settings.variable_files_of(side).contains(&file.path);
            if let Some(name) = automatic_name(&file).filter(|_| !is_listed) {
                remarks.push(format!("`{}` is now `{name}`, so that it is read.", file.path));
                file.path = name;
            }
            file.path = unused_path(&named, &file.path);
            private.extend(is_private.then(|| file.path.clone()));
            named.push(file);
        }
        if let Some(first) = named.first() {
            let what =
                if named.len() == 1 { format!("`{}`", first.path) } else { format!("{} files", named.len()) };
            remarks.insert(0, format!("Opened {what} in {side:?}."));
            shown = Some(Placed { side, path: first.path.clone(), message: String::new() });
            let is_replaced = |old: &File| {
                named.iter().any(|new| new.path == old.path || (is_alone && is_new_version(new, old)))
            };
            let files = workspace.files_mut(side);
            files.retain(|old| !old.is_blank() && !is_replaced(old));
            files.extend(named);
            workspace.settings.private.files_mut(side).extend(private);
        }
        let shown = shown.unwrap_or(Placed { side, path: String::new(), message: String::new() });
        Placed { message: remarks.join(" "), ..shown }
    }
}

/// The file as a paste, if its content decides where it goes and its name does not.
fn by_content(file: &File, role: Option<Role>, is_alone: bool) -> Option<Paste> {
    let text = || file.text.clone();
    match role {
        Some(Role::State) => Some(Paste::State(text())),
        Some(Role::Template) => Some(Paste::Template(text())),
        Some(Role::Parameters) => Some(Paste::Parameters(text())),
        _ if !is_alone || is_configuration(file) || is_variable_file(file) => None,
        _ => Some(Paste::read(&file.text)).filter(|paste| match paste {
            // A configuration that was saved as `main.txt`, or an attachment that lost its ending.
            Paste::Configuration(text) => text.lines().any(|line| line.starts_with("resource \"")),
            Paste::Variables(_) | Paste::JsonConfiguration(_) => false,
            _ => true,
        }),
    }
}
