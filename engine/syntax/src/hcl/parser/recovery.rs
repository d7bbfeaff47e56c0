//! Finds the next argument or block after an error. The error may be in the brackets, so indentation is used too.

use ecow::EcoVec;

use super::Parser;
use super::scan::identifier_length;
use crate::Span;
use crate::hcl::{Block, Body};

impl Parser<'_> {
    /// Skips the item that begins at `start`, going at least as far as the error.
    pub(super) fn skip_item(&mut self, start: usize) {
        let error = std::mem::replace(&mut self.position, start);
        let error_line = self.text[start..error].rfind('\n').map_or(start, |offset| start + offset);
        let indent = self.indent_at(start);
        let mut open = 0_usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'\n' => {
                    let past_error = self.position >= error_line;
                    let Some(next) = self.peek_past_lines() else { return };
                    let next_indent = self.indent_at(self.position);
                    let starts_item = open == 0 || !matches!(next, b')' | b']' | b'}');
                    if past_error && (next_indent < indent || (next_indent == indent && starts_item)) {
                        return;
                    }
                    // Lines that are indented further belong to the item even if its brace is missing.
                    open = open.max(usize::from(next_indent > indent));
                }
                b'}' if open == 0 && self.position >= error && self.position > start => return,
                b'"' => self.skip_string(),
                b'<' if self.rest().starts_with("<<") => self.skip_heredoc(),
                _ => {
                    open += usize::from(matches!(byte, b'(' | b'[' | b'{'));
                    open = open.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
                    self.advance(self.rest().chars().next().map_or(1, char::len_utf8));
                }
            }
        }
    }

    fn skip_string(&mut self) {
        let mut escaped = true;
        let end = self.rest().find(|next| {
            let ends = next == '\n' || (next == '"' && !escaped);
            escaped = next == '\\' && !escaped;
            ends
        });
        self.advance(end.unwrap_or(self.rest().len()));
        self.advance(usize::from(self.byte_at(0) == Some(b'"')));
    }

    fn skip_heredoc(&mut self) {
        self.advance(if self.rest().starts_with("<<-") { 3 } else { 2 });
        let marker = &self.rest()[..identifier_length(self.rest())];
        self.advance(marker.len());
        if marker.is_empty() || !self.rest().starts_with(['\r', '\n']) {
            return;
        }
        let lines = self.rest().split_inclusive('\n').take_while(|line| line.trim() != marker);
        self.advance(lines.map(str::len).sum());
        self.skip_line();
    }

    /// The number of spaces and tabs directly before `offset`.
    fn indent_at(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// An unclosed block swallows the blocks after it. This takes them out of its `body` again, from the first one
    /// that is indented no further than the block's own `kind`.
    pub(super) fn take_outdented_blocks(&self, body: &mut Body, kind: Span) -> EcoVec<Block> {
        let indent = self.indent_at(kind.start as usize);
        let inside =
            body.blocks.iter().take_while(|block| self.indent_at(block.span.start as usize) > indent).count();
        let outside = body.blocks[inside..].into();
        body.blocks.truncate(inside);
        outside
    }
}
