use super::NameContext;
use super::appearance::{has_random_part, is_placeholder, is_reference, is_trivial, is_word};
use super::names::{describes, may_name_owner, meaning};
use crate::stand_in::is_number;

/// The keys that hold the name in a pair such as `{ name = "DB_PASSWORD", value = "…" }`.
const PAIR_NAMES: [&str; 5] = ["name", "Name", "key", "Key", "ParameterKey"];
/// The keys that [`NameContext::entry`] may pass to its `sibling` callback.
pub(crate) const SIBLING_KEYS: [&str; 11] =
    ["name", "Name", "key", "Key", "ParameterKey", "kind", "type", "sensitive", "masked", "secret", "NoEcho"];

/// Under the name of a secret, a number with fewer digits is taken for a length, a version or a number of days.
const MIN_DIGITS: usize = 6;

impl NameContext {
    pub fn of_name(name: &str) -> Self {
        meaning(name).unwrap_or_default()
    }

    /// The context that the last name in an address implies, such as `token` in `var.token`.
    pub fn of_address(address: &str) -> Self {
        Self::of_name(address.rsplit('.').next().unwrap_or(address))
    }

    /// The context for the attributes of a resource whose schema is not known.
    pub fn of_type(type_name: &str) -> Self {
        match Self::of_name(type_name) {
            Self::Doubtful if type_name.ends_with("_key") => Self::KeyResource,
            Self::Open | Self::Reference if !type_name.starts_with("sops_") => Self::Open,
            _ => Self::SecretResource,
        }
    }

    /// The context of the value under `key` in an object that has this context. `sibling` looks up another key of
    /// that object as text, giving `true` or `false` for a bool.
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
                // In CodeBuild, `type = "PLAINTEXT"` means that the value is not a secret.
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
            // In a map of passwords, a key such as `app_user` or `vault` may say whose password the value is.
            Self::Password | Self::Secret | Self::Secrets if may_name_owner(key) => Self::Doubtful,
            _ => Self::Open,
        }
    }

    /// Like [`Self::entry`], for an attribute in a provider's schema. The schema already says which attributes are
    /// sensitive, so this only adds passwords and random-looking values that it overlooked.
    pub fn declared_entry<'a>(self, key: &str, sibling: &dyn Fn(&str) -> Option<&'a str>) -> Self {
        match self.entry(key, sibling) {
            Self::Secret | Self::Secrets if key != "value" => Self::Doubtful,
            inner => inner,
        }
    }

    /// The context of an element of a list that has this context. `previous` is the element before it, which may be
    /// a flag such as `--password`.
    pub fn item(self, previous: Option<&str>) -> Self {
        match (self, previous) {
            (Self::Secrets, _) => Self::Description,
            (Self::Open, Some(flag)) if flag.starts_with("--") && !flag.contains(['=', ' ']) => {
                Some(Self::of_name(flag)).filter(|it| it.is_secret()).unwrap_or_default()
            }
            _ => self,
        }
    }

    /// The context for the argument of `jsonencode` or `yamlencode` in this context. An encoded object is the
    /// secret itself, not a description of one.
    pub fn of_document(self) -> Self {
        if matches!(self, Self::Secret | Self::Entry) { Self::Password } else { self }
    }

    /// Whether a scalar in this context may be a secret.
    pub fn is_secret(self) -> bool {
        matches!(
            self,
            Self::Doubtful | Self::Entry | Self::Secret | Self::Secrets | Self::Password | Self::Sensitive
        )
    }

    /// Whether `text` is a secret in this context.
    pub fn hides(self, text: &str) -> bool {
        match self {
            _ if !self.is_secret() || is_trivial(text) => false,
            Self::Sensitive => true,
            // A single word, as in `secrets = "reader"`, says something about the secrets and is not one.
            Self::Secrets if is_word(text) => false,
            Self::Doubtful if !has_random_part(text) || text.contains([' ', '.']) || is_identifier(text) => {
                false
            }
            _ if is_number(text) => text.len() >= MIN_DIGITS && self != Self::Entry,
            _ => !is_placeholder(text) && !is_reference(text),
        }
    }
}

/// Whether the text is a UUID or a short name such as `OidcProvider`. Those look random, but under a doubtful name
/// they are not secrets.
fn is_identifier(text: &str) -> bool {
    let is_uuid = text.len() == 36 && text.matches('-').count() == 4;
    is_uuid || text.len() < 16 && !text.contains(|c: char| c.is_ascii_digit())
}
