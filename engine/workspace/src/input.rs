//! Decides which front end an input is for.

use std::rc::Rc;

use crate::detect::{self, detect};
use crate::file::File;
use crate::files::{Files, MemoryFiles};
use crate::kind::is_terraform_source;
use crate::options::{Mode, Side};
use crate::remote::{LibraryFiles, ModuleLibrary, Pin};
use crate::workspace::{Prior, Workspace};

/// What the engine plans, with one case for each front end. The engine reads from [`Files`] only what it needs.
pub enum Input {
    /// A Terraform or OpenTofu root module.
    Configuration { files: Rc<dyn Files>, existing: Existing },
    /// A CloudFormation stack. `before` is `None` for a new one.
    Stack { after: Deployment, before: Option<Deployment> },
    /// What a real tool wrote. `source` is the configuration that it was made from, which completes its order.
    Output { side: Side, file: File, source: Option<Rc<dyn Files>> },
}

/// What a configuration is compared with.
#[derive(Clone)]
pub enum Existing {
    Nothing,
    /// A configuration that the engine applies in simulation.
    Configuration(Rc<dyn Files>),
    State(Rc<File>),
}

/// One side of a stack.
#[derive(Clone)]
pub struct Deployment {
    pub template: File,
    pub parameter_file: Option<File>,
    /// The template's folder, for the local paths that it names. They are compared only if both sides have one.
    pub files: Option<Rc<dyn Files>>,
}

/// The cases of [`Input`], without their files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    Configuration,
    Stack,
    Output,
}

impl InputKind {
    /// The kind of a file that is given by itself, as on a command line.
    pub fn of(file: &File) -> Self {
        if !is_terraform_source(&file.path) && detect(&file.text).is_some() {
            Self::Output
        } else if file.is_template() || file.is_parameter_file() {
            Self::Stack
        } else {
            Self::Configuration
        }
    }
}

impl Input {
    /// A real tool's output wins over any other file, since the others are then its source.
    pub fn of(workspace: &Workspace) -> Self {
        output(workspace).or_else(|| lone_state(workspace)).or_else(|| stack(workspace)).unwrap_or_else(
            || {
                let existing = match workspace.prior() {
                    Prior::Nothing => Existing::Nothing,
                    Prior::Configuration(files) => {
                        Existing::Configuration(in_memory(files.iter().chain(workspace.shared_attachments())))
                    }
                    Prior::State(file) => Existing::State(Rc::new(copy(file))),
                };
                Self::Configuration { files: in_memory(&workspace.after), existing }
            },
        )
    }

    /// Lets each side find its remote modules in `library`.
    pub fn with_modules(self, library: &ModuleLibrary, pins: &[Pin]) -> Self {
        let with = |own, side| -> Rc<dyn Files> {
            Rc::new(LibraryFiles { own, library: library.clone(), pins: pins.to_vec(), side })
        };
        match self {
            Self::Configuration { files, mut existing } => {
                if let Existing::Configuration(before) = &mut existing {
                    *before = with(before.clone(), Side::Before);
                }
                Self::Configuration { files: with(files, Side::After), existing }
            }
            Self::Output { side, file, source } => {
                Self::Output { side, file, source: source.map(|it| with(it, Side::After)) }
            }
            Self::Stack { .. } => self,
        }
    }
}

fn output(workspace: &Workspace) -> Option<Input> {
    let (file, _) = detect::find(&workspace.after)?;
    let others = || workspace.after.iter().filter(|other| other.path != file.path && !other.is_blank());
    let source = others().any(|other| is_terraform_source(&other.path)).then(|| in_memory(others()));
    Some(Input::Output { side: Side::After, file: copy(file), source })
}

/// A state with no configuration to plan against it is shown for what it holds, unless it is to be destroyed.
fn lone_state(workspace: &Workspace) -> Option<Input> {
    let Prior::State(file) = workspace.prior() else { return None };
    let is_alone = workspace.after.iter().all(File::is_blank) && workspace.settings.mode != Mode::Destroy;
    is_alone.then(|| Input::Output { side: Side::Before, file: copy(file), source: None })
}

fn stack(workspace: &Workspace) -> Option<Input> {
    let after = workspace.is_stack().then(|| deployment(workspace, Side::After))??;
    Some(Input::Stack { after, before: deployment(workspace, Side::Before) })
}

fn deployment(workspace: &Workspace, side: Side) -> Option<Deployment> {
    let template = workspace.template(side)?;
    let folder = &template.path[..template.path.rfind('/').map_or(0, |slash| slash + 1)];
    let others = workspace.files(side).iter().filter(|file| file.path != template.path);
    let files: MemoryFiles =
        others.filter_map(|file| Some((file.path.strip_prefix(folder)?, file.text.as_str()))).collect();
    let parameter_file = workspace.parameter_file(side).map(copy);
    Some(Deployment { template: copy(template), parameter_file, files: Some(Rc::new(files)) })
}

fn in_memory<'a>(files: impl IntoIterator<Item = &'a File>) -> Rc<dyn Files> {
    Rc::new(files.into_iter().map(|file| (&file.path, file.text.as_str())).collect::<MemoryFiles>())
}

/// Unlike a clone, this drops a byte-order mark that was pasted into the editor.
fn copy(file: &File) -> File {
    File::new(&file.path, &file.text)
}
