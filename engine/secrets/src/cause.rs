use ecow::EcoString;

/// Why something is taken for a secret, and the name by which a list of secrets calls it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cause {
    pub(crate) reason: Reason,
    pub(crate) name: EcoString,
}

impl Cause {
    pub(crate) fn new(reason: Reason, name: &str) -> Self {
        Self { reason, name: name.into() }
    }
}

/// The one that tells the user most comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    Declared,
    Marked,
    Schema,
    Shaped,
    Named,
    Planned,
    Withheld,
    Undeclared,
    Unparsed,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Declared => "declared sensitive",
            Self::Marked => "marked sensitive",
            Self::Schema => "sensitive to its provider",
            Self::Shaped => "known by its shape",
            Self::Named => "named like a secret",
            Self::Planned => "sensitive in the plan",
            Self::Withheld => "repeats a value that is left out",
            Self::Undeclared => "set for no variable",
            Self::Unparsed => "used by a file that does not parse",
        }
    }
}
