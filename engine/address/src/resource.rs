use std::fmt;

use ecow::EcoString;

use crate::{InstanceKey, ModuleInstance, ModulePath};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceMode {
    Ephemeral,
    Data,
    Managed,
    /// A Terraform `action` block, which is named like a resource.
    Action,
}

impl ResourceMode {
    /// The value of `mode` in state files and plan JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ephemeral => "ephemeral",
            Self::Data => "data",
            Self::Managed => "managed",
            Self::Action => "action",
        }
    }

    /// Looks up a `mode` of a state file or plan JSON, in which no resource is an action.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Managed, Self::Data, Self::Ephemeral].into_iter().find(|mode| mode.as_str() == name)
    }

    /// The keyword of the block that declares a resource of this mode.
    pub fn keyword(self) -> &'static str {
        if self == Self::Managed { "resource" } else { self.as_str() }
    }
}

/// A resource, data, ephemeral or action block, as its own module names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    pub mode: ResourceMode,
    pub type_name: EcoString,
    pub name: EcoString,
}

impl Resource {
    pub fn new(mode: ResourceMode, type_name: impl Into<EcoString>, name: impl Into<EcoString>) -> Self {
        Self { mode, type_name: type_name.into(), name: name.into() }
    }

    pub fn action(type_name: impl Into<EcoString>, name: impl Into<EcoString>) -> Self {
        Self::new(ResourceMode::Action, type_name, name)
    }
}

/// A resource block in a module of the configuration.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConfigResource {
    pub module: ModulePath,
    pub resource: Resource,
}

/// A resource block in one instance of a module.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AbsResource {
    pub module: ModuleInstance,
    pub resource: Resource,
}

impl AbsResource {
    pub fn instance(&self, key: InstanceKey) -> AbsInstance {
        AbsInstance { module: self.module.clone(), resource: self.resource.clone(), key }
    }

    pub fn config(&self) -> ConfigResource {
        ConfigResource { module: self.module.path(), resource: self.resource.clone() }
    }
}

/// One instance of a resource in one instance of a module.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AbsInstance {
    pub module: ModuleInstance,
    pub resource: Resource,
    pub key: InstanceKey,
}

impl AbsInstance {
    pub fn containing_resource(&self) -> AbsResource {
        AbsResource { module: self.module.clone(), resource: self.resource.clone() }
    }

    pub fn config(&self) -> ConfigResource {
        ConfigResource { module: self.module.path(), resource: self.resource.clone() }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mode != ResourceMode::Managed {
            write!(f, "{}.", self.mode.as_str())?;
        }
        write!(f, "{}.{}", self.type_name, self.name)
    }
}

impl fmt::Display for ConfigResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.module.prefix(), self.resource)
    }
}

impl fmt::Display for AbsResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.module.prefix(), self.resource)
    }
}

impl fmt::Display for AbsInstance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.module.prefix(), self.resource, self.key)
    }
}
