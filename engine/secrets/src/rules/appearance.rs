//! Judges a value by its appearance alone, whatever its name.

use crate::stand_in::{is_number, is_stand_in};

/// The length of `administrator`, the longest plain word that people use as a password.
const MAX_WORD_LENGTH: usize = 13;

/// Whether the text reveals nothing even in a secret's place: it is blank, a keyword or already a stand-in.
pub(crate) fn is_trivial(text: &str) -> bool {
    matches!(text.trim(), "" | "true" | "false" | "null") || is_stand_in(text.trim())
}

/// Whether the text is a short word or two in one case, such as `postgres`. Such a secret also occurs as a name or
/// keyword.
pub(crate) fn is_word(text: &str) -> bool {
    let later = || text.chars().skip(1);
    text.len() <= MAX_WORD_LENGTH
        && text.chars().all(|c| c.is_alphabetic() || "_-. ".contains(c))
        && !(later().any(char::is_uppercase) && later().any(char::is_lowercase))
}

/// Whether a secret is unlikely to occur by chance, so that every occurrence of it can be hidden.
pub(crate) fn is_distinctive(text: &str) -> bool {
    !is_word(text) && !is_region(text) && (!is_number(text) || text.len() >= 8 && !text.contains('.'))
}

/// Whether the text looks like a name, a host or a size. A secret such as a connection string is built around such
/// values.
pub(crate) fn is_ordinary(text: &str) -> bool {
    let is_separator = |c: char| "-_./:".contains(c);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || is_separator(c);
    let has_one_case = !(text.contains(char::is_uppercase) && text.contains(char::is_lowercase));
    let is_name =
        text.contains(is_separator) && text.chars().all(is_plain) && has_one_case && !has_random_part(text);
    is_name || is_word(text) || is_number(text)
}

/// Whether some run of seven or more characters mixes letters with digits, or upper with lower case, as generated
/// secrets do.
pub(crate) fn has_random_part(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| {
        let has = |test: fn(&u8) -> bool| part.as_bytes().iter().skip(1).any(test);
        let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase].map(has);
        part.len() >= 7 && kinds.into_iter().filter(|has| *has).count() >= 2
    })
}

/// Whether the text is a region such as `eu-west-1`. It occurs in nearly every ARN, even if a secret happens to
/// have the same text.
pub(crate) fn is_region(text: &str) -> bool {
    text.rsplit_once('-').is_some_and(|(words, number)| {
        matches!(number.as_bytes(), [b'1'..=b'9'])
            && words.contains('-')
            && words.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    })
}

/// Whether a template, a shell or a tool will fill in the real value, as for `${TOKEN}`, `$TOKEN` or `<token>`.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ':')
            && !(name.contains(|c: char| c.is_ascii_digit()) && name.contains(char::is_lowercase))
    };
    let is_enclosed = |(open, close): &(&str, &str)| text.starts_with(open) && text.ends_with(close);
    let enclosures =
        [("${", "}"), ("$${", "}"), ("$(", ")"), ("{{", "}}"), ("<", ">"), ("(", ")"), ("`", "`")];
    enclosures.iter().any(is_enclosed) && !text.contains(":-")
        || text.strip_prefix('$').map(|name| name.trim_start_matches('$')).is_some_and(is_variable)
        || text.starts_with("@(")
        || matches!(text, "%s" | "%v" | "%q")
        || text.bytes().all(|byte| byte == b'*')
}

/// Whether the text only says where a secret is kept, as an ARN or a path does, or is a switch such as `enabled`.
pub(crate) fn is_reference(text: &str) -> bool {
    const STARTS: [&str; 13] = [
        "arn:",
        "alias/",
        "projects/",
        "/subscriptions/",
        "@Microsoft.KeyVault(",
        "ref+",
        "vault:",
        "ssm:",
        "var.",
        "local.",
        "data.",
        "module.",
        "each.",
    ];
    const SWITCHES: [&str; 10] =
        ["true", "false", "yes", "no", "on", "off", "none", "required", "enabled", "disabled"];
    let is_path =
        ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start)) && !has_random_part(text);
    is_path
        || text.contains(".vault.azure.net/")
        || STARTS.iter().any(|start| text.starts_with(start))
        || SWITCHES.iter().any(|switch| text.eq_ignore_ascii_case(switch))
}
