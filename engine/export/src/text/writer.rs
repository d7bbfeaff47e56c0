use planscope_plan::DiffAction;

use crate::printable::{is_plain, printable};

/// Whether text carries ANSI colour codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Color {
    Plain,
    Ansi,
}

#[derive(Debug, Clone, Copy)]
pub struct TextOptions {
    pub color: Color,
    /// Whether to list every assumption and made-up value, and not only those that a change rests on.
    pub is_verbose: bool,
}

/// Each discriminant is the parameter of the style's ANSI code.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Magenta = 35,
    Cyan = 36,
}

/// Builds text for a terminal. Everything written through it has its control characters escaped.
pub(super) struct TextWriter {
    text: String,
    color: Color,
    pub(super) is_verbose: bool,
}

impl TextWriter {
    pub(super) fn new(TextOptions { color, is_verbose }: TextOptions) -> Self {
        Self { text: String::new(), color, is_verbose }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// Adds to the current line. A line feed in `text` is escaped, so that no name can pose as a change.
    pub(super) fn put(&mut self, text: &str) -> &mut Self {
        if is_plain(text) {
            self.text.push_str(text);
            return self;
        }
        for (index, piece) in text.split('\n').enumerate() {
            self.text.push_str(if index == 0 { "" } else { "\\n" });
            self.text.push_str(&printable(piece));
        }
        self
    }

    pub(super) fn style(&mut self, style: Style, text: &str) -> &mut Self {
        if self.color == Color::Plain {
            return self.put(text);
        }
        self.text.push_str(&format!("\x1b[{}m", style as u8));
        self.put(text).text.push_str("\x1b[0m");
        self
    }

    pub(super) fn spaces(&mut self, count: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', count));
        self
    }

    /// Starts a line whose text begins at `column`, with the action's sign in the margin before it.
    pub(super) fn sign(&mut self, column: usize, action: DiffAction) -> &mut Self {
        self.spaces(column - 2);
        match action {
            DiffAction::Created => self.style(Style::Green, "+"),
            DiffAction::Removed => self.style(Style::Red, "-"),
            DiffAction::Updated => self.style(Style::Yellow, "~"),
            DiffAction::Unchanged => self.spaces(1),
        }
        .spaces(1)
    }

    pub(super) fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    pub(super) fn line(&mut self, text: &str) -> &mut Self {
        self.put(text).end()
    }

    /// Adds an empty line, unless the text is empty or already ends with one.
    pub(super) fn gap(&mut self) -> &mut Self {
        if self.text.is_empty() || self.text.ends_with("\n\n") { self } else { self.end() }
    }
}
