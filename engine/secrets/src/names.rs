//! What a name says about its value.

use std::collections::BTreeSet;

use crate::literal::{Cause, Reason};
use crate::text::Text;

const SECRET_ENDINGS: [&str; 16] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "dbpass",
    "secret",
    "secretstring",
    "token",
    "connectionstring",
    "accesskey",
    "accountkey",
    "apikey",
    "clientkey",
    "licensekey",
    "privatekey",
    "secretkey",
];

/// They say how a value is written or passed, as in `private_key_pem` and `password_wo`.
const ENCODINGS: [&str; 5] = ["base64", "b64", "pem", "openssh", "wo"];

/// The keys of the like of `{ name = "DB_PASSWORD", value = "…" }`.
pub(crate) const PAIR_NAMES: [&str; 5] = ["name", "Name", "key", "Key", "ParameterKey"];
pub(crate) const PAIR_VALUES: [&str; 3] = ["value", "Value", "ParameterValue"];

/// The variables that are sensitive or ephemeral, and the parameters with `NoEcho`.
pub(crate) struct Names(BTreeSet<String>);

impl Names {
    pub(crate) fn declared_in(texts: &[Text<'_>]) -> Self {
        Self(texts.iter().flat_map(Text::declared).collect())
    }

    /// For a place where `name` is that of a variable or a parameter.
    pub(crate) fn input(&self, name: &str) -> Option<Cause> {
        self.0.contains(name).then(|| Cause::new(Reason::Declared, name)).or_else(|| by_name(name))
    }
}

pub(crate) fn by_name(name: &str) -> Option<Cause> {
    let plain: String =
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let stem = ENCODINGS.iter().find_map(|ending| plain.strip_suffix(ending)).unwrap_or(&plain);
    // An EFS creation token only keeps a request from being repeated, and a shell's PWD is a folder.
    let is_secret = SECRET_ENDINGS.iter().any(|ending| stem.ends_with(ending))
        && !matches!(stem, "creationtoken" | "pwd" | "oldpwd");
    is_secret.then(|| Cause::new(Reason::Named, name))
}
