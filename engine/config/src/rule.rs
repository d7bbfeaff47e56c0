//! The differences between OpenTofu's and Terraform's language.

use planscope_eval::Flavor;

/// A rule of the language that only one of the two tools has.
#[derive(Debug, Clone, Copy)]
pub(crate) enum FlavorRule {
    /// `.tofu` files are read, and hide the `.tf` files of the same name.
    TofuFiles,
    /// A module's source may use the workspace and any variable, not only those with `const = true`.
    EveryVariableIsEarly,
    LifecycleEnabled,
    ComputedPreventDestroy,
    ProviderForEach,
    EncryptionBlock,
    LanguageBlock,
    /// `deprecated = ""` is an error.
    DeprecationNeedsMessage,
    /// A `removed` block that does not set `destroy` destroys the objects instead of forgetting them.
    RemovedDestroysByDefault,
    /// A root module's output has no caller to warn, so `deprecated` on it is an error.
    RootOutputsAreNeverDeprecated,
    ImportsInModules,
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
            | Self::ComputedPreventDestroy
            | Self::ProviderForEach
            | Self::EncryptionBlock
            | Self::LanguageBlock
            | Self::DeprecationNeedsMessage => flavor == Flavor::OpenTofu,
            Self::RemovedDestroysByDefault
            | Self::RootOutputsAreNeverDeprecated
            | Self::ImportsInModules
            | Self::Actions
            | Self::StateStoreBlock
            | Self::IgnoreNestedDeprecations => flavor == Flavor::Terraform,
        }
    }

    /// The hint for a user who wrote something that `flavor` lacks.
    pub(crate) fn hint(flavor: Flavor) -> &'static str {
        match flavor {
            Flavor::OpenTofu => "Only Terraform has this. Choose the Terraform flavor.",
            Flavor::Terraform => "Only OpenTofu has this. Choose the OpenTofu flavor.",
        }
    }
}

/// The releases whose language planscope follows, oldest first.
pub(crate) fn followed_versions(flavor: Flavor) -> &'static [&'static str] {
    match flavor {
        Flavor::OpenTofu => &["1.11.5", "1.12.6", "1.13.0"],
        Flavor::Terraform => &["1.15.5", "1.16.0"],
    }
}
