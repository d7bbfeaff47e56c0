//! Secrets that show in any text: keys by their shape, and assignments by their name.

use std::ops::Range;

use crate::literal::{Cause, Form, Literal, Reason};
use crate::names::by_name;

const PREFIXES: [(&[&str], &str); 9] = [
    (&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"], "GitHub token"),
    (&["glpat-"], "GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-", "xapp-"], "Slack token"),
    (&["sk_live_", "rk_live_"], "Stripe key"),
    (&["sk-ant-", "sk-proj-"], "API key"),
    (&["AIza"], "Google API key"),
    (&["hvs.", "hvb."], "Vault token"),
    (&["dop_v1_"], "DigitalOcean token"),
    (&["eyJhbGci", "eyJ0eXAi", "eyJraWQi"], "JSON web token"),
];

pub(crate) fn find(text: &str, is_hcl: bool, found: &mut Vec<Literal>) {
    let shaped = |(range, what)| (range, Cause::new(Reason::Shaped, what));
    let tokens = runs(text, b"_-.").filter_map(|range| Some((range.clone(), token_kind(&text[range])?)));
    let is_aws_secret =
        |range: &Range<usize>| is_random(&text[range.clone()]) && !text[range.end..].starts_with('=');
    let aws_secrets = runs(text, b"/+").filter(is_aws_secret).map(|range| (range, "AWS secret key"));
    let keys = private_keys(text).map(|range| (range, "private key"));
    let passwords = url_passwords(text).map(|range| (range, "password in a URL"));
    let bearers = bearer_tokens(text).map(|range| (range, "bearer token"));
    let all = tokens
        .chain(aws_secrets)
        .chain(keys)
        .chain(passwords)
        .chain(bearers)
        .map(shaped)
        .chain(assignments(text, is_hcl));
    found.extend(
        all.map(|(range, cause)| Literal::new(range.clone(), &text[range], Form::Bare, Some(&cause))),
    );
}

/// The stretches of letters, digits and `others`. The letter of an escape such as `\n` is not part of one.
fn runs<'a>(text: &'a str, others: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    let bytes = text.as_bytes();
    let is_part = move |at: &usize| {
        let is_escape = *at > 0 && bytes[at - 1] == b'\\';
        !is_escape && (bytes[*at].is_ascii_alphanumeric() || others.contains(&bytes[*at]))
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..bytes.len()).find(is_part)?;
        end = (start..bytes.len()).find(|at| !is_part(at)).unwrap_or(bytes.len());
        Some(start..end)
    })
}

fn token_kind(token: &str) -> Option<&'static str> {
    let is_upper = || token.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    match token.len() {
        ..20 => None,
        20 if (token.starts_with("AKIA") || token.starts_with("ASIA")) && is_upper() => {
            Some("AWS access key")
        }
        _ if token.contains(".atlasv1.") => Some("HCP Terraform token"),
        _ if !token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) => None,
        _ => PREFIXES.iter().find(|(all, _)| all.iter().any(|it| token.starts_with(it))).map(|it| it.1),
    }
}

/// Forty characters of base64 that change between cases and digits more often than a name does.
fn is_random(token: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    token.len() == 40
        && token.contains(|c: char| c.is_ascii_uppercase())
        && token.contains(|c: char| c.is_ascii_lowercase())
        && token.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count() >= 18
}

fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const DASHES: &str = "-----";
    let mut end = 0;
    text.split_inclusive("-----BEGIN ").filter_map(move |part| {
        let start = end;
        end += part.len();
        part.split_once(DASHES).filter(|(label, _)| start > 0 && label.contains("PRIVATE KEY"))?;
        let footer = part.find("-----END ")? + DASHES.len();
        Some(start - "-----BEGIN ".len()..start + footer + part[footer..].find(DASHES)? + DASHES.len())
    })
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, separator)| {
        let start = at + separator.len();
        let authority = text[start..].split(|c: char| c.is_whitespace() || "/\"'\\".contains(c)).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = start + user.len() + 1;
        (!is_placeholder(password) && !password.contains("${")).then_some(start..start + password.len())
    })
}

/// Not a word of prose, as in "a Bearer token".
fn bearer_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("Bearer ").filter_map(|(at, word)| {
        let start = at + word.len();
        let token =
            text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"-._~+/=".contains(c)).next()?;
        let is_token =
            token.len() >= 16 || (token.len() >= 8 && token.contains(|c: char| !c.is_alphabetic()));
        is_token.then_some(start..start + token.len())
    })
}

/// The like of `DB_PASSWORD=x`, `token: "x"` and a printed plan's `password = "old" -> "new"`.
fn assignments(text: &str, is_hcl: bool) -> impl Iterator<Item = (Range<usize>, Cause)> {
    let assignment = move |name: Range<usize>| {
        // `aws_ssm_parameter.token: Creating...` and an ARN's `secret:name` assign nothing.
        let cause =
            by_name(&text[name.clone()]).filter(|_| !text[..name.start].ends_with(['.', ':', '/']))?;
        let rest = text[name.end..].trim_start_matches("\u{1b}[0m").trim_start_matches(['"', '\'']);
        let value = rest.trim_start_matches(' ').strip_prefix('=').or_else(|| rest.strip_prefix(": "))?;
        let value = value.trim_start_matches(' ');
        let start = text.len() - value.len();
        if let Some(old) = quoted(text, start) {
            let line = text[old.end + 1..].lines().next().unwrap_or_default();
            let gap = line.split('"').next().filter(|gap| gap.contains("->"));
            let new = gap.and_then(|gap| quoted(text, old.end + 1 + gap.len()));
            return Some([Some(old), new].map(|range| Some((range?, cause.clone()))));
        }
        let word = value.split(|c: char| c.is_whitespace() || "\"'\\;,)".contains(c)).next()?;
        // In HCL only a script's `NAME=value` is bare text. Anything else is an expression.
        let is_script = rest.len() == value.len() + 1 && !word.contains(['.', '(']);
        let is_text = !is_placeholder(word) && !crate::is_number(word) && (is_script || !is_hcl);
        Some([is_text.then(|| (start..start + word.len(), cause)), None])
    };
    runs(text, b"_-").filter(|name| name.len() >= 5).filter_map(assignment).flatten().flatten()
}

/// What lies between the quote at `start` and its partner on the same line.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let (quote, rest) = text.as_bytes().get(start..)?.split_first().filter(|it| b"\"'".contains(it.0))?;
    let mut is_escaped = false;
    let length = rest.iter().take_while(|byte| **byte != b'\n').position(|byte| {
        let closes = byte == quote && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        closes
    })?;
    Some(start + 1..start + 1 + length)
}

/// Whether a word stands for a value, or starts something longer.
fn is_placeholder(word: &str) -> bool {
    word.starts_with(|c: char| c.is_control() || "$%{[(<>|!*&=#~".contains(c)) || word.contains('(')
}
