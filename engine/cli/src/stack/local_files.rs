//! The files that a template names by a local path, on each side.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planscope_workspace::Files;

use crate::commit::{Commit, Found};
use crate::folder::Folder;
use crate::stdin;

/// The folder of Before's template, and then that of After's.
pub(super) type Pair = [Rc<dyn Files>; 2];

/// The folders of two templates. `None` if they share one, or if one was piped in.
pub(super) fn on_disk(templates: [&Path; 2]) -> Option<Pair> {
    let [old, new] =
        templates.map(|template| folder_of(template).canonicalize().ok().filter(|_| is_on_disk(template)));
    let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
    Some([old, new].map(|root| Rc::new(Folder::new(&root, None)) as _))
}

/// The folder of a template as `commit` has it, and as it is now.
pub(super) fn with_commit(template: &Path, commit: Commit) -> Pair {
    let commit = Rc::new(commit);
    let now = Folder::new(&folder_of(template), None);
    let absolute = template.canonicalize().unwrap_or_else(|_| template.to_owned());
    let folder = folder_of(&commit.former_place(&absolute.to_string_lossy()));
    [Rc::new(Committed { commit: commit.clone(), folder }), Rc::new(WorkingTree { commit, folder: now })]
}

fn is_on_disk(template: &Path) -> bool {
    !stdin::is_named_by(template) && template.is_file()
}

fn folder_of(template: &Path) -> PathBuf {
    Path::new(".").join(template.parent().unwrap_or(template))
}

/// A template's folder in a commit. A file that git ignores has no earlier version to compare, so both this and
/// [`WorkingTree`] hide it.
struct Committed {
    commit: Rc<Commit>,
    /// Where the template was, since it may have moved.
    folder: PathBuf,
}

impl Committed {
    fn find(&self, path: &str) -> Option<Found> {
        self.commit.find(&self.folder.join(path).to_string_lossy()).ok()
    }
}

impl Files for Committed {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        if let Some(Found::File(bytes)) = self.find(path) { Some(bytes.into()) } else { None }
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        if let Some(Found::Folder(names)) = self.find(folder) { Some(names) } else { None }
    }
}

struct WorkingTree {
    commit: Rc<Commit>,
    folder: Folder,
}

impl WorkingTree {
    fn is_versioned(&self, path: &str) -> bool {
        !matches!(self.commit.find(path), Ok(Found::OnDisk(_)))
    }
}

impl Files for WorkingTree {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.is_versioned(path).then(|| self.folder.read(path))?
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.is_versioned(folder).then(|| self.folder.list(folder))?
    }
}
