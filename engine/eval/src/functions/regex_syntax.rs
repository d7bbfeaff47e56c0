//! Translates the RE2 syntax of the real tools to that of `regex-lite`.
//!
//! `regex-lite` has no Unicode tables, which keeps the download small. Each pattern is compiled for one text, so a
//! class such as `\p{L}` only needs to list its characters that occur in that text.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::Write;

use ecow::{EcoString, eco_format};
use regex_lite::{Regex, RegexBuilder};
use unicode_properties::UnicodeGeneralCategory;
use unicode_script::{Script, UnicodeScript};

use crate::text::{lower, upper};

pub(super) struct Pattern {
    pub(super) regex: Regex,
    /// The name of each capturing group.
    pub(super) groups: Vec<Option<EcoString>>,
    /// About how many states the matcher has: one for each item, with counted repetitions written out.
    pub(super) states: u64,
}

/// The error is a clause that completes "it is not a valid regular expression, as …".
type Parsed<T> = Result<T, EcoString>;

/// Inclusive ranges of code points.
type Ranges = Vec<(u32, u32)>;

const MAX_REPEAT: usize = 1000;

impl Pattern {
    pub(super) fn new(pattern: &str, text: &str) -> Parsed<Self> {
        let mut translator = Translator {
            rest: pattern,
            text,
            out: String::new(),
            groups: Vec::new(),
            ignores_case: vec![false],
            last: Last::Nothing,
            states: 0,
            states_before_atom: 0,
        };
        let mut group_starts = Vec::new();
        while let Some(character) = translator.next() {
            let (states, depth) = (translator.states, translator.ignores_case.len());
            translator.item(character)?;
            match translator.ignores_case.len().cmp(&depth) {
                Ordering::Greater => group_starts.push(states),
                Ordering::Less => translator.states_before_atom = group_starts.pop().unwrap_or(0),
                Ordering::Equal => translator.states_before_atom = states,
            }
            translator.states = translator.states.saturating_add(1);
        }
        if translator.ignores_case.len() > 1 {
            return Err("a ( is never closed".into());
        }
        let regex = RegexBuilder::new(&translator.out)
            .nest_limit(100)
            .build()
            .map_err(|error| eco_format!("{error}"))?;
        Ok(Self { regex, groups: translator.groups, states: translator.states })
    }
}

#[derive(PartialEq)]
enum Last {
    Nothing,
    Atom,
    Repetition,
}

struct Translator<'a> {
    rest: &'a str,
    text: &'a str,
    out: String,
    groups: Vec<Option<EcoString>>,
    /// A stack of the `i` flag: one entry for the whole pattern, and one for each open group.
    ignores_case: Vec<bool>,
    last: Last,
    states: u64,
    states_before_atom: u64,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    /// Reads the text between braces or, if no brace comes next, `length` characters.
    fn braced_or(&mut self, length: usize) -> Option<String> {
        if self.eat("{") {
            self.until("}").map(String::from)
        } else {
            (0..length).map(|_| self.next()).collect()
        }
    }

    fn emit(&mut self, text: &str, last: Last) {
        self.out.push_str(text);
        self.last = last;
    }

    fn item(&mut self, character: char) -> Parsed<()> {
        match character {
            '(' => self.group()?,
            ')' if self.ignores_case.len() == 1 => return Err("a ) has no ( before it".into()),
            ')' => {
                self.ignores_case.pop();
                self.emit(")", Last::Atom);
            }
            '|' => self.emit("|", Last::Nothing),
            '.' | '^' | '$' => self.emit(&character.to_string(), Last::Atom),
            '*' | '+' | '?' => self.repetition(&character.to_string())?,
            '{' => self.counted()?,
            '[' => self.class()?,
            '\\' => self.escape()?,
            _ => self.literal(character as u32),
        }
        Ok(())
    }

    fn repetition(&mut self, operator: &str) -> Parsed<()> {
        match self.last {
            Last::Nothing => return Err(eco_format!("{operator} has nothing to repeat")),
            Last::Repetition => return Err(eco_format!("{operator} follows another repetition")),
            Last::Atom => {}
        }
        let lazy = if self.eat("?") { "?" } else { "" };
        self.emit(&format!("{operator}{lazy}"), Last::Repetition);
        Ok(())
    }

    /// Reads `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal character.
    fn counted(&mut self) -> Parsed<()> {
        let count = |digits: &str| {
            let is_plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            (is_plain && (digits == "0" || !digits.starts_with('0')))
                .then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let inside = self.rest.split_once('}').map_or("", |(inside, _)| inside);
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        match count(least).zip(count(if most.is_empty() { least } else { most })) {
            Some((least, most)) if least <= most && most <= MAX_REPEAT => {
                self.until("}");
                let copies = (self.states - self.states_before_atom).saturating_mul(most as u64);
                self.states = self.states.saturating_add(copies);
                self.repetition(&format!("{{{inside}}}"))
            }
            Some(_) => Err(eco_format!("the counts in {{{inside}}} must rise and be at most {MAX_REPEAT}")),
            None => {
                self.literal('{' as u32);
                Ok(())
            }
        }
    }

    fn group(&mut self) -> Parsed<()> {
        let inherited = self.ignores_case.last() == Some(&true);
        if ["?=", "?!", "?<=", "?<!"].iter().any(|start| self.rest.starts_with(start)) {
            return Err("look-ahead and look-behind are not supported".into());
        }
        if self.eat("?P<") || self.eat("?<") {
            let is_word =
                |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = self
                .until(">")
                .filter(is_word)
                .ok_or("a group's name must be letters, digits and underscores")?;
            self.groups.push(Some(name.into()));
        } else if self.eat("?") {
            return self.flags(inherited);
        } else {
            self.groups.push(None);
        }
        self.ignores_case.push(inherited);
        self.emit("(", Last::Nothing);
        Ok(())
    }

    /// Reads the rest of `(?flags)` or `(?flags:`.
    fn flags(&mut self, inherited: bool) -> Parsed<()> {
        let flags =
            &self.rest[..self.rest.len() - self.rest.trim_start_matches(['i', 'm', 's', 'U', '-']).len()];
        self.rest = &self.rest[flags.len()..];
        let end = self
            .next()
            .filter(|end| matches!(end, ':' | ')'))
            .ok_or("(? must be followed by the flags i, m, s or U")?;
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        if end == ')' {
            self.ignores_case.pop();
        }
        self.ignores_case.push((inherited || on.contains('i')) && !off.contains('i'));
        if end == ':' || !flags.is_empty() {
            self.emit(&format!("(?{flags}{end}"), Last::Nothing);
        }
        Ok(())
    }

    fn escape(&mut self) -> Parsed<()> {
        if self.eat("Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            quoted.chars().for_each(|character| self.literal(character as u32));
        } else if let Some(anchor) = ["A", "z", "b", "B"].into_iter().find(|anchor| self.eat(anchor)) {
            self.emit(&format!("(?:\\{anchor})"), Last::Atom);
        } else if let Some(ranges) = self.escaped_class()? {
            self.emit_class(ranges, false);
        } else {
            let code = self.escaped_character()?;
            self.literal(code);
        }
        Ok(())
    }

    fn escaped_character(&mut self) -> Parsed<u32> {
        let character = self.next().ok_or("it ends in a backslash")?;
        let is_octal = |text: &str| text.starts_with(|c: char| c.is_digit(8));
        let code = match character {
            '0'..='7' if character == '0' || is_octal(self.rest) => {
                let mut digits = String::from(character);
                while digits.len() < 3 && is_octal(self.rest) {
                    digits.extend(self.next());
                }
                u32::from_str_radix(&digits, 8).ok()
            }
            'x' => {
                let code = self.braced_or(2).and_then(|digits| u32::from_str_radix(&digits, 16).ok());
                code.filter(|&code| code <= char::MAX as u32)
            }
            _ if character.is_ascii() && !character.is_ascii_alphanumeric() => Some(character as u32),
            _ => "atnvfr".find(character).map(|index| [7, 9, 10, 11, 12, 13][index]),
        };
        code.ok_or_else(|| eco_format!("\\{character} is not a supported escape"))
    }

    /// Reads `\d`, `\s`, `\w`, `\p{Name}` or one of their negations, if one follows the backslash.
    fn escaped_class(&mut self) -> Parsed<Option<Ranges>> {
        let Some(letter) = self.rest.chars().next().filter(|&letter| "dDsSwWpP".contains(letter)) else {
            return Ok(None);
        };
        self.next();
        let ranges = match letter.to_ascii_lowercase() {
            'd' => pairs("09"),
            's' => pairs("\t\n\x0c\r  "),
            'w' => pairs("09AZ__az"),
            _ => {
                let name = self.braced_or(1).unwrap_or_default();
                self.unicode_class(&name)?
            }
        };
        Ok(Some(if letter.is_ascii_uppercase() { complement(ranges) } else { ranges }))
    }

    fn unicode_class(&self, name: &str) -> Parsed<Ranges> {
        if let Some(name) = name.strip_prefix('^').filter(|name| !name.starts_with('^')) {
            return self.unicode_class(name).map(complement);
        }
        let script = Script::from_full_name(name);
        if name != "Any"
            && script.is_none()
            && !(matches!(name.len(), 1 | 2) && CATEGORIES.iter().any(|category| category.starts_with(name)))
        {
            return Err(eco_format!("there is no Unicode class named \"{name}\""));
        }
        let category = |character: &char| CATEGORIES.get(character.general_category() as usize);
        let is_member = |character: &char| match script {
            Some(script) => character.script() == script,
            None => name == "Any" || category(character).is_some_and(|category| category.starts_with(name)),
        };
        let members: BTreeSet<char> = self.text.chars().filter(is_member).collect();
        Ok(members.into_iter().map(|member| (member as u32, member as u32)).collect())
    }

    fn class(&mut self) -> Parsed<()> {
        let negated = self.eat("^");
        let (mut ranges, mut is_first) = (Ranges::new(), true);
        // A `]` at the very start is a member of the class, not its end.
        while std::mem::take(&mut is_first) || !self.eat("]") {
            ranges.extend(self.class_member()?);
        }
        self.emit_class(ranges, negated);
        Ok(())
    }

    fn class_member(&mut self) -> Parsed<Ranges> {
        if self.rest.contains(":]") && self.eat("[:") {
            let name = self.until(":]").unwrap_or_default();
            let found =
                POSIX_CLASSES.iter().find(|(known, _)| *known == name.strip_prefix('^').unwrap_or(name));
            let ranges = pairs(found.ok_or_else(|| eco_format!("there is no class named [:{name}:]"))?.1);
            return Ok(if name.starts_with('^') { complement(ranges) } else { ranges });
        }
        let start = self.rest;
        if self.eat("\\")
            && let Some(ranges) = self.escaped_class()?
        {
            return Ok(ranges);
        }
        self.rest = start;
        let low = self.class_character()?;
        let high = if !self.rest.starts_with("-]") && self.eat("-") { self.class_character()? } else { low };
        if low <= high { Ok(vec![(low, high)]) } else { Err("a range in [ ] runs backwards".into()) }
    }

    fn class_character(&mut self) -> Parsed<u32> {
        match self.next().ok_or("a [ is never closed")? {
            '\\' => self.escaped_character(),
            character => Ok(character as u32),
        }
    }

    fn literal(&mut self, code: u32) {
        self.emit_class(vec![(code, code)], false);
    }

    fn emit_class(&mut self, mut ranges: Ranges, negated: bool) {
        if self.ignores_case.last() == Some(&true) {
            let holds = |c: char| ranges.iter().any(|&(low, high)| (low..=high).contains(&(c as u32)));
            let folded: BTreeSet<char> =
                self.text.chars().filter(|&c| holds(lower(upper(c))) || holds(upper(lower(c)))).collect();
            ranges.extend(folded.into_iter().map(|c| (c as u32, c as u32)));
        }
        let ranges = complement(if negated { ranges } else { complement(ranges) });
        let mut class = String::from(if ranges.is_empty() { "[^\\x00-\\x{10FFFF}" } else { "[" });
        for (low, high) in ranges {
            let _ = write!(class, "\\x{{{low:X}}}-\\x{{{high:X}}}");
        }
        self.emit(&format!("(?-i:{class}])"), Last::Atom);
    }
}

/// Builds ranges from pairs of characters: `"09AZ"` gives `0-9` and `A-Z`.
fn pairs(ends: &str) -> Ranges {
    ends.as_bytes().chunks_exact(2).map(|pair| (pair[0].into(), pair[1].into())).collect()
}

/// The sorted ranges of all other characters. Surrogates are not characters, so they are never included.
fn complement(mut ranges: Ranges) -> Ranges {
    ranges.extend([(0xD800, 0xDFFF), (0x11_0000, 0x11_0000)]);
    ranges.sort_unstable();
    let (mut gaps, mut next) = (Ranges::new(), 0);
    for (low, high) in ranges {
        gaps.extend((low > next).then(|| (next, low - 1)));
        next = next.max(high + 1);
    }
    gaps
}

/// In the order of `unicode_properties::GeneralCategory`, which is that of the standard.
const CATEGORIES: [&str; 29] = [
    "Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "No", "Pc", "Pd", "Ps", "Pe", "Pi", "Pf",
    "Po", "Sm", "Sc", "Sk", "So", "Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co",
];

const POSIX_CLASSES: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7f"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", "09AZ__az"),
    ("xdigit", "09AFaf"),
];
