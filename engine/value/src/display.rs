use std::fmt::{self, Write};

use crate::{Value, View};

/// The value on one line, much as HCL would write it, with secret parts masked.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.view() {
            _ if self.is_sensitive() => f.write_str("(sensitive value)"),
            _ if self.is_ephemeral() => f.write_str("(ephemeral value)"),
            View::Null => f.write_str("null"),
            View::Unknown(_) => f.write_str("(known after apply)"),
            View::Bool(value) => write!(f, "{value}"),
            View::Number(number) => write!(f, "{number}"),
            View::String(text) => write!(f, "{}", Quoted(text)),
            View::List(elements) | View::Set(elements) | View::Tuple(elements) => {
                f.write_char('[')?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", if index == 0 { "" } else { ", " })?;
                }
                f.write_char(']')
            }
            View::Map(entries) | View::Object(entries) if entries.is_empty() => f.write_str("{}"),
            View::Map(entries) | View::Object(entries) => {
                for (index, (name, entry)) in entries.iter().enumerate() {
                    f.write_str(if index == 0 { "{ " } else { ", " })?;
                    if is_identifier(name) { f.write_str(name) } else { Quoted(name).fmt(f) }?;
                    write!(f, " = {entry}")?;
                }
                f.write_str(" }")
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: {}", self.ty())
    }
}

/// Text as a quoted HCL string.
#[derive(Debug, Clone, Copy)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let mut characters = self.0.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
                '$' | '%' if characters.peek() == Some(&'{') => write!(f, "{character}{character}")?,
                _ if character.is_control() || (character.is_whitespace() && character != ' ') => {
                    write!(f, "\\u{:04x}", character as u32)?
                }
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// Whether `name` can stand without quotes as an attribute name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-'))
}
