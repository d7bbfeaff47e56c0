use super::{Call, Expr, ExprKind, Name, ObjectKey, TemplatePart, Traversal};

impl Expr {
    /// The references to names outside this expression, in source order. Names that a `for` binds are left out. For
    /// `a.b[i].c` it lists `a.b` and `i`.
    pub fn references(&self) -> Vec<&Traversal> {
        let mut walk = Walk::default();
        walk.expr(self);
        walk.references
    }

    /// The expressions directly inside this one, in source order. They may use names that this one binds.
    pub fn children(&self) -> Vec<&Expr> {
        let mut children = Vec::new();
        self.for_each_child(&mut |child| children.push(child));
        children
    }

    /// Every function call in this expression, in source order.
    pub fn calls(&self) -> Vec<&Call> {
        let mut walk = Walk::default();
        walk.expr(self);
        walk.calls
    }

    fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Invalid
            | ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::String(_)
            | ExprKind::Traversal(_)
            | ExprKind::SplatItem => {}
            ExprKind::Template(parts) => template_children(parts).into_iter().for_each(visit),
            ExprKind::Interpolation(inner)
            | ExprKind::Parentheses(inner)
            | ExprKind::Steps { source: inner, .. }
            | ExprKind::Unary { operand: inner, .. } => visit(inner),
            ExprKind::Index { collection: first, key: second, .. }
            | ExprKind::Splat { source: first, each: second, .. }
            | ExprKind::Binary { left: first, right: second, .. } => {
                [&**first, second].into_iter().for_each(visit)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                [&**condition, then, otherwise].into_iter().for_each(visit);
            }
            ExprKind::Tuple(items) => items.iter().for_each(visit),
            ExprKind::Object(items) => {
                for item in items {
                    if let ObjectKey::Expr(key) = &item.key {
                        visit(key);
                    }
                    visit(&item.value);
                }
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(visit),
            ExprKind::For(each) => {
                let head = [&each.collection].into_iter().chain(&each.result_key);
                head.chain([&each.result]).chain(&each.condition).for_each(visit);
            }
        }
    }
}

fn template_children(parts: &[TemplatePart]) -> Vec<&Expr> {
    let of_part = |part| match part {
        &TemplatePart::Literal(_) => Vec::new(),
        TemplatePart::Interpolation(expr) => vec![expr],
        TemplatePart::If { condition, then, otherwise } => {
            [vec![condition], template_children(then), template_children(otherwise)].concat()
        }
        TemplatePart::For { collection, body, .. } => [vec![collection], template_children(body)].concat(),
    };
    parts.iter().flat_map(of_part).collect()
}

#[derive(Default)]
struct Walk<'a> {
    bound: Vec<&'a str>,
    references: Vec<&'a Traversal>,
    calls: Vec<&'a Call>,
}

impl<'a> Walk<'a> {
    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Traversal(traversal) => {
                if !self.bound.contains(&traversal.root.text.as_str()) {
                    self.references.push(traversal);
                }
            }
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Call(call) => {
                self.calls.push(call);
                self.all(&call.arguments);
            }
            ExprKind::For(each) => {
                self.expr(&each.collection);
                let inner = each.result_key.iter().chain([&each.result]).chain(&each.condition);
                self.binding(each.key.as_ref(), &each.value, |walk| walk.all(inner));
            }
            _ => expr.for_each_child(&mut |child| self.expr(child)),
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Literal(_) => {}
                TemplatePart::Interpolation(expr) => self.expr(expr),
                TemplatePart::If { condition, then, otherwise } => {
                    self.expr(condition);
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For { key, value, collection, body } => {
                    self.expr(collection);
                    self.binding(key.as_ref(), value, |walk| walk.template(body));
                }
            }
        }
    }

    fn binding(&mut self, key: Option<&'a Name>, value: &'a Name, inside: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bound.extend(key.into_iter().chain([value]).map(|name| name.text.as_str()));
        inside(self);
        self.bound.truncate(outer);
    }
}
