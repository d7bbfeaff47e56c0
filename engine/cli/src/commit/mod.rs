//! `--before=git:REF`: a folder as a commit has it. Nothing is checked out.

mod contents;
mod git;
mod history;
mod working_tree;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planscope_workspace::join_path;

pub(crate) use self::history::History;
use self::working_tree::Edit;
pub(crate) use self::working_tree::Ignored;
use crate::failure::Failure;
use crate::{environment, report};

/// How many symbolic links one path may lead through.
const MAX_LINKS: usize = 40;

pub(crate) struct Commit {
    /// The top of the working tree.
    top: PathBuf,
    /// The root module's folder in the commit, relative to `top`.
    folder: String,
    /// That folder in the working tree. It differs if git has renamed it since.
    folder_on_disk: String,
    /// Every file, by its path from the top.
    entries: BTreeMap<String, Entry>,
    edits: BTreeMap<String, Edit>,
    ignored: OnceCell<Ignored>,
    /// The submodules that were opened, by path. `None` for one whose clone lacks the commit.
    submodules: RefCell<BTreeMap<String, Option<Rc<Commit>>>>,
}

enum Entry {
    File(String),
    Link(String),
    Submodule(String),
}

/// Where a path's contents are.
pub(crate) enum Found {
    File(Vec<u8>),
    /// The names in a folder, with `/` after each subfolder.
    Folder(Vec<String>),
    /// What commits do not hold, such as `.terraform` and an ignored `terraform.tfvars`, serves both sides.
    OnDisk(PathBuf),
    Nowhere,
}

/// The `REF` of `git:REF`.
pub(crate) fn reference(before: &Path) -> Option<&str> {
    before.to_str()?.strip_prefix("git:")
}

impl Commit {
    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    /// Opens the commit `reference` of the repository around `folder`, which may have been deleted since.
    pub(crate) fn open(reference: &str, folder: &Path) -> Result<Self, Failure> {
        let present = folder.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new("."));
        let absent = folder.strip_prefix(present).unwrap_or(folder).to_string_lossy();
        let in_repository =
            |failure: Failure| failure.with_hint("--before=git:REF needs git, and a folder in a repository.");
        let top =
            PathBuf::from(git::text(present, &["rev-parse", "--show-toplevel"]).map_err(in_repository)?);
        let folder = join_path(&git::text(present, &["rev-parse", "--show-prefix"])?, &absent);
        let tree = format!("{reference}^{{tree}}");
        let tree = git::text(&top, &["rev-parse", "--verify", "--end-of-options", &tree]).map_err(|_| {
            Failure::new("Unknown commit", format!("The repository has no \"{reference}\".")).with_hint(
                "Name a branch, tag or commit, as in git:origin/main. A shallow clone must fetch it first.",
            )
        })?;
        let listing = git::text(&top, &["ls-tree", "-r", "-z", &tree])?;
        let entries = listing.split('\0').filter_map(|line| {
            let (about, path) = line.split_once('\t')?;
            let object = about.rsplit(' ').next()?.to_owned();
            let entry = match about.split(' ').next()? {
                "120000" => Entry::Link(object),
                "160000" => Entry::Submodule(object),
                _ => Entry::File(object),
            };
            Some((path.to_owned(), entry))
        });
        Ok(Self {
            folder_on_disk: folder.clone(),
            folder,
            entries: entries.collect(),
            edits: working_tree::edits(&top, &tree)?,
            top,
            ignored: OnceCell::new(),
            submodules: RefCell::default(),
        })
    }

    /// Whether the commit itself has anything at `path`.
    pub(crate) fn has(&self, path: &str) -> Result<bool, Failure> {
        Ok(self.is_committed(&self.resolve(path)?))
    }

    pub(crate) fn find(&self, path: &str) -> Result<Found, Failure> {
        let path = self.resolve(path)?;
        match self.entry_on_path(&path) {
            Some((at, Entry::File(object) | Entry::Link(object))) if *at == path => {
                return self.contents(&path, object).map(Found::File);
            }
            Some((at, Entry::Submodule(object))) => {
                return match self.submodule(at, object) {
                    Some(commit) => commit.find(path[at.len()..].trim_start_matches('/')),
                    None => Ok(Found::OnDisk(self.top.join(&path))),
                };
            }
            _ => {}
        }
        let on_disk = self.path_on_disk(&path);
        let location = self.top.join(&on_disk);
        if !self.is_committed(&path) && location.exists() && self.is_outside_git(&on_disk)? {
            return Ok(Found::OnDisk(location));
        }
        let names = self.list(&path, &on_disk)?;
        Ok(if names.is_empty() { Found::Nowhere } else { Found::Folder(names) })
    }

    /// The commit's names in a folder, and those on disk that no commit would hold.
    fn list(&self, folder: &str, on_disk: &str) -> Result<Vec<String>, Failure> {
        let mut names = Vec::new();
        for name in self.names_in(folder) {
            let path = join_path(folder, name);
            let is_folder = match self.entries.get(&path) {
                Some(Entry::Submodule(_)) => true,
                Some(Entry::Link(_)) => self.leads_to_folder(path)?,
                Some(Entry::File(_)) | None => false,
            };
            names.push(if is_folder { format!("{name}/") } else { name.to_owned() });
        }
        for entry in fs::read_dir(self.top.join(on_disk)).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let path = join_path(on_disk, &name);
            if !self.is_committed(&join_path(folder, &name))
                && (self.is_outside_git(&path)? || self.ignored()?.has_any_in(&path))
            {
                names.push(if entry.path().is_dir() { name + "/" } else { name });
            }
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn leads_to_folder(&self, link: String) -> Result<bool, Failure> {
        let target = self.follow_links(link)?;
        Ok(match self.entries.get(&target) {
            Some(entry) => matches!(entry, Entry::Submodule(_)),
            None => self.is_committed(&target) || self.top.join(target).is_dir(),
        })
    }

    fn is_committed(&self, path: &str) -> bool {
        self.entries.contains_key(path) || self.names_in(path).next().is_some()
    }

    fn names_in(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside =
            self.entries.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix));
        inside.filter_map(|rest| rest.split_inclusive('/').next())
    }

    /// The path from the top, with the commit's symbolic links followed.
    fn resolve(&self, path: &str) -> Result<String, Failure> {
        self.follow_links(self.joined(&self.folder, path))
    }

    /// As [`join_path`], but an absolute path into the working tree starts from its top.
    fn joined(&self, folder: &str, path: &str) -> String {
        let within = Path::new(path).strip_prefix(&self.top).ok().and_then(Path::to_str);
        within.map_or_else(|| join_path(folder, path), |path| join_path("", path))
    }

    fn follow_links(&self, mut path: String) -> Result<String, Failure> {
        for _ in 0..MAX_LINKS {
            let Some((link, Entry::Link(object))) = self.entry_on_path(&path) else { break };
            // With `core.symlinks` off, a link is checked out as a file that holds its target's name.
            let is_plain_file = self.top.join(link).symlink_metadata().is_ok_and(|it| it.is_file());
            if is_plain_file && !self.edits.contains_key(link) {
                break;
            }
            let target = git::text(&self.top, &["cat-file", "blob", object])?;
            let target = self.joined(&join_path(link, ".."), &target);
            path = join_path(&target, path[link.len()..].trim_start_matches('/'));
        }
        Ok(path)
    }

    /// Where the working tree would have a path of the commit. What git ignores moves with its folder.
    fn path_on_disk(&self, path: &str) -> String {
        match Path::new(path).strip_prefix(&self.folder).ok().and_then(Path::to_str) {
            Some(inside) if !inside.starts_with("..") => join_path(&self.folder_on_disk, inside),
            _ => path.to_owned(),
        }
    }

    /// The entry at `path`, or the link or submodule that `path` leads through.
    fn entry_on_path(&self, path: &str) -> Option<(&String, &Entry)> {
        prefixes(path).find_map(|prefix| self.entries.get_key_value(prefix))
    }

    fn submodule(&self, path: &str, object: &str) -> Option<Rc<Self>> {
        let open = || {
            let folder = self.top.join(path);
            let is_cloned = folder.join(".git").exists();
            let commit = is_cloned.then(|| Self::open(object, &folder).ok()).flatten();
            if is_cloned && commit.is_none() {
                report::print_note(&format!(
                    "The submodule {path} was at a commit that its clone lacks. Before uses it as it is checked out, so its changes do not show."
                ));
            }
            commit.map(Rc::new)
        };
        self.submodules.borrow_mut().entry(path.to_owned()).or_insert_with(open).clone()
    }

    /// Whether a path on disk is one that commits do not hold.
    fn is_outside_git(&self, path: &str) -> Result<bool, Failure> {
        let data_dir = self.joined(&self.folder_on_disk, &environment::data_dir());
        Ok(path.starts_with('/')
            || path.split('/').any(|part| matches!(part, ".." | ".terraform" | ".git"))
            || (data_dir != self.folder_on_disk && prefixes(path).any(|prefix| prefix == data_dir))
            || self.ignored()?.covers(path))
    }

    /// Read on first use, since most plans never ask and git must look at the whole working tree.
    fn ignored(&self) -> Result<&Ignored, Failure> {
        match self.ignored.get() {
            Some(ignored) => Ok(ignored),
            None => Ignored::read(&self.top).map(|ignored| self.ignored.get_or_init(|| ignored)),
        }
    }
}

/// For `a/b/c`, gives `a`, `a/b` and `a/b/c`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}
