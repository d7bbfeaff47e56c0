//! Reads a name, such as `dbPassword_prod` or `secret_name`, word by word.

/// What a name says that its value is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Password,
    /// A token, a key or just "secret". Objects with such a name often only describe one.
    Secret,
    /// A list under this name holds the names of secrets, and a map their values.
    Secrets,
    /// It points at a secret that is kept elsewhere, as `secretKeyRef` does.
    Reference,
}

/// No name that people write has more, and a longer one is a text.
const MAX_WORDS: usize = 16;
/// How many words may follow the telling one, as in `password_prod_eu`.
const MAX_QUALIFIERS: usize = 3;

pub(super) fn meaning(name: &str) -> Option<Meaning> {
    // Every attribute of every diff comes here, and nearly all leave at once.
    if !name.as_bytes().windows(3).any(starts_telling_word) {
        return None;
    }
    let words: Vec<String> = words(name).take(MAX_WORDS).map(str::to_ascii_lowercase).collect();
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    let (place, meaning) = (0..words.len()).rev().find_map(|index| {
        Some((index, telling_word(word(index.wrapping_sub(1)), word(index), word(index + 1))?))
    })?;
    let rest = &words[place + 1..];
    if rest.last().is_some_and(|last| matches!(last.as_str(), "ref" | "refs" | "reference" | "from")) {
        return Some(Meaning::Reference);
    }
    // Whoever has the address of a webhook can post to it.
    let is_address = word(place) == "webhook" && matches!(word(place + 1), "url" | "uri" | "urls");
    let describes = rest.iter().skip(usize::from(is_address)).any(|word| is_describing_word(word));
    (!describes && rest.len() <= MAX_QUALIFIERS).then_some(meaning)
}

fn starts_telling_word(bytes: &[u8]) -> bool {
    let &[a, b, c] = bytes else { return false };
    matches!(
        &[a | 0x20, b | 0x20, c | 0x20],
        b"pas"
            | b"pwd"
            | b"sec"
            | b"tok"
            | b"key"
            | b"cre"
            | b"con"
            | b"sen"
            | b"pla"
            | b"web"
            | b"psk"
            | b"aut"
    )
}

fn telling_word(previous: &str, word: &str, next: &str) -> Option<Meaning> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| singular.ends_with(ending));
    match (previous, singular, next) {
        // These name a secret, switch something on, or keep a request from being repeated.
        ("existing" | "pull" | "http" | "creation" | "idempotency" | "next" | "non" | "external", ..) => None,
        // A shell's `PWD` is a folder, and a proxy's `proxy_pass` an address.
        ("" | "old", "pwd", "") | ("proxy" | "fastcgi" | "uwsgi" | "grpc", "pas", _) => None,
        (_, "pas", "") if word == "pass" => Some(Meaning::Password),
        (_, "pwd" | "psk" | "dbpas" | "sensitive" | "plaintext", _) => Some(Meaning::Password),
        _ if ends_in(&["password", "passwd", "passphrase", "connectionstring"]) => Some(Meaning::Password),
        ("connection" | "secret" | "secure", "string" | "value" | "binary", _) => Some(Meaning::Password),
        ("secure", "environment" | "json", _) | ("", "authorization", "") => Some(Meaning::Secret),
        (_, "webhook", "url" | "uri" | "urls") => Some(Meaning::Secret),
        (_, "secret", _) if word != singular => Some(Meaning::Secrets),
        _ if ends_in(&["secret", "token", "credential"]) => Some(Meaning::Secret),
        (_, "key", _) => is_kind_of_key(previous).then_some(Meaning::Secret),
        _ => singular.strip_suffix("key").is_some_and(is_kind_of_key).then_some(Meaning::Secret),
    }
}

fn is_kind_of_key(word: &str) -> bool {
    matches!(
        word,
        "access"
            | "account"
            | "admin"
            | "api"
            | "app"
            | "application"
            | "auth"
            | "client"
            | "encryption"
            | "hmac"
            | "integration"
            | "jwt"
            | "licence"
            | "license"
            | "master"
            | "preshared"
            | "private"
            | "routing"
            | "secret"
            | "service"
            | "shared"
            | "signing"
            | "storage"
            | "subscription"
    )
}

/// Whether a key names something about a secret, as the `description` beside its value does.
pub(super) fn describes(key: &str) -> bool {
    key.starts_with("Fn::")
        || words(key).last().is_some_and(|word| is_describing_word(&word.to_ascii_lowercase()))
}

fn is_describing_word(word: &str) -> bool {
    let is_listed = |word: &str| {
        matches!(
            word,
            "access"
                | "action"
                | "age"
                | "algorithm"
                | "alias"
                | "arn"
                | "attribute"
                | "audience"
                | "authentication"
                | "backend"
                | "character"
                | "claim"
                | "command"
                | "condition"
                | "config"
                | "configuration"
                | "count"
                | "curve"
                | "day"
                | "description"
                | "dir"
                | "domain"
                | "duration"
                | "enabled"
                | "endpoint"
                | "engine"
                | "expiration"
                | "expiry"
                | "export"
                | "field"
                | "file"
                | "filename"
                | "fingerprint"
                | "format"
                | "from"
                | "header"
                | "helper"
                | "host"
                | "id"
                | "identifier"
                | "identity"
                | "issuer"
                | "kind"
                | "kms"
                | "label"
                | "length"
                | "lifetime"
                | "link"
                | "location"
                | "manager"
                | "message"
                | "metadata"
                | "method"
                | "mode"
                | "mount"
                | "name"
                | "namespace"
                | "on"
                | "operator"
                | "param"
                | "parameter"
                | "path"
                | "pattern"
                | "period"
                | "permission"
                | "policy"
                | "port"
                | "prefix"
                | "project"
                | "properties"
                | "provider"
                | "ref"
                | "reference"
                | "region"
                | "required"
                | "reset"
                | "resource"
                | "role"
                | "rotation"
                | "scope"
                | "second"
                | "selector"
                | "server"
                | "size"
                | "source"
                | "special"
                | "stage"
                | "status"
                | "store"
                | "suffix"
                | "tag"
                | "target"
                | "template"
                | "ttl"
                | "type"
                | "unit"
                | "uri"
                | "url"
                | "usage"
                | "user"
                | "username"
                | "validity"
                | "vault"
                | "version"
                | "volume"
        )
    };
    is_listed(word) || word.strip_suffix('s').is_some_and(is_listed)
}

/// Splits at punctuation and digits, and where the case changes: `DBPassword2` is `DB` and `Password`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let starts_word = |&at: &usize| {
                bytes[at].is_ascii_uppercase()
                    && (bytes[at - 1].is_ascii_lowercase()
                        || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
            };
            let (word, later) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            rest = later;
            (!word.is_empty()).then_some(word)
        })
    })
}
