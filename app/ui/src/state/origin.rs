/// Where the open workspace came from, and whether the user has changed it since.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DocumentOrigin {
    /// An example as it came, which a paste may replace.
    Example,
    /// A link, a draft or an empty workspace as it came.
    Opened,
    /// Changed by the user, and so kept as a draft.
    Edited,
}
