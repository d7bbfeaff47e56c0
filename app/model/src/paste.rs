//! Works out what was pasted, and where in the workspace it belongs.

mod outline;
pub(crate) mod output;
pub(crate) mod repeat;
mod split;
mod stack;

use planscope_workspace::detect::{OutputKind, lacks_start};
use planscope_workspace::{File, FileKind, Side, TextKind, Workspace, kind, mentions_resource};

use crate::files::{FIRST_FILE, editor_text, keep_a_file_on_each_side, listed, unused_path};
use crate::private::keeping_marks;
use split::split_files;

/// What a paste was taken for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Paste {
    /// Text with file-name comments.
    Files(Vec<File>),
    Text(TextKind, String),
}

/// Where a paste landed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PasteTarget<'a> {
    /// Outside the editor.
    Page,
    /// Over all the text of this file.
    WholeFile(&'a str),
    /// Among other text.
    Cursor,
}

/// The outcome of a paste that changed the workspace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placed {
    pub side: Side,
    /// The file to open.
    pub path: String,
    /// Prose that says what the paste was taken for.
    pub message: String,
}

impl Paste {
    pub fn read(text: &str) -> Self {
        let text = editor_text(text);
        match (TextKind::of(&text), split_files(&text)) {
            // A plan's text may quote lines that look like file-name comments.
            (kind @ TextKind::Output(OutputKind::PlanText | OutputKind::Log), _) | (kind, None) => {
                Self::Text(kind, text)
            }
            (_, Some(files)) => Self::Files(files),
        }
    }

    /// Files that are pasted into a tab of a remote module belong to that module.
    pub fn relative_to(mut self, open_path: &str) -> Self {
        if let (Self::Files(files), Some(folder)) = (&mut self, File::new(open_path, "").attached_folder()) {
            for file in files.iter_mut().filter(|file| file.attached_folder().is_none()) {
                file.path = format!("{folder}/{}", file.path);
            }
        }
        self
    }

    /// Whether the paste needs [`Paste::place`]. Otherwise the editor inserts it as ordinary text.
    pub fn needs_placing(&self, target: PasteTarget<'_>) -> bool {
        let (kind, text) = match self {
            Self::Files(files) => return target != PasteTarget::Cursor || files.len() > 1,
            Self::Text(kind, text) => (kind, text),
        };
        match (kind, target) {
            // Only the start of a plan is placed. A later piece is meant for a comment, or continues a plan that was cut.
            (TextKind::Output(kind), PasteTarget::Cursor) => !lacks_start(*kind, text),
            (TextKind::State | TextKind::Schemas | TextKind::Output(_), _) | (_, PasteTarget::Page) => true,
            (_, PasteTarget::Cursor) => false,
            (_, PasteTarget::WholeFile(path)) if output::is_output_path(path) => true,
            (TextKind::Template | TextKind::Parameters, _) => true,
            (TextKind::Configuration, PasteTarget::WholeFile(path)) if kind::has_template_name(path) => {
                mentions_resource(text)
            }
            // Any other kind of file may hold anything.
            (_, PasteTarget::WholeFile(path)) => {
                FileKind::of(path) == FileKind::Configuration && !kind::is_json(path)
            }
        }
    }

    /// Whether placing it would drop files or options of `workspace`, so that it should start a draft of its own.
    pub fn stands_alone(&self, workspace: &Workspace, target: PasteTarget<'_>) -> bool {
        matches!(self, Self::Text(TextKind::Output(kind), text) if output::stands_alone(workspace, *kind, text, target))
    }

    /// Puts the paste into the workspace. Unless it stands alone, it overwrites only a file that it names, lands on or
    /// repeats, or the side's one state, template or parameter file.
    pub fn place(self, workspace: &mut Workspace, side: Side, target: PasteTarget<'_>) -> Placed {
        keeping_marks(workspace, |workspace| self.put(workspace, side, target))
    }

    fn put(self, workspace: &mut Workspace, side: Side, target: PasteTarget<'_>) -> Placed {
        let target = output::make_room(workspace, &self, target);
        let placed = match self {
            Self::Files(pasted) => place_files(workspace, side, target, pasted),
            Self::Text(TextKind::State, text) => place_state(workspace, text),
            Self::Text(TextKind::Schemas, text) => place_schemas(workspace, text),
            Self::Text(TextKind::Template, text) => stack::place_template(workspace, side, target, &text),
            Self::Text(TextKind::Parameters, text) => stack::place_parameters(workspace, side, &text),
            Self::Text(TextKind::Configuration, text) if workspace.is_stack() => {
                stack::place_other(workspace, side, target, text)
            }
            Self::Text(TextKind::Configuration, text) => {
                place_text(workspace, side, target, None, text, "a configuration")
            }
            Self::Text(TextKind::JsonConfiguration, text) => {
                place_text(workspace, side, target, Some("main.tf.json"), text, "a configuration in JSON")
            }
            Self::Text(TextKind::Variables, text) => {
                place_text(workspace, side, target, Some("terraform.tfvars"), text, "variable values")
            }
            Self::Text(TextKind::Output(kind), text) => output::place(workspace, kind, &text),
        };
        keep_a_file_on_each_side(workspace);
        placed
    }
}

fn place_files(workspace: &mut Workspace, side: Side, target: PasteTarget<'_>, pasted: Vec<File>) -> Placed {
    let names = listed(&pasted.iter().map(|file| &file.path).collect::<Vec<_>>());
    let message = match pasted.len() {
        1 => format!("Read as {names}, after its file-name comment."),
        count => format!("Split into {count} files: {names}."),
    };
    if pasted.iter().any(File::is_state) {
        remove_state(workspace);
    }
    let path = pasted.iter().find(|file| !file.is_state()).map(|file| file.path.clone()).unwrap_or_default();
    workspace.files_mut(side).retain(|file| {
        PasteTarget::WholeFile(&file.path) != target && !(file.path == FIRST_FILE && file.is_blank())
    });
    for file in pasted {
        let files = workspace.files_mut(if file.is_state() { Side::Before } else { side });
        match files.iter_mut().find(|old| old.path == file.path) {
            Some(old) => *old = file,
            None => files.push(file),
        }
    }
    Placed { side, path, message }
}

/// Makes room for a state that the user chose.
fn remove_state(workspace: &mut Workspace) {
    workspace.before.retain(|file| !file.is_blank() && !file.is_state());
    workspace.settings.from_root.state = false;
}

fn place_state(workspace: &mut Workspace, text: String) -> Placed {
    remove_state(workspace);
    workspace.before.insert(0, File::new(File::STATE_PATH, text));
    let message = "Read as a state file, and put on the Before side.".into();
    Placed { side: Side::Before, path: File::STATE_PATH.into(), message }
}

/// The schemas serve both sides. They are one long line that nobody reads, so a configuration is shown instead.
fn place_schemas(workspace: &mut Workspace, text: String) -> Placed {
    workspace.after.retain(|file| file.path != kind::SCHEMAS_FILE);
    workspace.after.push(File::new(kind::SCHEMAS_FILE, text));
    let shown = workspace.after.iter().find(|file| file.is_configuration());
    let message = format!("Read as provider schemas, in `{}`.", kind::SCHEMAS_FILE);
    Placed { side: Side::After, path: shown.map_or(kind::SCHEMAS_FILE, |file| &file.path).into(), message }
}

/// `name` is the file name that the text needs in order to be read as `what`, if it needs one.
fn place_text(
    workspace: &mut Workspace,
    side: Side,
    target: PasteTarget<'_>,
    name: Option<&str>,
    text: String,
    what: &str,
) -> Placed {
    let variable_files = workspace.settings.variable_files_of(side).to_vec();
    let files = workspace.files_mut(side);
    if target == PasteTarget::Page
        && let Some((path, message)) =
            repeat::place(files, &variable_files, &File::new(name.unwrap_or(FIRST_FILE), &text))
    {
        return Placed { side, path, message };
    }
    let landed_on = files.iter().position(|file| match target {
        // Text that needs a name of its own takes over only an empty tab.
        PasteTarget::WholeFile(path) => file.path == path && (name.is_none() || file.is_blank()),
        PasteTarget::Page | PasteTarget::Cursor => file.is_blank() && kind::is_shared_native(&file.path),
    });
    let old_path = landed_on.map(|index| files.remove(index).path);
    let path = unused_path(files, name.or(old_path.as_deref()).unwrap_or(FIRST_FILE));
    files.insert(landed_on.unwrap_or(files.len()), File::new(&path, text));
    Placed { side, message: format!("Read as {what}, in `{path}`."), path }
}
