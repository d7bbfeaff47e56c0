//! Evaluates function calls: finds the function, evaluates its arguments, and reports its errors.

use ecow::eco_format;
use planscope_secrets::is_hash;
use planscope_syntax::hcl::{Call, Expr, ExprKind};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Attributes, Marks, Type, Value};

use super::iteration::conceal_if;
use super::{Evaluated, Evaluator, Failure, Mode, origin_among, unknown_dynamic};
use crate::functions::{self, Caller, FileHash, Function, FunctionError};
use crate::{Assumed, Flavor, Scope, type_constraint};

/// The evaluated arguments of a call. They are pending if `list...` expands an unknown list, which makes the result
/// unknown too.
enum Arguments {
    Listed(Vec<Value>),
    Pending(Value),
}

/// A hash function applied directly to a file function, such as `md5(file("x"))`.
struct HashedFile<'a> {
    outer: &'static Function,
    inner: &'static Function,
    both: FileHash,
    reading: &'a Call,
    reading_span: Span,
}

impl<'a> HashedFile<'a> {
    fn of(outer: &'static Function, call: &'a Call, flavor: Flavor) -> Option<Self> {
        let ([argument], false) = (call.arguments.as_slice(), call.expand_last) else { return None };
        let mut argument = argument;
        while let ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) = &argument.kind {
            argument = inner;
        }
        let ExprKind::Call(reading) = &argument.kind else { return None };
        let both = FileHash::of(plain_name(call), plain_name(reading))?;
        let inner = functions::find(plain_name(reading), flavor)?;
        Some(Self { outer, inner, both, reading, reading_span: argument.span })
    }
}

fn plain_name(call: &Call) -> &str {
    call.name.text.strip_prefix("core::").unwrap_or(&call.name.text)
}

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Evaluated {
        let Some(scope) = self.scope else {
            return Err(self.fail(|| {
                Diagnostic::error("Functions are not allowed here", "This value must be written out in full.")
                    .at(call.name.span)
                    .with_hint("Write the result instead, or compute it in a local value.")
            }));
        };
        let name = plain_name(call);
        if matches!(name, "try" | "can") {
            return if name == "try" { self.try_call(call, span) } else { self.can_call(call, span) };
        }
        match (name, call.arguments.first()) {
            ("convert", _) => return self.convert_call(call, span),
            ("templatestring", Some(template))
                if scope.flavor() == Flavor::Terraform && !is_reference(template) =>
            {
                return Err(self.fail(|| template_is_no_reference(template)));
            }
            _ => {}
        }
        let of_provider = functions::of_provider(name);
        let function = match of_provider {
            Some((local, function)) => (scope.provider_name(local)).and_then(|provider| {
                functions::find(&format!("provider::{provider}::{function}"), scope.flavor())
            }),
            None => functions::find(name, scope.flavor()),
        };
        if function.is_none() && of_provider.is_none() {
            return Err(self.fail(|| functions::unknown(name, scope.flavor()).at(call.name.span)));
        }
        if let Some(hashed) = function.and_then(|function| HashedFile::of(function, call, scope.flavor())) {
            return self.hashed_file(&hashed, call, span, scope);
        }
        let values = match self.arguments(call)? {
            Arguments::Listed(values) => values,
            Arguments::Pending(unknown) => return Ok(unknown),
        };
        let Some(function) = function else {
            self.spend(functions::reading_steps(&values), span)?;
            return Ok(provider_call(name, &values, scope, self.template_call.unwrap_or(span)));
        };
        self.apply(function, &values, call, span, scope)
    }

    fn hashed_file(
        &mut self,
        hashed: &HashedFile<'_>,
        call: &Call,
        span: Span,
        scope: &dyn Scope,
    ) -> Evaluated {
        let path = match self.arguments(hashed.reading)? {
            Arguments::Listed(values) => values,
            Arguments::Pending(unknown) => return Ok(unknown),
        };
        if let [path] = path.as_slice()
            && let Some(digest) = hashed.both.call(path, scope, self.template_call.unwrap_or(span))?
        {
            return Ok(digest);
        }
        let content = self.apply(hashed.inner, &path, hashed.reading, hashed.reading_span, scope)?;
        self.apply(hashed.outer, &[content], call, span, scope)
    }

    fn apply(
        &mut self,
        function: &Function,
        values: &[Value],
        call: &Call,
        span: Span,
        scope: &dyn Scope,
    ) -> Evaluated {
        let place = self.template_call.unwrap_or(span);
        let argument_span =
            |index: usize| call.arguments.get(index).or(call.arguments.last()).map_or(span, |expr| expr.span);
        let result = function.call(values, scope, place, self).map_err(|error| match error {
            FunctionError::Fatal(diagnostic) => Failure::fatal(diagnostic.at(span)),
            error => conceal_if(
                error.may_quote_values() && values.iter().any(Value::holds_secret),
                self.fail(|| function.explain(error, span, &argument_span)),
            ),
        })?;
        self.check_type(&result, span)?;
        Ok(if is_hash(plain_name(call)) { self.hashed(result, span) } else { result })
    }

    fn arguments(&mut self, call: &Call) -> Evaluated<Arguments> {
        let ignored_before = self.ignored_errors;
        let mut values = self.exprs(&call.arguments)?;
        if self.ignored_errors > ignored_before {
            return Err(Failure::Muted);
        }
        let Some((last, expr)) = values.pop_if(|_| call.expand_last).zip(call.arguments.last()) else {
            return Ok(Arguments::Listed(values));
        };
        let last = last.unfold_as_sequence();
        if let Some(elements) = last.as_elements() {
            self.hold(last.own_footprint(), expr.span)?;
            values.extend(elements.iter().map(|element| element.clone().with_marks(last.marks())));
            return Ok(Arguments::Listed(values));
        }
        if last.may_become_sequence() {
            return Ok(Arguments::Pending(unknown_dynamic(origin_among([&last])).with_marks(last.marks())));
        }
        Err(self.fail(|| {
            let what = if last.is_null() { "null".into() } else { last.ty().describe() };
            let detail =
                eco_format!("Only a list, set or tuple can be expanded with ..., but this is {what}.");
            Diagnostic::error("Invalid expanded argument", detail).at(expr.span)
        }))
    }

    /// Evaluates an argument of `try` or `can`, and returns `None` if it has an error that they catch. The
    /// assumptions that the error may depend on are then added to `assumed`.
    fn attempt(&mut self, expr: &Expr, assumed: &mut Marks) -> Evaluated<Option<Value>> {
        let outer = std::mem::take(&mut self.consulted);
        let outcome = self.in_mode(Mode::Catch, |this| this.expr(expr));
        let mut consulted = self.consulted.without_secrecy().of_choice();
        consulted.provisional = false;
        self.consulted.add(&outer);
        match outcome {
            Err(Failure::Muted | Failure::Error(_)) => {
                assumed.add(&consulted);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn try_call(&mut self, call: &Call, span: Span) -> Evaluated {
        let Some((last, earlier)) = call.arguments.split_last() else {
            return Err(self.fail(|| wrong_count("try() takes at least one expression.", span)));
        };
        let (mut found, mut assumed) = (None, Marks::NONE);
        for expr in earlier {
            found = self.attempt(expr, &mut assumed)?;
            if found.is_some() {
                break;
            }
        }
        let value = match found {
            Some(value) => value,
            None => self.last_resort(call, last)?,
        }
        .with_marks(&assumed);
        // A value with unknown parts may still fail at apply, and then a later argument would be the result.
        Ok(match value.first_origin() {
            Some(origin) if !value.holds_open_object() => {
                unknown_dynamic(origin.clone()).with_marks(&value.deep_marks())
            }
            _ => value,
        })
    }

    fn last_resort(&mut self, call: &Call, last: &Expr) -> Evaluated {
        let mode = if self.mode == Mode::Report { Mode::Report } else { Mode::Catch };
        let value = self.in_mode(mode, |this| this.expr(last)).map_err(|failure| match failure {
            Failure::Error(mut error) => {
                error.detail =
                    eco_format!("Every argument of try() fails, and this is the last. {}", error.detail);
                error.hint = Some("End the arguments with a fallback that cannot fail, such as null.".into());
                Failure::Error(error)
            }
            failure => failure,
        })?;
        match value.as_elements() {
            Some([first, ..]) if call.expand_last => Ok(first.clone().with_marks(value.marks())),
            Some([]) if call.expand_last => {
                Err(self.fail(|| wrong_count("try() takes at least one expression.", last.span)))
            }
            _ => Ok(value),
        }
    }

    /// Evaluates `convert(value, type)`. It needs special handling because its second argument is a type, not an
    /// expression.
    fn convert_call(&mut self, call: &Call, span: Span) -> Evaluated {
        let [value, ty] = call.arguments.as_slice() else {
            return Err(self.fail(|| wrong_count("convert() takes a value and a type.", span)));
        };
        let constraint = type_constraint(ty).map_err(|error| self.fail(|| error))?;
        let given = self.expr(value)?;
        let place = self.template_call.unwrap_or(span);
        self.budget.constrain(&constraint, &given, place)?.map_err(|error| {
            let detail = eco_format!("convert() cannot use this \"value\": {error}.");
            self.fail(|| Diagnostic::error("Invalid function argument", detail).at(value.span))
        })
    }

    fn can_call(&mut self, call: &Call, span: Span) -> Evaluated {
        let [expr] = call.arguments.as_slice() else {
            return Err(self.fail(|| wrong_count("can() takes exactly one expression.", span)));
        };
        let mut assumed = Marks::NONE;
        let Some(value) = self.attempt(expr, &mut assumed)? else {
            return Ok(Value::bool(false).with_marks(&assumed));
        };
        let verdict = match value.first_origin() {
            Some(origin) => Value::unknown(Type::Bool, origin.clone()),
            None => true.into(),
        };
        Ok(verdict.with_marks(&value.marks().without_secrecy()))
    }
}

impl Caller for Evaluator<'_> {
    fn render(&mut self, template: &Expr, variables: &Attributes, call: Span) -> Evaluated {
        let outer_call = self.template_call.replace(call);
        let variables = variables.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        let outer = std::mem::replace(&mut self.locals, variables);
        // Rendering takes far more stack than one level of an expression, so it counts as several.
        self.recursion += 4;
        let outcome = self.in_mode(Mode::Report, |this| this.expr(template));
        self.recursion -= 4;
        (self.locals, self.template_call) = (outer, outer_call);
        outcome
    }

    fn is_rendering(&self) -> bool {
        self.template_call.is_some()
    }
}

fn is_reference(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Traversal(_) => true,
        ExprKind::Steps { source, .. }
        | ExprKind::Splat { source, .. }
        | ExprKind::Index { collection: source, .. } => is_reference(source),
        _ => false,
    }
}

fn template_is_no_reference(template: &Expr) -> Diagnostic {
    let detail = "In Terraform, templatestring() takes its template only by reference.";
    let error = Diagnostic::error("Invalid function argument", detail).at(template.span);
    error.with_hint("Put the template in a local value and pass that.")
}

fn wrong_count(detail: &str, span: Span) -> Diagnostic {
    Diagnostic::error("Wrong number of arguments", detail).at(span)
}

/// A placeholder for the result of a provider's function, that is not computed here.
fn provider_call(name: &str, arguments: &[Value], scope: &dyn Scope, span: Span) -> Value {
    let result = Value::placeholder_for(name, arguments);
    if let Some(origin) = arguments.iter().find_map(Value::first_origin) {
        return unknown_dynamic(origin.clone()).with_marks(&result.marks().only_secrecy());
    }
    let description = "planscope does not run providers, so a placeholder stands for this function's result.";
    result.assuming(scope.assume(Assumed {
        subject: eco_format!("{name}()"),
        description: description.into(),
        span,
    }))
}
