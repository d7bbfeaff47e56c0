//! The `moved`, `removed` and `import` blocks.

use ecow::EcoString;
use planscope_address::{
    self as address, AbsInstance, ConfigResource, ModuleInstance, ModulePath, ModuleStep, Target,
};
use planscope_syntax::Span;
use planscope_syntax::hcl::Expr;

use super::ProviderRef;

/// A `moved` block. Both ends are modules or both are resources.
#[derive(Debug, Clone)]
pub struct Moved {
    pub from: Endpoint,
    pub to: Endpoint,
    pub header: Span,
}

/// An address relative to the module that holds the block.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub target: Target,
    pub span: Span,
}

impl Moved {
    /// Whether every instance moves and keeps its key, which is so if neither address ends in a key.
    /// Otherwise one instance moves, and an address without a key means the instance that has none.
    pub fn moves_all_instances(&self) -> bool {
        self.from.target.key().is_none() && self.to.target.key().is_none()
    }

    /// The address that this block gives `instance`, if it moves it. `declared_in` is the module that holds the block.
    pub fn destination(&self, declared_in: &ModulePath, instance: &AbsInstance) -> Option<AbsInstance> {
        let (from, to) = (&self.from.target, &self.to.target);
        let Some(resource) = to.resource() else {
            let module = self.module_destination(declared_in, &instance.module)?;
            return Some(AbsInstance { module, ..instance.clone() });
        };
        let (base, relative) = split_below(declared_in, &instance.module)?;
        let all = self.moves_all_instances();
        let matches = from.resource() == Some(&instance.resource)
            && from.module().steps() == relative
            && (all || *from.key() == instance.key);
        matches.then(|| AbsInstance {
            module: base.iter().chain(to.module().steps()).cloned().collect(),
            resource: resource.clone(),
            key: if all { instance.key.clone() } else { to.key().clone() },
        })
    }

    /// The address that this block gives `module`, if it moves that module or one around it.
    pub fn module_destination(
        &self,
        declared_in: &ModulePath,
        module: &ModuleInstance,
    ) -> Option<ModuleInstance> {
        let (Target::Module(from), Target::Module(to)) = (&self.from.target, &self.to.target) else {
            return None;
        };
        let (from_last, from_parents) = from.steps().split_last()?;
        let (to_last, to_parents) = to.steps().split_last()?;
        let (base, relative) = split_below(declared_in, module)?;
        let (step, inside) = relative.strip_prefix(from_parents)?.split_first()?;
        let all = self.moves_all_instances();
        if step.name != from_last.name || !(all || step.key == from_last.key) {
            return None;
        }
        let moved =
            ModuleStep { name: to_last.name.clone(), key: if all { step } else { to_last }.key.clone() };
        Some(base.iter().chain(to_parents).chain([&moved]).chain(inside).cloned().collect())
    }
}

/// Splits the steps of `module` into an instance of `path` and the rest. `None` if it does not lie in `path`.
fn split_below<'a>(
    path: &ModulePath,
    module: &'a ModuleInstance,
) -> Option<(&'a [ModuleStep], &'a [ModuleStep])> {
    let (base, relative) = module.steps().split_at_checked(path.steps().len())?;
    base.iter().map(|step| &step.name).eq(path.steps()).then_some((base, relative))
}

/// A `removed` block.
#[derive(Debug, Clone)]
pub struct Removed {
    /// A module or a managed resource, with no keys.
    pub from: Endpoint,
    /// Whether the objects are destroyed, or only forgotten. If the block does not say, this is the flavor's default.
    pub destroy: bool,
    pub header: Span,
}

impl Removed {
    /// Whether this block, written in the module at `declared_in`, names `block` or a module around it.
    pub fn covers(&self, declared_in: &ModulePath, block: &ConfigResource) -> bool {
        let from = &self.from.target;
        let module = declared_in.join(&from.module().path());
        from.resource().map_or(module.contains(&block.module), |resource| {
            module == block.module && *resource == block.resource
        })
    }
}

/// An `import` block. It has exactly one of `id` and `identity`.
#[derive(Debug, Clone)]
pub struct Import {
    pub to: ImportTarget,
    pub id: Option<Expr>,
    pub identity: Option<Expr>,
    pub for_each: Option<Expr>,
    pub provider: ProviderRef,
    pub header: Span,
}

/// The address of a managed resource instance, with keys still to evaluate.
#[derive(Debug, Clone)]
pub struct ImportTarget {
    pub modules: Vec<(EcoString, Option<Expr>)>,
    pub resource: address::Resource,
    pub key: Option<Expr>,
    pub span: Span,
}

impl ImportTarget {
    /// The target, for an `import` block in the module at `outer`.
    pub fn config_within(&self, outer: &ModulePath) -> ConfigResource {
        let module = outer.join(&self.modules.iter().map(|(name, _)| name.clone()).collect());
        ConfigResource { module, resource: self.resource.clone() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &Expr> {
        self.modules.iter().filter_map(|(_, key)| key.as_ref()).chain(&self.key)
    }
}
