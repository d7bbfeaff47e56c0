//! Describes bodies and expressions for the `configuration` of plan JSON.

use std::borrow::Cow;

use planscope_address::{InstanceKey, Reference, Subject};
use planscope_eval::evaluate_constant;
use planscope_providers::{NestedBlock, Nesting, Schema};
use planscope_syntax::hcl::{Body, Expr};
use planscope_value::{Type, Value, convert};
use serde_json::{Value as Json, json};

use super::sparse;
use crate::decode::with_blocks;

/// Describes the arguments and nested blocks. As in the real tools, `dynamic` blocks are left out.
pub(super) fn body(body: &Body, schema: Option<&Schema>) -> Json {
    let body = schema.map_or(Cow::Borrowed(body), |schema| with_blocks(body, schema));
    let mut entries: Json =
        body.attributes.iter().map(|it| (it.name.text.as_str(), expression(&it.expr))).collect();
    for block in body.blocks.iter().filter(|block| block.kind.text != "dynamic") {
        let name = block.kind.text.as_str();
        let nested = schema.and_then(|schema| schema.blocks.get(name));
        if (schema.is_some() && nested.is_none()) || body.attribute(name).is_some() {
            continue;
        }
        let contents = self::body(&block.body, nested.map(|nested| &*nested.schema));
        let slot = &mut entries[name];
        match (nested.map(|nested| nested.nesting), slot.as_array_mut()) {
            (Some(Nesting::Single | Nesting::Group), _) => *slot = contents,
            (Some(Nesting::Map), _) => {
                slot[block.labels.first().map_or("", |label| label.text.as_str())] = contents;
            }
            (_, Some(earlier)) => earlier.push(contents),
            (_, None) => *slot = json!([contents]),
        }
    }
    for (name, attribute) in schema.iter().flat_map(|schema| &schema.attributes) {
        if let Some(nested) = attribute.as_blocks.as_ref().filter(|_| body.blocks_of(name).next().is_some()) {
            let exprs = body.blocks_of(name).flat_map(|block| expressions_in(&block.body));
            entries[name.as_str()] = entry(exprs, constant_blocks(&body, name, nested));
        }
    }
    entries
}

fn expressions_in(body: &Body) -> Vec<&Expr> {
    let nested = body.blocks.iter().flat_map(|block| expressions_in(&block.body));
    body.attributes.iter().map(|it| &it.expr).chain(nested).collect()
}

/// The constant value of an attribute that is written as blocks, such as a security group's `ingress`.
fn constant_blocks(body: &Body, name: &str, nested: &NestedBlock) -> Option<Value> {
    let object = |body: &Body| {
        let fields = nested.schema.attributes.iter().map(|(name, attribute)| {
            let value = match (body.attribute(name), &attribute.as_blocks) {
                (Some(written), _) => evaluate_constant(&written.expr).ok()?,
                (None, Some(inner)) if body.blocks_of(name).next().is_some() => {
                    constant_blocks(body, name, inner)?
                }
                (None, _) => Value::null(attribute.ty.clone()),
            };
            Some((name.clone(), value))
        });
        fields.collect::<Option<Vec<_>>>().map(Value::object)
    };
    let objects: Option<Vec<Value>> = body.blocks_of(name).map(|block| object(&block.body)).collect();
    convert(&Value::tuple(objects?), &Type::list(nested.schema.ty.clone())).ok()
}

/// Describes an expression by its references and, if it has no reference and no call, by its value.
pub(super) fn expression(expr: &Expr) -> Json {
    entry([expr], evaluate_constant(expr).ok())
}

fn entry<'a>(exprs: impl IntoIterator<Item = &'a Expr>, constant: Option<Value>) -> Json {
    let references =
        exprs.into_iter().flat_map(Expr::references).filter_map(|traversal| Reference::parse(traversal).ok());
    let mut entry = sparse([("references", references.flat_map(|it| with_prefixes(&it)).collect())]);
    if let Some(value) = constant.filter(Value::is_wholly_known) {
        entry["constant_value"] = value.to_json();
    }
    entry
}

/// `a.b[0].id` gives `a.b[0].id`, `a.b[0]` and `a.b`.
fn with_prefixes(Reference { subject, rest, .. }: &Reference) -> Vec<String> {
    let whole = match subject.clone() {
        Subject::Module { name, key, output: Some(_) } => Some(Subject::Module { name, key, output: None }),
        Subject::Module { name, key, .. } if key != InstanceKey::None => {
            Some(Subject::Module { name, key: InstanceKey::None, output: None })
        }
        Subject::Resource { resource, key } if key != InstanceKey::None => {
            Some(Subject::Resource { resource, key: InstanceKey::None })
        }
        _ => None,
    };
    let mut text = subject.to_string();
    let mut all: Vec<String> = whole.iter().map(Subject::to_string).chain([text.clone()]).collect();
    for step in rest {
        text += &step.to_string();
        all.push(text.clone());
    }
    all.reverse();
    all
}
