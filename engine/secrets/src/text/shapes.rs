//! Finds the secrets that have a recognisable shape: well-known tokens, private keys, and URLs that carry
//! credentials.

use std::ops::Range;

use super::{TextMatch, range_of};
use crate::rules::{has_random_part, is_placeholder};

pub(super) const MIN_TOKEN_LENGTH: usize = 20;

const PREFIXES: [(&[&str], &str); 13] = [
    (&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"], "GitHub token"),
    (&["glpat-", "glrt-"], "GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-", "xapp-"], "Slack token"),
    (&["sk_live_", "rk_live_", "sk_test_", "whsec_"], "Stripe key"),
    (&["sk-ant-", "sk-proj-"], "API key"),
    (&["AIza"], "Google API key"),
    (&["hvs.", "hvb."], "Vault token"),
    (&["dop_v1_"], "DigitalOcean token"),
    (&["GOCSPX-", "ya29."], "Google credential"),
    (&["SG."], "SendGrid key"),
    (&["tskey-"], "Tailscale key"),
    (&["dckr_pat_", "pypi-AgE"], "registry token"),
    (&["eyJhbGci", "eyJ0eXAi", "eyJraWQi"], "JSON web token"),
];

pub(super) fn find(text: &str) -> Vec<TextMatch> {
    let mut found = Vec::new();
    let mut add = |range, what| found.push(TextMatch::shaped(range, what));
    for range in runs(text, b"_-.") {
        token_kind(&text[range.clone()]).into_iter().for_each(|kind| add(range.clone(), kind));
    }
    // A run that is followed by padding is a Base64 hash, not an AWS key.
    let is_aws_secret = |it: &Range<usize>| is_random(&text[it.clone()]) && !text[it.end..].starts_with('=');
    runs(text, b"/+").filter(is_aws_secret).for_each(|range| add(range, "AWS secret key"));
    if text.contains([' ', ':']) {
        private_keys(text).for_each(|range| add(range, "private key"));
        header_tokens(text).for_each(|range| add(range, "authorization header"));
        driver_passwords(text).for_each(|it| add(range_of(text, it), "password in a connection string"));
        for url in urls(text) {
            url_credential(url).into_iter().for_each(|it| add(range_of(text, it), "password in a URL"));
            webhook_token(url).into_iter().for_each(|it| add(range_of(text, it), "webhook URL"));
            signature(url).into_iter().for_each(|it| add(range_of(text, it), "signed URL"));
        }
    }
    found
}

/// The runs of letters, digits and the bytes in `others`. The letter of an escape such as `\n` belongs to no run.
pub(super) fn runs<'a>(text: &'a str, others: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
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
        ..MIN_TOKEN_LENGTH => None,
        20 if (token.starts_with("AKIA") || token.starts_with("ASIA")) && is_upper() => {
            Some("AWS access key")
        }
        _ if token.contains(".atlasv1.") => Some("HCP Terraform token"),
        _ if !token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) => None,
        _ => PREFIXES.iter().find(|(all, _)| all.iter().any(|it| token.starts_with(it))).map(|it| it.1),
    }
}

/// Whether the token looks like an AWS secret key: 40 characters that switch between cases and digits more often
/// than a name does.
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

/// Each URL, without its scheme.
fn urls(text: &str) -> impl Iterator<Item = &str> {
    let ends_url = |c: char| c.is_whitespace() || "\"'\\".contains(c);
    text.split("://").skip(1).filter_map(move |rest| rest.split(ends_url).next())
}

/// The password in a URL's `user:password@`, or a token that stands in place of the user.
fn url_credential(url: &str) -> Option<&str> {
    // People leave slashes in passwords unescaped. But if the colon is followed by a port number, the slash starts
    // the path.
    let has_slash = url
        .split('/')
        .next()?
        .split_once(':')
        .is_some_and(|(_, rest)| !rest.contains('@') && !rest.starts_with(|c: char| c.is_ascii_digit()));
    let user_and_password =
        if has_slash { url.split_once('@')?.0 } else { url.split('/').next()?.rsplit_once('@')?.0 };
    match user_and_password.split_once(':') {
        Some((_, password)) => Some(password).filter(|password| !is_placeholder(password)),
        None => Some(user_and_password).filter(|user| has_random_part(user)),
    }
}

/// The passwords in connection strings for Go's MySQL driver: `user:password@tcp(host)/name`.
fn driver_passwords(text: &str) -> impl Iterator<Item = &str> {
    let users = text.split_inclusive("@tcp(").filter_map(|part| part.strip_suffix("@tcp("));
    let passwords = users.filter_map(|it| Some(it.rsplit([' ', '\n', '"', '\'']).next()?.split_once(':')?.1));
    passwords.filter(|password| !is_placeholder(password))
}

/// The secret end of a webhook URL, such as what follows `webhooks/`.
fn webhook_token(url: &str) -> Option<&str> {
    let (host, path) = url.split_once('/')?;
    let is_hook_host = host.starts_with("hooks.") || host.starts_with("hook.") || host.contains(".webhook.");
    let after_word = || {
        let starts = ["webhooks/", "webhook/", "hooks/", "integration/"];
        starts.iter().find_map(|start| Some(path.split_once(start)?.1))
    };
    let token = match host {
        "api.telegram.org" => path.strip_prefix("bot")?.split('/').next(),
        _ if is_hook_host => Some(path.split_once('/').map_or(path, |(_, rest)| rest)),
        _ => after_word(),
    };
    // On a known webhook host, the token may be short or all digits. On other hosts it must look random, since the
    // path may be an ordinary one.
    token.filter(|token| {
        has_random_part(token) || is_hook_host && token.contains(|c: char| c.is_ascii_digit())
    })
}

/// The signature or key in a URL's query, under names such as `sig` and `code` that are too vague for the general
/// rules.
fn signature(url: &str) -> Option<&str> {
    let mut parameters = url.split_once('?')?.1.split('&').filter_map(|parameter| parameter.split_once('='));
    let names = ["sig", "signature", "x-amz-signature", "code", "key", "sshkey"];
    let is_signature = |name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    parameters.find(|(name, value)| is_signature(name) && has_random_part(value)).map(|(_, value)| value)
}

/// The tokens in authorization headers. A plain word, as in the prose "a Bearer token", does not count.
fn header_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let rests = ["Bearer ", ": Basic ", ": token "].into_iter().flat_map(|scheme| text.split(scheme).skip(1));
    rests.filter_map(|rest| {
        let token = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-._~+/=".contains(c)).next()?;
        let is_token =
            token.len() >= 8 && token.contains(|c: char| c.is_ascii_digit()) || has_random_part(token);
        (is_token || token.len() >= 16).then(|| range_of(text, token))
    })
}
