use std::fmt;
use std::str::FromStr;

use ecow::eco_format;
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::Traversal;

use crate::cursor::{Cursor, parse_text};
use crate::{AbsInstance, AbsResource, ConfigResource, InstanceKey, ModuleInstance, ModulePath};

const INVALID: &str = "Invalid address";

/// An address as a user writes it in `--target`, `--exclude` or a `moved` block. With no key at its
/// end it means every instance.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Module(ModuleInstance),
    Resource(AbsResource),
    /// The key is never [`InstanceKey::None`].
    Instance(AbsInstance),
}

impl Target {
    pub fn parse(traversal: &Traversal) -> Result<Self, Diagnostic> {
        let mut cursor = Cursor::new(traversal, INVALID);
        let module = cursor.modules()?;
        if cursor.is_done() {
            return Ok(Self::Module(module));
        }
        let resource = cursor.resource()?;
        let target = match cursor.key()? {
            InstanceKey::None => Self::Resource(AbsResource { module, resource }),
            key => Self::Instance(AbsInstance { module, resource, key }),
        };
        cursor.finish(target)
    }

    /// The module that is named, or that holds the resource.
    pub fn module(&self) -> &ModuleInstance {
        match self {
            Self::Module(module)
            | Self::Resource(AbsResource { module, .. })
            | Self::Instance(AbsInstance { module, .. }) => module,
        }
    }

    pub fn resource(&self) -> Option<&crate::Resource> {
        match self {
            Self::Module(_) => None,
            Self::Resource(AbsResource { resource, .. }) | Self::Instance(AbsInstance { resource, .. }) => {
                Some(resource)
            }
        }
    }

    /// The key at the end of the address.
    pub fn key(&self) -> &InstanceKey {
        match self {
            Self::Module(module) => module.steps().last().map_or(&InstanceKey::None, |step| &step.key),
            Self::Resource(_) => &InstanceKey::None,
            Self::Instance(instance) => &instance.key,
        }
    }

    pub fn contains(&self, instance: &AbsInstance) -> bool {
        match self {
            Self::Module(_) => self.contains_module(&instance.module),
            Self::Resource(own) => own.resource == instance.resource && own.module == instance.module,
            Self::Instance(own) => own == instance,
        }
    }

    /// Whether the target covers the whole of this module instance.
    pub fn contains_module(&self, module: &ModuleInstance) -> bool {
        let Self::Module(own) = self else { return false };
        let Some((last, parents)) = own.steps().split_last() else { return true };
        let found = module.steps().strip_prefix(parents).and_then(<[_]>::first);
        found.is_some_and(|step| step.name == last.name && (last.key.is_none() || last.key == step.key))
    }

    /// Whether the target may cover some instance of this resource block. Keys are ignored.
    pub fn touches(&self, block: &ConfigResource) -> bool {
        match self.resource() {
            None => self.touches_module(&block.module),
            Some(resource) => *resource == block.resource && self.module().is_instance_of(&block.module),
        }
    }

    /// Whether the target may cover a whole instance of this module. Keys are ignored.
    pub fn touches_module(&self, path: &ModulePath) -> bool {
        matches!(self, Self::Module(own) if own.path().contains(path))
    }

    /// Whether any step has a key.
    pub fn has_keys(&self) -> bool {
        !self.key().is_none() || self.module().steps().iter().any(|step| !step.key.is_none())
    }
}

/// The error for an address of the wrong kind, such as a module where a resource is needed.
fn wrong_kind(text: &str, found: &str, needed: &str) -> Diagnostic {
    Diagnostic::error(INVALID, eco_format!("\"{text}\" is a {found}, and a {needed} is needed here."))
}

impl AbsInstance {
    /// Reads the address of an action, such as `module.a.action.aws_lambda_invoke.b[0]`.
    pub fn parse_action(text: &str) -> Result<Self, Diagnostic> {
        parse_text(text, |traversal| {
            let mut cursor = Cursor::new(traversal, INVALID);
            let module = cursor.modules()?;
            if !cursor.eat("action") {
                return Err(
                    cursor.error(eco_format!("\"{text}\" is no action, which is written action.TYPE.NAME."))
                );
            }
            let target = Self { module, resource: cursor.action()?, key: cursor.key()? };
            cursor.finish(target)
        })
    }
}

impl FromStr for Target {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        parse_text(text, Self::parse)
    }
}

impl FromStr for AbsInstance {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        match text.parse()? {
            Target::Instance(instance) => Ok(instance),
            Target::Resource(resource) => Ok(resource.instance(InstanceKey::None)),
            Target::Module(_) => Err(wrong_kind(text, "module", "resource")),
        }
    }
}

/// Any keys are dropped. Older state files write keys in their lists of dependencies.
impl FromStr for ConfigResource {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        text.parse::<AbsInstance>().map(|instance| instance.config())
    }
}

impl FromStr for ModuleInstance {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        if text.is_empty() {
            return Ok(Self::root());
        }
        match text.parse()? {
            Target::Module(module) => Ok(module),
            _ => Err(wrong_kind(text, "resource", "module")),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module(module) => module.fmt(f),
            Self::Resource(resource) => resource.fmt(f),
            Self::Instance(instance) => instance.fmt(f),
        }
    }
}
