//! Traces a value back to the source that defines it. Nothing is traced until somebody asks.

use ecow::EcoString;
use planscope_syntax::hcl::{self, StepKind};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Path, PathStep, Value};

use crate::{Address, Change, Item};

/// Answers questions about one side of a plan. Its values are not redacted.
pub trait Trace {
    /// How the value is defined. `None` if nothing has that address.
    fn definition(&self, part: &ValueRef) -> Option<Definition>;

    /// Finds the `moved`, `import` and `removed` blocks that apply to an instance.
    fn statements(&self, change: &Change) -> RefactoringSpans;

    /// The address of the block that contains a span. If its module is called twice, this is one of the two
    /// addresses.
    fn declared_at(&self, place: Span) -> Option<Address>;

    /// The value of an expression in a module instance. The root's address is empty.
    fn evaluate(&self, module: &str, expression: &str) -> Result<Value, Diagnostic>;

    /// The expression at a point in a file, with its values in the first `most` instances or loop iterations.
    fn sample(&self, point: Span, most: usize) -> Option<ExpressionSample>;
}

#[derive(Debug, Clone, Copy, Default)]
pub struct RefactoringSpans {
    /// The `moved` block. It is also `None` for a move that adding or removing `count` implies.
    pub moved: Option<Span>,
    pub import: Option<Span>,
    /// The `removed` block or the `destroy = false` that keeps the object.
    pub keep: Option<Span>,
}

/// Names a value, or a part of one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ValueRef {
    /// The address, with its module instance: `module.net[0].local.zones`, `aws_subnet.a["x"]`, `output.id`.
    pub address: Address,
    /// True if this names the `count`, `for_each` or `enabled` of the block at `address`, and not its value.
    pub is_repetition: bool,
    pub path: Path,
}

impl ValueRef {
    pub fn new(address: Address, path: Path) -> Self {
        Self { address, is_repetition: false, path }
    }

    /// Reads what a user typed, such as `aws_vpc.main.tags.Name`. A name by itself means an output.
    pub fn parse(text: &str) -> Option<Self> {
        let output = || {
            hcl::parse_traversal(text).map(|it| (Address::new(Item::Output(it.root.text)), it.steps.to_vec()))
        };
        let (address, steps) = Address::parse_start(text).or_else(output)?;
        Some(Self::new(address, Path(value_steps(&steps))))
    }

    pub fn repetition(address: Address) -> Self {
        Self { is_repetition: true, ..Self::new(address, Path::default()) }
    }

    pub fn join(&self, deeper: &Path) -> Self {
        Self { path: self.path.iter().chain(deeper.iter()).cloned().collect(), ..self.clone() }
    }
}

/// How a [`ValueRef`] gets its value.
#[derive(Debug, Clone)]
pub struct Definition {
    /// The value under the address of its own declaration: `module.a.output.id` for the `id` of `module.a`.
    pub part: ValueRef,
    pub role: DefinitionRole,
    /// The name without a prefix such as `var.`. For a repetition, the argument's name, such as `count`.
    pub name: EcoString,
    /// `None` if there is no such part, or it was not evaluated.
    pub value: Option<Value>,
    /// The spans of all the text that sets the whole argument or declaration.
    pub written: Vec<Span>,
    /// The smallest expressions that set this part, such as `var.size` in `{ size = var.size }`. Empty if none
    /// does.
    pub expressions: Vec<Span>,
    /// The references that contribute to this part. Keys and conditions come before what they select. If
    /// `expressions` is empty, these are what the provider derives the value from.
    pub references: Vec<TracedReference>,
    /// The head of the block.
    pub header: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DefinitionRole {
    /// An attribute of a resource or data source instance, set by an argument or by the provider.
    Attribute,
    Local,
    /// A variable of the root module.
    Variable(InputSource),
    /// A variable of another module, set by its caller or by its default.
    Input,
    Output,
    Repetition,
    /// An argument of a `provider` block, whose address is like `provider["aws.west"]`.
    Provider,
}

/// Where a root variable's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputSource {
    InSource,
    ByOption,
    ByEnvironment,
    Not,
}

/// One reference in a [`Definition`].
#[derive(Debug, Clone)]
pub struct TracedReference {
    /// As the source writes it.
    pub text: EcoString,
    pub span: Span,
    pub part: ValueRef,
    pub value: Option<Value>,
}

#[derive(Debug, Clone)]
pub struct ExpressionSample {
    pub span: Span,
    /// Each value with the address of the instance that has it.
    pub values: Vec<(EcoString, Value)>,
    /// How many instances and loop iterations there are in all. Iterations past the first thousand may go
    /// uncounted.
    pub instances: usize,
}

/// Turns the steps of a traversal into steps into a value, up to the first that cannot be one.
pub fn value_steps(steps: &[hcl::TraversalStep]) -> Vec<PathStep> {
    let convert = |step: &hcl::TraversalStep| match &step.kind {
        StepKind::Attribute(name) => Some(PathStep::Attribute(name.clone())),
        StepKind::String(key) => Some(PathStep::Key(key.clone())),
        StepKind::Number(number) => number.parse().ok().map(PathStep::Index),
    };
    steps.iter().map_while(convert).collect()
}
