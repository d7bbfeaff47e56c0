//! A recursive-descent parser. It has no separate lexer, because tokens differ inside and outside templates.
//!
//! An error abandons the current argument or block header, and `recovery` then finds the next one.

mod body;
mod collection;
mod expression;
mod recovery;
mod scan;
mod template;
mod template_text;

use ecow::eco_format;

pub use scan::is_identifier;

use super::{Body, Expr, ExprKind, Traversal};
use crate::{Diagnostic, FileId, MAX_NESTING, Span};

/// Parses a whole file. Items with errors are left out or hold [`ExprKind::Invalid`].
pub fn parse_body(text: &str, file: FileId) -> (Body, Vec<Diagnostic>) {
    let mut parser = Parser::new(text, file, &|offset| offset);
    (parser.file_body(), parser.diagnostics)
}

/// Parses `text` as one expression, in which line breaks count as spaces.
pub fn parse_expression(text: &str, file: FileId) -> (Expr, Vec<Diagnostic>) {
    Parser::new(text, file, &|offset| offset).whole_expression()
}

/// Parses `text` as a template without quotes, as in a template file.
pub fn parse_template(text: &str, file: FileId) -> (Expr, Vec<Diagnostic>) {
    Parser::new(text, file, &|offset| offset).whole_template()
}

/// Parses a name with constant steps, such as `a.b["c"]`, from text that lies in no file.
pub fn parse_traversal(text: &str) -> Option<Traversal> {
    let (expr, errors) = parse_expression(text, FileId::NONE);
    expr.to_traversal().filter(|_| errors.is_empty())
}

/// [`parse_traversal`] for the content of a string. Each part gets `span`, that of the whole string.
pub fn parse_traversal_at(text: &str, span: Span) -> Option<Traversal> {
    let mut traversal = parse_traversal(text)?;
    traversal.root.span = span;
    traversal.steps.make_mut().iter_mut().for_each(|step| step.span = span);
    Some(traversal)
}

/// Says that parsing failed. The error is in `Parser::diagnostics`, unless it was muted as a consequence of an
/// earlier one.
struct Failed;

type Parsed<T> = Result<T, Failed>;

pub(crate) struct Parser<'a> {
    text: &'a str,
    file: FileId,
    /// Maps an offset in `text` to one in the file. They differ when `text` is the content of a JSON string.
    locate: &'a dyn Fn(usize) -> usize,
    position: usize,
    /// The end of the last token. `position` may be further on, past white space that a look-ahead skipped.
    token_end: usize,
    /// Whether line breaks count as spaces, as they do in brackets and parentheses.
    multiline: bool,
    depth: usize,
    /// The depth of the deepest node under the current one. A chain such as `a + b + c` deepens the tree without
    /// recursion, so `depth` alone does not bound it.
    deepest: usize,
    /// True from an error until the next item parses. Errors are muted meanwhile, since they usually follow from
    /// the first.
    recovering: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, file: FileId, locate: &'a dyn Fn(usize) -> usize) -> Self {
        Self {
            text,
            file,
            locate,
            position: 0,
            token_end: 0,
            multiline: false,
            depth: 0,
            deepest: 0,
            recovering: false,
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn whole_expression(mut self) -> (Expr, Vec<Diagnostic>) {
        self.multiline = true;
        let parsed = self.expression().and_then(|expr| match self.peek() {
            None => Ok(expr),
            Some(_) => self.expected("Extra text after the expression", "the end of the expression"),
        });
        self.finish(parsed)
    }

    pub(crate) fn whole_template(mut self) -> (Expr, Vec<Diagnostic>) {
        let parsed = self.template(0, template_text::Delimiter::None);
        self.finish(parsed)
    }

    fn finish(self, parsed: Parsed<Expr>) -> (Expr, Vec<Diagnostic>) {
        let invalid = Expr { kind: ExprKind::Invalid, span: self.span(0, self.text.len()) };
        (parsed.unwrap_or(invalid), self.diagnostics)
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, (self.locate)(start), (self.locate)(end))
    }

    fn span_from(&self, start: usize) -> Span {
        self.span(start, self.token_end.max(start))
    }

    fn node(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.recovering, true) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Parsed<T> {
        self.report(diagnostic);
        Err(Failed)
    }

    fn expected<T>(&mut self, summary: &str, wanted: &str) -> Parsed<T> {
        let error = self.unexpected(summary, wanted);
        self.fail(error)
    }

    fn with_multiline<T>(&mut self, multiline: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.multiline, multiline);
        let result = parse(self);
        self.multiline = outer;
        result
    }

    /// Runs `parse` one level deeper, for a child of the current node.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        let result = self.deepen().and_then(|()| parse(self));
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        result
    }

    /// Records that the node parsed so far becomes the child of a new node, and fails if the tree gets too deep.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest <= MAX_NESTING {
            return Ok(());
        }
        let detail =
            eco_format!("Blocks, brackets and chained operators may go at most {MAX_NESTING} levels deep.");
        let error =
            Diagnostic::error("Nested too deeply", detail).at(self.span(self.position, self.position));
        self.fail(error.with_hint("Move some of the expression into local values."))
    }
}
