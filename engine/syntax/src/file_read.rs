use std::cell::RefCell;
use std::collections::BTreeSet;

use ecow::EcoString;

use crate::{Side, Span};

/// A record that the plan used a file which is not one of its sources, as `file("a.txt")` does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRead {
    pub side: Side,
    /// The path in the form that [`crate::Files`] takes.
    pub path: EcoString,
    /// The call or the header of the data block. The span lies in no file if the planner read the file by itself,
    /// as it does the list of installed modules.
    pub span: Span,
    pub usage: FileUse,
}

/// How much of a file a plan depends on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileUse {
    Content,
    /// Only a hash of the content. `function` is a name such as `filemd5`, or `md5(file)` for one call around
    /// another.
    Digest {
        function: &'static str,
        value: EcoString,
    },
    /// Only the fact that the file exists.
    Name,
}

/// Collects the reads of one plan. Expressions add to it through a shared reference while they are evaluated.
#[derive(Debug, Clone, Default)]
pub struct FileReads(RefCell<BTreeSet<FileRead>>);

impl FileReads {
    pub fn note(&self, side: Side, path: &str, span: Span, usage: FileUse) {
        self.0.borrow_mut().insert(FileRead { side, path: path.into(), span, usage });
    }

    pub fn add(&self, reads: &[FileRead]) {
        self.0.borrow_mut().extend(reads.iter().cloned());
    }

    /// The reads, sorted and without duplicates.
    pub fn to_vec(&self) -> Vec<FileRead> {
        self.0.borrow().iter().cloned().collect()
    }
}
