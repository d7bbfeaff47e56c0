//! The files of a remote module, which the engine looks for under `attached/`.

use planscope_workspace::{File, Workspace, kind};

use crate::files::editor_text;

const SKIPPED_FOLDERS: [&str; 5] = ["examples", "example", "tests", "test", "wrappers"];

/// Whether a module may need this file. `path` is relative to the module's folder.
pub fn is_needed(path: &str) -> bool {
    let is_skipped = |part: &str| part.starts_with('.') || SKIPPED_FOLDERS.contains(&part);
    !path.split('/').any(is_skipped) && kind::may_belong_to_module(path)
}

/// Makes `picked` the contents of `folder` in After. They are never private, like the files of an installed module.
pub fn attach(workspace: &mut Workspace, folder: &str, picked: &[File]) {
    let inside = format!("{folder}/");
    workspace.settings.private.files.retain(|path| !path.starts_with(&inside));
    let files = &mut workspace.after;
    files.retain(|file| file.attached_folder() != Some(folder));
    files.extend(
        picked.iter().map(|file| File::new(format!("{inside}{}", file.path), editor_text(&file.text))),
    );
}
