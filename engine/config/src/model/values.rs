//! Variables, local values, outputs and conditions.

use ecow::EcoString;
use planscope_address::Reference;
use planscope_syntax::Span;
use planscope_syntax::hcl::Expr;
use planscope_value::{Constraint, Value};

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: EcoString,
    pub description: Option<EcoString>,
    /// The type, with the defaults of its `optional()` attributes. It is `any` if the block gives no type.
    pub constraint: Constraint,
    /// Whether the block gives a type.
    pub typed: bool,
    /// The default, already converted to the type. A variable without one is required.
    pub default: Option<Setting<Value>>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// `const = true`, which lets Terraform use the variable in a module's source.
    pub constant: bool,
    pub deprecated: Option<EcoString>,
    pub validations: Vec<Condition>,
    pub header: Span,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Local {
    pub name: EcoString,
    pub expr: Expr,
    /// The span of the name.
    pub header: Span,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Output {
    pub name: EcoString,
    pub description: Option<EcoString>,
    pub expr: Expr,
    /// The output's `type`, which later versions of the tools allow.
    pub constraint: Option<Constraint>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub deprecated: Option<EcoString>,
    pub depends_on: Vec<Reference>,
    pub preconditions: Vec<Condition>,
    pub header: Span,
    pub span: Span,
}

/// A `validation`, `precondition`, `postcondition` or `assert` block.
#[derive(Debug, Clone)]
pub struct Condition {
    pub condition: Expr,
    pub error_message: Expr,
    pub span: Span,
}

/// A constant argument, and the span of its `name = value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Setting<T> {
    pub value: T,
    pub span: Span,
}

/// The value that a root variable was given.
#[derive(Debug, Clone)]
pub struct Input {
    pub value: Value,
    pub origin: InputOrigin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputOrigin {
    Environment,
    /// The span of the value in a variable file.
    File(Span),
    Argument,
}

impl Input {
    pub fn span(&self) -> Option<Span> {
        match self.origin {
            InputOrigin::File(span) => Some(span),
            InputOrigin::Environment | InputOrigin::Argument => None,
        }
    }
}
