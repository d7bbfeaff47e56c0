//! Parses arguments and blocks.

use ecow::{EcoVec, eco_format};

use super::{Failed, Parsed, Parser};
use crate::hcl::{Attribute, Block, Body, Expr, ExprKind, Name};
use crate::{Diagnostic, MAX_NESTING, Span};

impl Parser<'_> {
    pub(super) fn file_body(&mut self) -> Body {
        // Files arrive without a byte-order mark, but `decode_tfvars(file(…))` keeps one.
        if self.text.starts_with('\u{feff}') {
            self.advance('\u{feff}'.len_utf8());
        }
        let mut body = Body::empty(self.span(0, self.text.len()));
        loop {
            self.items(&mut body);
            if self.peek().is_none() {
                self.drop_repeated_attributes(&mut body);
                return body;
            }
            let error = Diagnostic::error("Unmatched closing brace", "No block is open here.");
            self.report(error.at(self.span(self.position, self.position + 1)));
            self.advance(1);
        }
    }

    /// Parses arguments and blocks up to a closing brace or the end of the file.
    fn items(&mut self, body: &mut Body) {
        while !matches!(self.peek_past_lines(), None | Some(b'}')) {
            let start = self.position;
            if self.item(body).is_err() {
                self.skip_item(start);
            } else if self.position < self.text.len() {
                self.recovering = false;
            }
        }
    }

    fn item(&mut self, body: &mut Body) -> Parsed<()> {
        let Some(name) = self.word() else { return self.not_an_item() };
        if self.eat_assignment() {
            self.attribute(name, body)?;
            return self.end_of_line("Missing line break after the argument");
        }
        self.block(name, body)?;
        self.end_of_line("Missing line break after the block")
    }

    fn not_an_item<T>(&mut self) -> Parsed<T> {
        let error = self.unexpected("Argument or block expected", "the name of an argument or a block");
        let hint = match self.peek() {
            Some(b'"') => "The name of an argument is written without quotes.",
            Some(b'{') => "If this is JSON, the file's name must end in .json.",
            Some(b'`') => "Remove the Markdown fence around the code.",
            _ => return self.fail(error),
        };
        self.fail(error.with_hint(hint))
    }

    fn end_of_line(&mut self, summary: &str) -> Parsed<()> {
        let hint = match self.peek() {
            None | Some(b'\n') => return Ok(()),
            Some(b',') => Some("Arguments are separated by line breaks, not commas."),
            Some(b'}') => Some("The closing brace goes on a line of its own."),
            Some(_) => None,
        };
        let error = self.unexpected(summary, "the end of the line");
        self.fail(Diagnostic { hint: hint.map(Into::into).or(error.hint.clone()), ..error })
    }

    /// Parses an argument's value. If that fails the argument is still kept, so that nothing reports it as missing.
    fn attribute(&mut self, name: Name, body: &mut Body) -> Parsed<()> {
        let start = self.start();
        let (expr, result) = match self.expression() {
            Ok(expr) => (expr, Ok(())),
            Err(Failed) => (self.node(start, ExprKind::Invalid), Err(Failed)),
        };
        body.attributes.push(Attribute { span: name.span.to(expr.span), name, expr });
        result
    }

    fn block(&mut self, kind: Name, parent: &mut Body) -> Parsed<()> {
        let labels = self.labels(&kind)?;
        let header = labels.last().map_or(kind.span, |last| kind.span.to(last.span));
        let open = self.position;
        let mut body = Body::empty(self.span(open, open + 1));
        let closed = self.nested(|parser| {
            parser.advance(1);
            parser.block_contents(&mut body)
        });
        if self.depth >= MAX_NESTING {
            // Give up on the file, since recovering would hit the limit again at every deeper level.
            self.position = self.text.len();
        }
        let mut siblings = EcoVec::new();
        if let Ok(false) = closed {
            let detail =
                eco_format!("This \"{}\" block, or something in it, has no closing brace.", kind.text);
            self.report(Diagnostic::error("Unclosed block", detail).at(body.span));
            siblings = self.take_outdented_blocks(&mut body, kind.span);
        }
        body.span = body.span.to(self.span_from(open));
        if let Some(next) = siblings.first() {
            body.span = Span { end: next.span.start, ..body.span };
        }
        self.drop_repeated_attributes(&mut body);
        parent.blocks.push(Block { span: header.to(body.span), kind, labels, body, header });
        parent.blocks.extend(siblings);
        closed.map(drop)
    }

    /// Parses a block's labels, and stops before the opening brace.
    fn labels(&mut self, kind: &Name) -> Parsed<EcoVec<Name>> {
        let mut labels = EcoVec::new();
        loop {
            let label = match self.peek() {
                Some(b'{') => return Ok(labels),
                Some(b'"') => Some(self.quoted_label()?),
                _ => self.word(),
            };
            let Some(label) = label else { return self.bad_header(kind, labels.is_empty()) };
            labels.push(label);
        }
    }

    fn quoted_label(&mut self) -> Parsed<Name> {
        match self.quoted()? {
            Expr { kind: ExprKind::String(text), span } => Ok(Name { text, span }),
            Expr { span, .. } => {
                let detail = "A block's label is plain text, with no ${…} or %{…} in it.";
                self.fail(Diagnostic::error("Invalid block label", detail).at(span))
            }
        }
    }

    fn bad_header<T>(&mut self, kind: &Name, bare: bool) -> Parsed<T> {
        let error = match self.peek() {
            Some(b':') if bare => {
                self.unexpected("Invalid argument", "\"=\"").with_hint("An argument is written name = value.")
            }
            _ if bare => self.unexpected("Argument or block expected", "\"=\" and a value, or \"{\""),
            Some(b'=') => {
                self.unexpected("Invalid block", "\"{\"").with_hint("A block has no \"=\" before its brace.")
            }
            _ => self
                .unexpected("Invalid block", "\"{\" on the line of the block's labels")
                .with_hint("Put the brace on this line. If the line is a title or a note, start it with #."),
        };
        let span = error.span.map(|span| span.to(kind.span));
        self.fail(error.at(span))
    }

    /// Parses what follows a block's opening brace. Returns whether the closing brace was found.
    fn block_contents(&mut self, body: &mut Body) -> Parsed<bool> {
        if matches!(self.peek(), None | Some(b'\n' | b'}')) {
            self.items(body);
            return Ok(self.eat("}"));
        }
        let Some(name) = self.word() else { return self.not_an_item() };
        let assigned = self.eat_assignment();
        if assigned {
            self.attribute(name, body)?;
        }
        if assigned && self.eat("}") {
            return Ok(true);
        }
        let error = self.unexpected("Invalid one-line block", if assigned { "\"}\"" } else { "\"=\"" });
        self.fail(error.with_hint("A block on one line holds just one argument. Break the line after \"{\"."))
    }

    fn drop_repeated_attributes(&mut self, body: &mut Body) {
        if body.attributes.len() < 2 {
            return;
        }
        let mut names: Vec<&Name> = body.attributes.iter().map(|attribute| &attribute.name).collect();
        names.sort_by_key(|name| name.text.as_str());
        let mut repeats = std::collections::BTreeSet::new();
        for same in names.chunk_by(|one, other| one.text == other.text) {
            for repeat in &same[1..] {
                let detail = eco_format!("\"{}\" is already set in this block.", repeat.text);
                let error = Diagnostic::error("Argument set twice", detail).at(repeat.span);
                self.diagnostics.push(error.with_label(same[0].span, "first set here"));
                repeats.insert(repeat.span);
            }
        }
        if !repeats.is_empty() {
            body.attributes.retain(|attribute| !repeats.contains(&attribute.name.span));
        }
    }
}
