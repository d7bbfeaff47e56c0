//! Parses quoted strings, heredocs and template files.
//!
//! A template is first read as a flat list of pieces, because strip markers and indentation apply across nested
//! directives.

use ecow::{EcoString, EcoVec, eco_format};

use super::scan::identifier_length;
use super::template_text::Delimiter;
use super::{Parsed, Parser};
use crate::hcl::{Expr, ExprKind, Name, TemplatePart};
use crate::{Diagnostic, MAX_NESTING, Span};

const INVALID_DIRECTIVE: &str = "Invalid template directive";

enum Piece {
    Literal(EcoString),
    Interpolation(Expr),
    If(Expr, Span),
    For(Box<(Option<Name>, Name, Expr)>, Span),
    /// `else`, `endif` or `endfor`.
    End(Name),
}

type Pieces = std::vec::IntoIter<Piece>;

impl Parser<'_> {
    pub(super) fn quoted(&mut self) -> Parsed<Expr> {
        let start = self.position;
        self.advance(1);
        // Most strings are plain text, and need no list of pieces.
        let special = self.rest().bytes().position(|byte| b"\"\\$%\r\n".contains(&byte));
        if let Some(length) = special.filter(|&length| self.byte_at(length) == Some(b'"')) {
            let text = self.rest()[..length].into();
            self.advance(length + 1);
            return Ok(self.node(start, ExprKind::String(text)));
        }
        self.template(start, Delimiter::Quote)
    }

    pub(super) fn heredoc(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let flush = self.byte_at(2) == Some(b'-');
        self.advance(2 + usize::from(flush));
        let marker = &self.rest()[..identifier_length(self.rest())];
        self.advance(marker.len());
        let line_break = ["\n", "\r\n"].into_iter().find(|end| self.rest().starts_with(end));
        let Some(line_break) = line_break.filter(|_| !marker.is_empty()) else {
            let detail = "A heredoc starts with <<WORD or <<-WORD, with nothing after it on the line, not even a space.";
            return self.fail(Diagnostic::error("Invalid heredoc", detail).at(self.span_from(start)));
        };
        self.advance(line_break.len());
        self.template(start, Delimiter::Heredoc { marker, flush })
    }

    pub(super) fn template(&mut self, start: usize, delimiter: Delimiter) -> Parsed<Expr> {
        let depth = self.depth;
        let pieces = self.with_multiline(true, |parser| parser.pieces(start, delimiter));
        self.depth = depth;
        let mut pieces = pieces?;
        if let Delimiter::Heredoc { flush: true, .. } = delimiter {
            dedent(&mut pieces);
        }
        let alone = pieces.len() == 1;
        let (parts, end) = self.parts(&mut pieces.into_iter())?;
        if let Some(end) = end {
            return self.misplaced(&end);
        }
        let kind = match parts.as_slice() {
            [] => ExprKind::String(EcoString::new()),
            [TemplatePart::Literal(text)] => ExprKind::String(text.clone()),
            [TemplatePart::Interpolation(expr)] if alone => ExprKind::Interpolation(expr.clone().into()),
            _ => ExprKind::Template(parts),
        };
        Ok(self.node(start, kind))
    }

    fn pieces(&mut self, start: usize, delimiter: Delimiter) -> Parsed<Vec<Piece>> {
        let mut pieces = Vec::new();
        let mut strip_next = false;
        let outside = self.depth;
        while !self.template_end(start, delimiter)? {
            if !matches!(self.rest().as_bytes(), [b'$' | b'%', b'{', ..]) {
                let text = self.literal(delimiter == Delimiter::Quote)?;
                let strip = std::mem::take(&mut strip_next);
                pieces.push(Piece::Literal(if strip { text.trim_start().into() } else { text }));
                continue;
            }
            if let (Some(b'~'), Some(Piece::Literal(text))) = (self.byte_at(2), pieces.last_mut()) {
                *text = text.trim_end().into();
            }
            let piece;
            (piece, strip_next) = self.sequence()?;
            // The body of a directive lies deeper in the tree, although it is read here without recursion.
            match &piece {
                Piece::If(..) | Piece::For(..) => self.depth = (self.depth + 1).min(MAX_NESTING),
                Piece::End(end) if end.text != "else" => {
                    self.depth = self.depth.saturating_sub(1).max(outside)
                }
                _ => {}
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// Parses `${…}` or `%{…}`. The flag is true if it ends in the strip marker `~`.
    fn sequence(&mut self) -> Parsed<(Piece, bool)> {
        let open = self.position;
        let interpolation = self.byte_at(0) == Some(b'$');
        self.advance(if self.byte_at(2) == Some(b'~') { 3 } else { 2 });
        let piece =
            if interpolation { Piece::Interpolation(self.expression()?) } else { self.directive(open)? };
        if self.eat("~}") {
            return Ok((piece, true));
        }
        if self.at(":") {
            let error = self.unexpected("Unclosed interpolation", "\"}\"");
            return self.fail(error.with_hint("If this ${ is meant for another language, write it as $${."));
        }
        let summary = if interpolation { "Unclosed interpolation" } else { INVALID_DIRECTIVE };
        self.close(open, "}", summary, "\"}\"")?;
        Ok((piece, false))
    }

    fn directive(&mut self, open: usize) -> Parsed<Piece> {
        if self.eat_keyword("if") {
            return Ok(Piece::If(self.expression()?, self.span_from(open)));
        }
        if self.eat_keyword("for") {
            return Ok(Piece::For(Box::new(self.for_header()?), self.span_from(open)));
        }
        let ends = matches!(self.peek_word(), "else" | "endif" | "endfor");
        if let Some(word) = ends.then(|| self.word()).flatten() {
            return Ok(Piece::End(word));
        }
        let error = self.unexpected(INVALID_DIRECTIVE, "if, else, endif, for or endfor");
        self.fail(error.with_hint("For a literal %{, write %%{."))
    }

    /// Nests the pieces up to the next `else`, `endif` or `endfor` of this level, and returns that keyword too.
    fn parts(&mut self, pieces: &mut Pieces) -> Parsed<(EcoVec<TemplatePart>, Option<Name>)> {
        let mut parts = EcoVec::new();
        while let Some(piece) = pieces.next() {
            let part = match piece {
                Piece::Literal(text) => {
                    if let Some(TemplatePart::Literal(previous)) = parts.make_mut().last_mut() {
                        previous.push_str(&text);
                        continue;
                    }
                    TemplatePart::Literal(text)
                }
                Piece::Interpolation(expr) => TemplatePart::Interpolation(expr),
                Piece::If(condition, span) => self.if_directive(pieces, condition, span)?,
                Piece::For(header, span) => {
                    let (key, value, collection) = *header;
                    let (body, end) = self.parts(pieces)?;
                    self.expect_end(end, "endfor", span)?;
                    TemplatePart::For { key, value, collection, body }
                }
                Piece::End(end) => return Ok((parts, Some(end))),
            };
            parts.push(part);
        }
        Ok((parts, None))
    }

    fn if_directive(&mut self, pieces: &mut Pieces, condition: Expr, span: Span) -> Parsed<TemplatePart> {
        let (then, end) = self.parts(pieces)?;
        let (otherwise, end) = match end {
            Some(end) if end.text == "else" => self.parts(pieces)?,
            end => (EcoVec::new(), end),
        };
        self.expect_end(end, "endif", span)?;
        Ok(TemplatePart::If { condition, then, otherwise })
    }

    fn expect_end(&mut self, end: Option<Name>, wanted: &str, opening: Span) -> Parsed<()> {
        match end {
            Some(end) if end.text == wanted => Ok(()),
            Some(end) => self.misplaced(&end),
            None => {
                let detail = eco_format!("This directive has no %{{{wanted}}}.");
                self.fail(Diagnostic::error(INVALID_DIRECTIVE, detail).at(opening))
            }
        }
    }

    fn misplaced<T>(&mut self, end: &Name) -> Parsed<T> {
        let detail = eco_format!("This %{{{}}} does not match the directive that is open.", end.text);
        self.fail(Diagnostic::error(INVALID_DIRECTIVE, detail).at(end.span))
    }
}

/// Removes the indentation that all lines of a `<<-` heredoc share. Blank lines stay as they are.
fn dedent(pieces: &mut [Piece]) {
    let mut shared = usize::MAX;
    let mut lines = Vec::new();
    let mut starts_line = true;
    for piece in pieces {
        let Piece::Literal(text) = piece else {
            if std::mem::take(&mut starts_line) {
                return;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        if std::mem::replace(&mut starts_line, ends_line) && !(ends_line && text.trim_start().is_empty()) {
            shared = shared.min(text.chars().take_while(|next| next.is_whitespace()).count());
            lines.push(text);
        }
    }
    for line in lines {
        let indent: usize = line.chars().take(shared).map(char::len_utf8).sum();
        *line = line[indent..].into();
    }
}
