use std::fmt;

use itertools::Itertools;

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
                write!(f, "[{}]", elements.iter().format(", "))
            }
            View::Map(entries) | View::Object(entries) if entries.is_empty() => f.write_str("{}"),
            View::Map(entries) | View::Object(entries) => {
                let entries =
                    entries.iter().format_with(", ", |(name, entry), write| match is_identifier(name) {
                        true => write(&format_args!("{name} = {entry}")),
                        false => write(&format_args!("{} = {entry}", Quoted(name))),
                    });
                write!(f, "{{ {entries} }}")
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: {}", self.ty())
    }
}
