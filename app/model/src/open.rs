//! Places files that were dropped or picked.

mod conflicts;
mod root;

use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::detect::{self, OutputKind};
use planscope_workspace::kind::automatic_name;
use planscope_workspace::{Digests, File, Side, TextKind, Workspace, declares_resource};
use serde::Deserialize;

use crate::files::{editor_text, unused_path};
use crate::paste::repeat::is_new_version;
use crate::paste::{Paste, PasteTarget, Placed, output};
use crate::private::{keeping_marks, mark};
pub use conflicts::{FileConflict, FileRole};

/// What `app/files/arrival.ts` makes of files, a folder or a zip.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct OpenedFiles {
    /// The root module or template, if the files are all of one. Otherwise each stands by itself.
    pub root: Option<String>,
    pub files: Vec<File>,
    /// The root's files that are not text, by path.
    pub digests: BTreeMap<String, Digests>,
    /// The paths of the files that git ignores.
    pub private: BTreeSet<String>,
    /// Files beside the root that it does not read. They are only searched for a saved plan to mention.
    pub unread: Vec<File>,
    /// Whether they came from a folder, of which a browser lists no symbolic links.
    pub hides_links: bool,
    pub workspace_name: Option<String>,
    /// Prose about files that could not be taken.
    pub problems: Vec<String>,
}

impl OpenedFiles {
    /// Whether all the files are variable files or provider schemas, which serve whatever configuration is open.
    pub fn is_only_values(&self) -> bool {
        self.files.iter().all(|file| file.is_variable_file() || detect::schemas_start(&file.text).is_some())
    }

    /// Whether the files should start a draft of their own. See [`Paste::stands_alone`].
    pub fn stands_alone(&self, workspace: &Workspace, side: Side) -> bool {
        self.output(side)
            .is_some_and(|(kind, file)| output::stands_alone(workspace, kind, &file.text, PasteTarget::Page))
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

    /// The real tool's output among the files that is to be shown. One in a root's folder, or beside a configuration
    /// that is opened as Before, is a leftover and does not count.
    fn output(&self, side: Side) -> Option<(OutputKind, &File)> {
        if self.root.is_some() || (side == Side::Before && self.has_configuration()) {
            return None;
        }
        let (file, kind) = detect::find(self.files.iter().filter(|file| !file.is_state()))?;
        (kind != OutputKind::State).then_some((kind, file))
    }

    fn has_configuration(&self) -> bool {
        self.files.iter().any(File::is_configuration)
    }

    fn place_each(self, workspace: &mut Workspace, mut side: Side) -> Placed {
        let (is_alone, roles) = (self.files.len() == 1, self.roles(workspace, side));
        let (mut remarks, mut named, mut shown) = (Vec::new(), Vec::<File>::new(), None);
        let mut private = Vec::new();
        if let Some((kind, file)) = self.output(side) {
            // Only the After side can show a real tool's output.
            side = Side::After;
            output::keep_only_source(workspace, kind, &file.text, PasteTarget::Page);
            if self.has_configuration() {
                remarks
                    .push(format!("`{}` is shown. Close it to plan the configuration instead.", file.path));
            }
        }
        for (mut file, role) in self.files.into_iter().zip(roles) {
            let is_private = self.private.contains(&file.path);
            if let Some(paste) = by_content(&file, role, is_alone) {
                let placed = paste.place(workspace, side, PasteTarget::Page);
                mark(workspace, placed.side, &placed.path, is_private);
                remarks.push(placed.message.clone());
                shown = Some(placed);
                continue;
            }
            let is_listed = workspace.settings.variable_files_of(side).contains(&file.path);
            if let Some(name) = automatic_name(&file.path).filter(|_| !is_listed) {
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
fn by_content(file: &File, role: Option<FileRole>, is_alone: bool) -> Option<Paste> {
    let of_kind = |kind| Some(Paste::Text(kind, file.text.clone()));
    match role {
        Some(FileRole::State) => of_kind(TextKind::State),
        Some(FileRole::Template) => of_kind(TextKind::Template),
        Some(FileRole::Parameters) => of_kind(TextKind::Parameters),
        _ if detect::schemas_start(&file.text).is_some() => of_kind(TextKind::Schemas),
        _ if !is_alone || file.is_configuration() || file.is_variable_file() => None,
        _ => Some(Paste::read(&file.text)).filter(|paste| match paste {
            // A configuration that was saved as `main.txt`, or an attachment that lost its ending.
            Paste::Text(TextKind::Configuration, text) => declares_resource(text),
            Paste::Text(TextKind::Variables | TextKind::JsonConfiguration, _) => false,
            _ => true,
        }),
    }
}
