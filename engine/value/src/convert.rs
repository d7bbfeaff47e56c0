use std::fmt;

use ecow::{EcoString, eco_format};

use crate::unify::{converts, element_type_for, unify};
use crate::{
    Attributes, Number, ObjectType, Path, PathStep, Quoted, Refinements, Type, Unknown, Value, View,
};

/// Why a value does not fit a type. It never quotes the value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ValueError {
    /// The path to the part that does not fit.
    pub path: Path,
    /// A clause without a capital or full stop, such as "a number is required, but this is a bool".
    pub message: EcoString,
}

impl ValueError {
    pub(crate) fn new(message: impl Into<EcoString>) -> Self {
        Self { path: Path::default(), message: message.into() }
    }

    pub(crate) fn within(mut self, step: PathStep) -> Self {
        self.path.0.insert(0, step);
        self
    }

    fn mismatch(from: &Type, to: &Type) -> Self {
        Self::new(eco_format!("{} is required, but this is {}", to.describe(), from.describe()))
    }

    fn mixed_elements() -> Self {
        Self::new("all elements must have the same type")
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "at {}, ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ValueError {}

type Converted<T = Value> = Result<T, ValueError>;

/// Converts the value to the type `to`, keeping its marks. Each `any` in `to` takes its type from the value.
///
/// A placeholder takes the shape of `to`. So does a string built from a placeholder, if it does not convert
/// otherwise.
pub fn convert(value: &Value, to: &Type) -> Converted {
    let reshapes = value.is_placeholder() || value.holds_open_object();
    if *to == Type::Dynamic || (!reshapes && value.ty() == *to) {
        return Ok(value.clone());
    }
    if value.is_placeholder() {
        return convert(&value.unfold(to), to);
    }
    if let Some(block) = value.as_lone_block().filter(|_| to.is_mapping()) {
        return convert(&block, to);
    }
    match convert_content(value, to) {
        Ok(converted) => Ok(converted.with_marks(value.marks())),
        Err(_) if value.marks().provisional && value.as_str().is_some() => convert(&value.unfold(to), to),
        // The path is dropped, because the keys of a secret map are secret too.
        Err(error) if value.marks().is_secret() => Err(ValueError { path: Path::default(), ..error }),
        Err(error) => Err(error),
    }
}

fn convert_content(value: &Value, to: &Type) -> Converted {
    match (value.view(), to) {
        (View::Null, _) => Ok(Value::null(result_type(&value.ty(), to)?)),
        (View::Unknown(unknown), _) => convert_unknown(unknown, to),
        (View::Bool(value), Type::String) => Ok(value.to_string().into()),
        (View::Number(number), Type::String) => Ok(eco_format!("{number}").into()),
        (View::String(text), Type::Number) => Number::parse(text).map(Value::from).ok_or_else(|| {
            ValueError::new("a number is required, but this string does not hold a decimal number in range")
        }),
        (View::String("true" | "1"), Type::Bool) => Ok(true.into()),
        (View::String("false" | "0"), Type::Bool) => Ok(false.into()),
        (View::String(_), Type::Bool) => Err(ValueError::new(
            "a bool is required, and only the strings \"true\" and \"false\" convert to one",
        )),
        (View::Set(_), Type::List(_)) if !value.has_known_length() => {
            let origin = value.first_origin().cloned().unwrap_or_default();
            Ok(Value::unknown(result_type(&value.ty(), to)?, origin).with_marks(&value.deep_marks()))
        }
        (View::List(_) | View::Set(_) | View::Tuple(_), Type::List(element) | Type::Set(element))
        | (View::Map(_) | View::Object(_), Type::Map(element)) => convert_to_collection(value, to, element),
        (View::Tuple(elements), Type::Tuple(types)) if elements.len() == types.len() => {
            let parts =
                value.children().zip(types.iter()).map(|((step, part), ty)| convert_part(step, part, ty));
            Ok(Value::tuple(parts.collect::<Converted<Vec<_>>>()?))
        }
        (View::Tuple(elements), Type::Tuple(types)) => Err(ValueError::new(eco_format!(
            "a tuple of length {} is required, but this has length {}",
            types.len(),
            elements.len()
        ))),
        (View::Map(_) | View::Object(_), Type::Object(object)) => convert_to_object(value, object),
        _ => Err(ValueError::mismatch(&value.ty(), to)),
    }
}

fn convert_part(step: PathStep, part: &Value, to: &Type) -> Converted {
    convert(part, to).map_err(|error| error.within(step))
}

fn convert_unknown(unknown: &Unknown, to: &Type) -> Converted {
    let ty = result_type(&unknown.ty, to)?;
    let mut facts = Refinements { not_null: unknown.refinements.not_null, ..Refinements::default() };
    if ty.element().is_some() {
        (facts.min_length, facts.max_length) = match &unknown.ty {
            Type::Tuple(elements) => (elements.len(), Some(elements.len())),
            Type::Object(object) => (object.attributes.len(), Some(object.attributes.len())),
            _ => (unknown.refinements.min_length, unknown.refinements.max_length),
        };
        if matches!(ty, Type::Set(_)) {
            facts.min_length = facts.min_length.min(1);
        }
    }
    Ok(Value::refined(ty, unknown.origin.clone(), facts))
}

/// The type that a null, unknown or empty value of type `from` has once converted.
fn result_type(from: &Type, to: &Type) -> Converted<Type> {
    match converts(from, to) {
        true => Ok(fill_dynamic(from, &to.without_optional())),
        false => Err(ValueError::mismatch(from, to)),
    }
}

/// The type `to`, with each `any` replaced by the type that `from` has in that position.
fn fill_dynamic(from: &Type, to: &Type) -> Type {
    match (from, to) {
        (Type::Dynamic, _) => to.clone(),
        (_, Type::Dynamic) => from.clone(),
        (Type::Tuple(from), Type::Tuple(to)) => {
            Type::tuple(from.iter().zip(to.iter()).map(|(a, b)| fill_dynamic(a, b)))
        }
        (_, Type::Object(object)) => Type::object(object.attributes.iter().map(|(name, to)| {
            let from = from.element().or_else(|| from.attributes()?.get(name));
            (name.clone(), fill_dynamic(from.unwrap_or(&Type::Dynamic), to))
        })),
        _ => match (to.element(), unify(&from.children())) {
            (Some(element), Some(part)) => to.with_element(fill_dynamic(&part, element)),
            _ => to.clone(),
        },
    }
}

fn convert_to_collection(value: &Value, to: &Type, element: &Type) -> Converted {
    let from = value.ty();
    if *element == Type::Dynamic && (value.rest().is_some() || from.keyword() == to.keyword()) {
        return Ok(value.clone());
    }
    if value.size() == Some(0) {
        result_type(&from, to)?;
        let kept = from.element().filter(|_| *element == Type::Dynamic);
        return Ok(collection(value, to, kept.unwrap_or(element).without_optional(), Vec::new()));
    }
    let convert_all = |element: &Type| -> Converted<Vec<Value>> {
        value.children().map(|(step, part)| convert_part(step, part, element)).collect()
    };
    // The real types of open objects and placeholders are not known here, so their elements are not unified.
    let as_they_are = || Ok(collection(value, to, element.without_optional(), convert_all(element)?));
    let holds_placeholders = || value.children().any(|(_, part)| part.is_placeholder());
    if element.has_dynamic()
        && (value.holds_open_object() || (*element == Type::Dynamic && holds_placeholders()))
    {
        return as_they_are();
    }
    let unified = || {
        let element = match from.element() {
            Some(_) => element.clone(),
            None => element_type_for(&from.children(), to, element).ok_or_else(ValueError::mixed_elements)?,
        };
        let parts = convert_all(&element)?;
        let (element, parts) = match element.has_dynamic() {
            true => settle_element_type(parts, to, &element)?,
            false => (element.without_optional(), parts),
        };
        Ok(collection(value, to, element, parts))
    };
    unified().or_else(|error| if value.is_provisional() { as_they_are() } else { Err(error) })
}

/// Finds one element type for converted parts that each resolved the `any` in `element` differently.
fn settle_element_type(mut parts: Vec<Value>, to: &Type, element: &Type) -> Converted<(Type, Vec<Value>)> {
    let types = |parts: &[Value]| parts.iter().map(Value::ty).collect::<Vec<_>>();
    let convert_all = |parts: &[Value], ty: &Type| {
        parts.iter().map(|part| convert(part, ty)).collect::<Converted<Vec<_>>>()
    };
    if *element != Type::Dynamic && !matches!(to, Type::Set(_)) {
        let unified = unify(&types(&parts)).ok_or_else(ValueError::mixed_elements)?;
        parts = convert_all(&parts, &unified)?;
    }
    let mut decided = types(&parts).into_iter().filter(|ty| *ty != Type::Dynamic);
    let settled = decided.next().unwrap_or(Type::Dynamic);
    if decided.any(|ty| ty != settled) {
        return Err(ValueError::mixed_elements());
    }
    let parts = convert_all(&parts, &settled)?;
    Ok((settled, parts))
}

fn collection(source: &Value, kind: &Type, element: Type, parts: Vec<Value>) -> Value {
    match (kind, source.as_attributes()) {
        (Type::Map(_), Some(entries)) => Value::map(element, entries.keys().cloned().zip(parts)),
        (Type::Set(_), _) => Value::set(element, parts),
        _ => Value::list(element, parts),
    }
}

fn convert_to_object(value: &Value, to: &ObjectType) -> Converted {
    let mut entries = Attributes::new();
    for (name, ty) in &to.attributes {
        let converted = match value.get(name).cloned().or_else(|| value.rest()?.attribute(name)) {
            Some(part) => convert_part(PathStep::Attribute(name.clone()), &part, ty)?,
            None if to.optional.contains(name) => Value::null(ty.without_optional()),
            None => return Err(ValueError::new(eco_format!("the attribute {} is required", Quoted(name)))),
        };
        entries.insert(name.clone(), converted);
    }
    Ok(Value::object(entries))
}
