use ecow::EcoString;

/// Why a value counts as a secret, with the name under which it is listed for the user, such as `db_password`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SecretCause {
    pub(crate) reason: SecretReason,
    pub(crate) name: EcoString,
}

impl SecretCause {
    pub(crate) fn new(reason: SecretReason, name: &str) -> Self {
        Self { reason, name: name.into() }
    }
}

/// Why a value counts as a secret. When several reasons apply, the earliest variant is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SecretReason {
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

impl SecretReason {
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
