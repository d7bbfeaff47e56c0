use planscope_eval::Flavor;

/// A way in which the two tools read a configuration differently.
#[derive(Debug, Clone, Copy)]
pub(crate) enum FlavorRule {
    /// `.tofu` files are read, and hide the `.tf` files of the same name.
    TofuFiles,
    /// A module's source may use the workspace and any variable, not only those with `const = true`.
    EveryVariableIsEarly,
    LifecycleEnabled,
    ProviderForEach,
    EncryptionBlock,
    LanguageBlock,
    /// `deprecated = ""` is an error.
    DeprecationNeedsMessage,
    /// A `removed` block that does not say `destroy` destroys the objects, rather than forgets them.
    RemovedDestroysByDefault,
    /// A root module's output has no caller to warn, so `deprecated` on it is an error.
    RootOutputsAreNeverDeprecated,
    /// An `import` block outside the root module does nothing, rather than being an error.
    ChildImportsAreIgnored,
    Actions,
    StateStoreBlock,
    IgnoreNestedDeprecations,
}

impl FlavorRule {
    pub(crate) fn holds(self, flavor: Flavor) -> bool {
        match self {
            Self::TofuFiles
            | Self::EveryVariableIsEarly
            | Self::LifecycleEnabled
            | Self::ProviderForEach
            | Self::EncryptionBlock
            | Self::LanguageBlock
            | Self::DeprecationNeedsMessage => flavor == Flavor::OpenTofu,
            Self::RemovedDestroysByDefault
            | Self::RootOutputsAreNeverDeprecated
            | Self::ChildImportsAreIgnored
            | Self::Actions
            | Self::StateStoreBlock
            | Self::IgnoreNestedDeprecations => flavor == Flavor::Terraform,
        }
    }

    /// For a user who wrote something that `flavor` lacks.
    pub(crate) fn hint(flavor: Flavor) -> &'static str {
        match flavor {
            Flavor::OpenTofu => "Only Terraform has this. Choose the Terraform flavor.",
            Flavor::Terraform => "Only OpenTofu has this. Choose the OpenTofu flavor.",
        }
    }
}

/// The release whose behaviour planscope follows. It accepts the syntax of later ones too.
pub(crate) fn followed_version(flavor: Flavor) -> &'static str {
    match flavor {
        Flavor::OpenTofu => "1.11.5",
        Flavor::Terraform => "1.15.5",
    }
}
