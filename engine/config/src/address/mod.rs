//! The addresses of provider configurations, which depend on the tool's default registry.

mod provider;

pub use planscope_address::{ResourceMode as Mode, *};
pub(crate) use provider::is_provider_part;
pub use provider::{AbsProvider, LocalProvider, ProviderSource};
