use std::fmt;
use std::rc::Rc;

use super::pin::Resolution;
use crate::files::Files;
use crate::path::{is_within, join_path};

/// The files of a remote module, as one call has them.
#[derive(Clone)]
pub struct ModuleCopy {
    pub kind: CopyKind,
    /// The folder of the whole package, from the root module. A fetched package is not really there. It only seems to
    /// be where `init` would put it, so that `path.module` is the real tools' and does not change with the version.
    pub top: String,
    /// The module's own folder, from the root module.
    pub folder: String,
    pub resolved: Resolution,
    pub is_public: bool,
}

#[derive(Clone)]
pub enum CopyKind {
    Attached,
    Installed,
    Fetched {
        /// Takes the place of [`ModuleCopy::top`] in the paths of source files: `terraform-aws-modules/vpc/aws@6.0.0`.
        label: String,
        files: Rc<dyn Files>,
    },
}

impl ModuleCopy {
    /// What the paths of its source files start with.
    pub fn label(&self) -> &str {
        if let CopyKind::Fetched { label, .. } = &self.kind { label } else { &self.top }
    }

    pub fn fetched_files(&self) -> Option<&dyn Files> {
        if let CopyKind::Fetched { files, .. } = &self.kind { Some(&**files) } else { None }
    }

    /// The path in the package of a path from the root module. `None` if it lies outside.
    pub fn inner<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(&self.top, path)
    }

    /// The path in the package of a source file. `None` if it is another package's, or the user's.
    pub fn inner_of_source<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(self.label(), path)
    }

    /// A path from the root module, as sources have it.
    pub fn labelled(&self, path: &str) -> String {
        self.inner(path).map_or(path.to_owned(), |inner| join_path(self.label(), inner))
    }
}

fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    is_within(path, folder).then(|| path[folder.len()..].trim_start_matches('/'))
}

impl fmt::Debug for ModuleCopy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} in {}", self.label(), self.folder)
    }
}
