//! The literals of a configuration or a variable file.

use planscope_syntax::hcl::{Block, Body, Expr, ExprKind, TemplatePart};
use planscope_value::{PAIR_NAMES, PAIR_VALUES};

use crate::literal::{Cause, Form, Literal, Reason};
use crate::names::{Names, by_name};

/// Functions whose result gives their arguments away.
const TRANSPARENT: [&str; 11] = [
    "base64decode",
    "base64encode",
    "chomp",
    "coalesce",
    "jsonencode",
    "merge",
    "tolist",
    "tomap",
    "tostring",
    "trimspace",
    "yamlencode",
];

pub(crate) fn declared(body: &Body) -> Vec<String> {
    let secret = body.blocks_of("variable").filter(|block| is_declared_secret(block));
    secret.filter_map(|block| Some(block.labels.first()?.text.to_string())).collect()
}

fn is_declared_secret(block: &Block) -> bool {
    let is_set = |flag| block.body.attribute(flag).is_some_and(|it| it.expr.kind == ExprKind::Bool(true));
    is_set("sensitive") || is_set("ephemeral")
}

pub(crate) fn file(body: &Body, names: &Names, found: &mut Vec<Literal>) {
    let inputs = |body: &Body, found: &mut Vec<Literal>| {
        for attribute in body.attributes.iter().filter(|it| it.name.text != "source") {
            expression(&attribute.expr, names.input(&attribute.name.text).as_ref(), found);
        }
    };
    inputs(body, found);
    for block in &body.blocks {
        let name = block.labels.first().map_or("", |label| &label.text);
        match block.kind.text.as_str() {
            "module" => inputs(&block.body, found),
            "variable" | "output" => {
                let declared = is_declared_secret(block).then(|| Cause::new(Reason::Declared, name));
                if let Some(value) = block.body.attribute("default").or(block.body.attribute("value")) {
                    expression(&value.expr, declared.or_else(|| by_name(name)).as_ref(), found);
                }
            }
            _ => block_body(&block.body, found),
        }
    }
}

fn block_body(body: &Body, found: &mut Vec<Literal>) {
    let entries: Vec<_> = body.attributes.iter().map(|it| (it.name.text.as_str(), &it.expr)).collect();
    object(&entries, None, found);
    body.blocks.iter().for_each(|block| block_body(&block.body, found));
}

fn object(entries: &[(&str, &Expr)], cause: Option<&Cause>, found: &mut Vec<Literal>) {
    let pair_name = entries.iter().find(|(key, _)| PAIR_NAMES.contains(key)).and_then(|(_, it)| it.as_str());
    for &(key, value) in entries {
        let name = pair_name.filter(|_| PAIR_VALUES.contains(&key)).map_or(key, |name| name);
        expression(value, cause.or(by_name(name).as_ref()), found);
    }
}

pub(crate) fn expression(expr: &Expr, cause: Option<&Cause>, found: &mut Vec<Literal>) {
    let inner = cause.filter(|cause| cause.reaches_parts());
    match &expr.kind {
        ExprKind::String(text) => found.push(Literal::new(expr.span.range(), text, Form::Quoted, cause)),
        ExprKind::Number(text) => found.push(Literal::new(expr.span.range(), text, Form::Bare, inner)),
        ExprKind::Tuple(items) => items.iter().for_each(|item| expression(item, inner, found)),
        ExprKind::Object(items) => {
            let entries: Vec<_> =
                items.iter().map(|it| (it.key.as_str().map_or("", |key| key.as_str()), &it.value)).collect();
            object(&entries, inner, found);
        }
        ExprKind::Call(call) => {
            let marked = (call.name.text == "sensitive").then(|| Cause::new(Reason::Marked, "sensitive(…)"));
            let cause = marked.as_ref().or(cause.filter(|_| TRANSPARENT.contains(&call.name.text.as_str())));
            let encodes = matches!(call.name.text.as_str(), "jsonencode" | "yamlencode");
            let cause = cause.map(|it| Cause { is_encoded: it.is_encoded || encodes, ..it.clone() });
            call.arguments.iter().for_each(|argument| expression(argument, cause.as_ref(), found));
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            expression(condition, None, found);
            expression(then, cause, found);
            expression(otherwise, cause, found);
        }
        ExprKind::Parentheses(operand)
        | ExprKind::Interpolation(operand)
        | ExprKind::Unary { operand, .. } => {
            expression(operand, cause, found);
        }
        ExprKind::Index { collection: source, .. }
        | ExprKind::Steps { source, .. }
        | ExprKind::Splat { source, .. } => expression(source, cause, found),
        ExprKind::Binary { left, right, .. } => {
            [left, right].iter().for_each(|it| expression(it, None, found))
        }
        ExprKind::For(each) => {
            [&each.collection, &each.result].iter().for_each(|it| expression(it, None, found))
        }
        ExprKind::Template(parts) => {
            for part in parts {
                if let TemplatePart::Interpolation(part) = part {
                    expression(part, None, found);
                }
            }
        }
        ExprKind::Invalid
        | ExprKind::Null
        | ExprKind::Bool(_)
        | ExprKind::Traversal(_)
        | ExprKind::SplatItem => {}
    }
}
