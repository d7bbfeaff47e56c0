//! The expressions in a plan's `configuration`. Plan JSON lists only the references that each one makes.

use ecow::EcoString;
use planscope_address::Reference;
use planscope_syntax::hcl::{self, Attribute, Body, Expr, ExprKind, Name, Traversal, TraversalStep};
use planscope_syntax::{MAX_NESTING, Span};
use serde_json::value::RawValue;

use crate::InputFile;
use crate::raw::{self, JsonStr, Members};

/// Turns each expression into a tuple of its references, and collects the local values that they name.
pub(super) struct Expressions<'a> {
    pub(super) input: InputFile<'a>,
    pub(super) locals: Vec<(EcoString, Span)>,
}

impl<'a> Expressions<'a> {
    /// Turns nested blocks into arguments too, because only their references matter.
    pub(super) fn body(&mut self, expressions: Option<&'a RawValue>, owner: Span) -> Body {
        let members = expressions.and_then(raw::parse::<Members>).into_iter().flatten();
        let attribute = |(name, raw): (JsonStr, &'a RawValue)| {
            let expr = self.expr(raw);
            Attribute { name: Name { text: (*name).into(), span: expr.span }, span: expr.span, expr }
        };
        // Going through a `Vec` leaves no spare capacity, which adds up over the thousands of blocks of a large plan.
        Body { attributes: Vec::from_iter(members.map(attribute)).into(), ..Body::empty(owner) }
    }

    pub(super) fn expr(&mut self, raw: &'a RawValue) -> Expr {
        let mut found = Vec::new();
        self.collect_references(raw, 0, &mut found);
        Expr { kind: ExprKind::Tuple(found.into()), span: self.input.span(raw.get()) }
    }

    pub(super) fn depends_on(&self, entries: Option<Vec<&'a RawValue>>) -> Vec<Reference> {
        let reference = |raw| Reference::parse(&self.traversal(&raw::parse::<JsonStr>(raw)?, raw)?).ok();
        entries.into_iter().flatten().filter_map(reference).collect()
    }

    fn collect_references(&mut self, raw: &'a RawValue, depth: usize, found: &mut Vec<Expr>) {
        if depth > MAX_NESTING || !raw.get().contains("\"references\"") {
            return;
        }
        if raw.get().starts_with('[') {
            let blocks = raw::parse::<Vec<&RawValue>>(raw).into_iter().flatten();
            return blocks.for_each(|block| self.collect_references(block, depth + 1, found));
        }
        for (name, part) in raw::parse::<Members>(raw).into_iter().flatten() {
            match reference_list(&name, part) {
                Some(list) => self.references(&list, found),
                None if &*name == "constant_value" => {}
                None => self.collect_references(part, depth + 1, found),
            }
        }
    }

    /// Since 0.15, each reference is followed by its prefixes (`a.b[0].id`, `a.b[0]`, `a.b`), which are skipped.
    fn references(&mut self, list: &[&'a RawValue], found: &mut Vec<Expr>) {
        let mut previous = JsonStr::default();
        for &raw in list {
            let Some(text) = raw::parse::<JsonStr>(raw) else { continue };
            let is_shorter_form =
                previous.strip_prefix(&*text).is_some_and(|rest| rest.starts_with(['.', '[']));
            if !is_shorter_form && let Some(traversal) = self.traversal(&text, raw) {
                let span = traversal.root.span;
                let name = traversal.steps.first().and_then(TraversalStep::attribute);
                self.locals
                    .extend(name.filter(|_| traversal.root.text == "local").map(|it| (it.clone(), span)));
                found.push(Expr { kind: ExprKind::Traversal(traversal), span });
            }
            previous = text;
        }
    }

    fn traversal(&self, text: &str, raw: &RawValue) -> Option<Traversal> {
        let span = self.input.span(raw.get().strip_prefix('"')?.strip_suffix('"')?);
        hcl::parse_traversal_at(text, span)
    }
}

/// The list in `part`, if the member `name` is the `references` of an expression.
pub(super) fn reference_list<'a>(name: &str, part: &'a RawValue) -> Option<Vec<&'a RawValue>> {
    // A block may have its own argument called `references`, but that is never a list of strings.
    let list = Some(part).filter(|_| name == "references").and_then(raw::parse::<Vec<&RawValue>>);
    list.filter(|list| list.iter().all(|entry| entry.get().starts_with('"')))
}

/// A placeholder for an expression that is known to exist but is not in the file.
pub(super) fn unstated(span: Span) -> Expr {
    Expr { kind: ExprKind::Invalid, span }
}
