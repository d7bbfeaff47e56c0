use ecow::EcoString;
use planscope_syntax::{Side, Span};

/// One use of an existing file that is not among the plan's sources.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRead {
    pub side: Side,
    /// As [`planscope_syntax::Files`] takes it.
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
