//! `yamlencode`, whose exact text matters because it ends up in attributes that are compared.

use planscope_value::{Type, Value, View};

use super::arguments::{Args, Outcome, check_length};
use super::cost::Cost;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, function};

pub(super) const FUNCTIONS: &[Function] =
    &[function("yamlencode", &[Any.named("value").or_null().or_untyped()], Str, yamlencode)
        .costing(Cost::Scans)
        .nullable()];

/// A quoted string is folded at the first space after this column.
const WIDTH: usize = 80;

/// A longer key is written in the explicit form, after a `?`.
const MAX_SIMPLE_KEY: usize = 128;

fn yamlencode(args: &Args) -> Outcome {
    if !args.are_wholly_known() {
        return Ok(args.unknown(Type::String));
    }
    check_length(args[0].weight() as usize / 4)?;
    let mut writer = Writer::default();
    writer.node(&args[0], 0, LinePrefix::Root);
    writer.start_line(0);
    if matches!(args[0].view(), View::Null | View::Bool(_) | View::Number(_)) {
        writer.push("...\n");
    }
    Ok(writer.text.into())
}

/// What precedes a node on its line.
#[derive(Clone, Copy, PartialEq)]
enum LinePrefix {
    Root,
    /// `- `, `? ` or `: `, after which a collection starts on the same line.
    Indicator,
    /// `key:`
    Key,
}

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
}

impl Writer {
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last)) => last.chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.push("\n");
        }
        self.push(&" ".repeat(indent));
    }

    /// Writes a value. `parent` is the indentation of the collection that holds it.
    fn node(&mut self, value: &Value, parent: usize, prefix: LinePrefix) {
        let is_block = value.size().is_some_and(|size| size > 0);
        if prefix == LinePrefix::Indicator || (prefix == LinePrefix::Key && !is_block) {
            self.push(" ");
        }
        match value.view() {
            _ if is_block => self.collection(value, parent, prefix),
            View::String(text) if text.contains('\n') && suits_a_block(text) => {
                self.literal(text, parent + 2)
            }
            View::String(text) => self.quoted(text, Some(parent + 2)),

            _ => self.push(&value.to_string()),
        }
    }

    fn collection(&mut self, value: &Value, parent: usize, prefix: LinePrefix) {
        let is_flush =
            prefix == LinePrefix::Root || (prefix == LinePrefix::Key && value.as_elements().is_some());
        let indent = if is_flush { parent } else { parent + 2 };
        for (index, (step, part)) in value.children().enumerate() {
            if index > 0 || prefix == LinePrefix::Key {
                self.start_line(indent);
            }
            match step.name() {
                Some(key) if key.len() <= MAX_SIMPLE_KEY && !key.contains(is_break) => {
                    self.quoted(key, None);
                    self.push(":");
                    self.node(part, indent, LinePrefix::Key);
                }
                Some(key) => {
                    self.indicated("?", &key.clone().into(), indent);
                    self.start_line(indent);
                    self.indicated(":", part, indent);
                }
                None => self.indicated("-", part, indent),
            }
        }
    }

    fn indicated(&mut self, indicator: &str, value: &Value, indent: usize) {
        self.push(indicator);
        self.node(value, indent, LinePrefix::Indicator);
    }

    fn literal(&mut self, text: &str, indent: usize) {
        let indentation = if text.starts_with(|c| c == ' ' || is_break(c)) { "2" } else { "" };
        let chomping = match text.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        };
        self.push(&format!("|{indentation}{chomping}\n"));
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.push(&" ".repeat(indent));
            }
            self.push(line);
        }
    }

    /// Writes a double-quoted string. If `indent` is given, a long string is folded, and its later lines start at
    /// that column.
    fn quoted(&mut self, text: &str, indent: Option<usize>) {
        self.push("\"");
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            let may_fold = character == ' '
                && self.column > WIDTH
                && !before.ends_with(' ')
                && at > 0
                && !after.is_empty();
            match indent.filter(|_| may_fold) {
                Some(indent) => {
                    self.start_line(indent);
                    self.push(if after.starts_with(' ') { "\\" } else { "" });
                }
                None => self.push(&escaped(character)),
            }
        }
        self.push("\"");
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

/// Whether the text can be written as a `|` block, which has no escapes and cannot show a space at the end of a
/// line.
fn suits_a_block(text: &str) -> bool {
    text.chars().all(is_printable) && !text.split(is_break).any(|line| line.ends_with(' '))
}

fn escaped(character: char) -> String {
    const NAMED: &str = "\0\u{7}\u{8}\t\n\u{b}\u{c}\r\u{1b}\"\\\u{85}\u{2028}\u{2029}";
    let name = NAMED.chars().zip("0abtnvfre\"\\NLP".chars()).find(|&(named, _)| named == character);
    match (name, character as u32) {
        (Some((_, name)), _) => format!("\\{name}"),
        _ if is_printable(character) => character.into(),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
