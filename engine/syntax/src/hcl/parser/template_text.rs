//! Reads the literal text of templates: where it ends, and its escapes.

use ecow::EcoString;

use super::{Parsed, Parser};
use crate::Diagnostic;

/// What ends a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter<'a> {
    Quote,
    Heredoc {
        marker: &'a str,
        flush: bool,
    },
    /// The end of the text.
    None,
}

impl Parser<'_> {
    /// Consumes the template's closing delimiter if it comes next, and returns whether it did.
    pub(super) fn template_end(&mut self, start: usize, delimiter: Delimiter) -> Parsed<bool> {
        let error = match (delimiter, self.byte_at(0)) {
            (Delimiter::None, next) => return Ok(next.is_none()),
            (Delimiter::Quote, Some(b'"')) => {
                self.advance(1);
                return Ok(true);
            }
            (Delimiter::Quote, None | Some(b'\n' | b'\r')) => {
                Diagnostic::error("Unclosed string", "This string has no closing quote on its line.")
                    .at(self.span(start, self.position))
                    .with_hint("Add the quote. For text of several lines, use \\n or a <<-EOT heredoc.")
            }
            (Delimiter::Quote, Some(_)) => return Ok(false),
            (Delimiter::Heredoc { marker, .. }, None) => Diagnostic::error(
                "Unclosed heredoc",
                format!("No line with only {marker} on it ends this text."),
            )
            .at(self.span(start, self.text.len())),
            (Delimiter::Heredoc { marker, .. }, Some(_)) => return Ok(self.eat_marker_line(marker)),
        };
        self.fail(error)
    }

    fn eat_marker_line(&mut self, marker: &str) -> bool {
        if !self.text[..self.position].ends_with('\n') {
            return false;
        }
        let line = self.rest().lines().next().unwrap_or_default();
        let found = line.trim() == marker;
        if found {
            self.advance(line.len());
        }
        found
    }

    /// Reads text up to the next `${`, `%{`, closing quote or line end. Outside quotes each line is a piece of its
    /// own, because a strip marker affects only the line that touches it.
    pub(super) fn literal(&mut self, quoted: bool) -> Parsed<EcoString> {
        let mut text = EcoString::new();
        loop {
            let special = |byte| {
                matches!(byte, b'$' | b'%' | b'\n') || (quoted && matches!(byte, b'"' | b'\\' | b'\r'))
            };
            let plain = self.rest().bytes().position(special).unwrap_or(self.rest().len());
            text.push_str(&self.rest()[..plain]);
            self.advance(plain);
            let (kept, taken) = match self.rest().as_bytes() {
                [b'$', b'$', b'{', ..] => ("${", 3),
                [b'%', b'%', b'{', ..] => ("%{", 3),
                [b'$' | b'%', b'{', ..] => return Ok(text),
                [b'$' | b'%', ..] => (&self.rest()[..1], 1),
                [b'\\', ..] => {
                    text.push(self.escape()?);
                    continue;
                }
                [b'\n', ..] if !quoted => {
                    text.push('\n');
                    self.advance(1);
                    return Ok(text);
                }
                _ => return Ok(text),
            };
            text.push_str(kept);
            self.advance(taken);
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let code_point = |digits: usize| {
            let hex = self
                .rest()
                .get(2..2 + digits)
                .filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, 2 + digits))
        };
        let escape = match self.byte_at(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(byte @ (b'"' | b'\\')) => Some((char::from(byte), 2)),
            Some(b'u') => code_point(4),
            Some(b'U') => code_point(8),
            _ => None,
        };
        let Some((character, length)) = escape else {
            let detail = r#"The escapes are \n, \r, \t, \", \\, \uXXXX and \UXXXXXXXX."#;
            let error =
                Diagnostic::error("Invalid escape", detail).at(self.span(self.position, self.position + 1));
            return self.fail(error.with_hint(r"Write \\ for a backslash, and $${ for a literal ${."));
        };
        self.advance(length);
        Ok(character)
    }
}
