//! Converts blocks, JSON, YAML and CSV to HCL expressions, so that one walker can follow a secret through them all.

use std::sync::Arc;

use ecow::EcoVec;
use planscope_syntax::hcl::{
    Attribute, Block, Body, Expr, ExprKind, For, Name, ObjectItem, ObjectKey, Traversal,
};
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{FileId, Span};

use crate::text::range_of;

pub(super) fn entries(node: &Node) -> impl Iterator<Item = (&str, &Node)> {
    node.members().iter().map(|(key, value)| (key.value.as_str(), value))
}

pub(super) fn items(node: &Node) -> &[Node] {
    if let Kind::Array(items) = &node.kind { items } else { &[] }
}

pub(super) fn scalar(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::String(text) => Some(&text.value),
        Kind::Number(text) => Some(text),
        Kind::Null | Kind::Bool(_) | Kind::Array(_) | Kind::Object(_) => None,
    }
}

/// Parses CSV as an array of objects. `None` if the rows differ in length, as they do when a quoted cell holds a
/// comma.
pub(super) fn table(text: &str) -> Option<Node> {
    let span = |part: &str| Span::new(FileId::NONE, range_of(text, part).start, range_of(text, part).end);
    let cell = |cell: &str| Text::new(cell.trim_matches('"'), span(cell.trim_matches('"')));
    let mut rows = text.lines().filter(|row| !row.is_empty());
    let names: Vec<Text> = rows.next()?.split(',').map(cell).collect();
    let object = |row: &str| {
        let cells = row.split(',').map(cell).map(|text| Node { span: text.span, kind: Kind::String(text) });
        let entries = names.iter().cloned().zip(cells).collect();
        (row.split(',').count() == names.len()).then(|| Node { kind: Kind::Object(entries), span: span(row) })
    };
    Some(Node { kind: Kind::Array(rows.map(object).collect::<Option<_>>()?), span: span(text) })
}

/// A body as an object expression, with an entry for each argument and each nested block.
pub(super) fn object_of(body: &Body) -> Expr {
    let arguments = body.attributes.iter().map(|it| (it.name.clone(), it.expr.clone()));
    let blocks = body
        .blocks
        .iter()
        .map(|block| dynamic(block).unwrap_or_else(|| (block.kind.clone(), object_of(&block.body))));
    let items = arguments.chain(blocks).map(|(name, value)| ObjectItem { key: ObjectKey::Name(name), value });
    Expr { kind: ExprKind::Object(items.collect()), span: body.span }
}

/// A `dynamic` block as its name and a `for` expression that yields its blocks.
fn dynamic(block: &Block) -> Option<(Name, Expr)> {
    let name = block.labels.first().filter(|_| block.kind.text == "dynamic")?;
    let iterator = block.body.attribute("iterator").and_then(|it| it.expr.as_traversal());
    let collection = iterators(block.body.attribute("for_each")?);
    let content = object_of(&block.body.blocks_of("content").next()?.body);
    let iterator = iterator.map_or(name, |it| &it.root).clone();
    Some((name.clone(), list_of(iterator, collection, content, block.span)))
}

/// The values that `each` takes over a `for_each`, as the expression `[for value in FOR_EACH : { value = value }]`.
pub(super) fn iterators(for_each: &Attribute) -> Expr {
    let (name, span) = (Name { text: "value".into(), span: for_each.name.span }, for_each.name.span);
    let element =
        Expr { kind: ExprKind::Traversal(Traversal { root: name.clone(), steps: EcoVec::new() }), span };
    let item = ObjectItem { key: ObjectKey::Name(name.clone()), value: element };
    list_of(name, for_each.expr.clone(), Expr { kind: ExprKind::Object([item].into()), span }, for_each.span)
}

fn list_of(value: Name, collection: Expr, result: Expr, span: Span) -> Expr {
    let each = For { key: None, value, collection, result_key: None, result, group: false, condition: None };
    Expr { kind: ExprKind::For(Arc::new(each)), span }
}

/// A JSON or YAML node as an expression. With `has_templates`, as in a `.tf.json` file, its strings are parsed as
/// templates.
pub(super) fn expression_of(node: &Node, has_templates: bool) -> Expr {
    let kind = match &node.kind {
        Kind::Null => ExprKind::Null,
        Kind::Bool(value) => ExprKind::Bool(*value),
        Kind::Number(text) => ExprKind::Number(text.clone()),
        Kind::String(text) if has_templates && text.value.contains("${") => return text.to_template().0,
        Kind::String(text) => ExprKind::String(text.value.clone()),
        Kind::Array(all) => ExprKind::Tuple(all.iter().map(|it| expression_of(it, has_templates)).collect()),
        Kind::Object(all) => {
            let item = |(key, value): &(Text, Node)| ObjectItem {
                key: ObjectKey::Name(name_of(key)),
                value: expression_of(value, has_templates),
            };
            ExprKind::Object(all.iter().map(item).collect())
        }
    };
    Expr { kind, span: node.span }
}

/// A body with one argument for each member of a JSON object.
pub(super) fn arguments_of(node: &Node, has_templates: bool) -> Body {
    let argument = |(key, value): &(Text, Node)| Attribute {
        name: name_of(key),
        expr: expression_of(value, has_templates),
        span: key.span.to(value.span),
    };
    Body { attributes: members(node).map(argument).collect(), ..Body::empty(node.span) }
}

/// The top-level blocks of a `.tf.json` file. Nested blocks stay objects, which the scan treats alike.
pub(super) fn blocks_of(root: &Node) -> Body {
    let mut blocks = EcoVec::new();
    for (kind, node) in members(root) {
        let label_count = match kind.value.as_str() {
            "resource" | "data" | "ephemeral" | "action" => 2,
            "variable" | "output" | "module" | "provider" => 1,
            _ => 0,
        };
        let mut bodies = vec![(EcoVec::new(), node)];
        for _ in 0..label_count {
            let deeper = bodies.into_iter().flat_map(|(labels, node): (EcoVec<Name>, &Node)| {
                members(node)
                    .map(move |(key, inner)| (labels.iter().cloned().chain([name_of(key)]).collect(), inner))
            });
            bodies = deeper.collect();
        }
        blocks.extend(bodies.into_iter().map(|(labels, node)| Block {
            header: labels.last().map_or(kind.span, |label: &Name| label.span),
            kind: name_of(kind),
            labels,
            body: arguments_of(node, true),
            span: node.span,
        }));
    }
    Body { blocks, ..Body::empty(root.span) }
}

/// The members of an object, or of each object in an array, which is how JSON repeats blocks.
fn members(node: &Node) -> impl Iterator<Item = &(Text, Node)> {
    node.one_or_many().iter().flat_map(Node::members)
}

fn name_of(key: &Text) -> Name {
    Name { text: key.value.clone(), span: key.span }
}
