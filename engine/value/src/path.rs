use std::fmt;

use ecow::EcoString;

use crate::{Quoted, is_identifier};

/// The path from a value to one of its parts. It prints as `tags["Name"]` or `rule[0].port`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<PathStep>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathStep {
    /// An attribute of an object.
    Attribute(EcoString),
    /// A key of a map.
    Key(EcoString),
    /// An index into a list or tuple, or into a set in its order of iteration.
    Index(usize),
}

impl PathStep {
    /// The name of an attribute or key.
    pub fn name(&self) -> Option<&EcoString> {
        match self {
            Self::Attribute(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

impl Path {
    pub fn attribute(name: impl Into<EcoString>) -> Self {
        Self(vec![PathStep::Attribute(name.into())])
    }

    pub fn join(&self, step: PathStep) -> Self {
        self.iter().cloned().chain([step]).collect()
    }
}

impl std::ops::Deref for Path {
    type Target = [PathStep];

    fn deref(&self) -> &[PathStep] {
        &self.0
    }
}

impl FromIterator<PathStep> for Path {
    fn from_iter<I: IntoIterator<Item = PathStep>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute(name) if is_identifier(name) => write!(f, ".{name}"),
            Self::Attribute(name) | Self::Key(name) => write!(f, "[{}]", Quoted(name)),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text: String = self.iter().map(PathStep::to_string).collect();
        f.write_str(text.strip_prefix('.').unwrap_or(&text))
    }
}
