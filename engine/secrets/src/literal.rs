use std::ops::Range;

/// A value as a text writes it.
pub(crate) struct Literal {
    pub(crate) range: Range<usize>,
    /// With its escapes resolved.
    pub(crate) value: String,
    pub(crate) form: Form,
    /// Why it is a secret, if its place says so.
    pub(crate) cause: Option<Cause>,
}

/// How a stand-in must be written in a literal's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Quoted,
    Bare,
}

#[derive(Clone)]
pub(crate) struct Cause {
    pub(crate) reason: Reason,
    pub(crate) name: String,
    /// Whether the value is a document that is written into a string.
    pub(crate) is_encoded: bool,
}

/// The one that tells the user most comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Declared,
    Marked,
    Shaped,
    Named,
    Planned,
}

impl Reason {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Declared => "declared sensitive",
            Self::Marked => "marked sensitive",
            Self::Shaped => "known by its shape",
            Self::Named => "named like a secret",
            Self::Planned => "sensitive in the plan",
        }
    }
}

impl Cause {
    pub(crate) fn new(reason: Reason, name: &str) -> Self {
        Self { reason, name: name.to_owned(), is_encoded: false }
    }

    /// A name speaks only for a plain string: a list called `secret` most likely holds names.
    pub(crate) fn reaches_parts(&self) -> bool {
        self.reason != Reason::Named || self.is_encoded
    }
}

impl Literal {
    pub(crate) fn new(range: Range<usize>, value: &str, form: Form, cause: Option<&Cause>) -> Self {
        let refers =
            value.contains("${") || ["arn:", "{{", "projects/"].iter().any(|it| value.starts_with(it));
        let cause = cause.filter(|cause| cause.reason != Reason::Named || !refers).cloned();
        // A key in a heredoc and the same key in JSON are equal only as whole values.
        let is_key = value.starts_with("-----BEGIN ") && value.contains("PRIVATE KEY");
        let cause = cause.or_else(|| is_key.then(|| Cause::new(Reason::Shaped, "private key")));
        Self { range, value: value.to_owned(), form, cause }
    }
}
