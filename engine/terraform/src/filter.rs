//! The addresses given to `--target` or `--exclude`, and what they name.

use planscope_address::{AbsInstance, ConfigResource, ModuleInstance, ModulePath, Target};

/// The targets or the exclusions. The real tools do not allow both in one plan.
#[derive(Default)]
pub(crate) enum Filter {
    #[default]
    Everything,
    Only(Vec<Target>),
    Except(Vec<Target>),
}

impl Filter {
    pub(crate) fn is_partial(&self) -> bool {
        !matches!(self, Self::Everything)
    }

    pub(crate) fn named(&self) -> &[Target] {
        match self {
            Self::Everything => &[],
            Self::Only(targets) | Self::Except(targets) => targets,
        }
    }

    pub(crate) fn names(&self, instance: &AbsInstance) -> bool {
        self.named().iter().any(|target| target.contains(instance))
    }

    pub(crate) fn touches(&self, block: &ConfigResource) -> bool {
        self.named().iter().any(|target| target.touches(block))
    }

    /// Whether a partial plan includes the instance for its own address, regardless of dependencies.
    pub(crate) fn admits(&self, instance: &AbsInstance) -> bool {
        matches!(self, Self::Only(_)) == self.names(instance)
    }

    /// Whether the plan includes any part of the module instance for its own address.
    pub(crate) fn admits_module(&self, module: &ModuleInstance) -> bool {
        let is_whole = |target: &Target| target.contains_module(module);
        match self {
            Self::Everything => true,
            Self::Only(targets) => targets.iter().any(|it| is_whole(it) || module.contains(it.module())),
            Self::Except(targets) => !targets.iter().any(is_whole),
        }
    }

    /// Whether an instance of a selected block takes part. A block that is selected only as a dependency
    /// takes part with all of its instances.
    pub(crate) fn admits_in_block(&self, instance: &AbsInstance) -> bool {
        !self.is_partial() || self.admits(instance) || !self.touches(&instance.config())
    }
}

/// Whether the target lies inside the module at `path`, or contains that module.
pub(crate) fn reaches(target: &Target, path: &ModulePath) -> bool {
    path.contains(&target.module().path()) || target.touches_module(path)
}
