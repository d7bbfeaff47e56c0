//! The files of a remote module, which the engine looks for under `attached/`.

use planscope_workspace::{File, Workspace, kind};

use crate::files::editor_text;

const SKIPPED_FOLDERS: [&str; 5] = ["examples", "example", "tests", "test", "wrappers"];

/// The folder for a module call: `attached/a.b` for `module.a["x"].module.b`.
pub fn folder_for(address: &str) -> String {
    let mut bare = String::new();
    let (mut in_key, mut in_string) = (false, false);
    let mut chars = address.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if in_string => _ = chars.next(),
            '"' => in_string = !in_string,
            '[' | ']' if !in_string => in_key = c == '[',
            _ if !in_key => bare.push(c),
            _ => {}
        }
    }
    let names: Vec<&str> = bare.split('.').skip(1).step_by(2).collect();
    format!("{}{}", File::ATTACHED, names.join("."))
}

/// Whether a module may need this file. `path` is relative to the module's folder.
pub fn is_needed(path: &str) -> bool {
    let is_skipped = |part: &str| part.starts_with('.') || SKIPPED_FOLDERS.contains(&part);
    !path.split('/').any(is_skipped) && kind::may_belong_to_module(path)
}

/// Makes `picked` the contents of `folder` in After. Like an installed module's, none of them is private.
pub fn attach(workspace: &mut Workspace, folder: &str, picked: &[File]) {
    let inside = format!("{folder}/");
    workspace.settings.private.files.retain(|path| !path.starts_with(&inside));
    let files = &mut workspace.after;
    files.retain(|file| file.attached_folder() != Some(folder));
    files.extend(
        picked.iter().map(|file| File::new(format!("{inside}{}", file.path), editor_text(&file.text))),
    );
}
