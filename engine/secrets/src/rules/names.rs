//! Reads a name, such as `dbPassword_prod` or `secret_name`, word by word.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// What a name says that its value is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Password,
    /// A token, a key or just "secret". Objects with such a name often only describe one.
    Secret,
    /// A list under this name holds the names of secrets, and a map their values.
    Secrets,
    /// It is a secret or a setting, as under `stripe_key` and `token_window`. Only the value can tell.
    Doubtful,
    /// It points at a secret that is kept elsewhere, as `secretKeyRef` does.
    Reference,
}

/// No name that people write has more, and a longer one is a text.
const MAX_WORDS: usize = 16;
/// How many words may follow the telling one, as in `password_prod_eu`.
const MAX_QUALIFIERS: usize = 3;

/// The words before `key` that make it a secret.
const SECRET_KEYS: &str = "access account admin api app application auth client encryption hmac jwt licence license \
    master preshared private secret shared signing subscription";
/// The words before `key` that make it a name, or a key that is meant to be seen. `s` is what is left of `S3`.
const OPEN_KEYS: &str = "public ssh kms host partition hash range sort object tag label cache topology s ssm bucket \
    primary foreign deploy gpg pgp parameter config index group";

/// Each names something about a secret.
const DESCRIBING: &str = "action age algorithm alias arn attribute audience backend character claim command condition \
    config configuration count curve day description dir duration enabled encryption endpoint engine env expiration \
    expiry export field file filename fingerprint format from header helper id identifier identity issuer kind kms \
    label length lifetime link location manager message metadata method mode mount name namespace on operator param \
    parameter path pattern period permission policy port prefix properties provider ref reference required reset \
    resource rotation scope second selector size spec special status store suffix table tag template timeout ttl type \
    unit uri url usage validity vault version volume";
/// Each describes a secret as a key beside it, but at the end of a name says whose it is: `password_admin_user`.
const OWNERS: &str =
    "access authentication domain host project region role server source stage target user username";

/// Each describes a secret beside it, but in a map of passwords may say whose one is: `app_user`.
const HOLDERS: &str =
    "backend domain engine host manager operator project provider role server store target user vault";

type Words = LazyLock<FxHashSet<&'static str>>;
static DESCRIBING_WORDS: Words = LazyLock::new(|| DESCRIBING.split(' ').collect());
static HOLDER_WORDS: Words = LazyLock::new(|| HOLDERS.split(' ').collect());
static OWNER_WORDS: Words = LazyLock::new(|| OWNERS.split(' ').collect());

pub(super) fn meaning(name: &str) -> Option<Meaning> {
    // Every attribute of every diff comes here, and nearly all leave at once.
    if !may_have_telling_word(name.as_bytes()) {
        return None;
    }
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> =
        words(name).take(MAX_WORDS).map(|word| &lower[crate::text::range_of(name, word)]).collect();
    let word = |index: usize| words.get(index).copied().unwrap_or_default();
    let telling = |index: usize| {
        Some((index, telling_word(word(index.wrapping_sub(1)), word(index), word(index + 1))?))
    };
    if word(0) == "sensitive" {
        return Some(Meaning::Password);
    }
    let is_firm = |(_, meaning): &(usize, Meaning)| *meaning != Meaning::Doubtful;
    let last_first = || (0..words.len()).rev().filter_map(telling);
    let (place, meaning) = last_first().find(is_firm).or_else(|| last_first().next())?;
    // Whoever has the address of a webhook can post to it.
    let rest = &words[place + 1 + usize::from(word(place) == "webhook")..];
    if rest.last().is_some_and(|last| matches!(*last, "ref" | "refs" | "reference" | "from")) {
        return Some(Meaning::Reference);
    }
    // How a secret is written, as in `private_key_pem`, changes nothing.
    let is_encoding = |word: &&str| matches!(*word, "base" | "b" | "pem" | "openssh" | "wo" | "key");
    match meaning {
        _ if rest.len() > MAX_QUALIFIERS || rest.iter().any(|word| is_listed(&DESCRIBING_WORDS, word)) => {
            None
        }
        // The like of `shop-fastly-secrets` is the name of a thing, and no field.
        Meaning::Secrets if name.matches('-').count() > 1 => Some(Meaning::Doubtful),
        Meaning::Secret if !rest.iter().all(is_encoding) && word(place) != "secure" => {
            Some(Meaning::Doubtful)
        }
        _ => Some(meaning),
    }
}

fn may_have_telling_word(name: &[u8]) -> bool {
    let is_start = |bytes: &[u8]| {
        matches!(
            &[bytes[0] | 0x20, bytes[1] | 0x20, bytes[2] | 0x20],
            b"pas"
                | b"pat"
                | b"psk"
                | b"ssw"
                | b"sec"
                | b"sen"
                | b"tok"
                | b"key"
                | b"red"
                | b"nne"
                | b"nte"
                | b"hoo"
                | b"aut"
                | [b'p', b'w', _]
                | [_, b'p', b'w']
        )
    };
    name.windows(3).any(is_start)
}

fn telling_word(previous: &str, word: &str, next: &str) -> Option<Meaning> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| singular.ends_with(ending));
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    match (previous, singular, next) {
        // A shell's `PWD` is a folder, and a proxy's `proxy_pass` an address.
        ("" | "old", "pwd", "") | ("proxy" | "fastcgi" | "uwsgi" | "grpc", "pas", _) | ("non", ..) => None,
        (_, "pas", _) if word == "pass" => {
            Some(if next.is_empty() { Meaning::Password } else { Meaning::Doubtful })
        }
        (_, "pw" | "pwd" | "psk" | "sensitive" | "plaintext" | "dbpas" | "storepas" | "keypas", _) => {
            Some(Meaning::Password)
        }
        _ if ends_in(&["password", "passwd", "passphrase", "connectionstring"]) => Some(Meaning::Password),
        _ if is_typo(word, "password") => Some(Meaning::Password),
        ("connection" | "secret" | "secure", "string" | "value" | "binary" | "text", _) => {
            Some(Meaning::Password)
        }
        // These name a secret, switch something on, or keep a request from being repeated.
        ("existing" | "pull" | "http" | "creation" | "idempotency" | "next" | "external" | "max", ..) => None,
        (_, "secure", "environment" | "json") | ("", "authorization", "") => Some(Meaning::Secret),
        (_, "webhook", "url" | "uri" | "urls") => Some(Meaning::Secret),
        (_, "secret", _) if word != singular => Some(Meaning::Secrets),
        _ if ends_in(&["secret", "token", "credential"]) || word == "creds" => Some(Meaning::Secret),
        (_, "key", _) if is_among(SECRET_KEYS, previous) => Some(Meaning::Secret),
        (_, "key", "") if !previous.is_empty() && !is_among(OPEN_KEYS, previous) => Some(Meaning::Doubtful),
        (_, "pat" | "auth", "") => Some(Meaning::Doubtful),
        _ => singular
            .strip_suffix("key")
            .is_some_and(|kind| is_among(SECRET_KEYS, kind))
            .then_some(Meaning::Secret),
    }
}

/// Whether one slip of the hand makes `meant` into `written`.
pub(crate) fn is_typo(written: &str, meant: &str) -> bool {
    written.len().abs_diff(meant.len()) <= 1 && meant.len() > 2 && strsim::osa_distance(written, meant) == 1
}

/// Whether a key names something about a secret, as the `description` beside its value does.
pub(super) fn describes(key: &str) -> bool {
    let last = last_word(key);
    // In a map of passwords, `stage` is an environment.
    key.starts_with("Fn::")
        || is_listed(&DESCRIBING_WORDS, &last)
        || is_listed(&OWNER_WORDS, &last) && key != "stage"
}

/// Whether a key that [`describes`] a secret may just as well say whose secret its value is.
pub(super) fn may_name_owner(key: &str) -> bool {
    is_listed(&HOLDER_WORDS, &last_word(key))
}

fn last_word(name: &str) -> String {
    words(name).last().unwrap_or_default().to_ascii_lowercase()
}

fn is_listed(list: &Words, word: &str) -> bool {
    list.contains(word) || word.strip_suffix('s').is_some_and(|singular| list.contains(singular))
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
