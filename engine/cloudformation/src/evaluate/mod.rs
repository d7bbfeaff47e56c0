//! Evaluates expressions, and records what each one reads.
//!
//! As in CloudFormation, every scalar evaluates to a string. Null stands for `AWS::NoValue`.

mod account;
mod alternatives;
mod cidr;
mod functions;

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_plan::{Section, StackEdge};
use planscope_syntax::json::Text;
use planscope_syntax::{Diagnostic, MAX_NESTING, Span};
use planscope_value::{Marks, Origin, Type, Value, View};

pub(crate) use account::generated;
pub(crate) use alternatives::Undecided;

use crate::context::{Context, MAX_PRODUCED, provisional};
use crate::parameters::ParameterValues;
use crate::template::{Expr, ExprKind, Function, Mappings, Reference, SubSegment};

/// The size limit of one value, in bytes. AWS limits a whole template to one megabyte.
const MAX_WEIGHT: u64 = 4 << 20;

/// What is known of a stack before any resource exists.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) parameters: ParameterValues,
    pub(crate) mappings: Mappings,
    pub(crate) conditions: BTreeMap<EcoString, ConditionValue>,
}

pub(crate) struct ConditionValue {
    pub(crate) holds: bool,
    /// The assumptions behind the result. It is never sensitive, because which branch is taken is no secret.
    pub(crate) marks: Marks,
    /// The parameters that the condition reads, directly or through other conditions.
    pub(crate) parameters: BTreeSet<EcoString>,
}

/// One read of something that is declared elsewhere in the template, such as a `Ref` or a `DependsOn` entry.
#[derive(Clone)]
pub(crate) struct Dependency {
    pub(crate) section: Section,
    pub(crate) name: EcoString,
    pub(crate) attribute: Option<EcoString>,
    pub(crate) edge: StackEdge,
    pub(crate) span: Span,
}

/// Supplies the value of a `Ref` or an `Fn::GetAtt` that names a resource.
pub(crate) type ResourceResolver<'a> = &'a dyn Fn(&Dependency, &mut Context<'_>) -> Value;

pub(crate) fn unknown(read: &Dependency, _: &mut Context<'_>) -> Value {
    Value::unknown(Type::Dynamic, Origin::new(&read.name, read.attribute.clone().unwrap_or_default()))
}

pub(crate) struct Evaluator<'a, 'c> {
    scope: &'a Scope,
    context: &'a mut Context<'c>,
    resources: ResourceResolver<'a>,
    /// The address of what is being evaluated.
    pub(crate) subject: Option<EcoString>,
    pub(crate) reads: Vec<Dependency>,
    /// The assumptions behind the conditions that have been tested so far.
    pub(crate) marks: Marks,
    /// Whether a stand-in chose a branch, a mapping entry or a list item, or would have.
    pub(crate) stand_in_chose: bool,
    /// If set, evaluation keeps all alternatives: see [`alternatives`].
    pub(crate) undecided: Option<&'a Undecided>,
    /// Inside `Fn::ToJsonString`, numbers and booleans keep their types.
    keeps_types: bool,
}

impl<'a, 'c> Evaluator<'a, 'c> {
    pub(crate) fn new(
        scope: &'a Scope,
        context: &'a mut Context<'c>,
        resources: ResourceResolver<'a>,
    ) -> Self {
        Self {
            scope,
            context,
            resources,
            subject: None,
            reads: Vec::new(),
            marks: Marks::NONE,
            stand_in_chose: false,
            undecided: None,
            keeps_types: false,
        }
    }

    /// An evaluator to which every resource is unknown.
    pub(crate) fn early(scope: &'a Scope, context: &'a mut Context<'c>) -> Self {
        Self::new(scope, context, &unknown)
    }

    pub(crate) fn value(&mut self, expr: &Expr) -> Value {
        let span = expr.span;
        let value = match &expr.kind {
            ExprKind::Scalar(value) if self.keeps_types => value.clone(),
            ExprKind::Scalar(value) => self.note_dynamic_references(stringified(value), span),
            ExprKind::Opaque(value) => value.clone(),
            ExprKind::List(items) => {
                Value::tuple(items.iter().map(|item| self.value(item)).filter(|it| !it.is_null()))
            }
            ExprKind::Object(members) => {
                let values = members.iter().map(|(name, member)| (name, self.value(member)));
                Value::object(values.filter(|(_, value)| !value.is_null()))
            }
            ExprKind::Reference(reference) => self.reference(reference, span),
            ExprKind::Condition(name) => self.condition(name),
            ExprKind::If(name, branches) => {
                let test = self.condition(name);
                self.stand_in_chose |= test.marks().provisional;
                match as_bool(&test) {
                    Some(holds) => self.value(&branches[usize::from(!holds)]).with_marks(test.marks()),
                    None => self.both_branches(test, branches),
                }
            }
            ExprKind::Sub { parts, variables } => self.sub(parts, variables, span),
            ExprKind::Call(function, arguments) => {
                let keeps_types = *function == Function::ToJsonString;
                let values: Vec<Value> =
                    arguments.iter().map(|argument| self.argument(argument, keeps_types)).collect();
                self.call(*function, &values, span)
            }
        };
        if value.weight() > MAX_WEIGHT || value.depth() as usize > MAX_NESTING {
            self.too_large(span)
        } else {
            value
        }
    }

    /// The value of a named condition. One with an error counts as true, so that its resources are still drawn.
    pub(crate) fn condition(&mut self, name: &Text) -> Value {
        self.read(Section::Conditions, &name.value, StackEdge::Condition, name.span);
        let Some(known) = self.scope.conditions.get(&name.value) else { return bool_text(true) };
        self.marks.add(&known.marks);
        let formula = self.undecided.and_then(|undecided| undecided.get(&name.value));
        formula.cloned().unwrap_or_else(|| bool_text(known.holds).with_marks(&known.marks))
    }

    pub(crate) fn read(&mut self, section: Section, name: &str, edge: StackEdge, span: Span) {
        self.reads.push(Dependency { section, name: name.into(), attribute: None, edge, span });
    }

    fn argument(&mut self, expr: &Expr, keeps_types: bool) -> Value {
        let outer = std::mem::replace(&mut self.keeps_types, keeps_types);
        let value = self.value(expr);
        self.keeps_types = outer;
        value
    }

    fn reference(&mut self, Reference { name, attribute, edge }: &Reference, span: Span) -> Value {
        if let Some(value) = self.scope.parameters.get(name) {
            self.read(Section::Parameters, name, *edge, span);
            return self.produce(value.clone(), span);
        }
        if let Some(value) = account::pseudo_parameter(name, span, self.context) {
            return value;
        }
        let attribute = attribute.as_ref().map(|expr| self.argument(expr, false));
        let text = attribute.as_ref().filter(|it| !it.holds_sensitive()).and_then(Value::as_string);
        if attribute.is_some() && text.is_none_or(EcoString::is_empty) {
            let detail = "The attribute must be a name, or a Ref to a parameter that is not NoEcho.";
            return self.fail(Diagnostic::error("Invalid Fn::GetAtt", detail).at(span));
        }
        let (name, attribute) = (name.clone(), text.cloned());
        let read = Dependency { section: Section::Resources, name, attribute, edge: *edge, span };
        let value = (self.resources)(&read, self.context);
        self.reads.push(read);
        self.produce(value, span)
    }

    fn sub(&mut self, parts: &[SubSegment], variables: &[Expr], span: Span) -> Value {
        let variables: Vec<Value> = variables.iter().map(|variable| self.argument(variable, false)).collect();
        let pieces = parts.iter().map(|part| match part {
            SubSegment::Variable(index) => variables[*index].clone(),
            SubSegment::Expr(Expr { kind: ExprKind::Scalar(text), .. }) => text.clone(),
            SubSegment::Expr(expr) => self.argument(expr, false),
        });
        let pieces: Vec<Value> = pieces.collect();
        let usage = "Fn::Sub fills in only strings. Use Fn::Join to make one of a list.";
        self.apply("Fn::Sub", &pieces, span, |evaluator| {
            evaluator
                .concatenate(&pieces, "", span)
                .ok_or_else(|| Diagnostic::error("Invalid Fn::Sub", usage))
        })
    }

    /// Reports an error, and returns a provisional value so that no further errors follow from it.
    pub(crate) fn fail(&mut self, problem: Diagnostic) -> Value {
        let problem = Diagnostic { address: self.subject.clone(), ..problem };
        match self.marks.provisional {
            true => {
                self.context.report_doubtful(problem, "A condition that rests on an assumption leads here.")
            }
            false => self.context.report(problem),
        }
        provisional("<invalid>".into())
    }

    fn too_large(&mut self, span: Span) -> Value {
        let max = MAX_WEIGHT >> 20;
        let detail = eco_format!("This value passes planscope's limit of {max} MiB or {MAX_NESTING} levels.");
        self.refuse(detail, span)
    }

    /// Counts a value towards the run's limit, and returns an invalid value once that is exceeded.
    fn produce(&mut self, value: Value, span: Span) -> Value {
        if self.context.can_produce(value.footprint(), span) {
            return value;
        }
        let detail =
            eco_format!("The values of the stack pass planscope's limit of {} MiB here.", MAX_PRODUCED >> 20);
        self.refuse(detail, self.context.full_at.unwrap_or(span))
    }

    fn refuse(&mut self, detail: EcoString, span: Span) -> Value {
        let hint = "No stack can hold that much. Look for a value that is repeated or joined to itself.";
        self.fail(Diagnostic::error("Value too large", detail).at(span).with_hint(hint))
    }
}

fn stringified(scalar: &Value) -> Value {
    match scalar.view() {
        View::Bool(value) => bool_text(value),
        View::Number(number) => number.to_string().into(),
        _ => scalar.clone(),
    }
}

fn bool_text(holds: bool) -> Value {
    if holds { "true" } else { "false" }.into()
}

pub(crate) fn as_bool(value: &Value) -> Option<bool> {
    value.as_str()?.parse().ok()
}
