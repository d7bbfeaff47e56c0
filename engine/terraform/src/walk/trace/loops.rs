//! Finds the `dynamic` blocks and `for` expressions around a point in the source, and the names that each
//! iteration binds.

use ecow::{EcoString, eco_format};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Body, Expr, ExprKind};
use planscope_value::Value;

use super::Tracer;
use super::readings::TraceSite;
use crate::decode::{entries, iterator_name};

pub(super) struct Loop<'e> {
    collection: &'e Expr,
    name: EcoString,
    binding: Binding,
    /// The `if` that an element must pass to reach the point.
    filter: Option<&'e Expr>,
}

enum Binding {
    /// A `dynamic` block's iterator, which has a `key` and a `value`.
    Iterator,
    /// A `for` expression's element, whose key may have a name too.
    Element { key: Option<EcoString> },
}

/// One iteration of each of several nested loops.
pub(super) struct Iteration {
    /// Names the iteration for the user, such as `aws_security_group.web ingress[1]`.
    pub(super) label: EcoString,
    pub(super) names: Vec<(EcoString, Value)>,
}

impl<'e> Loop<'e> {
    /// The `dynamic` blocks around `point`, outermost first.
    pub(super) fn of_blocks(mut body: &'e Body, point: Span) -> Vec<Self> {
        let mut loops = Vec::new();
        while let Some(block) = body.blocks.iter().find(|block| block.span.contains(point)) {
            body = &block.body;
            let for_each = body.attribute("for_each").filter(|it| !it.span.contains(point));
            loops.extend(for_each.filter(|_| block.kind.text == "dynamic").map(|for_each| Self {
                collection: &for_each.expr,
                name: iterator_name(block),
                binding: Binding::Iterator,
                filter: None,
            }));
        }
        loops
    }

    pub(super) fn of_expression(expr: &'e Expr, point: Span) -> Option<Self> {
        let ExprKind::For(each) = &expr.kind else { return None };
        (!each.collection.span.contains(point)).then(|| Self {
            collection: &each.collection,
            name: each.value.text.clone(),
            binding: Binding::Element { key: each.key.as_ref().map(|key| key.text.clone()) },
            filter: each.condition.as_ref().filter(|condition| !condition.span.contains(point)),
        })
    }

    pub(super) fn binds(&self, name: &EcoString) -> bool {
        self.name == *name || matches!(&self.binding, Binding::Element { key: Some(key) } if key == name)
    }

    fn iteration(&self, outer: &Iteration, position: usize, key: Value, value: Value) -> Iteration {
        let shown = if key.as_str().is_some() { key.to_string() } else { position.to_string() };
        let label = eco_format!("{} {}[{shown}]", outer.label, self.name).trim_start().into();
        let mut names = outer.names.clone();
        match &self.binding {
            Binding::Iterator => {
                names.push((self.name.clone(), Value::object([("key", key), ("value", value)])));
            }
            Binding::Element { key: key_name } => {
                names.extend(key_name.clone().map(|name| (name, key)));
                names.push((self.name.clone(), value));
            }
        }
        Iteration { label, names }
    }
}

impl Tracer<'_> {
    /// The first `limit` iterations of the nested loops. Without loops, there is one.
    pub(super) fn iterations(
        &self,
        site: &TraceSite<'_>,
        loops: &[Loop<'_>],
        limit: usize,
    ) -> Vec<Iteration> {
        let start = vec![Iteration { label: site.owner.text().clone(), names: Vec::new() }];
        loops.iter().fold(start, |outer, inner| {
            let all =
                outer.iter().flat_map(|iteration| self.iterations_within(site, iteration, inner, limit));
            all.take(limit).collect()
        })
    }

    fn iterations_within(
        &self,
        site: &TraceSite<'_>,
        outer: &Iteration,
        inner: &Loop<'_>,
        limit: usize,
    ) -> Vec<Iteration> {
        let Some(collection) = site.value_with(self, &outer.names, inner.collection) else {
            return Vec::new();
        };
        let collection = collection.unfold_as_sequence();
        let marks = collection.marks();
        let passes = |iteration: &Iteration| {
            let verdict = inner.filter.and_then(|filter| site.value_with(self, &iteration.names, filter));
            verdict.is_none_or(|verdict| verdict.marks().is_secret() || verdict.as_bool() != Some(false))
        };
        (entries(&collection).unwrap_or_default().into_iter().enumerate())
            .map(|(position, (key, value))| {
                inner.iteration(outer, position, key.with_marks(marks), value.with_marks(marks))
            })
            .filter(passes)
            // Even the length of a secret is secret.
            .take(if marks.is_secret() { 1 } else { limit })
            .collect()
    }
}
