//! Parses tuples, objects and `for` expressions.

use std::sync::Arc;

use ecow::EcoVec;

use super::{Parsed, Parser};
use crate::hcl::{Expr, ExprKind, For, Name, ObjectItem, ObjectKey};

const INVALID_FOR: &str = "Invalid \"for\" expression";

impl Parser<'_> {
    pub(super) fn tuple(&mut self) -> Parsed<ExprKind> {
        let open = self.position;
        self.advance(1);
        if self.eat_keyword("for") {
            return self.for_expression(open, false);
        }
        let (items, _) = self.separated(b']')?;
        self.close(open, "]", "Missing comma or closing bracket", "\",\" or \"]\"")?;
        Ok(ExprKind::Tuple(items))
    }

    /// Parses comma-separated expressions up to `closer`. The flag is true if the last one has no comma after it.
    pub(super) fn separated(&mut self, closer: u8) -> Parsed<(EcoVec<Expr>, bool)> {
        let mut items = EcoVec::new();
        while self.peek().is_some_and(|next| next != closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                return Ok((items, true));
            }
        }
        Ok((items, false))
    }

    pub(super) fn object(&mut self) -> Parsed<ExprKind> {
        let open = self.position;
        self.advance(1);
        if self.eat_keyword("for") {
            return self.for_expression(open, true);
        }
        self.multiline = false;
        let mut items = EcoVec::new();
        while !matches!(self.peek_past_lines(), None | Some(b'}')) {
            items.push(self.object_item()?);
            if !(self.eat(",") || self.at("\n")) {
                break;
            }
        }
        self.close(open, "}", "Missing comma or closing brace", "\",\", a line break or \"}\"")?;
        Ok(ExprKind::Object(items))
    }

    fn object_item(&mut self) -> Parsed<ObjectItem> {
        let key = self.expression()?;
        if !(self.eat_assignment() || self.eat(":")) {
            return self.expected("Missing value in an object", "\"=\" and a value after the key");
        }
        let key = match key.as_keyword() {
            Some(word) => ObjectKey::Name(Name { text: word.into(), span: key.span }),
            None => ObjectKey::Expr(key),
        };
        Ok(ObjectItem { key, value: self.expression()? })
    }

    /// Parses `key, value in collection`, for both the `for` expression and the template directive.
    pub(super) fn for_header(&mut self) -> Parsed<(Option<Name>, Name, Expr)> {
        let first = self.for_name()?;
        let (key, value) = if self.eat(",") { (Some(first), self.for_name()?) } else { (None, first) };
        if !self.eat_keyword("in") {
            return self.expected(INVALID_FOR, "the word \"in\"");
        }
        Ok((key, value, self.expression()?))
    }

    fn for_name(&mut self) -> Parsed<Name> {
        self.word().map_or_else(|| self.expected(INVALID_FOR, "a name for each element"), Ok)
    }

    fn for_expression(&mut self, open: usize, object: bool) -> Parsed<ExprKind> {
        let (key, value, collection) = self.for_header()?;
        if !self.eat(":") {
            return self.expected(INVALID_FOR, "\":\" after the collection");
        }
        let first = self.expression()?;
        let (result_key, result) = match (object, self.at("=>")) {
            (true, true) => {
                self.advance(2);
                (Some(first), self.expression()?)
            }
            (true, false) => return self.expected(INVALID_FOR, "\"=>\" between the key and the value"),
            (false, true) => {
                let error = self.unexpected(INVALID_FOR, "\"if\" or \"]\"");
                return self.fail(error.with_hint("To build an object, use { } in place of [ ]."));
            }
            (false, false) => (None, first),
        };
        let group = object && self.eat("...");
        let condition = if self.eat_keyword("if") { Some(self.expression()?) } else { None };
        let (closer, wanted) = if object { ("}", "\"}\"") } else { ("]", "\"]\"") };
        self.close(open, closer, INVALID_FOR, wanted)?;
        Ok(ExprKind::For(Arc::new(For { key, value, collection, result_key, result, group, condition })))
    }
}
