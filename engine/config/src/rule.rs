use planscope_eval::Flavor;

/// A way in which the two tools read a configuration differently.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rule {
    /// `.tofu` files are read, and hide the `.tf` files of the same name.
    TofuFiles,
    /// Any variable may take part in a module's source, not only one with `const = true`.
    EveryVariableIsEarly,
    LifecycleEnabled,
    ProviderForEach,
    EncryptionBlock,
    LanguageBlock,
    /// `deprecated = ""` is an error.
    DeprecationNeedsMessage,
    /// A `removed` block that does not say `destroy` destroys the objects, rather than forgets them.
    RemovedDestroysByDefault,
    /// A validation's condition must use its own variable, rather than any value.
    ValidationUsesOwnVariable,
    Actions,
    StateStoreBlock,
    IgnoreNestedDeprecations,
}

impl Rule {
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
            | Self::ValidationUsesOwnVariable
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
