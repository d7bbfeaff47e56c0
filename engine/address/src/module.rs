use std::cmp::Ordering;
use std::fmt;

use ecow::{EcoString, EcoVec};

use crate::InstanceKey;

/// The calls that lead from the root to a module: `module.a.module.b`. The root displays as nothing.
pub type ModulePath = Route<EcoString>;

/// One instance of a module: `module.a[0].module.b`. The root displays as nothing.
pub type ModuleInstance = Route<ModuleStep>;

/// The steps from the root module down to another module. Shorter routes sort first, as in the real tools.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Route<S: Clone>(EcoVec<S>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleStep {
    pub name: EcoString,
    pub key: InstanceKey,
}

impl<S: Clone + PartialEq + fmt::Display> Route<S> {
    pub const fn root() -> Self {
        Self(EcoVec::new())
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn steps(&self) -> &[S] {
        &self.0
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.split_last().map(|(_, parent)| Self(parent.into()))
    }

    /// Appends a route that starts in this module.
    pub fn join(&self, relative: &Self) -> Self {
        self.0.iter().chain(&relative.0).cloned().collect()
    }

    /// Whether `other` is this module or lies inside it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// Prints the route as the start of an address: `module.a.`, or nothing for the root.
    pub fn prefix(&self) -> impl fmt::Display {
        Prefix(&self.0)
    }
}

impl ModulePath {
    pub fn child(&self, name: impl Into<EcoString>) -> Self {
        self.0.iter().cloned().chain([name.into()]).collect()
    }
}

impl ModuleInstance {
    pub fn child(&self, name: impl Into<EcoString>, key: InstanceKey) -> Self {
        self.0.iter().cloned().chain([ModuleStep { name: name.into(), key }]).collect()
    }

    pub fn path(&self) -> ModulePath {
        self.0.iter().map(|step| step.name.clone()).collect()
    }

    /// Whether this is an instance of the module at `path`.
    pub fn is_instance_of(&self, path: &ModulePath) -> bool {
        self.0.iter().map(|step| &step.name).eq(&path.0)
    }
}

impl<S: Clone> Default for Route<S> {
    fn default() -> Self {
        Self(EcoVec::new())
    }
}

impl<S: Clone> FromIterator<S> for Route<S> {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl<S: Clone + Ord> Ord for Route<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.cmp(&other.0))
    }
}

impl<S: Clone + Ord> PartialOrd for Route<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Clone + fmt::Display> fmt::Display for Route<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.split_last() {
            Some((last, parent)) => write!(f, "{}module.{last}", Prefix(parent)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for ModuleStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.key)
    }
}

struct Prefix<'a, S>(&'a [S]);

impl<S: fmt::Display> fmt::Display for Prefix<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| write!(f, "module.{step}."))
    }
}
