//! Finds *choices*: the places in an expression where a stand-in picks among values, so that an edit to the
//! other values does not show.
//!
//! A stand-in that is only passed along hides nothing: if both sides are equal with it, they are equal with
//! any value. One that is tested, used as a key or converted to a bool may hide anything.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use planscope_address::{Reference, ResourceMode, Subject};
use planscope_eval::{Scope, evaluate};
use planscope_syntax::hcl::{Body, Expr, ExprKind, ObjectKey, TemplatePart, Traversal};
use planscope_syntax::{Span, join_path};
use planscope_value::{AssumptionId, Marks, Value, View};
use rustc_hash::{FxHashMap, FxHasher};

use crate::walk::scope::{WalkScope, is_unbound_name};
use crate::walk::values::InstanceId;

/// The functions whose result shows every part of every argument, so that a stand-in hides nothing in them.
const LOSSLESS_FUNCTIONS: [&str; 16] = [
    "base64encode",
    "concat",
    "flatten",
    "format",
    "formatlist",
    "join",
    "jsonencode",
    "keys",
    "nonsensitive",
    "sensitive",
    "tolist",
    "tomap",
    "toset",
    "tostring",
    "values",
    "yamlencode",
];

/// The functions that are known while Before is simulated, and unknown while After is planned.
const IMPURE_FUNCTIONS: [&str; 3] = ["bcrypt", "timestamp", "uuid"];
/// A result that weighs more than this is not compared, and such a value is hashed only once for each reference.
const MAX_SMALL_WEIGHT: u64 = 256;

/// A cache of the digests of large values, by module instance and reference.
pub(super) type Digests = RefCell<FxHashMap<(Option<InstanceId>, String), u64>>;

/// One place where a stand-in picks among values, such as `data.x.y.enabled ? "a" : "b"`.
pub(super) struct Choice {
    /// A digest of the operation and of all the values that it picks among.
    pub(super) operands: u64,
    /// A digest of the result, if the expression can be evaluated by itself.
    pub(super) result: Option<u64>,
    pub(super) stand_in: AssumptionId,
    pub(super) span: Span,
}

/// Finds the choices in the expressions of one instance on one side, and hashes those expressions.
pub(super) struct ChoiceFinder<'a> {
    pub(super) scope: WalkScope<'a>,
    pub(super) search: ChoiceSearch<'a>,
}

/// What all the finders of one side share.
#[derive(Clone, Copy)]
pub(super) struct ChoiceSearch<'a> {
    /// Returns the first made-up assumption among some marks.
    pub(super) stand_in: &'a dyn Fn(&Marks) -> Option<AssumptionId>,
    pub(super) digests: &'a Digests,
    /// Whether references are hashed by their text instead of their values.
    pub(super) by_text: bool,
    /// Set on meeting a value that is known only after apply. The sides can then be compared only `by_text`.
    pub(super) met_unknown: &'a Cell<bool>,
}

impl ChoiceFinder<'_> {
    pub(super) fn choices_in_body(&self, body: &Body, ignored: &[Span], choices: &mut Vec<Choice>) {
        for attribute in body.attributes.iter().filter(|it| counts(it.span, ignored)) {
            self.choices_in(&attribute.expr, choices);
        }
        for block in body.blocks.iter().filter(|it| counts(it.span, ignored)) {
            let for_each = block.body.attribute("for_each").filter(|_| block.kind.text == "dynamic");
            if let Some(stand_in) = for_each.and_then(|it| self.stand_in_of(&it.expr)) {
                let operands = digest(|hasher| self.hash_body(&block.body, &[], hasher));
                choices.push(Choice { operands, result: None, stand_in, span: block.header });
            }
            self.choices_in_body(&block.body, ignored, choices);
        }
    }

    pub(super) fn choices_in(&self, expr: &Expr, choices: &mut Vec<Choice>) {
        let children = expr.children();
        children.iter().for_each(|child| self.choices_in(child, choices));
        let deciding: Vec<&Expr> = match &expr.kind {
            ExprKind::Traversal(traversal) => return choices.extend(self.bare_stand_in(expr, traversal)),
            ExprKind::Conditional { condition, .. } => vec![condition],
            // `block[each.key]` is no choice: an edit to that instance is found where its block is declared.
            ExprKind::Index { collection, key, .. } if !(is_own_key(key) && is_block(collection)) => {
                vec![key]
            }
            ExprKind::Binary { .. } => children,
            ExprKind::Call(call) if !LOSSLESS_FUNCTIONS.contains(&call.name.text.as_str()) => children,
            ExprKind::For(each) => [&each.collection].into_iter().chain(&each.condition).collect(),
            ExprKind::Template(parts) if parts.iter().any(is_directive) => children,
            _ => return,
        };
        let stand_in = deciding.into_iter().find_map(|it| self.stand_in_of(it)).or_else(|| self.within(expr));
        let Some(stand_in) = stand_in else { return };
        let result = self
            .value(expr)
            .filter(|value| value.weight() <= MAX_SMALL_WEIGHT)
            .map(|value| digest_of(&value));
        let operands = digest(|hasher| self.hash_parts(expr, hasher));
        choices.push(Choice { operands, result, stand_in, span: expr.span });
    }

    /// A stand-in that is nested in the elements that a `for` filters, or in the variables that a template is given.
    fn within(&self, expr: &Expr) -> Option<AssumptionId> {
        let inner = match &expr.kind {
            ExprKind::For(each) if each.condition.is_some() => &each.collection,
            ExprKind::Call(call) if call.name.text.starts_with("template") => call.arguments.get(1)?,
            _ => return None,
        };
        (self.search.stand_in)(&self.value(inner)?.deep_marks())
    }

    /// Treats a plain reference to a stand-in as a choice, because different stand-ins become the same `true`
    /// or `1` where a bool or a number is wanted.
    fn bare_stand_in(&self, expr: &Expr, traversal: &Traversal) -> Option<Choice> {
        let value = self.value(expr)?;
        let stand_in = (self.search.stand_in)(value.marks())?;
        let operands = match value.view() {
            _ if value.is_placeholder() => digest_of(&value),
            View::Bool(_) | View::Number(_) if ["data", "var"].contains(&traversal.root.text.as_str()) => {
                digest(|hasher| traversal.to_string().hash(hasher))
            }
            _ => return None,
        };
        Some(Choice { operands, result: None, stand_in, span: expr.span })
    }

    /// The stand-in behind the expression's value. If it cannot be evaluated by itself, one behind its references.
    fn stand_in_of(&self, expr: &Expr) -> Option<AssumptionId> {
        let references = expr.references();
        let of_instance =
            self.scope.place.repeat.filter(|_| references.iter().any(|it| it.root.text == "count"));
        let own = match self.value(expr) {
            Some(value) => (self.search.stand_in)(value.marks()),
            None => references.iter().find_map(|&it| {
                let reference = Expr { kind: ExprKind::Traversal(it.clone()), span: expr.span };
                (self.search.stand_in)(self.value(&reference)?.marks())
            }),
        };
        own.or_else(|| (self.search.stand_in)(&of_instance?.marks))
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        evaluate(expr, &self.scope).ok().filter(Value::is_wholly_known)
    }

    pub(super) fn hash_body(&self, body: &Body, ignored: &[Span], hasher: &mut FxHasher) {
        let attributes = body.attributes.iter().filter(|it| counts(it.span, ignored));
        // An argument that is null is as good as absent, unless a stand-in chose that.
        let is_null = |value: Value| value.is_null() && value.marks().assumptions().is_empty();
        let attributes = attributes.filter(|it| !evaluate(&it.expr, &self.scope).is_ok_and(is_null));
        for attribute in attributes.sorted_by_key(|attribute| &attribute.name.text) {
            attribute.name.text.hash(hasher);
            self.hash(&attribute.expr, hasher);
        }
        for block in body.blocks.iter().filter(|it| counts(it.span, ignored)) {
            planscope_config::block_name(block).hash(hasher);
            self.hash_body(&block.body, &[], hasher);
        }
    }

    /// Hashes an expression by its value if it has one, so that neither new layout nor a new local counts as
    /// an edit. A managed resource is hashed by its name, since the plan shows its changes.
    pub(super) fn hash(&self, expr: &Expr, hasher: &mut FxHasher) {
        let is_by_name =
            |it: &Traversal| is_managed_resource(it) || (self.search.by_text && it.root.text != "path");
        let is_impure =
            || expr.calls().iter().any(|call| IMPURE_FUNCTIONS.contains(&call.name.text.as_str()));
        if expr.references().into_iter().any(is_by_name) || is_impure() {
            return self.hash_parts(expr, hasher);
        }
        match evaluate(expr, &self.scope) {
            Ok(value) if value.is_wholly_known() => match expr.as_traversal() {
                Some(name) if value.weight() > MAX_SMALL_WEIGHT && name.root.text != "each" => {
                    let mut digests = self.search.digests.borrow_mut();
                    let key = (self.scope.place.instance, name.to_string());
                    digests.entry(key).or_insert_with(|| digest_of(&value)).hash(hasher)
                }
                _ => digest_of(&value).hash(hasher),
            },
            outcome => {
                // A name that a `for` or a block without instances binds is unknown on both sides, so it does
                // not count.
                if outcome.is_ok_and(|value| value.first_origin().is_some_and(|it| !is_unbound_name(it))) {
                    self.search.met_unknown.set(true);
                }
                self.hash_parts(expr, hasher);
            }
        }
    }

    /// Hashes the file at `path`. If a stand-in went into the name, hashes every file in that folder with the
    /// same ending.
    fn hash_files(&self, path: &Value, hasher: &mut FxHasher) {
        let (files, text) = (self.scope.files(), join_path("", path.as_str().unwrap_or_default()));
        let Some((_, ending)) = text.rsplit_once('.').filter(|_| path.marks().is_guess()) else {
            return files.peek(&text).hash(hasher);
        };
        let folder = join_path(&text, "..");
        for name in
            files.list(&folder).into_iter().flatten().filter(|name| name.ends_with(&format!(".{ending}")))
        {
            files.peek(&join_path(&folder, &name)).hash(hasher);
        }
    }

    fn hash_parts(&self, expr: &Expr, hasher: &mut FxHasher) {
        std::mem::discriminant(&expr.kind).hash(hasher);
        match &expr.kind {
            ExprKind::Traversal(traversal) => traversal.to_string().hash(hasher),
            ExprKind::Steps { steps, .. } => {
                steps.iter().for_each(|step| format!("{:?}", step.kind).hash(hasher))
            }
            ExprKind::Unary { op, .. } => (*op as u8).hash(hasher),
            ExprKind::Binary { op, .. } => op.symbol().hash(hasher),
            ExprKind::Template(parts) => hash_literals(parts, hasher),
            ExprKind::Object(items) => items
                .iter()
                .filter(|it| matches!(it.key, ObjectKey::Name(_)))
                .for_each(|it| it.key.as_str().hash(hasher)),
            ExprKind::Call(call) => {
                call.name.text.hash(hasher);
                let path = call.arguments.first().filter(|_| reads_file(&call.name.text));
                path.and_then(|path| self.value(path)).inspect(|path| self.hash_files(path, hasher));
            }
            _ => {}
        }
        expr.children().into_iter().for_each(|child| self.hash(child, hasher));
    }
}

pub(super) fn digest(fill: impl FnOnce(&mut FxHasher)) -> u64 {
    let mut hasher = FxHasher::default();
    fill(&mut hasher);
    hasher.finish()
}

fn digest_of(value: &Value) -> u64 {
    digest(|hasher| value.to_json().to_string().hash(hasher))
}

pub(super) fn reads_file(function: &str) -> bool {
    function.starts_with("file") || function == "templatefile"
}

fn counts(span: Span, ignored: &[Span]) -> bool {
    !ignored.iter().any(|it| it.contains(span))
}

fn hash_literals(parts: &[TemplatePart], hasher: &mut FxHasher) {
    for part in parts {
        std::mem::discriminant(part).hash(hasher);
        match part {
            TemplatePart::Literal(text) => text.hash(hasher),
            TemplatePart::Interpolation(_) => {}
            TemplatePart::If { then, otherwise, .. } => {
                [then, otherwise].iter().for_each(|it| hash_literals(it, hasher))
            }
            TemplatePart::For { body, .. } => hash_literals(body, hasher),
        }
    }
}

fn is_directive(part: &TemplatePart) -> bool {
    matches!(part, TemplatePart::If { .. } | TemplatePart::For { .. })
}

/// Whether the expression is `each.key` or `count.index`.
fn is_own_key(expr: &Expr) -> bool {
    let subject = expr.as_traversal().and_then(|it| Some(Reference::parse(it).ok()?.subject));
    matches!(subject, Some(Subject::Count(_)))
        || matches!(subject, Some(Subject::Each(name)) if name == "key")
}

fn is_block(expr: &Expr) -> bool {
    let reference =
        expr.as_traversal().and_then(|it| Reference::parse(it).ok()).filter(|it| it.rest.is_empty());
    matches!(
        reference.map(|it| it.subject),
        Some(Subject::Resource { .. } | Subject::Module { output: None, .. })
    )
}

fn is_managed_resource(traversal: &Traversal) -> bool {
    let subject = Reference::parse(traversal).map(|reference| reference.subject);
    matches!(subject, Ok(Subject::Resource { resource, .. }) if resource.mode == ResourceMode::Managed)
}
