//! Reads white space, comments, words and punctuation.

use ecow::eco_format;

use super::Parser;
use crate::Diagnostic;
use crate::hcl::Name;

/// Whether `text` is one bare word: a letter or `_`, then letters, digits, `_` and `-`.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

pub(super) fn identifier_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return 0;
    }
    let ascii =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')).count();
    let rest = &text[ascii..];
    ascii + rest.find(|next| next != '-' && !unicode_ident::is_xid_continue(next)).unwrap_or(rest.len())
}

impl<'a> Parser<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub(super) fn byte_at(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.position + ahead).copied()
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.position += length;
        self.token_end = self.position;
    }

    /// Skips white space and comments, and returns the first byte of the next token.
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte_at(0)? {
                b' ' | b'\t' | b'\r' => self.position += 1,
                b'\n' if self.multiline => self.position += 1,
                b'#' => self.skip_line(),
                b'/' if self.byte_at(1) == Some(b'/') => self.skip_line(),
                b'/' if self.byte_at(1) == Some(b'*') => self.skip_block_comment(),
                byte => return Some(byte),
            }
        }
    }

    pub(super) fn peek_past_lines(&mut self) -> Option<u8> {
        self.with_multiline(true, Self::peek)
    }

    /// Skips white space and comments, and returns the offset of the next token.
    pub(super) fn start(&mut self) -> usize {
        self.peek();
        self.position
    }

    /// Moves to the end of the line, and stops before the line break.
    pub(super) fn skip_line(&mut self) {
        self.position += self.rest().find('\n').unwrap_or(self.rest().len());
    }

    fn skip_block_comment(&mut self) {
        if let Some(length) = self.rest()[2..].find("*/") {
            self.position += length + 4;
            return;
        }
        let error = Diagnostic::error("Unclosed comment", "This comment has no \"*/\" to end it.");
        self.report(error.at(self.span(self.position, self.position + 2)));
        self.position = self.text.len();
    }

    pub(super) fn at(&mut self, symbol: &str) -> bool {
        self.peek().is_some() && self.rest().starts_with(symbol)
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    /// Consumes `=`, unless it is the start of `==` or `=>`.
    pub(super) fn eat_assignment(&mut self) -> bool {
        self.at("=") && !matches!(self.byte_at(1), Some(b'=' | b'>')) && self.eat("=")
    }

    /// The next word, or an empty string if the next token is not a word.
    pub(super) fn peek_word(&mut self) -> &'a str {
        self.peek();
        &self.rest()[..identifier_length(self.rest())]
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek_word() == keyword && self.eat(keyword)
    }

    pub(super) fn word(&mut self) -> Option<Name> {
        let word = Some(self.peek_word()).filter(|word| !word.is_empty())?;
        let start = self.position;
        self.advance(word.len());
        Some(Name { text: word.into(), span: self.span_from(start) })
    }

    /// Consumes everything that looks like a number, extra dots included, so that `1.2.3` gets one clear error.
    pub(super) fn number_text(&mut self) -> &'a str {
        let (mut length, mut scanned) = (0, 0);
        loop {
            match self.rest().as_bytes()[scanned..] {
                [b'.', ..] => scanned += 1,
                [b'0'..=b'9', ..] => (length, scanned) = (scanned + 1, scanned + 1),
                [b'e' | b'E', b'0'..=b'9', ..] => scanned += 1,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => scanned += 2,
                _ => break,
            }
        }
        let text = &self.rest()[..length];
        self.advance(length);
        text
    }

    /// Builds the error "Expected `wanted`, but found …" at the next token. It never quotes a word, a number or a
    /// string, since that may be part of a secret.
    pub(super) fn unexpected(&mut self, summary: &str, wanted: &str) -> Diagnostic {
        let word = self.peek_word();
        let found = |words: &str, length: usize, hint: Option<&str>| {
            let error = Diagnostic::error(summary, eco_format!("Expected {wanted}, but found {words}."));
            Diagnostic {
                hint: hint.map(Into::into),
                ..error.at(self.span(self.position, self.position + length))
            }
        };
        let Some(next) = self.rest().chars().next() else { return found("the end of the text", 0, None) };
        let hint = match next {
            '\n' => return found("the end of the line", 0, None),
            '"' => return found("a string", 1, None),
            '0'..='9' => return found("a number", 1, None),
            _ if !word.is_empty() => return found("a name", word.len(), None),
            '\'' | '`' => Some("Strings are written in double quotes."),
            '“' | '”' | '‘' | '’' => Some("This is a typographic quote. Replace it with a plain \"."),
            ';' => Some("Arguments are separated by line breaks, and items of a list by commas."),
            '&' | '|' => {
                Some("The logical operators are && and ||, and they cannot start a line outside parentheses.")
            }
            '$' => Some("${…} belongs inside a quoted string. Outside one, write the expression by itself."),
            '?' | ':' => Some("An expression that goes on over several lines needs parentheses around it."),
            _ if next.is_whitespace()
                || next.is_control()
                || matches!(next, '\u{200b}'..='\u{200f}' | '\u{feff}') =>
            {
                let words = eco_format!("the invisible character U+{:04X}", u32::from(next));
                return found(&words, next.len_utf8(), Some("Delete it, or replace it with a plain space."));
            }
            _ => None,
        };
        found(&eco_format!("\"{next}\""), next.len_utf8(), hint)
    }
}
