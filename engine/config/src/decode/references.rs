//! Decodes the expressions that are read as addresses instead of being evaluated.

use std::borrow::Cow;

use ecow::eco_format;
use planscope_address::{Reference, Subject};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{self, Body, Expr, ExprKind, Name, StepKind, Traversal, TraversalStep};

use super::Decoder;
use crate::Access;

impl Decoder {
    /// Removes the quotes from a reference or keyword, with a warning. Terraform 0.11 wrote them so, and they
    /// still work.
    pub(super) fn unquoted<'a>(&mut self, expr: &'a Expr) -> Cow<'a, Expr> {
        let Some(traversal) = quoted_traversal(expr) else { return Cow::Borrowed(expr) };
        let warning =
            Diagnostic::warning("Needless quotes", "Quotes around a reference or keyword are deprecated.");
        self.report(warning.at(expr.span).with_hint(eco_format!("Write {traversal} without them.")));
        Cow::Owned(Expr { kind: ExprKind::Traversal(traversal), span: expr.span })
    }

    pub(super) fn traversal(&mut self, expr: &Expr) -> Option<Traversal> {
        let traversal = expr.to_traversal();
        if traversal.is_none() {
            let detail =
                "Only a name with constant attributes and keys is allowed here, and nothing computed.";
            self.error(expr.span, "Plain reference expected", detail);
        }
        traversal
    }

    /// Reads a traversal that may be in quotes.
    pub(super) fn legacy_traversal(&mut self, expr: &Expr) -> Option<Traversal> {
        let expr = self.unquoted(expr);
        self.traversal(&expr)
    }

    pub(super) fn depends_on(&mut self, body: &Body) -> Vec<Reference> {
        self.items(body, "depends_on").iter().filter_map(|item| self.dependency(item)).collect()
    }

    fn dependency(&mut self, item: &Expr) -> Option<Reference> {
        let traversal = self.legacy_traversal(item)?;
        let reference = self.ok(Reference::parse(&traversal))?;
        let problem = match reference.subject {
            Subject::Action { .. } => eco_format!("Nothing can depend on an action."),
            _ if reference.rest.is_empty() => return Some(reference),
            _ => eco_format!("It takes whole objects, such as {}, not their attributes.", reference.subject),
        };
        self.error(item.span, "Invalid depends_on reference", problem);
        Some(reference)
    }
}

/// The traversal that a string literal spells.
pub(super) fn quoted_traversal(expr: &Expr) -> Option<Traversal> {
    hcl::parse_traversal_at(expr.as_str()?, expr.span)
}

/// An address whose keys may be expressions, read from left to right.
pub(super) struct DynamicAddress(std::iter::Peekable<std::vec::IntoIter<Access>>);

impl DynamicAddress {
    pub(super) fn new(expr: &Expr) -> Option<Self> {
        Some(Self(accesses(expr)?.into_iter().peekable()))
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        self.0.next_if(|next| matches!(next, Access::Attribute(name) if name.text == word)).is_some()
    }

    pub(super) fn name(&mut self) -> Option<ecow::EcoString> {
        match self.0.next()? {
            Access::Attribute(name) => Some(name.text),
            Access::Index(_) => None,
        }
    }

    pub(super) fn key(&mut self) -> Option<Expr> {
        match self.0.next_if(|next| matches!(next, Access::Index(_)))? {
            Access::Index(key) => Some(key),
            Access::Attribute(_) => None,
        }
    }

    pub(super) fn rest(self) -> Vec<Access> {
        self.0.collect()
    }

    /// Returns `value` if the whole address has been read.
    pub(super) fn finish<T>(mut self, value: T) -> Option<T> {
        self.0.peek().is_none().then_some(value)
    }
}

fn accesses(expr: &Expr) -> Option<Vec<Access>> {
    let (mut list, steps) = match &expr.kind {
        ExprKind::Traversal(traversal) => (vec![Access::Attribute(traversal.root.clone())], &traversal.steps),
        ExprKind::Steps { source, steps } => (accesses(source)?, steps),
        ExprKind::Index { collection, key, .. } => {
            let mut list = accesses(collection)?;
            list.push(Access::Index(Expr::clone(key)));
            return Some(list);
        }
        _ => return Some(vec![Access::Attribute(Name { text: expr.as_keyword()?.into(), span: expr.span })]),
    };
    list.extend(steps.iter().map(|TraversalStep { kind, span }| match kind.clone() {
        StepKind::Attribute(text) => Access::Attribute(Name { text, span: *span }),
        StepKind::Number(text) => Access::Index(Expr { kind: ExprKind::Number(text), span: *span }),
        StepKind::String(text) => Access::Index(Expr { kind: ExprKind::String(text), span: *span }),
    }));
    Some(list)
}

/// The references in the expressions, without those that are malformed.
pub(super) fn references<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> impl Iterator<Item = Reference> {
    exprs.into_iter().flat_map(Expr::references).filter_map(|traversal| Reference::parse(traversal).ok())
}
