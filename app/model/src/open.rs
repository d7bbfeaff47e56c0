//! Places files that were dropped or picked.

use planscope_protocol::{CONFIGURATION_ENDINGS, File, Side, Workspace};
use serde::Deserialize;

use crate::files::{editor_text, unused_path};
use crate::paste::{Paste, Placed, Target};

const VARIABLES: [&str; 2] = [".tfvars", ".tfvars.json"];

/// What `app/files/arrival.ts` makes of files, a folder or a zip.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Opened {
    /// The root module or template, if the files are all of one. Otherwise each stands by itself.
    pub root: Option<String>,
    pub files: Vec<File>,
    pub workspace_name: Option<String>,
    /// Prose about files that could not be taken.
    pub problems: Vec<String>,
}

impl Opened {
    /// Whether it only gives values to whatever configuration is open.
    pub fn is_only_values(&self) -> bool {
        self.files.iter().all(|file| ending(file, &VARIABLES).is_some())
    }

    /// A whole configuration takes the place of a side's files, and single files join them.
    pub fn place(mut self, workspace: &mut Workspace, side: Side) -> Placed {
        self.files.iter_mut().for_each(|file| file.text = editor_text(&file.text));
        match self.root {
            Some(root) => {
                if side == Side::After && self.workspace_name.is_some() {
                    workspace.settings.workspace_name = self.workspace_name;
                }
                place_whole(workspace, side, &root, self.files)
            }
            None => place_each(workspace, side, self.files),
        }
    }
}

fn place_whole(workspace: &mut Workspace, side: Side, root: &str, files: Vec<File>) -> Placed {
    let (states, files): (Vec<File>, Vec<File>) = files.into_iter().partition(File::is_state);
    let count = if files.len() == 1 { "1 file".to_owned() } else { format!("{} files", files.len()) };
    let mut message = format!("Opened `{root}` in {side:?}: {count}.");
    if let Some(unread) = files.iter().find(|file| automatic_name(file).is_some()) {
        let name = automatic_name(unread).unwrap_or_default();
        message += &format!(" `{}` is not read unless you rename it to `{name}`.", unread.path);
    }
    let first = files.iter().find(|file| file.path == crate::files::FIRST_FILE).or(files.first());
    let path = first.map(|file| file.path.clone()).unwrap_or_default();
    *workspace.files_mut(side) = files;
    // A state wins over a configuration, so it must not hide one that the user chose for Before.
    if let Some(state) = states.into_iter().find(|state| !state.is_blank()) {
        if workspace.before.iter().all(|file| file.is_blank() || file.is_state()) {
            workspace.before = vec![state];
            message += " Its state file is on the Before side.";
        } else {
            message += " Its state file is left out, as Before has a configuration.";
        }
    }
    Placed { side, path, message }
}

fn place_each(workspace: &mut Workspace, side: Side, files: Vec<File>) -> Placed {
    let has_configuration = files.iter().any(|file| ending(file, CONFIGURATION_ENDINGS).is_some());
    let (is_alone, mut remarks, mut named) = (files.len() == 1, Vec::new(), Vec::<File>::new());
    let mut shown = None;
    for mut file in files {
        let has_role = ending(&file, CONFIGURATION_ENDINGS).or(ending(&file, &VARIABLES)).is_some();
        let paste = if file.is_state() { Paste::State(file.text.clone()) } else { Paste::read(&file.text) };
        let goes_by_content = match &paste {
            _ if has_role => false,
            Paste::State(_) => true,
            // A configuration that was saved as `main.txt`, or an attachment that lost its ending.
            Paste::Configuration(text) => is_alone && text.lines().any(|it| it.starts_with("resource \"")),
            Paste::Variables(_) | Paste::JsonConfiguration(_) => false,
            // Beside a configuration, a template is data that it deploys.
            Paste::Template(_) | Paste::Parameters(_) => !has_configuration,
            _ => is_alone,
        };
        if goes_by_content {
            let placed = paste.place(workspace, side, Target::Page);
            remarks.push(placed.message.clone());
            shown = Some(placed);
            continue;
        }
        if let Some(name) = automatic_name(&file) {
            remarks.push(format!("`{}` is now `{name}`, so that it is read.", file.path));
            file.path = name;
        }
        named.push(File::new(unused_path(&named, &file.path), file.text));
    }
    if let Some(first) = named.first() {
        let what =
            if named.len() == 1 { format!("`{}`", first.path) } else { format!("{} files", named.len()) };
        remarks.insert(0, format!("Opened {what} in {side:?}."));
        shown = Some(Placed { side, path: first.path.clone(), message: String::new() });
        let files = workspace.files_mut(side);
        // Only one plan is shown, so an earlier one would hide the new one.
        if saved_plan(&named).is_some() {
            while let Some(earlier) = saved_plan(files) {
                files.remove(earlier);
            }
        }
        files.retain(|old| !old.is_blank() && named.iter().all(|new| new.path != old.path));
        files.extend(named);
    }
    let shown = shown.unwrap_or(Placed { side, path: String::new(), message: String::new() });
    Placed { message: remarks.join(" "), ..shown }
}

fn saved_plan(files: &[File]) -> Option<usize> {
    planscope_detect::find(files.iter().map(|file| (&*file.path, &*file.text))).map(|(index, _)| index)
}

fn ending(file: &File, endings: &[&'static str]) -> Option<&'static str> {
    endings.iter().copied().find(|ending| file.path.ends_with(ending))
}

/// The name that a variable file needs in order to be read, if it has another.
fn automatic_name(file: &File) -> Option<String> {
    let ending = ending(file, &VARIABLES)?;
    let stem = file.path.strip_suffix(ending)?;
    let name = stem.rsplit('/').next()?;
    (stem != "terraform" && !stem.ends_with(".auto")).then(|| format!("{name}.auto{ending}"))
}
