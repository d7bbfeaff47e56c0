use std::cell::RefCell;
use std::collections::BTreeSet;

use ecow::EcoString;

use crate::{Side, Span};

/// One use of an existing file that is not among the plan's sources.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRead {
    pub side: Side,
    /// As [`crate::Files`] takes it.
    pub path: EcoString,
    /// The call, or the header of the data block. It lies in no file for what the planner reads by itself,
    /// such as the list of installed modules.
    pub span: Span,
    pub usage: FileUse,
}

/// How much of a file a plan depends on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileUse {
    Content,
    /// Only a hash of it. `function` is the like of `filemd5`, or of `md5(file)` for one call around another.
    Digest {
        function: &'static str,
        value: EcoString,
    },
    /// Only that it exists.
    Name,
}

/// The reads so far. Expressions add to it while they are being evaluated, through a shared scope.
#[derive(Debug, Clone, Default)]
pub struct FileReads(RefCell<BTreeSet<FileRead>>);

impl FileReads {
    pub fn note(&self, side: Side, path: &str, span: Span, usage: FileUse) {
        self.0.borrow_mut().insert(FileRead { side, path: path.into(), span, usage });
    }

    pub fn add(&self, reads: &[FileRead]) {
        self.0.borrow_mut().extend(reads.iter().cloned());
    }

    /// Sorted, and each once.
    pub fn to_vec(&self) -> Vec<FileRead> {
        self.0.borrow().iter().cloned().collect()
    }
}
