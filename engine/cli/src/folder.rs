use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use planscope_syntax::{Files, join_path};

use crate::failure::Failure;

/// A root module on disk. It remembers what the engine read, so that a link can hold just that.
pub(crate) struct Folder {
    root: PathBuf,
    /// Files that flags name, which may lie anywhere or be pipes.
    supplied: BTreeMap<String, Vec<u8>>,
    read: RefCell<BTreeMap<String, Vec<u8>>>,
    /// The first file that is there and could not be read. The engine takes such a file for absent.
    unreadable: RefCell<Option<Failure>>,
}

impl Folder {
    pub(crate) fn open(root: &Path) -> Result<Self, Failure> {
        if root.is_file() {
            let parent =
                root.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
            return Err(Failure::new("Not a folder", format!("{} is a file.", root.display())).with_hint(
                format!("A module is all the files of one folder, so name the folder: {}", parent.display()),
            ));
        }
        fs::read_dir(root).map_err(|error| Failure::unreadable(root, &error))?;
        Ok(Self {
            root: root.to_owned(),
            supplied: BTreeMap::new(),
            read: RefCell::default(),
            unreadable: RefCell::default(),
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The path by which the engine knows a file that a flag names: from the root if it lies within.
    pub(crate) fn path_of(&self, file: &Path) -> String {
        let [root, file] = [&self.root, file].map(|path| {
            join_path("", &std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy())
        });
        file.strip_prefix(&format!("{root}/")).unwrap_or(&file).to_owned()
    }

    pub(crate) fn supply(&mut self, path: &str, bytes: &[u8]) {
        self.supplied.insert(path.to_owned(), bytes.to_vec());
    }

    /// Fails if the plan was made without a file that it should have had.
    pub(crate) fn check_reads(&self) -> Result<(), Failure> {
        self.unreadable.take().map_or(Ok(()), Err)
    }

    /// Each file that was read, by its path from the root.
    pub(crate) fn take_read(&self) -> BTreeMap<String, Vec<u8>> {
        self.read.take()
    }

    fn load(&self, location: &Path) -> Option<Vec<u8>> {
        // Reading a device or a pipe might never end.
        self.unless_absent(location, fs::metadata(location)).filter(fs::Metadata::is_file)?;
        self.unless_absent(location, fs::read(location))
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

impl Files for Folder {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let known = self.supplied.get(path).cloned().or_else(|| self.read.borrow().get(path).cloned());
        let bytes = known.or_else(|| self.load(&self.root.join(path)))?;
        self.read.borrow_mut().insert(path.to_owned(), bytes.clone());
        Some(Cow::Owned(bytes))
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        let location = self.root.join(folder);
        let entries = self.unless_absent(&location, fs::read_dir(&location))?;
        let mut names: Vec<String> = (entries.flatten())
            .filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                Some(if entry.path().is_dir() { name + "/" } else { name })
            })
            .collect();
        names.sort();
        Some(names)
    }
}

/// The bytes of a file that a flag names.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(|error| Failure::unreadable(path, &error))
}
