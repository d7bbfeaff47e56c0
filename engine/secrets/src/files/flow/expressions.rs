//! Passes a demand from each kind of expression down to the subexpressions that its value is made of.

use ecow::EcoString;
use planscope_syntax::hcl::{
    BinaryOp, Expr, ExprKind, For, ObjectItem, ObjectKey, StepKind, Traversal, TraversalStep,
};

use super::{Demand, Flow, PathKey};
use crate::cause::{SecretCause, SecretReason};
use crate::files::input::BlockKind;
use crate::files::modules::{Declaration, DeclarationKind, ModuleScope};
use crate::files::notes::{CopyScope, Occurrence};
use crate::matcher::MIN_SECRET_LENGTH;
use crate::rules::{NameContext, is_ordinary, is_typo};
use crate::text::range_of;

/// The most declarations that a mistyped reference is compared with.
const MAX_COMPARED: usize = 2_000;

impl Flow<'_> {
    pub(super) fn visit(&mut self, expr: &Expr, scope: &ModuleScope, demand: &Demand) {
        match &expr.kind {
            ExprKind::String(text) => {
                self.note_string(expr, scope);
                self.literal(expr, text, scope, demand);
            }
            ExprKind::Number(text) => self.literal(expr, text, scope, demand),
            ExprKind::Template(parts) => self.template(expr, parts, scope, demand),
            ExprKind::Tuple(items) => {
                let mut previous = None;
                for item in items {
                    let inner = match demand.path.first() {
                        Some(PathKey::Any) => demand.deeper(),
                        Some(PathKey::Name(_)) => demand.clone(),
                        None => named(demand, demand.context.item(previous), previous.unwrap_or_default()),
                    };
                    self.visit(item, scope, &inner);
                    previous = item.as_str().map(EcoString::as_str);
                }
            }
            ExprKind::Object(items) => self.object(items, scope, demand),
            ExprKind::Traversal(traversal) => {
                self.note_keys(&traversal.steps, scope);
                self.reference(traversal, scope, demand);
            }
            ExprKind::Steps { source, steps } => {
                self.note_keys(steps, scope);
                self.visit(source, scope, &part(demand, keys(steps)));
            }
            ExprKind::Index { collection, key, .. } => {
                self.aside(key, scope);
                self.visit(collection, scope, &part(demand, [PathKey::Any]));
            }
            ExprKind::Splat { source, each, .. } => {
                let steps = if let ExprKind::Steps { steps, .. } = &each.kind { &steps[..] } else { &[] };
                let of_each =
                    if demand.path.first() == Some(&PathKey::Any) { demand.deeper() } else { demand.clone() };
                self.visit(source, scope, &part(&of_each, keys(steps)));
            }
            ExprKind::Call(call) => self.call(call, expr.span, scope, demand),
            ExprKind::For(each) => self.for_expression(each, scope, demand),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.aside(condition, scope);
                self.visit(then, scope, demand);
                self.visit(otherwise, scope, demand);
            }
            ExprKind::Parentheses(inner)
            | ExprKind::Interpolation(inner)
            | ExprKind::Unary { operand: inner, .. } => {
                self.visit(inner, scope, demand);
            }
            ExprKind::Binary { op, left, right } => {
                let is_blank =
                    |it: &Expr| it.kind == ExprKind::Null || it.as_str().is_some_and(|text| text.is_empty());
                let is_test =
                    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && (is_blank(left) || is_blank(right));
                for operand in [left, right] {
                    if is_test { self.test(operand, scope) } else { self.aside(operand, scope) }
                }
            }
            // An invalid expression is the rest of a line with a typo. If a secret belongs here, an excerpt must
            // hide it.
            ExprKind::Invalid => self.literal(expr, &"…".into(), scope, demand),
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::SplatItem => {}
        }
    }

    /// Visits an expression whose value does not become part of the enclosing value, such as a condition.
    pub(super) fn aside(&mut self, expr: &Expr, scope: &ModuleScope) {
        if self.state.is_first_pass {
            self.visit(expr, scope, &Demand::default());
        }
    }

    /// Like [`Self::aside`], for an expression that is only tested for being set, as `var.a` is in `var.a != null`.
    pub(super) fn test(&mut self, expr: &Expr, scope: &ModuleScope) {
        let was_testing = std::mem::replace(&mut self.state.is_testing, true);
        self.aside(expr, scope);
        self.state.is_testing = was_testing;
    }

    pub(super) fn note_string(&mut self, expr: &Expr, scope: &ModuleScope) {
        if self.state.is_first_pass {
            let content = self.texts[scope.text].input.content;
            self.notes[scope.text].add_string(content, expr.span.range(), expr.as_str().cloned());
        }
    }

    /// Records string keys, as in `a.b["key"]`, because a copy of a secret may be written there.
    fn note_keys(&mut self, steps: &[TraversalStep], scope: &ModuleScope) {
        let content = self.texts[scope.text].input.content;
        for step in steps.iter().filter(|_| self.state.is_first_pass) {
            let (StepKind::String(key), Some(written)) = (&step.kind, content.get(step.span.range())) else {
                continue;
            };
            let quoted = written.trim_matches(|it: char| it == '[' || it == ']' || it.is_whitespace());
            if key.len() >= MIN_SECRET_LENGTH {
                self.notes[scope.text].add_string(content, range_of(content, quoted), Some(key.clone()));
            }
        }
    }

    fn literal(&mut self, expr: &Expr, value: &EcoString, scope: &ModuleScope, demand: &Demand) {
        let text = &self.texts[scope.text];
        // A stray quote, as in `""hunter2"`, parses as an empty string with the secret after it.
        let is_cut = text.is_broken && demand.context.is_secret() && value.is_empty();
        if let Some(cause) = demand.cause.as_ref().filter(|_| is_cut || demand.context.hides(value)) {
            let mut occurrence =
                Occurrence::of_string(text.input.content, expr.span.range(), value.clone(), cause);
            occurrence.is_quoted &= !matches!(expr.kind, ExprKind::Number(_));
            self.add(scope, occurrence, demand);
        }
    }

    pub(super) fn add(&mut self, scope: &ModuleScope, occurrence: Occurrence, demand: &Demand) {
        let is_key = occurrence.cause.reason > SecretReason::Marked
            && self.instance_keys.contains(occurrence.value.as_str());
        if (demand.is_public || is_key) && is_ordinary(&occurrence.value) {
            self.state.exempt.insert(occurrence.value);
        } else {
            let is_password = demand.context == NameContext::Password && occurrence.copies != CopyScope::None;
            let copies = if is_password { CopyScope::Anywhere } else { occurrence.copies };
            self.notes[scope.text].occurrences.push(Occurrence { copies, ..occurrence });
        }
    }

    fn object(&mut self, items: &[ObjectItem], scope: &ModuleScope, demand: &Demand) {
        let text_of = |wanted: &str| {
            let item = items.iter().find(|item| item.key.as_str().is_some_and(|key| key == wanted))?;
            match &item.value.kind {
                ExprKind::Bool(flag) => Some(if *flag { "true" } else { "false" }),
                _ => item.value.as_str().map(EcoString::as_str),
            }
        };
        let has_key = |wanted: &EcoString| items.iter().any(|item| item.key.as_str() == Some(wanted));
        let is_absent = matches!(demand.path.first(), Some(PathKey::Name(wanted)) if !has_key(wanted));
        for ObjectItem { key, value } in items {
            if let ObjectKey::Expr(key) = key {
                self.aside(key, scope);
            }
            match (demand.path.first(), key.as_str()) {
                (Some(PathKey::Name(wanted)), Some(key))
                    if wanted != key && !(is_absent && is_typo(key, wanted)) =>
                {
                    self.aside(value, scope)
                }
                (Some(_), _) => self.visit(value, scope, &demand.deeper()),
                (None, key) => {
                    let key = key.map_or("", EcoString::as_str);
                    let pair_name = key.eq_ignore_ascii_case("value").then(|| text_of("name")).flatten();
                    let inner = named(demand, demand.context.entry(key, text_of), pair_name.unwrap_or(key));
                    self.visit(value, scope, &inner);
                }
            }
        }
    }

    fn for_expression(&mut self, each: &For, scope: &ModuleScope, demand: &Demand) {
        self.aside(&each.collection, scope);
        let inner = scope.in_loop(each.key.as_ref(), &each.value, &each.collection);
        each.result_key.iter().chain(&each.condition).for_each(|it| self.aside(it, &inner));
        let of_result = match (demand.path.first(), &each.result_key) {
            (Some(PathKey::Any), _) | (Some(_), Some(_)) => demand.deeper(),
            (Some(PathKey::Name(_)), None) => demand.clone(),
            (None, Some(_)) => named(demand, demand.context.entry("", |_| None), ""),
            (None, None) => named(demand, demand.context.item(None), ""),
        };
        self.visit(&each.result, &inner, &of_result);
    }

    fn reference(&mut self, traversal: &Traversal, scope: &ModuleScope, demand: &Demand) {
        let (root, is_secret) = (&traversal.root.text, demand.context.is_secret());
        let mut bindings = std::iter::successors(scope.bindings.as_deref(), |it| it.outer.as_deref());
        if let Some(binding) = bindings.find(|it| it.name.as_ref().is_none_or(|name| name == root)) {
            let first = if binding.name.is_some() { PathKey::Any } else { PathKey::Name(root.clone()) };
            if is_secret {
                let path = [first].into_iter().chain(keys(&traversal.steps));
                self.push_demand(binding.source.clone(), &demand.under(path));
            }
            return;
        }
        let place = (scope.text, traversal.span());
        if let Some(cause) = demand.cause.as_ref().filter(|_| is_secret && lacks_quotes(traversal)) {
            let (range, value) = (place.1.range(), traversal.to_string());
            let occurrence = Occurrence::bare(range, value, cause.clone(), CopyScope::None);
            return self.add(scope, occurrence, demand);
        }
        for (declaration, rest) in self.resolve(traversal, scope, demand) {
            if !is_secret {
                let is_use = self.state.is_first_pass && !self.state.is_testing && rest.is_empty();
                self.state.uses.extend(is_use.then_some((place, declaration)));
                continue;
            }
            self.state.secret_uses.insert(place);
            let mut demand = Demand { path: rest.into(), ..demand.clone() };
            if matches!(declaration.kind, DeclarationKind::Block(..)) {
                // The plan shows the other block's argument in the clear, unless it is secret there too.
                demand.is_public = true;
                let admitted = self.state.followed.entry(declaration.clone()).or_default().admit(&demand);
                admitted.into_iter().for_each(|demand| self.push_block_demand(&declaration, &demand));
            } else {
                demand.is_public |= demand.path.is_empty() && self.public.contains(&declaration);
                self.follow(&declaration, &demand);
            }
        }
    }

    /// The declaration that a reference names. If a secret refers to an undeclared name, every declaration that the
    /// name may be a typo of is included.
    fn meant(&self, written: Declaration, demand: &Demand) -> impl Iterator<Item = Declaration> {
        let is_lost = demand.context.is_secret() && !self.modules.is_declared(&written);
        let others = if is_lost { &self.modules.declarations[..] } else { &[] };
        let is_meant = |it: &&Declaration| {
            (&it.folder, &it.kind) == (&written.folder, &written.kind) && is_typo(&written.name, &it.name)
        };
        let meant: Vec<Declaration> = others.iter().take(MAX_COMPARED).filter(is_meant).cloned().collect();
        meant.into_iter().chain([written])
    }

    /// The declarations that a reference may name, each with the path from it to the demanded part.
    fn resolve(
        &self,
        traversal: &Traversal,
        scope: &ModuleScope,
        demand: &Demand,
    ) -> Vec<(Declaration, Vec<PathKey>)> {
        let root = PathKey::Name(traversal.root.text.clone());
        let path: Vec<PathKey> =
            [root].into_iter().chain(keys(&traversal.steps)).chain(demand.path.iter().cloned()).collect();
        let word =
            |index: usize| if let Some(PathKey::Name(name)) = path.get(index) { name.as_str() } else { "" };
        let rest = |start: usize| path.get(start..).unwrap_or_default().to_vec();
        // An instance key may come between a block and its attribute, as in `a.b[0].id`.
        let is_keyed = |index: usize| {
            path.get(index) == Some(&PathKey::Any)
                || traversal.steps.get(index - 1).is_some_and(|it| it.attribute().is_none())
        };
        let block = |kind, at: usize| {
            let declaration = scope.declaration(DeclarationKind::Block(kind, word(at).into()), word(at + 1));
            vec![(declaration, rest(at + 2 + usize::from(is_keyed(at + 2))))]
        };
        let value = |kind| self.meant(scope.declaration(kind, word(1)), demand).map(|it| (it, rest(2)));
        match word(0) {
            "var" | "vars" => value(DeclarationKind::Variable).collect(),
            "local" | "locals" => value(DeclarationKind::Local).collect(),
            "data" => block(BlockKind::Data, 1),
            "ephemeral" => block(BlockKind::Ephemeral, 1),
            "module" => {
                let at = 2 + usize::from(is_keyed(2));
                let output = |folder: &EcoString| Declaration::new(folder, DeclarationKind::Output, word(at));
                self.modules.callees_of(scope, word(1)).map(|folder| (output(folder), rest(at + 1))).collect()
            }
            _ => block(BlockKind::Resource, 0),
        }
    }
}

/// Whether the reference cannot name anything and so is text without its quotes, as in `password = hunter2`.
fn lacks_quotes(traversal: &Traversal) -> bool {
    let root = traversal.root.text.as_str();
    let is_type = root.contains('_') && !root.contains(char::is_uppercase);
    let is_declared = matches!(root, "var" | "vars" | "local" | "locals" | "module" | "data" | "ephemeral");
    let is_built_in = matches!(root, "each" | "count" | "path" | "terraform" | "tofu" | "self");
    match traversal.steps.is_empty() {
        true => !matches!(root, "string" | "number" | "bool" | "any" | "self"),
        false => !(is_type || is_declared || is_built_in),
    }
}

/// The demand for an attribute or element that has `context`. If its `name` is what makes it secret, that name
/// becomes the cause.
fn named(outer: &Demand, context: NameContext, name: &str) -> Demand {
    let cause = match outer.context {
        _ if context == NameContext::Open => None,
        NameContext::Open | NameContext::Reference | NameContext::Declared => {
            Some(SecretCause::new(SecretReason::Named, name))
        }
        _ => outer.cause.clone(),
    };
    Demand { context, cause, is_public: outer.is_public && outer.context.is_secret(), ..Demand::default() }
}

/// Turns a demand on `x.a.b` into one on `x`, given the keys `a` and `b`. If nothing is secret, the result is the
/// default demand, which visits all of `x`.
pub(super) fn part(demand: &Demand, keys: impl IntoIterator<Item = PathKey>) -> Demand {
    if demand.context.is_secret() { demand.under(keys) } else { Demand::default() }
}

fn keys(steps: &[TraversalStep]) -> impl Iterator<Item = PathKey> {
    steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) | StepKind::String(name) => PathKey::Name(name.clone()),
        StepKind::Number(_) => PathKey::Any,
    })
}
