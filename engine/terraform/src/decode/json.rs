//! Finds the nested blocks in a `.tf.json` body. JSON writes a block like an object, so only the schema can tell.

use std::borrow::Cow;

use ecow::EcoVec;
use planscope_providers::{Nesting, Schema};
use planscope_syntax::hcl::{Attribute, Block, Body, Expr, ExprKind, Name, ObjectItem};

/// Returns the body with each attribute that the schema knows as a block turned into blocks.
pub(crate) fn with_blocks<'a>(body: &'a Body, schema: &Schema) -> Cow<'a, Body> {
    if !body.from_json {
        return Cow::Borrowed(body);
    }
    let mut lowered = Body { attributes: EcoVec::new(), ..body.clone() };
    for attribute in &body.attributes {
        let name = &attribute.name;
        match schema.blocks.get(&name.text).map(|nested| nested.nesting) {
            Some(Nesting::Map) => lowered.blocks.extend(labelled(name, &attribute.expr)),
            Some(_) => lowered.blocks.extend(blocks(name, None, &attribute.expr)),
            None if name.text == "dynamic" => {
                lowered.blocks.extend(labelled(name, &attribute.expr).into_iter().map(with_content))
            }
            None => lowered.attributes.push(attribute.clone()),
        }
    }
    Cow::Owned(lowered)
}

/// An object is one block, an array is several, and null is none.
fn blocks(kind: &Name, label: Option<&Name>, expr: &Expr) -> Vec<Block> {
    match &expr.kind {
        ExprKind::Tuple(elements) => {
            elements.iter().flat_map(|element| blocks(kind, label, element)).collect()
        }
        ExprKind::Object(items) => {
            let attributes =
                items.iter().filter_map(attribute).filter(|attribute| attribute.name.text != "//").collect();
            let body = Body { attributes, blocks: EcoVec::new(), span: expr.span, from_json: true };
            let labels = label.cloned().into_iter().collect();
            vec![Block { kind: kind.clone(), labels, body, header: kind.span, span: expr.span }]
        }
        _ => Vec::new(),
    }
}

fn labelled(kind: &Name, expr: &Expr) -> Vec<Block> {
    let by_label = blocks(kind, None, expr).into_iter().flat_map(|outer| outer.body.attributes);
    by_label.flat_map(|entry| blocks(kind, Some(&entry.name), &entry.expr)).collect()
}

fn with_content(mut dynamic: Block) -> Block {
    let content = dynamic.body.attribute("content").map(|content| blocks(&content.name, None, &content.expr));
    dynamic.body.blocks = content.unwrap_or_default().into();
    dynamic.body.attributes.retain(|attribute| attribute.name.text != "content");
    dynamic
}

fn attribute(item: &ObjectItem) -> Option<Attribute> {
    let name = Name { text: item.key.as_str()?.clone(), span: item.key.span() };
    Some(Attribute { span: name.span.to(item.value.span), name, expr: item.value.clone() })
}
