//! Colour codes, also where copying has spelled out or dropped their escape character.

use std::borrow::Cow;

const ESCAPE: &str = "\x1b";
/// What editors, consoles, `cat -v`, syslog and JSON make of the escape character. The last entry is for a dropped one.
const SPELLINGS: [&str; 11] =
    ["␛", "←", "\u{fffd}", "^[", "ESC", "#033", "\\u001b", "\\x1b", "\\033", "?", ""];
/// Coloured phrases that only a plan has. They reveal the spelling, where codes in a script's text would mislead.
const SIGNATURES: [&str; 5] =
    ["[1m  # ", "[1mPlan:", "[32mNo changes", "[31mError: ", "[1mChanges to Outputs"];

/// How one text spells the escape character that starts each colour code.
#[derive(Clone, Copy)]
pub(super) struct Escape(&'static str);

impl Escape {
    pub(super) const REAL: Self = Self(ESCAPE);

    pub(super) fn of(text: &str) -> Self {
        let signature = SIGNATURES.iter().find_map(|signature| text.find(signature));
        let before = signature.map(|at| &text[..at]).filter(|before| !before.ends_with(ESCAPE));
        Self(before.and_then(|it| SPELLINGS.into_iter().find(|way| it.ends_with(way))).unwrap_or(ESCAPE))
    }

    pub(super) fn strip(self, line: &str) -> Cow<'_, str> {
        let (mut plain, mut kept_from, mut is_concealed) = (String::new(), 0, false);
        for (bracket, _) in line.match_indices('[') {
            let Some(before) = line.get(kept_from..bracket).and_then(|it| it.strip_suffix(self.0)) else {
                continue;
            };
            let Some(code) = self.code(&line[bracket + 1..]) else { continue };
            if !is_concealed {
                plain.push_str(before);
            }
            // Jenkins hides its own notes in concealed text.
            is_concealed = code == "8m";
            kept_from = bracket + 1 + code.len();
        }
        if kept_from == 0 { line.into() } else { (plain + &line[kept_from..]).into() }
    }

    /// The parameters and the final letter at the start of `text`.
    fn code(self, text: &str) -> Option<&str> {
        let digits = text.bytes().take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte)).count();
        let letter = *text.as_bytes().get(digits)?;
        let is_code = match self.0 {
            "" => digits > 0 && b"mK".contains(&letter),
            _ => letter.is_ascii_alphabetic(),
        };
        is_code.then(|| &text[..=digits])
    }
}
