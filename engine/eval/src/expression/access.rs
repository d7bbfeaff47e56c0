//! Evaluates `value.name` and `value[key]`.

use ecow::{EcoString, eco_format};
use planscope_secrets::concealed_under;
use planscope_syntax::hcl::{self, Expr, StepKind};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{PathStep, Quoted, Type, Value, View, convert};

use super::retry::MAX_PRINTED_WEIGHT;
use super::{Evaluated, Evaluator, Mode, number_literal, origin_among, unknown_dynamic};

impl Evaluator<'_> {
    pub(super) fn steps(&mut self, value: Value, steps: &[hcl::TraversalStep]) -> Evaluated {
        steps.iter().try_fold(value, |value, step| {
            self.consulted.add(value.marks());
            self.step(&value, step).or_else(|failure| match self.unknown_if_guessed_input(value.clone()) {
                replaced if value.is_known() && !replaced.is_known() => Ok(replaced),
                _ => Err(failure),
            })
        })
    }

    fn step(&self, value: &Value, step: &hcl::TraversalStep) -> Evaluated {
        match &step.kind {
            StepKind::Attribute(name) => {
                self.attribute(value, name, step.span).map(|it| concealed_under(name, it))
            }
            StepKind::Number(text) => self.index(value, &number_literal(text, step.span)?, step.span),
            StepKind::String(key) => {
                self.index(value, &key.clone().into(), step.span).map(|it| concealed_under(key, it))
            }
        }
    }

    pub(super) fn index_expr(&mut self, collection: &Expr, key: &Expr, brackets: Span) -> Evaluated {
        let (collection, key) = (self.expr(collection)?, self.expr(key)?);
        self.index(&collection, &key, brackets)
    }

    fn attribute(&self, value: &Value, name: &EcoString, span: Span) -> Evaluated {
        (picked_from(value).attribute(name))
            .or_else(|| self.made_up_part(value, &name.clone().into()))
            .ok_or_else(|| self.fail(|| no_such_attribute(value, name).at(span)))
    }

    fn index(&self, collection: &Value, key: &Value, span: Span) -> Evaluated {
        let collection = &picked_from(collection);
        let Some(found) = element(collection, key).or_else(|| self.made_up_part(collection, key)) else {
            return Err(self.fail(|| no_such_element(collection, key).at(span)));
        };
        // In the real tools, a sensitive key does not make an object's attribute sensitive.
        let is_object = matches!(collection.view(), View::Object(_));
        let key_marks = if is_object { key.marks().without_secrecy() } else { key.marks().clone() };
        let key_marks = if key_marks.provisional { key_marks.of_choice() } else { key_marks };
        Ok(found.with_marks(collection.marks()).with_marks(&key_marks))
    }

    /// A placeholder for a part that is missing only because the collection or the key is made up.
    fn made_up_part(&self, collection: &Value, key: &Value) -> Option<Value> {
        let is_made_up = collection.marks().provisional;
        if is_made_up && collection.as_str().is_some() {
            let step = match key.as_number() {
                Some(number) => PathStep::Index(number.to_usize()?),
                None => PathStep::Attribute(key.as_string()?.clone()),
            };
            return Some(collection.placeholder_part(&step));
        }
        // Inside `try` the error stays, because the user's fallback says more than a placeholder would.
        let is_tolerated = (is_made_up || key.marks().provisional) && self.mode == Mode::Report;
        let stand_in = || {
            // A large collection is left out of the placeholder's name, since printing it for each instance would
            // be quadratic.
            let printed = (collection.weight() <= MAX_PRINTED_WEIGHT).then_some(collection);
            let operands: Vec<Value> = printed.into_iter().chain([key]).cloned().collect();
            Value::placeholder_for("element", &operands).with_marks(collection.marks())
        };
        (is_tolerated && collection.size().is_some()).then(stand_in)
    }
}

/// The collection with only the marks that its elements inherit.
fn picked_from(collection: &Value) -> Value {
    collection.clone().replace_marks(collection.marks().of_part())
}

fn element(collection: &Value, key: &Value) -> Option<Value> {
    if collection.is_null() || key.is_null() {
        return None;
    }
    let waiting = |ty: &Type| Value::unknown(ty.clone(), origin_among([key, collection]));
    if collection.is_placeholder() {
        return (!key.is_known()).then(|| waiting(&Type::Dynamic));
    }
    if let (Some(name), Some(_)) = (key.as_str(), collection.as_attributes()) {
        return collection.attribute(name);
    }
    let is_name = || key.as_str().is_some() && convert(key, &Type::Number).is_err();
    if let Some(block) = collection.as_lone_block().filter(|_| is_name()) {
        return element(&block, key);
    }
    let ty = collection.ty();
    if ty == Type::Dynamic || key.ty() == Type::Dynamic {
        return key.as_str().map_or_else(
            || Some(unknown_dynamic(origin_among([key, collection]))),
            |name| collection.attribute(name),
        );
    }
    let key = match ty {
        Type::List(_) | Type::Tuple(_) => convert(key, &Type::Number).ok()?,
        Type::Map(_) | Type::Object(_) => convert(key, &Type::String).ok()?,
        _ => return None,
    };
    if !key.is_known() {
        return Some(waiting(ty.element().unwrap_or(&Type::Dynamic)));
    }
    if let Some(name) = key.as_str() {
        return collection.attribute(name);
    }
    let index = key.as_number()?.to_usize();
    match (collection.as_elements(), &ty) {
        (Some(elements), _) => elements.get(index?).cloned(),
        (None, Type::Tuple(types)) => types.get(index?).map(waiting),
        (None, _) => ty.element().map(waiting),
    }
}

fn no_such_attribute(value: &Value, name: &str) -> Diagnostic {
    let ty = value.ty();
    let error = |detail| Diagnostic::error("Unsupported attribute", detail);
    if value.is_null() {
        return error(eco_format!("This value is null, so it has no attribute {}.", Quoted(name)))
            .with_hint("Test for null first, or supply a fallback with try().");
    }
    if ty.is_mapping() {
        return missing_name(value, &name.into(), "Unsupported attribute");
    }
    let error =
        error(eco_format!("This value is {}, so it has no attribute {}.", ty.describe(), Quoted(name)));
    match ty {
        Type::List(_) | Type::Tuple(_) => error.with_hint(eco_format!(
            "Write [0].{name} for one element's attribute, or [*].{name} for all of them."
        )),
        Type::Set(_) => error.with_hint(eco_format!("Write [*].{name} for the attribute of every element.")),
        _ => error,
    }
}

fn missing_name(mapping: &Value, key: &Value, summary: &str) -> Diagnostic {
    let ty = mapping.ty();
    let part = if matches!(ty, Type::Map(_)) { "key" } else { "attribute" };
    let error = Diagnostic::error(summary, eco_format!("This {} has no {part} {key}.", ty.keyword()))
        .with_hint("Check the name, or supply a fallback with try() or lookup().");
    let names: Vec<&str> = match (mapping.as_attributes(), ty.attributes()) {
        (Some(entries), _) => entries.keys().map(EcoString::as_str).collect(),
        (None, types) => types.into_iter().flatten().map(|(name, _)| name.as_str()).collect(),
    };
    match key.as_str() {
        Some(name) if !mapping.marks().is_secret() && !key.marks().is_secret() => {
            error.suggesting(name, names)
        }
        _ => error,
    }
}

fn no_such_element(collection: &Value, key: &Value) -> Diagnostic {
    let ty = collection.ty();
    let error = |detail: EcoString| Diagnostic::error("Invalid index", detail);
    if collection.is_null() || key.is_null() {
        let detail =
            if key.is_null() { "The index is null." } else { "This value is null, so it has no elements." };
        return error(detail.into()).with_hint("Test for null first, or supply a fallback with try().");
    }
    if matches!(ty, Type::Set(_)) {
        return error("The elements of a set have no index or key.".into())
            .with_hint("Convert the set with tolist(), or go through it with a for expression.");
    }
    if ty.is_primitive() {
        return error(eco_format!("This value is {}, so it has no elements.", ty.describe()));
    }
    let key = match convert(key, if ty.is_mapping() { &Type::String } else { &Type::Number }) {
        Ok(key) if ty.is_mapping() => return missing_name(collection, &key, "Invalid index"),
        Ok(key) => key,
        Err(reason) => return error(eco_format!("This index does not suit {}: {reason}.", ty.describe())),
    };
    match collection.size().filter(|_| !collection.marks().is_secret()) {
        Some(0) => error(eco_format!("This {} is empty, so it has no element {key}.", ty.keyword()))
            .with_hint("Supply a fallback with try(), or use one() for a list of at most one element."),
        Some(size) => error(eco_format!("This {} has no element {key}.", ty.keyword()))
            .with_hint(eco_format!("Use a whole number from 0 to {}.", size - 1)),
        None => error(eco_format!("This {} has no element {key}.", ty.keyword())),
    }
}
