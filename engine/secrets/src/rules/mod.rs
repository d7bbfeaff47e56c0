//! The rules that judge secrecy by a value's name and appearance. Every walker in this crate uses them.

mod appearance;
mod context;
mod names;

pub(crate) use appearance::{
    has_random_part, is_distinctive, is_ordinary, is_placeholder, is_reference, is_region, is_trivial,
    is_word,
};
pub(crate) use context::SIBLING_KEYS;
pub(crate) use names::is_typo;

/// What the names on the path to a value say about its secrecy.
///
/// A walker over any tree starts with [`Self::Open`], descends with [`Self::entry`] and [`Self::item`], and calls
/// [`Self::hides`] on each scalar. So the rules for name-value pairs, maps of passwords and Kubernetes manifests
/// exist once, for every kind of tree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum NameContext {
    #[default]
    Open,
    /// Inside a reference to a secret, such as `secretKeyRef`, where `secret = "db"` is only a name.
    Reference,
    /// The attributes of a resource whose type is named like a secret. Its `value` or `key` is that secret.
    SecretResource,
    /// The attributes of a resource whose type ends in `_key`. Its `key` may be a secret.
    KeyResource,
    /// The attributes of a resource whose schema is known. See [`Self::declared_entry`].
    Declared,
    /// An element of a list of secrets. It describes one secret, and only an entry such as `value` holds it.
    Description,
    /// An entry of a map of secrets: either the secret or an object that describes it.
    Entry,
    /// Under a name that fits both secrets and settings, such as `stripe_key`. The value is a secret only if it
    /// looks random.
    Doubtful,
    /// Under the name of a token, a key or just "secret". An object with such a name often only describes the secret.
    Secret,
    /// Under the plural. A list holds the names of secrets, and a map holds their values.
    Secrets,
    Password,
    /// Everything from here down is secret, whatever its name.
    Sensitive,
}
