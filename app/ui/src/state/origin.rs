/// Where the open workspace came from, and whether the user has changed it since.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DocumentOrigin {
    /// An unedited example, which a paste may replace.
    Example,
    /// An unedited link, draft or empty workspace.
    Opened,
    /// Changed by the user, and so kept as a draft.
    Edited,
}
