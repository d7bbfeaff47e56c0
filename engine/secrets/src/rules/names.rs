//! Works out what a name such as `dbPassword_prod` or `secret_name` says about its value, word by word.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::NameContext::{self, Doubtful, Password, Reference, Secret, Secrets};

/// Only this many words of a name are read. Anything longer is prose.
const MAX_WORDS: usize = 16;
/// How many words may follow the keyword, as two do in `password_prod_eu`.
const MAX_QUALIFIERS: usize = 3;

/// The words that make a following `key` a secret, as in `api_key`.
const SECRET_KEYS: &str = "access account admin api app application auth client encryption hmac jwt licence license \
    master preshared private secret shared signing subscription";
/// The words that make a following `key` a name or a public key, as in `partition_key`. `s` is what remains of `S3`
/// once digits are dropped.
const OPEN_KEYS: &str = "public ssh kms host partition hash range sort object tag label cache topology s ssm bucket \
    primary foreign deploy gpg pgp parameter config index group";

/// The words that name a fact about a secret rather than the secret, as in `password_length`.
const DESCRIBING: &str = "action age algorithm alias arn attribute audience backend character claim command condition \
    config configuration count curve day description dir duration enabled encryption endpoint engine env expiration \
    expiry export field file filename fingerprint format from header helper id identifier identity issuer kind kms \
    label length lifetime link location manager message metadata method mode mount name namespace on operator param \
    parameter path pattern period permission policy port prefix properties provider ref reference required reset \
    resource rotation scope second selector size spec special status store suffix table tag template timeout ttl type \
    unit uri url usage validity vault version volume";
/// Words that describe a secret when they are a key beside it, as `username` is. At the end of a longer name they
/// only say whose secret it is, as in `password_admin_user`.
const OWNERS: &str =
    "access authentication domain host project region role server source stage target user username";

/// The describing words that may also name an owner when they end a key in a map of passwords, as in `app_user`.
const HOLDERS: &str =
    "backend domain engine host manager operator project provider role server store target user vault";

type Words = LazyLock<FxHashSet<&'static str>>;
static DESCRIBING_WORDS: Words = LazyLock::new(|| DESCRIBING.split(' ').collect());
static HOLDER_WORDS: Words = LazyLock::new(|| HOLDERS.split(' ').collect());
static OWNER_WORDS: Words = LazyLock::new(|| OWNERS.split(' ').collect());

/// What a name says its value is. `None` for a name that says nothing about secrets.
pub(super) fn meaning(name: &str) -> Option<NameContext> {
    // This runs for every attribute of every diff, so a quick test rules out nearly all names first.
    if !may_have_keyword(name.as_bytes()) {
        return None;
    }
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> =
        words(name).take(MAX_WORDS).map(|word| &lower[crate::text::range_of(name, word)]).collect();
    let word = |index: usize| words.get(index).copied().unwrap_or_default();
    let keyword = |index: usize| {
        Some((index, keyword_meaning(word(index.wrapping_sub(1)), word(index), word(index + 1))?))
    };
    if word(0) == "sensitive" {
        return Some(Password);
    }
    let is_firm = |(_, meaning): &(usize, NameContext)| *meaning != Doubtful;
    let last_first = || (0..words.len()).rev().filter_map(keyword);
    let (place, meaning) = last_first().find(is_firm).or_else(|| last_first().next())?;
    // A webhook's URL is the secret, so the `url` after `webhook` does not count as a describing word.
    let rest = &words[place + 1 + usize::from(word(place) == "webhook")..];
    if rest.last().is_some_and(|last| matches!(*last, "ref" | "refs" | "reference" | "from")) {
        return Some(Reference);
    }
    // A suffix that only names an encoding, as in `private_key_pem`, does not change the meaning.
    let is_encoding = |word: &&str| matches!(*word, "base" | "b" | "pem" | "openssh" | "wo" | "key");
    match meaning {
        _ if rest.len() > MAX_QUALIFIERS || rest.iter().any(|word| is_listed(&DESCRIBING_WORDS, word)) => {
            None
        }
        // A name such as `shop-fastly-secrets` belongs to a resource, not to a field that holds secrets.
        Secrets if name.matches('-').count() > 1 => Some(Doubtful),
        Secret if !rest.iter().all(is_encoding) && word(place) != "secure" => Some(Doubtful),
        _ => Some(meaning),
    }
}

fn may_have_keyword(name: &[u8]) -> bool {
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

fn keyword_meaning(previous: &str, word: &str, next: &str) -> Option<NameContext> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| singular.ends_with(ending));
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    match (previous, singular, next) {
        // A shell's `PWD` is a folder, and nginx's `proxy_pass` is an address.
        ("" | "old", "pwd", "") | ("proxy" | "fastcgi" | "uwsgi" | "grpc", "pas", _) | ("non", ..) => None,
        (_, "pas", _) if word == "pass" => Some(if next.is_empty() { Password } else { Doubtful }),
        (_, "pw" | "pwd" | "psk" | "sensitive" | "plaintext" | "dbpas" | "storepas" | "keypas", _) => {
            Some(Password)
        }
        _ if ends_in(&["password", "passwd", "passphrase", "connectionstring"]) => Some(Password),
        _ if is_typo(word, "password") => Some(Password),
        ("connection" | "secret" | "secure", "string" | "value" | "binary" | "text", _) => Some(Password),
        // Names such as `existing_secret`, `http_tokens` and `idempotency_token` point at a secret, switch
        // something on, or identify a request.
        ("existing" | "pull" | "http" | "creation" | "idempotency" | "next" | "external" | "max", ..) => None,
        (_, "secure", "environment" | "json") | ("", "authorization", "") => Some(Secret),
        (_, "webhook", "url" | "uri" | "urls") => Some(Secret),
        (_, "secret", _) if word != singular => Some(Secrets),
        _ if ends_in(&["secret", "token", "credential"]) || word == "creds" => Some(Secret),
        (_, "key", _) if is_among(SECRET_KEYS, previous) => Some(Secret),
        (_, "key", "") if !previous.is_empty() && !is_among(OPEN_KEYS, previous) => Some(Doubtful),
        (_, "pat" | "auth", "") => Some(Doubtful),
        _ => singular.strip_suffix("key").is_some_and(|kind| is_among(SECRET_KEYS, kind)).then_some(Secret),
    }
}

/// Whether `written` differs from `meant` by one added, missing, changed or swapped letter.
pub(crate) fn is_typo(written: &str, meant: &str) -> bool {
    written.len().abs_diff(meant.len()) <= 1 && meant.len() > 2 && strsim::osa_distance(written, meant) == 1
}

/// Whether a key names a fact about a secret, as the `description` beside its value does.
pub(super) fn describes(key: &str) -> bool {
    let last = last_word(key);
    // In a map of passwords, the key `stage` names an environment, and its value is a password.
    key.starts_with("Fn::")
        || is_listed(&DESCRIBING_WORDS, &last)
        || is_listed(&OWNER_WORDS, &last) && key != "stage"
}

/// Whether a key that [`describes`] a secret could instead name the owner of the secret under it.
pub(super) fn may_name_owner(key: &str) -> bool {
    is_listed(&HOLDER_WORDS, &last_word(key))
}

fn last_word(name: &str) -> String {
    words(name).last().unwrap_or_default().to_ascii_lowercase()
}

fn is_listed(list: &Words, word: &str) -> bool {
    list.contains(word) || word.strip_suffix('s').is_some_and(|singular| list.contains(singular))
}

/// Splits a name at punctuation, digits and changes of case: `DBPassword2` gives `DB` and `Password`.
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
