//! `--before=git:REF`: a folder as a commit has it. Nothing is checked out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use planscope_syntax::join_path;

use crate::failure::Failure;
use crate::report;

/// How many symbolic links one path may lead through.
const MOST_LINKS: usize = 40;

pub(crate) struct Commit {
    /// The top of the working tree.
    top: PathBuf,
    /// The folder, from there.
    folder: String,
    /// Every file, by its path from the top.
    entries: BTreeMap<String, Entry>,
}

enum Entry {
    File(String),
    Link(String),
    Submodule(String),
}

/// Where a path's contents are.
pub(crate) enum Found {
    File(Vec<u8>),
    /// With `/` after each subfolder.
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
    pub(crate) fn open(reference: &str, folder: &Path) -> Result<Self, Failure> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let line = |flag| {
            Ok(String::from_utf8_lossy(&git(folder, &["rev-parse", flag])?).trim_end_matches('\n').to_owned())
        };
        let in_repository =
            |failure: Failure| failure.with_hint("--before=git:REF needs git, and a folder in a repository.");
        let top = PathBuf::from(line("--show-toplevel").map_err(in_repository)?);
        let tree = format!("{reference}^{{tree}}");
        let listing = git(&top, &["ls-tree", "-r", "-z", "--end-of-options", &tree]).map_err(|_| {
            Failure::new("Unknown commit", format!("The repository has no \"{reference}\".")).with_hint(
                "Name a branch, tag or commit, as in git:origin/main. A shallow clone must fetch it first.",
            )
        })?;
        let listing = String::from_utf8_lossy(&listing);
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
        Ok(Self { folder: line("--show-prefix")?, top, entries: entries.collect() })
    }

    /// Whether the commit itself has anything at `path`.
    pub(crate) fn has(&self, path: &str) -> Result<bool, Failure> {
        let path = self.resolve(path)?;
        Ok(self.entries.contains_key(&path) || self.names_in(&path).next().is_some())
    }

    pub(crate) fn find(&self, path: &str) -> Result<Found, Failure> {
        let path = self.resolve(path)?;
        if let Some(Entry::File(object)) = self.entries.get(&path) {
            // As a checkout would write it, so that line endings and filters make no difference.
            return git(&self.top, &["cat-file", "--filters", &format!("--path={path}"), object])
                .map(Found::File);
        }
        let location = self.top.join(&path);
        let mut names: Vec<String> = self.names_in(&path).map(String::from).collect();
        if names.is_empty() {
            let is_shared = location.exists() && self.is_beyond_commits(&path);
            return Ok(if is_shared { Found::OnDisk(location) } else { Found::Nowhere });
        }
        names.dedup();
        let on_disk = fs::read_dir(location).into_iter().flatten().flatten();
        let is_extra = |name: &String| {
            let path = join_path(&path, name);
            !self.entries.contains_key(&path)
                && self.names_in(&path).next().is_none()
                && self.is_beyond_commits(&path)
        };
        let on_disk =
            on_disk.filter(|entry| entry.path().is_file()).filter_map(|it| it.file_name().into_string().ok());
        names.extend(on_disk.filter(is_extra));
        names.sort();
        Ok(Found::Folder(names))
    }

    fn names_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside =
            self.entries.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix));
        inside.filter_map(|rest| rest.split_inclusive('/').next())
    }

    /// The path from the top, with the commit's symbolic links followed.
    fn resolve(&self, path: &str) -> Result<String, Failure> {
        let within = Path::new(path).strip_prefix(&self.top).ok().and_then(Path::to_str);
        let mut path = within.map_or_else(|| join_path(&self.folder, path), |path| join_path("", path));
        for _ in 0..MOST_LINKS {
            let Some((link, Entry::Link(object))) = self.holder(&path) else { break };
            let target = git(&self.top, &["cat-file", "blob", object])?;
            let target = join_path(&join_path(link, ".."), &String::from_utf8_lossy(&target));
            path = join_path(&target, path[link.len()..].trim_start_matches('/'));
        }
        Ok(path)
    }

    /// The entry that `path` is or leads through.
    fn holder(&self, path: &str) -> Option<(&String, &Entry)> {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.into_iter().find_map(|end| self.entries.get_key_value(&path[..end]))
    }

    fn is_beyond_commits(&self, path: &str) -> bool {
        if let Some((folder, Entry::Submodule(object))) = self.holder(path) {
            let head = git(&self.top.join(folder), &["rev-parse", "HEAD"]).unwrap_or_default();
            if self.top.join(path).is_dir() && !head.starts_with(object.as_bytes()) {
                report::print_note(&format!(
                    "{path} is in a submodule that was at another commit. Before uses it as it is checked out, so its changes do not show."
                ));
            }
            return true;
        }
        path.starts_with('/')
            || path.split('/').any(|part| part == ".." || part == ".terraform")
            || git(&self.top, &["check-ignore", "--quiet", "--", path]).is_ok()
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Failure::new("Cannot run git", format!("{error}.")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Failure::new("git failed", String::from_utf8_lossy(&output.stderr).trim())),
    }
}
