use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Call, Expr, ExprKind, ObjectKey};
use planscope_value::{Constraint, Defaults, ObjectType, PathStep, Type, Value, convert};

use crate::evaluate_constant;

const KEYWORDS: [&str; 9] = ["string", "number", "bool", "any", "list", "set", "map", "object", "tuple"];

/// Reads the `type` of a variable, such as `map(object({ port = optional(number, 80) }))`.
pub fn type_constraint(expr: &Expr) -> Result<Constraint, Diagnostic> {
    // The bare words `list` and `map` are legacy syntax, which is allowed only at the top level.
    match expr.as_keyword() {
        Some("list") => Ok(Type::list(Type::Dynamic).into()),
        Some("map") => Ok(Type::map(Type::Dynamic).into()),
        _ => constraint(expr),
    }
}

fn invalid(expr: &Expr, detail: impl Into<EcoString>) -> Diagnostic {
    Diagnostic::error("Invalid type", detail).at(expr.span)
}

fn constraint(expr: &Expr) -> Result<Constraint, Diagnostic> {
    match (expr.as_keyword(), &expr.kind) {
        (Some("string"), _) => Ok(Type::String.into()),
        (Some("number"), _) => Ok(Type::Number.into()),
        (Some("bool"), _) => Ok(Type::Bool.into()),
        (Some("any"), _) => Ok(Type::Dynamic.into()),
        (Some(word), _) => Err(misused(expr, word)),
        (_, ExprKind::Call(call)) => constructed(expr, call),
        (_, ExprKind::String(_)) => Err(invalid(expr, "A type is not written in quotes.")
            .with_hint("Write it bare, as in string, list(string) or map(string).")),
        _ => Err(invalid(expr, "This is not a type.")
            .with_hint("Write a keyword such as string, or a constructor such as list(string).")),
    }
}

fn misused(expr: &Expr, word: &str) -> Diagnostic {
    let example = match word {
        "list" | "set" | "map" => eco_format!("{word}(string)"),
        "object" => "object({ name = string })".into(),
        "tuple" => "tuple([string, number])".into(),
        "string" | "number" | "bool" | "any" => {
            return invalid(expr, eco_format!("The type {word} takes no arguments."))
                .with_hint("Remove the parentheses.");
        }
        "optional" => {
            return invalid(
                expr,
                "optional() takes a type and at most one default, and only as an attribute of an object.",
            )
            .with_hint("Write it as in object({ port = optional(number, 80) }).");
        }
        _ => {
            return invalid(expr, eco_format!("There is no type named \"{word}\"."))
                .with_hint(eco_format!("The types are {}.", KEYWORDS.join(", ")))
                .suggesting(word, KEYWORDS);
        }
    };
    invalid(expr, eco_format!("The type {word} takes one argument, which says what it holds."))
        .with_hint(eco_format!("Write it as in {example}."))
}

fn constructed(expr: &Expr, call: &Call) -> Result<Constraint, Diagnostic> {
    let name = call.name.text.as_str();
    let [argument] = call.arguments.as_slice() else { return Err(misused(expr, name)) };
    let collection = |kind: fn(Type) -> Type| {
        let Constraint { ty, defaults } = constraint(argument)?;
        let element = (!defaults.is_empty()).then(|| Box::new(defaults));
        Ok(Constraint { ty: kind(ty), defaults: Defaults { element, ..Defaults::default() } })
    };
    match (name, &argument.kind) {
        ("list", _) => collection(Type::list),
        ("set", _) => collection(Type::set),
        ("map", _) => collection(Type::map),
        ("tuple", ExprKind::Tuple(elements)) => tuple(elements),
        ("object", ExprKind::Object(items)) => object(items.iter().map(|item| (&item.key, &item.value))),
        _ => Err(misused(expr, name)),
    }
}

/// Reads the type of one attribute or tuple element, and adds its defaults to `parent`.
fn part(expr: &Expr, step: PathStep, parent: &mut Defaults) -> Result<Type, Diagnostic> {
    let Constraint { ty, defaults } = constraint(expr)?;
    parent.parts.extend((!defaults.is_empty()).then_some((step, defaults)));
    Ok(ty)
}

fn tuple(elements: &[Expr]) -> Result<Constraint, Diagnostic> {
    let mut defaults = Defaults::default();
    let types =
        elements.iter().enumerate().map(|(index, expr)| part(expr, PathStep::Index(index), &mut defaults));
    Ok(Constraint { ty: Type::tuple(types.collect::<Result<Vec<_>, _>>()?), defaults })
}

fn object<'a>(items: impl Iterator<Item = (&'a ObjectKey, &'a Expr)>) -> Result<Constraint, Diagnostic> {
    let (mut object, mut defaults) = (ObjectType::default(), Defaults::default());
    for (key, expr) in items {
        let ObjectKey::Name(name) = key else {
            let detail = "The attributes of an object type are named by bare words.";
            return Err(invalid(expr, detail).at(key.span()).with_hint("Remove the quotes or parentheses."));
        };
        let (type_expr, default) = match &expr.kind {
            ExprKind::Call(call) if call.name.text == "optional" => {
                object.optional.insert(name.text.clone());
                match call.arguments.as_slice() {
                    [ty] => (ty, None),
                    [ty, default] => (ty, Some(default)),
                    _ => return Err(misused(expr, "optional")),
                }
            }
            _ => (expr, None),
        };
        let ty = part(type_expr, PathStep::Attribute(name.text.clone()), &mut defaults)?;
        if let Some(default) = default {
            defaults.values.insert(name.text.clone(), default_value(default, &ty)?);
        }
        if object.attributes.insert(name.text.clone(), ty).is_some() {
            let detail = eco_format!("This object type names the attribute \"{}\" twice.", name.text);
            return Err(invalid(expr, detail).at(name.span).with_hint("Remove one of them."));
        }
    }
    Ok(Constraint { ty: Type::Object(Arc::new(object)), defaults })
}

fn default_value(expr: &Expr, ty: &Type) -> Result<Value, Diagnostic> {
    convert(&evaluate_constant(expr)?, ty).map_err(|error| {
        let detail = eco_format!("The default does not fit the attribute's type: {error}.");
        Diagnostic::error("Invalid default for an optional attribute", detail).at(expr.span)
    })
}
