//! Prints trees as text, with all grouping made explicit.

use planscope_syntax::FileId;
use planscope_syntax::hcl::{self, Body, Expr, ExprKind, Name, ObjectKey, TemplatePart, UnaryOp};

/// The tree of `text`, or the summaries of its errors.
pub(crate) fn parsed(text: &str) -> String {
    match hcl::parse_expression(text, FileId::NONE) {
        (tree, errors) if errors.is_empty() => expr(&tree),
        (_, errors) => joined(&errors, |error| format!("error: {}", error.summary)),
    }
}

pub(crate) fn joined<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

pub(crate) fn expr(tree: &Expr) -> String {
    match &tree.kind {
        ExprKind::Invalid => "?".into(),
        ExprKind::Null => "null".into(),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Number(text) => text.to_string(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Template(parts) => format!("join({})", template(parts)),
        ExprKind::Interpolation(inner) => format!("unwrap({})", expr(inner)),
        ExprKind::Tuple(items) => format!("[{}]", joined(items, expr)),
        ExprKind::Object(items) => {
            format!("{{{}}}", joined(items, |item| format!("{} = {}", key(&item.key), expr(&item.value))))
        }
        ExprKind::Traversal(traversal) => traversal.to_string(),
        ExprKind::Steps { source, steps } => {
            steps.iter().fold(expr(source), |text, step| format!("{text}{step}"))
        }
        ExprKind::Index { collection, key, .. } => format!("index({}, {})", expr(collection), expr(key)),
        ExprKind::Splat { source, each, .. } => format!("splat({}, {})", expr(source), expr(each)),
        ExprKind::SplatItem => "*".into(),
        ExprKind::Call(call) => {
            let dots = if call.expand_last { "..." } else { "" };
            format!("{}({}{dots})", call.name.text, joined(&call.arguments, expr))
        }
        ExprKind::For(each) => {
            let parts = tree.children();
            let dots = if each.group { "..." } else { "" };
            format!("for{dots}({}: {})", names(each.key.as_ref(), &each.value), joined(parts, expr))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            format!("({} ? {} : {})", expr(condition), expr(then), expr(otherwise))
        }
        ExprKind::Unary { op, operand } => {
            format!("({}{})", if *op == UnaryOp::Not { '!' } else { '-' }, expr(operand))
        }
        ExprKind::Binary { op, left, right } => format!("({} {} {})", expr(left), op.symbol(), expr(right)),
        ExprKind::Parentheses(inner) => expr(inner),
    }
}

fn key(key: &ObjectKey) -> String {
    match key {
        ObjectKey::Name(name) => format!("'{}", name.text),
        ObjectKey::Expr(key) => expr(key),
    }
}

fn names(key: Option<&Name>, value: &Name) -> String {
    joined(key.into_iter().chain([value]), |name| name.text.to_string())
}

fn template(parts: &[TemplatePart]) -> String {
    joined(parts, |part| match part {
        TemplatePart::Literal(text) => format!("{text:?}"),
        TemplatePart::Interpolation(inner) => expr(inner),
        TemplatePart::If { condition, then, otherwise } => {
            format!("if({}; {}; {})", expr(condition), template(then), template(otherwise))
        }
        TemplatePart::For { key, value, collection, body } => {
            format!("for({}: {}; {})", names(key.as_ref(), value), expr(collection), template(body))
        }
    })
}

pub(crate) fn body(tree: &Body) -> String {
    let attributes = tree.attributes.iter().map(|it| format!("{} = {}", it.name.text, expr(&it.expr)));
    let blocks = tree.blocks.iter().map(|block| {
        let labels: String = block.labels.iter().map(|label| format!(" {}", label.text)).collect();
        format!("{}{labels} {{{}}}", block.kind.text, body(&block.body))
    });
    joined(attributes.chain(blocks), |item| item)
}

#[track_caller]
pub(crate) fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(parsed(text), *expected, "in {text}");
    }
}
