use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use itertools::Itertools;
use planscope_fetch::ModuleStore;
use planscope_workspace::kind::MODULE_MANIFEST;
use planscope_workspace::remote::ModuleRequest;
use planscope_workspace::{Files, Package, decode_text, join_path};

use crate::commit::{Commit, Found};
use crate::failure::Failure;
use crate::file::{read_file, read_path};
use crate::{environment, stdin};

/// A root module on disk or in a commit. A file is read when the engine first asks for it, and then kept.
#[derive(Default)]
pub(crate) struct Folder {
    /// The folder on disk. For a commit, it is only a name to show.
    root: PathBuf,
    commit: Option<Box<Commit>>,
    /// The name of its only file, if that is piped in or stands for a deleted module. The disk is then not read.
    only_file: Option<String>,
    is_deleted: bool,
    /// Files that flags name, which may lie anywhere or be pipes. Each has the path that its flag gave.
    supplied: BTreeMap<String, (Vec<u8>, Option<PathBuf>)>,
    modules: Rc<ModuleStore>,
    read: RefCell<BTreeMap<String, Vec<u8>>>,
    /// The first file that is there and could not be read. The engine takes such a file for absent.
    unreadable: RefCell<Option<Failure>>,
}

impl Folder {
    pub(crate) fn open(root: &Path) -> Result<Self, Failure> {
        if stdin::is_named_by(root) {
            return Self::piped(&read_file(root)?);
        }
        if root.is_file() {
            let parent =
                root.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
            return Err(Failure::new("Not a folder", format!("{} is a file.", root.display())).with_hint(
                format!("A module is all the files of one folder, so name the folder: {}", parent.display()),
            ));
        }
        fs::read_dir(root).map_err(|error| Failure::unreadable(root, &error))?;
        Ok(Self::new(root, None))
    }

    pub(crate) fn piped(bytes: &[u8]) -> Result<Self, Failure> {
        // It would plan as a configuration that destroys everything.
        if decode_text(bytes).trim().is_empty() {
            return Err(Failure::new("Nothing to read", "What was piped in is empty.")
                .with_hint("Check the command before the pipe."));
        }
        let (mut folder, name) = (Self::new(Path::new("."), None), stdin::name_for(bytes, "tf"));
        folder.supply(&name, bytes, None);
        Ok(Self { only_file: Some(name), ..folder })
    }

    /// A module that declares nothing. It has a file all the same, since the engine refuses a folder with none.
    pub(crate) fn deleted(root: &Path) -> Self {
        let (mut folder, name) = (Self::new(root, None), "deleted.tf");
        folder.supply(name, b"# This module was deleted.\n", None);
        Self { only_file: Some(name.into()), is_deleted: true, ..folder }
    }

    pub(crate) fn new(root: &Path, commit: Option<Commit>) -> Self {
        Self { root: root.to_owned(), commit: commit.map(Box::new), ..Self::default() }
    }

    pub(crate) fn with_modules(self, store: &Rc<ModuleStore>) -> Self {
        Self { modules: store.clone(), ..self }
    }

    pub(crate) fn is_commit(&self) -> bool {
        self.commit.is_some()
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.is_deleted
    }

    /// Whether the folder or commit itself has a file at `path`, which is as [`path_from`] gives it.
    pub(crate) fn has(&self, path: &str) -> Result<bool, Failure> {
        match &self.commit {
            Some(commit) => commit.has(path),
            None => Ok(self.only_file.is_none()
                && !Path::new(path).is_absolute()
                && self.root.join(path).is_file()),
        }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The root on disk or, for a commit, the top of its working tree.
    pub(crate) fn place(&self) -> &Path {
        self.commit.as_ref().map_or(&self.root, |commit| commit.top())
    }

    pub(crate) fn supply(&mut self, path: &str, bytes: &[u8], location: Option<&Path>) {
        self.supplied.insert(path.to_owned(), (bytes.to_vec(), location.map(Path::to_owned)));
    }

    /// Where a file was read from. `None` if it is not on disk.
    pub(crate) fn location(&self, path: &str) -> Option<PathBuf> {
        match self.supplied.get(path) {
            Some((_, location)) => location.clone(),
            None => match self.find(path) {
                Found::OnDisk(location) => Some(location),
                _ => None,
            },
        }
    }

    /// Fails if the plan was made without a file that it should have had.
    pub(crate) fn check_reads(&self) -> Result<(), Failure> {
        self.unreadable.take().map_or(Ok(()), Err)
    }

    /// Whether each file that was read from either folder is the same in the other. Line ends do not count,
    /// nor do the files that flags name or that `init` writes.
    pub(crate) fn reads_the_same_as(&self, other: &Self) -> bool {
        let data_dir = join_path("", &environment::data_dir()) + "/";
        let counts = |path: &str| {
            !path.starts_with(".terraform")
                && !path.starts_with(&data_dir)
                && [self, other].iter().all(|it| !it.supplied.contains_key(path))
        };
        let text = |bytes: &[u8]| decode_text(bytes).replace("\r\n", "\n");
        self.only_file.is_none()
            && [(self, other), (other, self)].iter().all(|(reader, twin)| {
                let read = reader.read.borrow();
                let mut files = read.iter().filter(|(path, _)| counts(path));
                files.all(|(path, bytes)| {
                    twin.load(path).is_some_and(|it| it == *bytes || text(&it) == text(bytes))
                })
            })
    }

    /// Whether a file that was read lies outside the root, by its path or through a symbolic link.
    pub(crate) fn is_outside(&self, path: &str) -> bool {
        let real = |path: &Path| fs::canonicalize(path).ok().filter(|_| self.commit.is_none());
        match real(&self.root).zip(real(&self.root.join(path))) {
            Some((root, file)) => !file.starts_with(root),
            None => path.starts_with("../") || Path::new(path).is_absolute(),
        }
    }

    fn find(&self, path: &str) -> Found {
        if let Some(name) = &self.only_file {
            return if path.is_empty() { Found::Folder(vec![name.clone()]) } else { Found::Nowhere };
        }
        let relocated =
            (path == MODULE_MANIFEST).then(|| join_path(&environment::data_dir(), "modules/modules.json"));
        let path = relocated.as_deref().unwrap_or(path);
        let Some(commit) = &self.commit else { return Found::OnDisk(self.root.join(path)) };
        commit.find(path).unwrap_or_else(|failure| {
            self.unreadable.borrow_mut().get_or_insert(failure);
            Found::Nowhere
        })
    }

    fn load(&self, path: &str) -> Option<Vec<u8>> {
        let location = &match self.find(path) {
            Found::File(bytes) => return Some(bytes),
            Found::OnDisk(location) => location,
            Found::Folder(_) | Found::Nowhere => return None,
        };
        // Reading a device or a pipe might never end.
        self.unless_absent(location, fs::metadata(location)).filter(fs::Metadata::is_file)?;
        self.unless_absent(location, read_path(location))
    }

    fn unless_absent<T>(&self, path: &Path, result: io::Result<T>) -> Option<T> {
        use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
        let note = |error: &io::Error| {
            if !matches!(error.kind(), NotFound | NotADirectory | InvalidInput | InvalidFilename) {
                self.unreadable.borrow_mut().get_or_insert_with(|| Failure::unreadable(path, error));
            }
        };
        result.inspect_err(note).ok()
    }
}

/// The path by which the engine knows a file that a flag names: from `root` if it lies within.
pub(crate) fn path_from(root: &Path, file: &Path) -> String {
    let [root, file] = [root, file].map(|path| {
        join_path("", &std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy())
    });
    file.strip_prefix(&format!("{root}/")).unwrap_or(&file).to_owned()
}

impl Files for Folder {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let known = self.read.borrow().get(path).cloned();
        if let Some(bytes) = known {
            return Some(Cow::Owned(bytes));
        }
        let bytes = self.supplied.get(path).map(|(bytes, _)| bytes.clone()).or_else(|| self.load(path))?;
        self.read.borrow_mut().insert(path.to_owned(), bytes.clone());
        Some(Cow::Owned(bytes))
    }

    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        // A file that the plan does not need must not fail it by being unreadable.
        let unreadable = self.unreadable.take();
        let bytes = self.load(path);
        self.unreadable.replace(unreadable);
        bytes.map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        let location = match self.find(folder) {
            Found::Folder(names) => return Some(names),
            Found::OnDisk(location) => location,
            Found::File(_) | Found::Nowhere => return None,
        };
        let entries = self.unless_absent(&location, fs::read_dir(&location))?;
        let name = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some(if entry.path().is_dir() { name + "/" } else { name })
        };
        Some(entries.flatten().filter_map(name).sorted().collect())
    }

    fn package(&self, request: &ModuleRequest) -> Result<Package, Option<String>> {
        self.modules.package(request)
    }
}
