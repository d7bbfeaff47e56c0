//! Evaluates `for` expressions and splats.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::hcl::{Expr, ExprKind, For, Name};
use planscope_syntax::{Diagnostic, Span, grouped};
use planscope_value::{Marks, Origin, PathStep, Refinements, Type, Value, View};

use super::{Evaluated, Evaluator, Failure, origin_among, unknown_dynamic};
use crate::limits;

/// The memory charged for each entry while a `for` builds an object.
const GROUP_BYTES: u64 = 256;

/// The names that a loop binds.
#[derive(Clone, Copy)]
pub(super) struct Iterators<'e> {
    pub(super) key: Option<&'e Name>,
    pub(super) value: &'e Name,
}

/// Evaluates the body of a loop once, while its names are bound.
type Body<'b, E> = &'b mut dyn FnMut(&mut E) -> Evaluated<()>;

/// The results that a `for` expression has collected so far.
#[derive(Default)]
struct Gathered {
    elements: Vec<Value>,
    groups: BTreeMap<EcoString, Vec<Value>>,
    marks: Marks,
    /// Set once a condition or key is unknown, which leaves the whole result unknown.
    waits_for: Option<Origin>,
}

impl Gathered {
    fn depends_on(&mut self, value: &Value) {
        self.marks.add(value.marks());
        if self.waits_for.is_none() {
            self.waits_for = value.first_origin().cloned();
        }
    }
}

impl Evaluator<'_> {
    /// Evaluates the collection of a loop. The result is a collection, or an unknown that may be one.
    pub(super) fn iterable(&mut self, expr: &Expr) -> Evaluated {
        let value = as_sequence_if_made_up(self.expr(expr)?);
        let (what, hint) = match value.ty() {
            _ if value.is_null() => {
                ("null".into(), "Supply an empty collection in its place, as in coalesce(value, []).")
            }
            ty if ty.is_primitive() => (ty.describe(), "To go through a single value, put it in brackets."),
            _ => return Ok(value),
        };
        let detail = eco_format!("A for goes through a list, set, tuple, map or object, but this is {what}.");
        Err(self.fail(|| Diagnostic::error("Invalid collection", detail).at(expr.span).with_hint(hint)))
    }

    pub(super) fn for_each(
        &mut self,
        iterators: Iterators,
        collection: &Value,
        body: Body<'_, Self>,
    ) -> Evaluated<()> {
        // The elements inherit their collection's assumptions. Its secrecy goes only to the loop's result.
        let inherited = collection.marks().without_secrecy();
        for (step, element) in collection.children() {
            self.count_iteration(iterators.value.span)?;
            let key = match step {
                _ if matches!(collection.view(), View::Set(_)) => element.clone(),
                PathStep::Index(index) => index.into(),
                PathStep::Attribute(name) | PathStep::Key(name) => name.into(),
            };
            self.bind(iterators, key.with_marks(&inherited), element.clone().with_marks(&inherited), body)
                .map_err(|failure| conceal_if(collection.marks().is_secret(), failure))?;
        }
        Ok(())
    }

    fn count_iteration(&mut self, span: Span) -> Evaluated<()> {
        self.iterations += 1;
        if self.iterations <= limits::MAX_ITERATIONS {
            return Ok(self.spend(1, span)?);
        }
        let most = grouped(limits::MAX_ITERATIONS.into());
        let what = format!("The loops of this expression turn more than {most} times");
        Err(Failure::fatal(limits::exceeded(&what).at(span)))
    }

    fn bind(
        &mut self,
        iterators: Iterators,
        key: Value,
        value: Value,
        body: Body<'_, Self>,
    ) -> Evaluated<()> {
        let outer = self.locals.len();
        self.locals.extend(iterators.key.map(|name| (name.text.clone(), key)));
        self.locals.push((iterators.value.text.clone(), value));
        let outcome = body(self);
        self.locals.truncate(outer);
        outcome
    }

    pub(super) fn for_expr(&mut self, expr: &For, span: Span) -> Evaluated {
        let iterators = Iterators { key: expr.key.as_ref(), value: &expr.value };
        let collection = self.iterable(&expr.collection)?;
        let mut gathered = Gathered { marks: collection.marks().clone(), ..Gathered::default() };
        if !collection.is_known() {
            gathered.depends_on(&collection);
        }
        if collection.size().is_none_or(|size| size == 0) && collection.ty() != Type::Dynamic {
            // A condition that can never be a bool is an error, even if there are no elements to test.
            let anything = unknown_dynamic(Origin::default());
            self.bind(iterators, anything.clone(), anything, &mut |this| this.filter(expr).map(drop))?;
        }
        self.for_each(iterators, &collection, &mut |this| this.gather(expr, &mut gathered))?;
        let entry = |(key, mut values): (EcoString, Vec<Value>)| match expr.group {
            true => Some((key, Value::tuple(values))),
            false => Some((key, values.pop()?)),
        };
        let result = match gathered.waits_for {
            Some(origin) => unknown_dynamic(origin),
            None if expr.result_key.is_some() => Value::object(gathered.groups.into_iter().filter_map(entry)),
            None => Value::tuple(gathered.elements),
        };
        self.collected(result.with_marks(&gathered.marks), span)
    }

    fn filter(&mut self, expr: &For) -> Evaluated {
        let Some(condition) = &expr.condition else { return Ok(true.into()) };
        let value = self.expr(condition)?;
        self.require(&value, &Type::Bool, "condition", condition.span)
    }

    fn gather(&mut self, expr: &For, gathered: &mut Gathered) -> Evaluated<()> {
        let included = self.filter(expr)?;
        gathered.depends_on(&included);
        gathered.marks.chosen |= included.marks().is_guess();
        if included.as_bool() != Some(true) {
            return Ok(());
        }
        let Some(key_expr) = &expr.result_key else {
            gathered.elements.push(self.expr(&expr.result)?);
            return Ok(());
        };
        let key = self.expr(key_expr)?;
        let key = self.require(&key, &Type::String, "key", key_expr.span)?;
        gathered.depends_on(&key);
        let Some(name) = key.as_string() else { return Ok(()) };
        let value = self.expr(&expr.result)?;
        self.hold(GROUP_BYTES, key_expr.span)?;
        let group = gathered.groups.entry(name.clone()).or_default();
        if !expr.group && !group.is_empty() && !key.marks().is_guess() {
            return Err(self.fail(|| {
                Diagnostic::error("Duplicate object key", eco_format!("Two elements give the key {key}."))
                    .at(key_expr.span)
                    .with_hint("Make the keys distinct, or write ... after the value to group them.")
            }));
        }
        group.push(value);
        Ok(())
    }

    pub(super) fn splat(&mut self, source: &Expr, each: &Expr) -> Evaluated {
        let value = self.expr(source)?.unfold_as_sequence();
        let is_sequence = value.as_elements().is_some() || value.ty().is_sequence();
        let result = match value.view() {
            View::Null if is_sequence => {
                return Err(self.fail(|| {
                    Diagnostic::error("Splat of a null value", "This list is null, so it has no elements.")
                        .at(source.span)
                        .with_hint("Supply an empty list in its place, as in coalesce(value, []).")
                }));
            }
            View::Null => Value::tuple([]),
            View::Unknown(unknown) if unknown.ty == Type::Dynamic => value.clone(),
            View::Unknown(unknown) if is_sequence => {
                let range = &unknown.refinements;
                let facts = Refinements {
                    min_length: range.min_length,
                    max_length: range.max_length,
                    ..Refinements::not_null()
                };
                Value::refined(self.splat_type(&unknown.ty, each)?, unknown.origin.clone(), facts)
            }
            _ if is_sequence => match constant_steps(each).filter(|_| self.retry.is_none()) {
                Some(steps) => {
                    let memo = &self.budget.memo;
                    memo.cached(&steps, std::slice::from_ref(&value), || self.splat_elements(&value, each))?
                }
                None => self.splat_elements(&value, each)?,
            },
            // A splat wraps a single value in a tuple, or gives an empty tuple for null. So the result is unknown
            // if the value may be null.
            _ => match (self.splat_item(value.clone(), each)?, value.range().not_null) {
                (only, true) => Value::tuple([only]),
                (_, false) => unknown_dynamic(origin_among([&value])),
            },
        };
        Ok(result.with_marks(value.marks()))
    }

    fn splat_item(&mut self, item: Value, each: &Expr) -> Evaluated {
        self.count_iteration(each.span)?;
        self.splat_items.push(item);
        let outcome = self.expr(each);
        self.splat_items.pop();
        outcome
    }

    fn splat_type(&mut self, source: &Type, each: &Expr) -> Evaluated<Type> {
        let item_type = |ty| Ok(self.splat_item(Value::unknown(ty, Origin::default()), each)?.ty());
        let mut types = source.children().into_iter().map(item_type).collect::<Evaluated<Vec<Type>>>()?;
        Ok(match source {
            Type::Tuple(_) => Type::tuple(types),
            _ => Type::list(types.pop().unwrap_or(Type::Dynamic)),
        })
    }

    fn splat_elements(&mut self, source: &Value, each: &Expr) -> Evaluated {
        let items = source.as_elements().unwrap_or_default().iter();
        let results = items.map(|item| self.splat_item(item.clone(), each)).collect::<Evaluated<Vec<_>>>();
        let results = results.map_err(|failure| conceal_if(source.marks().is_secret(), failure))?;
        self.hold(source.own_footprint(), each.span)?;
        if matches!(source.view(), View::Tuple(_)) {
            return Ok(Value::tuple(results));
        }
        let element = match results.first() {
            Some(first) if results.iter().all(|result| result.ty() == first.ty()) => first.ty(),
            Some(_) => return Ok(Value::tuple(results)),
            None => self.splat_type(&source.ty(), each)?.element().cloned().unwrap_or(Type::Dynamic),
        };
        Ok(Value::list(element, results))
    }
}

/// Turns a made-up string into a tuple of placeholders, since it stands for a value of whatever type is needed.
fn as_sequence_if_made_up(value: Value) -> Value {
    match value.as_str() {
        Some(_) if value.marks().provisional && !value.is_placeholder() => {
            Value::placeholder_for("tolist", &[value]).unfold_as_sequence()
        }
        _ => value.unfold_as_sequence(),
    }
}

/// The text of a splat's steps, if they depend only on the element. It serves as the key for caching the result.
fn constant_steps(each: &Expr) -> Option<String> {
    match &each.kind {
        ExprKind::SplatItem => Some("[*]".into()),
        ExprKind::Steps { source, steps } if source.kind == ExprKind::SplatItem => {
            Some(steps.iter().map(ToString::to_string).collect())
        }
        _ => None,
    }
}

/// Removes the details from an error if `is_secret`. The elements of a secret collection carry no mark of their
/// own, so the message might quote them.
pub(super) fn conceal_if(is_secret: bool, failure: Failure) -> Failure {
    match failure {
        Failure::Error(error) if is_secret => {
            let detail = "The details are hidden, because they could reveal a sensitive value.";
            let hint = "To see them, wrap that value in nonsensitive() for a moment.";
            Failure::Error(Box::new(Diagnostic::error(error.summary, detail).at(error.span).with_hint(hint)))
        }
        failure => failure,
    }
}
