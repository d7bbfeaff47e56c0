//! Which of a workspace's files a plan read. A folder that was dropped on the page holds many others.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;

use planscope_plan::Plan;
use planscope_protocol::{File, Workspace};
use planscope_providers::Catalog;
use planscope_syntax::{Files, Side, join_path};
use planscope_terraform::{Inputs, Prior};

use crate::planning::with_inputs;

/// The workspace without the files that `plan` did not read.
pub(crate) fn files_read(workspace: &Workspace, plan: &Plan, catalog: &Catalog) -> Workspace {
    let mut read: Paths =
        plan.sources.iter().map(|(_, source)| (source.side, join_path("", &source.path))).collect();
    let is_read = |read: &Paths, side, file: &File| {
        let path = join_path("", &file.path);
        // Before also reads the remote modules that After has attached.
        read.contains(&(side, path.clone()))
            || (file.attached_folder().is_some() && read.contains(&(Side::Before, path)))
    };
    let sides = [(Side::After, &workspace.after), (Side::Before, &workspace.before)];
    let has_others = sides.iter().any(|(side, files)| files.iter().any(|file| !is_read(&read, *side, file)));
    // What functions such as `file` read is not among the sources, and shows only by planning again.
    if has_others && plan.stack.is_none() && plan.imported.is_none() {
        read.extend(with_inputs(workspace, catalog, paths_read));
    }
    let [after, before] =
        sides.map(|(side, files)| files.iter().filter(|file| is_read(&read, side, file)).cloned().collect());
    Workspace { after, before, settings: workspace.settings.clone() }
}

type Paths = BTreeSet<(Side, String)>;

fn paths_read(inputs: &Inputs<'_>) -> Paths {
    let paths = RefCell::default();
    let watched = |side, files| Watched { side, files, paths: &paths };
    let before;
    let prior = match inputs.prior {
        Prior::Before(files) => {
            before = watched(Side::Before, files);
            Prior::Before(&before)
        }
        Prior::State { path, .. } => {
            paths.borrow_mut().insert((Side::Before, join_path("", path)));
            inputs.prior
        }
        Prior::Nothing => Prior::Nothing,
    };
    planscope_terraform::plan(&Inputs { files: &watched(Side::After, inputs.files), prior, ..*inputs });
    paths.take()
}

struct Watched<'a> {
    side: Side,
    files: &'a dyn Files,
    paths: &'a RefCell<Paths>,
}

impl Files for Watched<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.paths.borrow_mut().insert((self.side, path.to_owned()));
        self.files.read(path)
    }

    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.files.peek(path)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.files.list(folder)
    }
}
