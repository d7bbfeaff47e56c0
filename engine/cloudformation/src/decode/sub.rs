//! Splits the string of an `Fn::Sub` into text and references.

use std::collections::BTreeMap;

use planscope_plan::StackEdge;
use planscope_syntax::Span;
use planscope_syntax::json::{Kind, Node};

use super::lower::{Lowerer, string};
use crate::template::{Expr, ExprKind, SubSegment};
use crate::tree::text;

impl Lowerer<'_, '_> {
    pub(super) fn sub(&mut self, argument: &Node) -> Option<ExprKind> {
        let (template, bound) = match &argument.kind {
            Kind::Array(items) => match items.as_slice() {
                [template] => (text(template)?, &[][..]),
                [template, Node { kind: Kind::Object(bound), .. }] => (text(template)?, bound.as_slice()),
                _ => return None,
            },
            _ => (text(argument)?, &[][..]),
        };
        let indexes: BTreeMap<&str, usize> =
            bound.iter().map(|(name, _)| name.value.as_str()).zip(0..).collect();
        let (mut parts, mut rest, mut unread) = (Vec::new(), template.value.as_str(), template.span);
        let plain = |text: &str| SubSegment::Expr(string(text, template.span));
        while let Some((before, inside)) = rest.split_once("${") {
            if let Some(escaped) = inside.strip_prefix('!') {
                parts.push(plain(&format!("{before}${{")));
                rest = escaped;
                continue;
            }
            let Some((written, after)) = inside.split_once('}') else { break };
            let span = self.find(&format!("${{{written}}}"), &mut unread).unwrap_or(template.span);
            let name = written.trim();
            parts.push(plain(before));
            let bound = indexes.get(name).map(|&index| SubSegment::Variable(index));
            parts.push(bound.unwrap_or_else(|| self.variable(name, span)));
            rest = after;
        }
        parts.push(plain(rest));
        Some(ExprKind::Sub { parts, variables: bound.iter().map(|(_, value)| self.expr(value)).collect() })
    }

    fn variable(&mut self, written: &str, span: Span) -> SubSegment {
        let (name, attribute) = match written.split_once('.') {
            Some((name, attribute)) => (name, Some(string(attribute, span))),
            None => (written, None),
        };
        SubSegment::Expr(Expr { kind: self.reference(name.into(), attribute, StackEdge::Sub, span), span })
    }

    /// Finds the next `wanted` in the source of `unread`, and moves the start of `unread` past it.
    fn find(&self, wanted: &str, unread: &mut Span) -> Option<Span> {
        let start = unread.start as usize + self.context.sources.text(*unread).find(wanted)?;
        let found = Span::new(unread.file, start, start + wanted.len());
        unread.start = found.end;
        Some(found)
    }
}
