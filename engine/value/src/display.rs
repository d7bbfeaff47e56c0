use std::fmt::{self, Write};

use crate::{Quoted, Value, View, is_identifier};

/// Prints the value on one line, much as HCL would write it, with secret parts masked.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.view() {
            _ if self.is_sensitive() => f.write_str("(sensitive value)"),
            _ if self.is_ephemeral() => f.write_str("(ephemeral value)"),
            _ if self.marks().concealed => f.write_str("(sensitive value)"),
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
