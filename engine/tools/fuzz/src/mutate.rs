//! Random edits that tend to keep a text well formed, so that it gets past the parser to the code behind.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "33",
    "129",
    "65536",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e30",
    "1e-30",
    "1e400",
];
const VALUES: &[&str] = &[
    "null",
    "true",
    "false",
    "\"\"",
    "[]",
    "{}",
    "[null]",
    "[[]]",
    "[{}]",
    "{\"a\": null}",
    "\"é\"",
    "\"*\"",
];
const EXPRESSIONS: &[&str] = &[
    "sensitive(#)",
    "[#]",
    "{ a = # }",
    "toset([#])",
    "tolist([#, null])",
    "#[*]",
    "#[0]",
    "try(#, null)",
    "(true ? # : null)",
    "[for k, v in # : v]",
    "\"a${#}\"",
    "timestamp()",
    "each.value",
    "count.index",
    "self.id",
    "var.missing",
    "data.a.b.c",
    "local.unknown_list",
    "local.null_map",
    "local.secret_set",
];
const LETTERS: &[&str] = &["é", "İ", "ß", "€", "🚀", "\u{301}", "\u{a0}", "\u{2028}", "\u{feff}", "\r", "\t"];
const SETTINGS: &[&str] =
    &["terraform", "destroy", "refresh", "target #", "exclude #", "replace #", "taint #", "assume #\n[1]"];

/// Makes one random edit. On `None`, the caller falls back to mutating bytes.
pub fn mutate(text: &str, seed: u32) -> Option<String> {
    let mut editor = Editor { text, random: Rng::with_seed(seed.into()) };
    let (range, with) = editor.edit()?;
    Some([&text[..range.start], &with, &text[range.end..]].concat())
}

struct Editor<'a> {
    text: &'a str,
    random: Rng,
}

impl Editor<'_> {
    fn edit(&mut self) -> Option<(Range<usize>, String)> {
        let text = self.text;
        Some(match self.random.u8(..20) {
            0 | 1 => (self.word()?, text[self.word()?].to_owned()),
            2 | 3 => (self.value()?, text[self.value()?].to_owned()),
            4 => (self.value()?, self.pick(VALUES)?.to_owned()),
            5 => (self.run_of(|it| it.is_ascii_digit())?, self.pick(NUMBERS)?.to_owned()),
            6 => {
                let value = self.value()?;
                (value.clone(), self.pick(EXPRESSIONS)?.replace('#', &text[value]))
            }
            7 => (self.item(), String::new()),
            8 | 9 => {
                let start = self.item().start;
                (start..start, text[self.item()].to_owned())
            }
            10 => {
                let place = self.place();
                (place..place, self.pick(LETTERS)?.to_owned())
            }
            11 if text.contains("\n@@ ") => {
                let setting = self.pick(SETTINGS)?.replace('#', &text[self.address()?]);
                (text.len()..text.len(), format!("\n@@ {setting}"))
            }
            12 => (self.address()?, text[self.address()?].to_owned()),
            _ => return None,
        })
    }

    fn pick(&mut self, all: &[&'static str]) -> Option<&'static str> {
        self.random.choice(all).copied()
    }

    fn place(&mut self) -> usize {
        let place = self.random.usize(..=self.text.len());
        (0..=place).rfind(|&place| self.text.is_char_boundary(place)).unwrap_or(0)
    }

    /// The next run of characters that pass `is_part`, starting from a random position.
    fn run_of(&mut self, is_part: fn(char) -> bool) -> Option<Range<usize>> {
        let place = self.place();
        Some(self.run_around(place + self.text[place..].find(is_part)?, is_part))
    }

    fn run_around(&self, place: usize, is_part: fn(char) -> bool) -> Range<usize> {
        let (before, after) = self.text.split_at(place);
        before.trim_end_matches(is_part).len()..self.text.len() - after.trim_start_matches(is_part).len()
    }

    fn word(&mut self) -> Option<Range<usize>> {
        self.run_of(|it| it.is_alphanumeric() || it == '_')
    }

    fn address(&mut self) -> Option<Range<usize>> {
        let place = self.place();
        let dot = place + self.text[place..].find('.')?;
        Some(self.run_around(dot, |it| it.is_alphanumeric() || "_.".contains(it)))
    }

    /// A random value: the text after a separator such as `=`, up to the next comma or line end outside brackets.
    fn value(&mut self) -> Option<Range<usize>> {
        let place = self.place();
        let rest = self.text[place..].split_once(['=', ':', '(', ',', '['])?.1.trim_start_matches(' ');
        let start = self.text.len() - rest.len();
        Some(start..start + balanced(rest, &[',', '\n']))
    }

    /// A random line, with the whole block that it opens, if any.
    fn item(&mut self) -> Range<usize> {
        let place = self.place();
        let start = self.text[..place].rfind('\n').map_or(0, |end| end + 1);
        let end = start + balanced(&self.text[start..], &['\n']);
        start..end + usize::from(self.text[end..].starts_with('\n'))
    }
}

/// The length of `text` before the first of `ends`, or a closing bracket, that lies outside brackets.
fn balanced(text: &str, ends: &[char]) -> usize {
    let mut depth = 0_usize;
    for (place, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' => return place,
            _ if depth == 0 && ends.contains(&character) => return place,
            _ => {}
        }
    }
    text.len()
}
