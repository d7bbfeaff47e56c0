//! Conversions between an [`Address`] and the narrower types of the Terraform front end.

use ecow::eco_format;

use super::Address;
use crate::{AbsInstance, ConfigResource, InstanceKey, Item, ModuleInstance, ModulePath, ModuleStep};

/// Modules that are nested deeper than this share one level of an address. No configuration nests so deeply, but
/// a state file can claim to, and each level costs a stack frame and a copy of the text above it.
const MAX_DEPTH: usize = 128;

impl Address {
    /// The same module instance in the front end's type, in which a named root is a module call. `None` if this is
    /// no module.
    pub fn to_module_instance(&self) -> Option<ModuleInstance> {
        let step = |it: &Self| {
            matches!(it.item(), Item::Root(_) | Item::Module(_))
                .then(|| ModuleStep { name: it.name().clone(), key: it.key().clone() })
        };
        self.lineage().into_iter().map(step).collect()
    }

    /// The same resource instance in the front end's type. `None` if this is no Terraform resource.
    pub fn to_instance(&self) -> Option<AbsInstance> {
        let Item::Resource(resource) = self.item() else { return None };
        let module = self.module().to_module_instance()?;
        Some(AbsInstance { module, resource: resource.clone(), key: self.key().clone() })
    }
}

impl From<&ModuleInstance> for Address {
    fn from(module: &ModuleInstance) -> Self {
        let (steps, excess) = module.steps().split_at(module.steps().len().min(MAX_DEPTH));
        let address = (steps.iter()).fold(Self::ROOT_MODULE, |outer, it| {
            outer.instance(Item::Module(it.name.clone()), it.key.clone())
        });
        match excess {
            [] => address,
            _ => address.child(Item::Other(eco_format!("{}", ModuleInstance::from_iter(excess.to_vec())))),
        }
    }
}

impl From<&ModulePath> for Address {
    fn from(path: &ModulePath) -> Self {
        let steps = path.steps().iter().map(|name| ModuleStep { name: name.clone(), key: InstanceKey::None });
        Self::from(&steps.collect::<ModuleInstance>())
    }
}

impl From<&AbsInstance> for Address {
    fn from(AbsInstance { module, resource, key }: &AbsInstance) -> Self {
        Self::from(module).instance(Item::Resource(resource.clone()), key.clone())
    }
}

impl From<&ConfigResource> for Address {
    fn from(ConfigResource { module, resource }: &ConfigResource) -> Self {
        Self::from(module).child(Item::Resource(resource.clone()))
    }
}
