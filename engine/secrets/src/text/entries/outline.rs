//! Reads the name-value entries of a text, and how they nest.

use super::value::{Style, ValueStart};
use crate::text::quoted::quoted;
use crate::text::start_of;
use crate::text::template::sequence_length;

/// An interpolation must close within this many bytes, so that an unclosed `${` costs little.
const MAX_SEQUENCE_LENGTH: usize = 256;

pub(super) struct Outline<'a> {
    /// In the order of the text, so each entry comes after the one that contains it.
    pub(super) entries: Vec<TextEntry<'a>>,
    pub(super) containers: Vec<Container>,
}

pub(super) struct TextEntry<'a> {
    /// `None` for an element of a list, or for a string that stands alone.
    pub(super) name: Option<&'a str>,
    pub(super) value: ValueStart,
    pub(super) container: usize,
}

/// An object or a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Container {
    /// The index of the nearest entry whose value is, or contains, this container.
    pub(super) owner: Option<usize>,
    pub(super) is_in_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Bracket,
    /// The container ends at a line that is indented by this much or less.
    Indent(usize),
    /// Like `Indent`, except that a list's dashes may stand in the same column as its key.
    KeyIndent(usize),
}

struct OutlineReader<'a> {
    text: &'a str,
    at: usize,
    outline: Outline<'a>,
    open: Vec<(usize, End)>,
    line_start: usize,
    /// The offset of the first word on the current line.
    first_word: usize,
}

impl<'a> Outline<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let outline = Outline { entries: Vec::new(), containers: vec![Container::default()] };
        let mut reader =
            OutlineReader { text, at: 0, outline, open: Vec::new(), line_start: 0, first_word: 0 };
        reader.start_line();
        while let Some(&byte) = text.as_bytes().get(reader.at) {
            reader.step(byte);
        }
        reader.outline
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

/// Skips leading spaces, tabs and terminal colour codes.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t']);
        let Some(code) = text.strip_prefix("\u{1b}[") else { return text };
        let rest = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        text = rest.strip_prefix('m').unwrap_or(rest);
    }
}

impl<'a> OutlineReader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn go_to(&mut self, rest: &str) {
        self.at = self.text.len() - rest.len();
    }

    fn container(&self) -> usize {
        self.open.last().map_or(0, |(container, _)| *container)
    }

    fn is_in_brackets(&self) -> bool {
        self.open.last().is_some_and(|(_, end)| *end == End::Bracket)
    }

    fn enter(&mut self, owner: Option<usize>, is_list: bool, end: End) {
        let outer = self.outline.containers[self.container()];
        let container = match owner {
            Some(_) => Container { owner, is_in_list: is_list },
            None => Container { is_in_list: is_list || outer.is_in_list, ..outer },
        };
        self.open.push((self.outline.containers.len(), end));
        self.outline.containers.push(container);
    }

    fn add(&mut self, name: Option<&'a str>, start: usize, style: Style) -> usize {
        let (value, container) = (ValueStart { start, style }, self.container());
        self.outline.entries.push(TextEntry { name, value, container });
        self.outline.entries.len() - 1
    }

    fn step(&mut self, byte: u8) {
        let previous = self.at.checked_sub(1).map_or(b' ', |at| self.text.as_bytes()[at]);
        match byte {
            b'\n' => {
                self.at += 1;
                self.start_line();
            }
            0x1b if self.rest().starts_with("\u{1b}[") => self.go_to(skip_blanks(self.rest())),
            b'{' if matches!(previous, b'$' | b'%') => {
                let near = start_of(self.rest(), MAX_SEQUENCE_LENGTH);
                self.at += sequence_length(near).unwrap_or(1);
            }
            b'{' | b'[' => self.open_bracket(None),
            b'}' | b']' => {
                self.open.pop_if(|(_, end)| *end == End::Bracket);
                self.at += 1;
            }
            b'"' => self.string(previous),
            b'\'' if !previous.is_ascii_alphanumeric() => self.string(previous),
            _ if is_name_byte(byte) => self.word(previous),
            _ => self.at += self.rest().chars().next().map_or(1, char::len_utf8),
        }
    }

    fn open_bracket(&mut self, owner: Option<usize>) {
        self.enter(owner, self.rest().starts_with('['), End::Bracket);
        self.at += 1;
    }

    fn start_line(&mut self) {
        self.line_start = self.at;
        let mut rest = skip_blanks(self.rest());
        // A printed plan starts its lines with `+` or `~`. Its `-` is read as a list's dash, which does no harm.
        rest = skip_blanks(rest.strip_prefix(['+', '~']).unwrap_or(rest));
        self.go_to(rest);
        let (indent, is_item) = (self.at - self.line_start, rest.starts_with("- "));
        if !rest.is_empty() && !rest.starts_with(['\n', '\r', '#', '%']) {
            let ends = |end: End| match end {
                End::Bracket => false,
                End::KeyIndent(key) if is_item => indent < key,
                End::Indent(outer) | End::KeyIndent(outer) => indent <= outer,
            };
            while self.open.pop_if(|(_, end)| ends(*end)).is_some() {}
        }
        if rest.starts_with("---") {
            self.open.clear();
            self.enter(None, false, End::Bracket);
        } else if is_item {
            self.go_to(skip_blanks(&rest[1..]));
            let first = self.rest().split([' ', '\n', '\r']).next().unwrap_or_default();
            // Inside braces, a dash is a printed plan's mark for a removed attribute. It must not start a list, or
            // the attribute would lose its siblings.
            if first.ends_with(':') || !self.is_in_brackets() {
                self.enter(None, true, End::Indent(indent));
                if !first.ends_with(':') && !first.starts_with(['"', '\'', '{', '[']) {
                    self.add(None, self.at, Style::Line);
                }
            }
        }
        // YAML may put a value on the line below its key.
        let is_below_key = matches!(self.open.last(), Some((_, End::KeyIndent(_)))) && !is_item;
        let first = self.rest().split([' ', '\n', '\r']).next().unwrap_or_default();
        let is_first_below = self.outline.entries.last().is_some_and(|it| it.value.style == Style::Nested);
        let has_key =
            || self.rest().lines().next().is_some_and(|line| line.contains(": ") || line.ends_with(':'));
        if is_below_key && is_first_below && first.starts_with(|c: char| c.is_alphanumeric()) && !has_key() {
            self.add(None, self.at, Style::Line);
        }
        self.first_word = self.at;
    }

    fn word(&mut self, previous: u8) {
        let (start, rest) = (self.at, self.rest());
        let (name, after) = rest.split_at(rest.bytes().take_while(|byte| is_name_byte(*byte)).count());
        self.go_to(after);
        let next = skip_blanks(after);
        let is_spaced = next.len() < after.len();
        let is_first = start == self.first_word;
        // A log line such as `aws_ssm_parameter.token: Creating...` is not an assignment.
        let is_address = name
            .split_once('.')
            .is_some_and(|(root, _)| root.contains('_') || matches!(root, "module" | "data"));
        match next.as_bytes() {
            [b'=', b'=', ..] => {}
            [b'=', b'>', ..] | [b':', b'=', ..] => self.value(name, &next[2..], Style::Word),
            [b'=', ..] if is_spaced && is_first => self.value(name, &next[1..], Style::Line),
            // In a shell, `NAME= command` gives the name no value.
            [b'=', b' ', ..] if !is_spaced && !is_first => {}
            [b'=', ..] => self.value(name, &next[1..], Style::Word),
            [b':'] | [b':', b' ' | b'\t' | b'\r' | b'\n', ..] if !is_address && previous != b':' => {
                self.value(name, &next[1..], if is_first { Style::Line } else { Style::InSentence });
            }
            [b'>', ..] if previous == b'<' && !is_spaced => {
                self.add(Some(name), self.at + 1, Style::Element);
            }
            [b',' | b']', ..]
                if self.is_in_brackets()
                    && self.outline.containers[self.container()].is_in_list
                    && b" [,".contains(&previous) =>
            {
                self.add(None, start, Style::InBrackets);
            }
            [b'\r' | b'\n', ..] if is_first && name.starts_with("--") => {
                // In a YAML list of arguments, a flag's value is the next item.
                let value = next.trim_start().strip_prefix("- ").filter(|it| !it.starts_with('-'));
                if let Some(value) = value {
                    self.value(name, value, Style::Word);
                }
            }
            [b'{', ..] if is_spaced && is_first => self.value(name, next, Style::Word),
            [first, ..]
                if is_spaced && name.starts_with('-') && name.len() > 4 && !b"-\r\n\\|".contains(first) =>
            {
                self.value(name, next, Style::Word);
            }
            _ => {}
        }
    }

    fn string(&mut self, previous: u8) {
        let start = self.at;
        let Some(inner) = quoted(self.rest()) else { return self.at += 1 };
        self.at += inner.len() + 2;
        let next = skip_blanks(self.rest());
        // A comma can separate a name from its value too, as in `define('DB_PASSWORD', '…')` and
        // `["--password", "…"]`.
        let is_argument = previous == b'(' || inner.starts_with("--") && !inner.contains(['=', ' ']);
        let value = match next.as_bytes() {
            [b'=', b'>', ..] => Some(&next[2..]),
            [b'=', b'=', ..] => None,
            [b':' | b'=', ..] => Some(&next[1..]),
            [b',', ..] if is_argument && skip_blanks(&next[1..]).starts_with(['"', '\'']) => Some(&next[1..]),
            _ => None,
        };
        let style = if start == self.first_word { Style::Line } else { Style::Word };
        match value.filter(|_| !inner.contains(['=', '\\', ' '])) {
            Some(value) => self.value(inner, value, style),
            None => _ = self.add(None, start, Style::Quoted),
        }
    }

    /// Adds the entry `name`, whose value starts in `rest`. `style` applies if the value has no quotes or brackets
    /// of its own.
    fn value(&mut self, name: &'a str, rest: &'a str, style: Style) {
        let column = self.first_word - self.line_start;
        let rest = skip_blanks(rest);
        let encoded = rest
            .strip_prefix("jsonencode(")
            .map(|it| it.trim_start_matches([' ', '\r', '\n', '~', '+', '-']));
        let rest = encoded.unwrap_or(rest);
        // Skip a YAML anchor such as `&name` before the value.
        let anchored = rest
            .strip_prefix('&')
            .filter(|_| style == Style::Line)
            .map(|it| it.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-'));
        let rest = anchored.filter(|it| it.starts_with(' ')).map_or(rest, skip_blanks);
        self.go_to(rest);
        match rest.as_bytes() {
            [b'{', b'{', ..] => {}
            [b'{' | b'[', ..] => {
                let owner = self.add(Some(name), self.at, Style::Nested);
                self.open_bracket(Some(owner));
            }
            [] | [b'\r' | b'\n' | b'#', ..] if style == Style::Line => {
                let owner = self.add(Some(name), self.at, Style::Nested);
                self.enter(Some(owner), false, End::KeyIndent(column));
            }
            [b'|' | b'>', b'-' | b'+' | b'\r' | b'\n' | b' ', ..] if style == Style::Line => {
                self.add(Some(name), self.at, Style::Block { indent: column });
            }
            [b'<', b'<', ..] => {
                self.add(Some(name), self.at, Style::Heredoc);
            }
            _ if quoted(rest).is_some() => {
                // A printed plan gives two values, as `"old" -> "new"`.
                let mut next = Some(rest);
                while let Some((rest, inner)) = next.and_then(|rest| Some((rest, quoted(rest)?))) {
                    self.go_to(rest);
                    self.add(Some(name), self.at, Style::Quoted);
                    self.at += inner.len() + 2;
                    next = skip_blanks(self.rest()).strip_prefix("->").map(skip_blanks);
                }
            }
            // Reading continues inside an unquoted value, since it may hold more entries.
            _ => {
                let is_flow = self.is_in_brackets() && style != Style::Line;
                self.add(Some(name), self.at, if is_flow { Style::InBrackets } else { style });
            }
        }
    }
}
