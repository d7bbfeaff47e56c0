//! Takes the string of an `Fn::Sub` apart.

use std::collections::BTreeMap;

use planscope_plan::StackEdge;
use planscope_syntax::Span;
use planscope_syntax::json::{Kind, Node};

use super::document::text;
use super::lower::{Lowerer, string};
use super::{Expr, ExprKind, Part};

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
        let places: BTreeMap<&str, usize> =
            bound.iter().map(|(name, _)| name.value.as_str()).zip(0..).collect();
        let (mut parts, mut rest, mut unread) = (Vec::new(), template.value.as_str(), template.span);
        let plain = |text: &str| Part::Expr(string(text, template.span));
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
            parts.push(
                places.get(name).map_or_else(|| self.variable(name, span), |&place| Part::Variable(place)),
            );
            rest = after;
        }
        parts.push(plain(rest));
        Some(ExprKind::Sub { parts, variables: bound.iter().map(|(_, value)| self.expr(value)).collect() })
    }

    fn variable(&mut self, written: &str, span: Span) -> Part {
        let (name, attribute) = match written.split_once('.') {
            Some((name, attribute)) => (name, Some(string(attribute, span))),
            None => (written, None),
        };
        Part::Expr(Expr { kind: self.reference(name.into(), attribute, StackEdge::Sub, span), span })
    }

    /// Where `wanted` is next written in `unread`, which then starts after it.
    fn find(&self, wanted: &str, unread: &mut Span) -> Option<Span> {
        let start = unread.start as usize + self.context.sources.text(*unread).find(wanted)?;
        let found = Span::new(unread.file, start, start + wanted.len());
        unread.start = found.end;
        Some(found)
    }
}
