//! Parses operators, terms, and the steps after a term.

use std::sync::Arc;

use ecow::EcoVec;

use super::{Parsed, Parser};
use crate::Diagnostic;
use crate::hcl::{BinaryOp, Call, Expr, ExprKind, Name, StepKind, Traversal, TraversalStep, UnaryOp};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(Self::conditional)
    }

    fn conditional(&mut self) -> Parsed<Expr> {
        let start = self.start();
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.deepen()?;
        let then = self.expression()?.into();
        if !self.eat(":") {
            return self.expected("Incomplete conditional", "\":\" and the result for a false condition");
        }
        let otherwise = self.expression()?.into();
        Ok(self.node(start, ExprKind::Conditional { condition: condition.into(), then, otherwise }))
    }

    /// Parses a chain of the operators whose precedence is above `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expr> {
        let start = self.start();
        let mut left = self.operand()?;
        while let Some((op, precedence)) = self.peek_operator().filter(|&(_, precedence)| precedence > floor)
        {
            self.advance(op.symbol().len());
            self.deepen()?;
            let right = self.nested(|parser| parser.binary(precedence))?.into();
            left = self.node(start, ExprKind::Binary { op, left: left.into(), right });
        }
        Ok(left)
    }

    fn peek_operator(&mut self) -> Option<(BinaryOp, u8)> {
        Some(match (self.peek()?, self.byte_at(1)) {
            (b'|', Some(b'|')) => (BinaryOp::Or, 1),
            (b'&', Some(b'&')) => (BinaryOp::And, 2),
            (b'=', Some(b'=')) => (BinaryOp::Equal, 3),
            (b'!', Some(b'=')) => (BinaryOp::NotEqual, 3),
            (b'<', Some(b'=')) => (BinaryOp::LessOrEqual, 4),
            (b'>', Some(b'=')) => (BinaryOp::GreaterOrEqual, 4),
            (b'<', _) => (BinaryOp::Less, 4),
            (b'>', _) => (BinaryOp::Greater, 4),
            (b'+', _) => (BinaryOp::Add, 5),
            (b'-', _) => (BinaryOp::Subtract, 5),
            (b'*', _) => (BinaryOp::Multiply, 6),
            (b'/', _) => (BinaryOp::Divide, 6),
            (b'%', _) => (BinaryOp::Modulo, 6),
            _ => return None,
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.start();
        let op = match self.peek() {
            Some(b'-') => UnaryOp::Negate,
            Some(b'!') => UnaryOp::Not,
            _ => {
                let term = self.term()?;
                return self.steps(start, term);
            }
        };
        self.advance(1);
        let operand = self.nested(Self::operand)?.into();
        Ok(self.node(start, ExprKind::Unary { op, operand }))
    }

    fn term(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let kind = match self.peek() {
            Some(b'"') => return self.quoted(),
            Some(b'<') if self.byte_at(1) == Some(b'<') => return self.heredoc(),
            Some(b'0'..=b'9') => self.number()?,
            Some(b'(') => self.with_multiline(true, Self::parentheses)?,
            Some(b'[') => self.with_multiline(true, Self::tuple)?,
            Some(b'{') => self.with_multiline(true, Self::object)?,
            _ => match self.word() {
                Some(name) => self.named(name)?,
                None => return self.expected("Invalid expression", "a value"),
            },
        };
        Ok(self.node(start, kind))
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        let start = self.position;
        let text = self.number_text();
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
        if mantissa.matches('.').count() > 1 || exponent.contains(['.', 'e', 'E']) {
            let error =
                Diagnostic::error("Invalid number", "A number has at most one point and one exponent.");
            return self.fail(
                error.at(self.span_from(start)).with_hint("Put a version or an IP address in quotes."),
            );
        }
        Ok(ExprKind::Number(if mantissa.ends_with('.') { text.replace('.', "").into() } else { text.into() }))
    }

    fn parentheses(&mut self) -> Parsed<ExprKind> {
        let open = self.position;
        self.advance(1);
        let inner = self.expression()?;
        self.close(open, ")", "Unclosed parenthesis", "\")\"")?;
        Ok(ExprKind::Parentheses(inner.into()))
    }

    /// Consumes `closer`, or reports that the bracket at the offset `open` is not closed.
    pub(super) fn close(&mut self, open: usize, closer: &str, summary: &str, wanted: &str) -> Parsed<()> {
        if self.eat(closer) {
            return Ok(());
        }
        let (error, opener) = (self.unexpected(summary, wanted), self.span(open, open + 1));
        let is_cut_short = self.rest().is_empty();
        self.fail(if is_cut_short { error.at(opener) } else { error.with_label(opener, "opened here") })
    }

    fn named(&mut self, mut name: Name) -> Parsed<ExprKind> {
        let mut namespaced = false;
        while self.eat("::") {
            let Some(part) = self.word() else { return self.expected("Invalid function name", "a name") };
            name.text.extend(["::", &part.text]);
            name.span = name.span.to(part.span);
            namespaced = true;
        }
        if self.at("(") {
            return self.with_multiline(true, |parser| parser.call(name));
        }
        Ok(match name.text.as_str() {
            _ if namespaced => {
                return self.expected("Invalid function call", "\"(\" after the function's name");
            }
            "null" => ExprKind::Null,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            _ => ExprKind::Traversal(Traversal { root: name, steps: EcoVec::new() }),
        })
    }

    fn call(&mut self, name: Name) -> Parsed<ExprKind> {
        let open = self.position;
        self.advance(1);
        let (arguments, after_item) = self.separated(b')')?;
        let expand_last = after_item && self.eat("...");
        let wanted = if expand_last { "\")\" after \"...\"" } else { "\",\" or \")\"" };
        self.close(open, ")", "Missing comma or closing parenthesis", wanted)?;
        Ok(ExprKind::Call(Arc::new(Call { name, arguments, expand_last })))
    }

    /// Parses every `.name`, `[key]` and splat after `source`.
    fn steps(&mut self, start: usize, mut source: Expr) -> Parsed<Expr> {
        loop {
            let step_start = self.start();
            source = match self.peek() {
                Some(b'.') if !self.at("...") => {
                    self.advance(1);
                    if self.eat("*") {
                        self.splat(start, step_start, source, Self::dotted_steps)?
                    } else {
                        let step = self.dotted_step(step_start)?;
                        self.add_step(source, step)?
                    }
                }
                Some(b'[') => match self.with_multiline(true, Self::bracketed_key)? {
                    Some(key) => self.index(start, step_start, source, key)?,
                    None => self.splat(start, step_start, source, Self::steps)?,
                },
                _ => return Ok(source),
            };
        }
    }

    /// Parses the steps after the legacy splat `.*`, which applies only to dotted steps.
    fn dotted_steps(&mut self, _start: usize, mut source: Expr) -> Parsed<Expr> {
        while self.at(".") && !self.at("...") {
            let step_start = self.position;
            self.advance(1);
            let step = self.dotted_step(step_start)?;
            source = self.add_step(source, step)?;
        }
        Ok(source)
    }

    fn dotted_step(&mut self, start: usize) -> Parsed<TraversalStep> {
        let kind = match self.word() {
            Some(name) => StepKind::Attribute(name.text),
            None if self.peek().is_some_and(|byte| byte.is_ascii_digit()) => {
                let digits = self.number_text();
                if digits.contains('.') {
                    let error =
                        Diagnostic::error("Invalid index", "Indexes after a dot cannot follow each other.");
                    return self
                        .fail(error.at(self.span_from(start)).with_hint("Use brackets, as in list[0][1]."));
                }
                StepKind::Number(digits.into())
            }
            None => return self.expected("Invalid attribute name", "a name after the dot"),
        };
        Ok(TraversalStep { kind, span: self.span_from(start) })
    }

    /// Parses `[key]`. Returns `None` for `[*]`.
    fn bracketed_key(&mut self) -> Parsed<Option<Expr>> {
        let open = self.position;
        self.advance(1);
        let key = if self.eat("*") { None } else { Some(self.expression()?) };
        self.close(open, "]", "Unclosed index", "\"]\"")?;
        Ok(key)
    }

    fn index(&mut self, start: usize, open: usize, collection: Expr, key: Expr) -> Parsed<Expr> {
        let span = self.span_from(open);
        let kind = match key.kind {
            ExprKind::Number(number) => StepKind::Number(number),
            ExprKind::String(text) => StepKind::String(text),
            _ => {
                self.deepen()?;
                let (collection, key) = (collection.into(), key.into());
                return Ok(self.node(start, ExprKind::Index { collection, key, brackets: span }));
            }
        };
        self.add_step(collection, TraversalStep { kind, span })
    }

    fn splat(
        &mut self,
        start: usize,
        marker_start: usize,
        source: Expr,
        steps: fn(&mut Self, usize, Expr) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        self.deepen()?;
        let item = self.node(marker_start, ExprKind::SplatItem);
        let marker = item.span;
        let each = self.nested(|parser| steps(parser, marker_start, item))?.into();
        Ok(self.node(start, ExprKind::Splat { source: source.into(), each, marker }))
    }

    fn add_step(&mut self, mut source: Expr, step: TraversalStep) -> Parsed<Expr> {
        let span = source.span.to(step.span);
        if let ExprKind::Traversal(Traversal { steps, .. }) | ExprKind::Steps { steps, .. } = &mut source.kind
        {
            steps.push(step);
            return Ok(Expr { span, ..source });
        }
        self.deepen()?;
        Ok(Expr { kind: ExprKind::Steps { source: source.into(), steps: [step].into() }, span })
    }
}
