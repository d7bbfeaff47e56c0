use super::looks::{has_random_part, is_placeholder, is_reference, is_trivial, is_word};
use super::names::{Meaning, describes, may_name_owner, meaning};
use crate::stand_in::is_number;

/// The keys of the like of `{ name = "DB_PASSWORD", value = "…" }`.
const PAIR_NAMES: [&str; 5] = ["name", "Name", "key", "Key", "ParameterKey"];
/// The keys whose values [`Context::entry`] may ask for.
pub(crate) const SIBLING_KEYS: [&str; 11] =
    ["name", "Name", "key", "Key", "ParameterKey", "kind", "type", "sensitive", "masked", "secret", "NoEcho"];

/// A shorter number under the name of a secret is a length, a version or a number of days.
const MIN_DIGITS: usize = 6;

/// What the names on the way to a value say about it.
///
/// A walker over any tree starts with [`Self::Open`], steps with [`Self::entry`] and [`Self::item`], and asks
/// [`Self::hides`] at each scalar. So a pair, a map of passwords and a manifest are each described once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Context {
    #[default]
    Open,
    /// Inside a reference to a secret, where `secret = "db"` is only a name.
    Reference,
    /// A resource whose type is named like a secret. Its `value` or its `key` is that secret.
    SecretResource,
    /// A resource whose type is named like a key. Its `key` may be a secret.
    KeyResource,
    /// A resource whose schema is known. See [`Self::declared_entry`].
    Declared,
    /// An object that describes one secret, with a `value` or without.
    Description,
    /// An entry of a map of secrets: a secret, or an object that describes one.
    Entry,
    /// A secret or a setting. It is a secret if it looks random.
    Doubtful,
    Secret,
    Secrets,
    Password,
    /// Everything from here down is secret, whatever its name.
    Sensitive,
}

impl Context {
    pub fn of_name(name: &str) -> Self {
        match meaning(name) {
            Some(Meaning::Password) => Self::Password,
            Some(Meaning::Secret) => Self::Secret,
            Some(Meaning::Secrets) => Self::Secrets,
            Some(Meaning::Doubtful) => Self::Doubtful,
            Some(Meaning::Reference) => Self::Reference,
            None => Self::Open,
        }
    }

    /// For what the last name of an address stands for, as in `var.token` and `output.password`.
    pub fn of_address(address: &str) -> Self {
        Self::of_name(address.rsplit('.').next().unwrap_or(address))
    }

    /// For the attributes of a resource whose schema is not known.
    pub fn of_type(type_name: &str) -> Self {
        match Self::of_name(type_name) {
            Self::Doubtful if type_name.ends_with("_key") => Self::KeyResource,
            Self::Open | Self::Reference if !type_name.starts_with("sops_") => Self::Open,
            _ => Self::SecretResource,
        }
    }

    /// The context of the value under `key`. `sibling` gives the text under another key of the same object,
    /// which for a bool is `true` or `false`.
    pub fn entry<'a>(self, key: &str, sibling: impl Fn(&str) -> Option<&'a str>) -> Self {
        let own = match key {
            _ if matches!(self, Self::Sensitive | Self::Reference) => return self,
            "data" | "stringData" | "binaryData" if sibling("kind") == Some("Secret") => Self::Sensitive,
            _ if self == Self::Declared => return Self::Open.declared_entry(key, &sibling),
            "Default" if sibling("NoEcho").is_some_and(|flag| flag.eq_ignore_ascii_case("true")) => {
                Self::Sensitive
            }
            "value" | "Value" | "ParameterValue" | "text" => {
                let is_flagged =
                    ["sensitive", "masked", "secret"].into_iter().any(|flag| sibling(flag) == Some("true"));
                // To CodeBuild, the type `PLAINTEXT` means that the value is no secret.
                let secret_type = sibling("type").filter(|name| !name.eq_ignore_ascii_case("plaintext"));
                let names = PAIR_NAMES.into_iter().find_map(&sibling).into_iter().chain(secret_type);
                let named = names.map(Self::of_name).find(|it| it.is_secret());
                if is_flagged { Self::Password } else { named.unwrap_or_default() }
            }
            _ => Self::of_name(key),
        };
        let is_value = || {
            matches!(
                key,
                "value" | "Value" | "default" | "Default" | "data" | "data_json" | "content" | "text" | "raw"
            )
        };
        match self {
            Self::Password if own == Self::Doubtful => self,
            _ if own != Self::Open => own,
            Self::KeyResource if key == "key" => Self::Doubtful,
            Self::Doubtful if !describes(key) => self,
            Self::SecretResource if is_value() || matches!(key, "key" | "result") => Self::Password,
            Self::Description | Self::Entry if is_value() => Self::Password,
            Self::Password if !describes(key) => self,
            Self::Secret | Self::Secrets if !describes(key) && !key.eq_ignore_ascii_case("key") => {
                Self::Entry
            }
            // In a map of passwords, `app_user` and `vault` say whose each is.
            Self::Password | Self::Secret | Self::Secrets if may_name_owner(key) => Self::Doubtful,
            _ => Self::Open,
        }
    }

    /// As [`Self::entry`], for an attribute that a provider's schema declares. The schema says which are
    /// sensitive, so only a password or a random value that it forgot counts.
    pub fn declared_entry<'a>(self, key: &str, sibling: &dyn Fn(&str) -> Option<&'a str>) -> Self {
        match self.entry(key, sibling) {
            Self::Secret | Self::Secrets if key != "value" => Self::Doubtful,
            inner => inner,
        }
    }

    /// The context of an element of a list. `previous` is the one before it, which may be a flag.
    pub fn item(self, previous: Option<&str>) -> Self {
        match (self, previous) {
            (Self::Secrets, _) => Self::Description,
            (Self::Open, Some(flag)) if flag.starts_with("--") && !flag.contains(['=', ' ']) => {
                Some(Self::of_name(flag)).filter(|it| it.is_secret()).unwrap_or_default()
            }
            _ => self,
        }
    }

    /// The context of a document that is encoded in a string here. It is the secret, and no description of one.
    pub fn of_document(self) -> Self {
        if matches!(self, Self::Secret | Self::Entry) { Self::Password } else { self }
    }

    /// Whether a scalar that stands here may be a secret.
    pub fn is_secret(self) -> bool {
        matches!(
            self,
            Self::Doubtful | Self::Entry | Self::Secret | Self::Secrets | Self::Password | Self::Sensitive
        )
    }

    /// Whether this scalar is a secret if it stands here.
    pub fn hides(self, text: &str) -> bool {
        match self {
            _ if !self.is_secret() || is_trivial(text) => false,
            Self::Sensitive => true,
            // As in `secrets = "reader"`, it says something about several.
            Self::Secrets if is_word(text) => false,
            Self::Doubtful if !has_random_part(text) || text.contains([' ', '.']) || is_identifier(text) => {
                false
            }
            _ if is_number(text) => text.len() >= MIN_DIGITS && self != Self::Entry,
            _ => !is_placeholder(text) && !is_reference(text),
        }
    }
}

/// The like of `OidcProvider`, or a UUID, which mix letters and cases and are no secret where the name is in doubt.
fn is_identifier(text: &str) -> bool {
    let is_uuid = text.len() == 36 && text.matches('-').count() == 4;
    is_uuid || text.len() < 16 && !text.contains(|c: char| c.is_ascii_digit())
}
