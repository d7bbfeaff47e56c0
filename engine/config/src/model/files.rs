use std::borrow::Cow;

use planscope_syntax::Files;
use planscope_workspace::kind::MODULES_FOLDER;
use planscope_workspace::remote::ModuleCopy;

use super::Configuration;

/// A side's files, with each fetched package in the folder where `init` would have put it.
#[derive(Clone, Copy)]
pub struct MountedFiles<'a> {
    pub own: &'a dyn Files,
    pub configuration: &'a Configuration,
}

impl<'a> MountedFiles<'a> {
    /// The fetched package in which `path` lies.
    pub fn package_at(&self, path: &str) -> Option<&'a ModuleCopy> {
        let call = path.strip_prefix(MODULES_FOLDER)?.strip_prefix('/')?.split('/').next()?;
        self.configuration.packages.get(call).map(|copy| &**copy)
    }

    fn locate<'p>(&self, path: &'p str) -> (&'a dyn Files, &'p str) {
        let in_package = self.package_at(path).and_then(|copy| copy.fetched_files().zip(copy.inner(path)));
        in_package.unwrap_or((self.own, path))
    }

    /// As [`Files::read`], with a result that outlives this view.
    pub fn read(&self, path: &str) -> Option<Cow<'a, [u8]>> {
        let (files, path) = self.locate(path);
        files.read(path)
    }

    pub fn peek(&self, path: &str) -> Option<Cow<'a, [u8]>> {
        let (files, path) = self.locate(path);
        files.peek(path)
    }

    pub fn list(&self, folder: &str) -> Option<Vec<String>> {
        let (files, folder) = self.locate(folder);
        files.list(folder)
    }
}
