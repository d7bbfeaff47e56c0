use std::fmt;

use ecow::EcoString;
use planscope_syntax::hcl::Quoted;

/// What `count` or `for_each` gives an instance. It prints with its brackets, and as nothing if there is no key.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    #[default]
    None,
    Int(u32),
    String(EcoString),
}

impl InstanceKey {
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn as_string(&self) -> Option<&EcoString> {
        if let Self::String(key) = self { Some(key) } else { None }
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Int(index) => write!(f, "[{index}]"),
            Self::String(key) => write!(f, "[{}]", Quoted(key)),
        }
    }
}
