//! Which names say that their value is a secret.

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
pub const PAIR_NAMES: [&str; 5] = ["name", "Name", "key", "Key", "ParameterKey"];
pub const PAIR_VALUES: [&str; 3] = ["value", "Value", "ParameterValue"];

pub fn is_secret_name(name: &str) -> bool {
    let plain: String =
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let stem = ENCODINGS.iter().find_map(|ending| plain.strip_suffix(ending)).unwrap_or(&plain);
    // An EFS creation token only keeps a request from being repeated, and a shell's PWD is a folder.
    SECRET_ENDINGS.iter().any(|ending| stem.ends_with(ending))
        && !matches!(stem, "creationtoken" | "pwd" | "oldpwd")
}
