//! The evaluator, which walks an expression tree.

mod access;
mod bindings;
mod call;
mod conditional;
mod iteration;
mod operator;
mod redacted;
mod retry;
mod template;

use ecow::{EcoString, eco_format};
use planscope_secrets::is_hash_of_file;
use planscope_syntax::hcl::{Expr, ExprKind, ObjectItem, ObjectKey, Traversal, TraversalStep};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Number, Origin, Type, Value, convert};

pub use self::bindings::Bindings;
pub use self::redacted::{evaluate_without_secrets, replace_redacted};
use self::retry::Retry;
use crate::{Budget, OverBudget, Scope, limits};

/// The value of `expr`, or its first error.
pub fn evaluate(expr: &Expr, scope: &dyn Scope) -> Result<Value, Diagnostic> {
    Evaluator::new(Some(scope), scope.budget()).expr(expr).map_err(Failure::into_diagnostic)
}

/// The value of an expression that must not hold references or calls, as in a `.tfvars` file.
pub fn evaluate_constant(expr: &Expr) -> Result<Value, Diagnostic> {
    Evaluator::new(None, &Budget::for_constant(expr.span)).expr(expr).map_err(Failure::into_diagnostic)
}

/// The part of `value` that constant steps such as `.a[0]` lead to.
pub fn traverse(value: Value, steps: &[TraversalStep]) -> Result<Value, Diagnostic> {
    Evaluator::new(None, &Budget::default()).steps(value, steps).map_err(Failure::into_diagnostic)
}

pub(crate) struct Evaluator<'a> {
    /// `None` when evaluating a constant expression.
    scope: Option<&'a dyn Scope>,
    budget: &'a Budget,
    /// The names of the [`Bindings`] and of the enclosing `for` expressions, innermost last.
    locals: Vec<(EcoString, Value)>,
    /// What the [`Bindings`] add to the [`Scope::premise`].
    premise: Marks,
    splat_items: Vec<Value>,
    mode: Mode,
    /// How many errors [`Mode::TypeOnly`] has turned into unknowns.
    ignored_errors: usize,
    /// The span of the outermost call whose template is being rendered. It is used for errors, since spans inside a
    /// template lie in no file.
    template_call: Option<Span>,
    /// The marks of the references read so far. A failure may depend on their assumptions.
    consulted: Marks,
    /// Set while an expression that failed is evaluated again, to see whether a stand-in is to blame.
    retry: Option<Retry>,
    recursion: u32,
    iterations: u32,
}

/// How the evaluator treats an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    Report,
    /// Inside `try` or `can`. The error is caught, so no message is built.
    Catch,
    /// Inside a branch that is not taken, where only the type matters. A part that fails counts as unknown.
    TypeOnly,
}

#[derive(Debug)]
pub(crate) enum Failure {
    Error(Box<Diagnostic>),
    /// An error whose message was not built, because nothing would show it.
    Muted,
    /// An error that neither `try` nor an untaken branch hides.
    Fatal(Box<Diagnostic>),
}

impl Failure {
    pub(crate) fn fatal(diagnostic: Diagnostic) -> Self {
        Self::Fatal(Box::new(diagnostic))
    }

    pub(crate) fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Error(diagnostic) | Self::Fatal(diagnostic) => *diagnostic,
            Self::Muted => Diagnostic::error("Invalid expression", "This expression has no value."),
        }
    }
}

impl From<OverBudget> for Failure {
    #[cold]
    fn from(overdraft: OverBudget) -> Self {
        Self::fatal(overdraft.into())
    }
}

pub(crate) type Evaluated<T = Value> = Result<T, Failure>;

impl<'a> Evaluator<'a> {
    fn new(scope: Option<&'a dyn Scope>, budget: &'a Budget) -> Self {
        Self {
            scope,
            budget,
            locals: Vec::new(),
            premise: Marks::NONE,
            splat_items: Vec::new(),
            mode: Mode::Report,
            ignored_errors: 0,
            template_call: None,
            consulted: Marks::NONE,
            retry: None,
            recursion: 0,
            iterations: 0,
        }
    }

    fn expr(&mut self, expr: &Expr) -> Evaluated {
        if self.recursion >= limits::MAX_RECURSION {
            return Err(self.too_deep(expr.span));
        }
        self.spend(1, expr.span)?;
        let held = self.budget.held();
        self.recursion += 1;
        let outcome = self.by_kind(expr);
        self.recursion -= 1;
        if self.budget.held() > held {
            // Temporary values are gone by now, so only the result still counts as held.
            self.budget.release_to(held.saturating_add(outcome.as_ref().map_or(0, Value::footprint)));
        }
        // Any number but a small whole one is slow to parse, compute with and print.
        if let Some(weight @ 1..) = outcome.as_ref().ok().and_then(Value::as_number).map(Number::weight) {
            self.spend(weight + weight * weight / 256, expr.span)?;
        }
        match outcome {
            Err(Failure::Muted) if self.mode == Mode::TypeOnly => {
                self.ignored_errors += 1;
                Ok(Value::unknown(type_despite_errors(expr), Origin::default()))
            }
            Err(error @ Failure::Error(_)) => self.retry_failure(expr, error),
            Ok(value) if self.retry.is_some() => Ok(self.unknown_if_guess(self.marked_if_redacted(value))),
            outcome => outcome.map(|value| self.marked_if_redacted(value)),
        }
    }

    #[cold]
    fn too_deep(&self, span: Span) -> Failure {
        let most = limits::MAX_RECURSION;
        let too_deep = |what| limits::exceeded(&format!("{what} more than {most} levels deep")).at(span);
        Failure::fatal(match self.template_call {
            Some(_) => too_deep("The templates rendered here nest")
                .with_hint("Check whether a template renders itself, directly or through another."),
            None => too_deep("This expression nests"),
        })
    }

    #[inline]
    fn spend(&self, steps: u64, span: Span) -> Result<(), OverBudget> {
        self.budget.spend(steps, self.template_call.unwrap_or(span))
    }

    fn hold(&self, bytes: u64, span: Span) -> Result<(), OverBudget> {
        self.budget.hold(bytes, self.template_call.unwrap_or(span))
    }

    /// Charges for a new collection whose elements were already charged for.
    fn collected(&self, collection: Value, span: Span) -> Evaluated {
        self.hold(collection.own_footprint(), span)?;
        Ok(collection)
    }

    /// Charges for the type of a null or an unknown. The type may be huge, although the value weighs almost
    /// nothing.
    fn check_type(&self, value: &Value, span: Span) -> Evaluated<()> {
        if value.is_null() || !value.is_known() {
            let parts = limits::type_parts(&value.ty()).map_err(|error| Failure::fatal(error.at(span)))?;
            self.spend(parts / 2, span)?;
        }
        Ok(())
    }

    fn by_kind(&mut self, expr: &Expr) -> Evaluated {
        let built = match &expr.kind {
            ExprKind::Invalid => {
                let error = Diagnostic::error("Invalid expression", "This expression has a syntax error.");
                return Err(Failure::fatal(error.at(expr.span)));
            }
            ExprKind::Null => return Ok(Value::NULL),
            ExprKind::Bool(value) => return Ok((*value).into()),
            ExprKind::Number(text) => return number_literal(text, expr.span),
            ExprKind::String(text) => return Ok(text.clone().into()),
            ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => return self.expr(inner),
            ExprKind::Traversal(traversal) => return self.traversal(traversal),
            ExprKind::SplatItem => return Ok(self.splat_items.last().cloned().unwrap_or(Value::NULL)),
            ExprKind::Steps { source, steps } => {
                return self.expr(source).and_then(|value| self.steps(value, steps));
            }
            ExprKind::Index { collection, key, brackets } => {
                return self.index_expr(collection, key, *brackets);
            }
            ExprKind::Unary { op, operand } => return self.unary(*op, operand),
            ExprKind::Binary { op, left, right } => return self.binary(*op, left, right),
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.conditional(condition, then, otherwise);
            }
            ExprKind::Splat { source, each, .. } => self.splat(source, each),
            ExprKind::Template(parts) => self.template(parts, expr.span),
            ExprKind::Tuple(elements) => {
                self.exprs(elements).and_then(|values| self.collected(Value::tuple(values), expr.span))
            }
            ExprKind::Object(items) => {
                self.object(items).and_then(|object| self.collected(object, expr.span))
            }
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::For(for_expr) => self.for_expr(for_expr, expr.span),
        }?;
        limits::check(&built).map_err(|error| Failure::fatal(error.at(expr.span)))?;
        Ok(built)
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Value>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn fail(&self, diagnostic: impl FnOnce() -> Diagnostic) -> Failure {
        if self.mode == Mode::Report { Failure::Error(Box::new(diagnostic())) } else { Failure::Muted }
    }

    fn in_mode<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.mode, mode), self.ignored_errors);
        let outcome = work(self);
        (self.mode, self.ignored_errors) = outer;
        outcome
    }

    fn traversal(&mut self, traversal: &Traversal) -> Evaluated {
        let local = self.locals.iter().rfind(|(name, _)| *name == traversal.root.text);
        let (value, taken) = match (local, self.scope) {
            (Some((_, value)), _) => (value.clone(), 0),
            (None, Some(scope)) => scope.resolve(traversal).map_err(Failure::fatal)?,
            (None, None) => return Err(self.fail(|| reference_in_constant(traversal))),
        };
        let value = self.steps(value, traversal.steps.get(taken..).unwrap_or_default())?;
        let value = if is_hash_of_file(traversal) { self.hashed(value, traversal.span()) } else { value };
        self.consulted.add(value.marks());
        self.note_input(&value);
        Ok(self.unknown_if_guessed_input(value))
    }

    /// Passes a hash through [`Scope::hashed`], except during a retry, which is not part of the plan.
    fn hashed(&self, digest: Value, span: Span) -> Value {
        match self.scope.filter(|_| self.retry.is_none()) {
            Some(scope) => scope.hashed(digest, self.template_call.unwrap_or(span)),
            None => digest,
        }
    }

    /// Converts `value` to the primitive type `ty`. It may be unknown, but not null. `role` names it in errors,
    /// such as "condition".
    fn require(&self, value: &Value, ty: &Type, role: &str, span: Span) -> Evaluated {
        let invalid = |detail| Diagnostic::error(eco_format!("Invalid {role}"), detail).at(span);
        if value.is_null() {
            return Err(self.fail(|| {
                invalid(eco_format!("This {role} is null, but {} is required.", ty.describe()))
                    .with_hint("Test for null first, or supply a fallback with coalesce().")
            }));
        }
        convert(value, ty).map_err(|error| {
            self.fail(|| invalid(eco_format!("This {role} does not fit: {error}.")).with_hint(advice(ty)))
        })
    }

    fn object(&mut self, items: &[ObjectItem]) -> Evaluated {
        let (mut entries, mut marks, mut waits_for) = (Vec::with_capacity(items.len()), Marks::NONE, None);
        for item in items {
            let key = self.object_key(&item.key)?;
            let value = self.expr(&item.value)?;
            marks.add(key.marks());
            match key.as_string() {
                Some(name) => entries.push((name.clone(), value)),
                None => waits_for = waits_for.or_else(|| key.first_origin().cloned()),
            }
        }
        Ok(waits_for.map_or_else(|| Value::object(entries), unknown_dynamic).with_marks(&marks))
    }

    fn object_key(&mut self, key: &ObjectKey) -> Evaluated {
        let expr = match key {
            ObjectKey::Name(name) => return Ok(name.text.clone().into()),
            ObjectKey::Expr(expr) => expr,
        };
        if let Some(traversal) = expr.as_traversal() {
            let detail = "This key could be a reference or a name with dots in it.";
            let hint = || eco_format!("Write ({traversal}) for its value, or put it in quotes for the name.");
            return Err(
                self.fail(|| Diagnostic::error("Ambiguous key", detail).at(expr.span).with_hint(hint()))
            );
        }
        let value = self.expr(expr)?;
        self.require(&value, &Type::String, "key", expr.span)
    }
}

pub(crate) fn unknown_dynamic(origin: Origin) -> Value {
    Value::unknown(Type::Dynamic, origin)
}

/// The origin of the first unknown among `values`.
pub(crate) fn origin_among<'v>(values: impl IntoIterator<Item = &'v Value>) -> Origin {
    values.into_iter().find_map(Value::first_origin).cloned().unwrap_or_default()
}

fn type_despite_errors(expr: &Expr) -> Type {
    match &expr.kind {
        ExprKind::Template(_) => Type::String,
        ExprKind::Unary { op, .. } => operator::unary_type(*op),
        ExprKind::Binary { op, .. } => operator::result_type(*op),
        _ => Type::Dynamic,
    }
}

/// A hint on how to get a value of the primitive type `wanted`.
fn advice(wanted: &Type) -> &'static str {
    match wanted {
        Type::Bool => "Write a comparison, such as value != \"\" or length(value) > 0.",
        Type::Number => "Use length() for the size of a collection, and \"${a}${b}\" to join strings.",
        _ => "Turn it into text with join() or jsonencode().",
    }
}

fn number_literal(text: &str, span: Span) -> Evaluated {
    let out_of_range = || Failure::fatal(limits::exceeded("This number has over 12,000 digits").at(span));
    Number::parse(text).map(Value::from).ok_or_else(out_of_range)
}

fn reference_in_constant(traversal: &Traversal) -> Diagnostic {
    Diagnostic::error("References are not allowed here", "This value must be written out in full.")
        .at(traversal.span())
        .with_hint(eco_format!("If {traversal} is meant as text, put it in quotes."))
}
