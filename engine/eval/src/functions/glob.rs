//! The patterns of `fileset` and of an archive's `excludes`: `*`, `**`, `?`, `[a-z]` and `{a,b}`.

use itertools::Itertools;
use regex_lite::{Regex, escape};

/// The deepest that `**` descends, which ends a walk through a folder that links to itself.
const MAX_DEPTH: usize = 64;

pub struct Glob<'a> {
    /// The folders before the first wildcard, with a slash after each.
    pub(super) fixed_folder: &'a str,
    regex: Regex,
    /// The maximum number of folders in a matching path.
    depth: usize,
}

impl<'a> Glob<'a> {
    pub fn new(pattern: &'a str) -> Option<Self> {
        let fixed = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
        Some(Self {
            fixed_folder: &fixed[..fixed.rfind('/').map_or(0, |slash| slash + 1)],
            regex: Regex::new(&format!("(?s)^{}$", to_regex(pattern)?)).ok()?,
            depth: if pattern.contains("**") { MAX_DEPTH } else { pattern.matches('/').count() },
        })
    }

    pub fn matches(&self, path: &str) -> bool {
        self.regex.is_match(path)
    }

    pub(super) fn may_reach_into(&self, folder: &str) -> bool {
        folder.matches('/').count() <= self.depth
    }
}

fn to_regex(pattern: &str) -> Option<String> {
    let (mut regex, mut open_braces, mut rest) = (String::new(), 0, pattern);
    while let Some(character) = rest.chars().next() {
        // `**` matches across folders only if it is a whole segment of the path.
        let before = &pattern[..pattern.len() - rest.len()];
        let starts_part = before.is_empty() || before.ends_with(['/', '{', ',']);
        let (translated, length) = match character {
            '*' if starts_part && rest.starts_with("**/") => ("(?:.*/)?".into(), 3),
            '*' if starts_part && rest == "**" => (".*".into(), 2),
            '*' => ("[^/]*".into(), 1),
            '?' => ("[^/]".into(), 1),
            '[' => class(rest)?,
            '{' => {
                open_braces += 1;
                ("(?:".into(), 1)
            }
            ',' if open_braces > 0 => ("|".into(), 1),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                (")".into(), 1)
            }
            '\\' => {
                rest.chars().nth(1).map(|escaped| (escape(&escaped.to_string()), 1 + escaped.len_utf8()))?
            }
            _ => (escape(&character.to_string()), character.len_utf8()),
        };
        regex += &translated;
        rest = &rest[length..];
    }
    Some(regex)
}

/// Translates the `[…]` class at the start of `text` to a regular expression, and returns its length in `text` too.
fn class(text: &str) -> Option<(String, usize)> {
    let (inside, _) = text[1..].split_once(']')?;
    let (opening, members) =
        inside.strip_prefix(['^', '!']).map_or(("[", inside), |members| ("[^/", members));
    Some((format!("{opening}{}]", members.split('-').map(escape).format("-")), inside.len() + 2))
}
