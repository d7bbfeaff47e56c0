use std::fmt::{self, Write};

use ecow::{EcoString, EcoVec};

use crate::Span;

/// An identifier or a block's label. The text has no quotes; the span includes them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: EcoString,
    pub span: Span,
}

/// A name and the constant steps after it, such as `a.b[0].c`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Traversal {
    pub root: Name,
    pub steps: EcoVec<TraversalStep>,
}

impl Traversal {
    pub fn span(&self) -> Span {
        self.span_of(self.steps.len())
    }

    /// The span of the root and the first `steps` steps.
    pub fn span_of(&self, steps: usize) -> Span {
        self.steps.iter().take(steps).next_back().map_or(self.root.span, |last| self.root.span.to(last.span))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TraversalStep {
    pub kind: StepKind,
    /// Includes the dot or the brackets.
    pub span: Span,
}

impl TraversalStep {
    /// The name, if this step is `.name`.
    pub fn attribute(&self) -> Option<&EcoString> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            StepKind::Number(_) | StepKind::String(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum StepKind {
    /// `.name`
    Attribute(EcoString),
    /// `[0]` or the legacy `.0`, with the text of the number.
    Number(EcoString),
    /// `["key"]`
    String(EcoString),
}

impl fmt::Display for Traversal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.root.text)?;
        self.steps.iter().try_for_each(|step| step.fmt(f))
    }
}

impl fmt::Display for TraversalStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            StepKind::Attribute(name) => write!(f, ".{name}"),
            StepKind::Number(number) => write!(f, "[{number}]"),
            StepKind::String(key) => write!(f, "[{}]", Quoted(key)),
        }
    }
}

/// Displays text as a quoted HCL string, escaped so that it reads back as the same text.
#[derive(Debug, Clone, Copy)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'{')) {
            return f.write_str(self.0).and_then(|()| f.write_char('"'));
        }
        let mut characters = self.0.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                '"' | '\\' => write!(f, "\\{character}")?,
                '$' | '%' if characters.peek() == Some(&'{') => write!(f, "{character}{character}")?,
                _ if character.is_control() || (character.is_whitespace() && character != ' ') => {
                    write!(f, "\\u{:04x}", u32::from(character))?;
                }
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
