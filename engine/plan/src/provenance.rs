//! Where each value comes from, worked out only when somebody asks.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use ecow::EcoString;
use planscope_secrets::{Context, Named, NoSchemas, Schemas};
use planscope_syntax::{Diagnostic, Files, Side, Span};
use planscope_value::{Path, Value};

use crate::{Change, Plan};

/// What a front end keeps of its evaluation.
pub trait Provenance: Any + fmt::Debug {
    /// `None` if that side was not evaluated from source, as with a state file.
    fn open<'a>(&'a self, plan: &'a Plan, side: Side, files: &'a dyn Files) -> Option<Box<dyn Trace + 'a>>;

    /// The `configuration` of plan JSON, if the front end has one. It is not redacted.
    fn configuration(&self) -> Option<serde_json::Value> {
        None
    }

    /// What the providers keep secret.
    fn schemas(&self) -> &dyn Schemas {
        &NoSchemas
    }

    /// Each resource and module call of either side whose `for_each` is a set of secrets, with the context of those.
    fn secret_sets(&self) -> BTreeMap<String, Context> {
        BTreeMap::new()
    }

    /// Gives `add` the variables and locals of both sides.
    fn list_named_values(&self, _add: Named<'_>) {}

    /// Plans again as if the root module also had these `moved` blocks. `files` are After's.
    fn try_moves(&self, _plan: &Plan, _files: &dyn Files, _blocks: &str) -> Option<Trial> {
        None
    }
}

/// What a plan comes to with further `moved` blocks.
#[derive(Debug)]
pub struct Trial {
    pub changes: Vec<Change>,
    /// The byte offsets in the text of the blocks at which an error points.
    pub refused: BTreeSet<usize>,
}

/// One side of a plan, ready for questions. Its values are not redacted.
pub trait Trace {
    /// `None` if nothing has that address.
    fn definition(&self, part: &Part) -> Option<Definition>;

    /// The blocks elsewhere that decide what becomes of an instance.
    fn statements(&self, change: &Change) -> Statements;

    /// The address of the block around a place. In a module that is called twice, one of its two.
    fn declared_at(&self, place: Span) -> Option<EcoString>;

    /// The value of an expression in a module instance. The root's address is empty.
    fn evaluate(&self, module: &str, expression: &str) -> Result<Value, Diagnostic>;

    /// The expression at a point of a file, with its value in each of the first `most` instances or
    /// turns of a loop.
    fn sample(&self, point: Span, most: usize) -> Option<Sample>;
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Statements {
    /// `None` too for a move that adding or removing `count` implies.
    pub moved: Option<Span>,
    pub import: Option<Span>,
    /// The `removed` block or the `destroy = false` that keeps the object.
    pub keep: Option<Span>,
}

/// A value, or something inside one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Part {
    /// With its module instance: `module.net[0].local.zones`, `aws_subnet.a["x"]`, `output.id`.
    pub address: EcoString,
    /// Whether what decides the instances at `address` is meant, and not their value.
    pub is_repetition: bool,
    pub path: Path,
}

impl Part {
    pub fn new(address: impl Into<EcoString>, path: Path) -> Self {
        Self { address: address.into(), is_repetition: false, path }
    }

    pub fn repetition(address: impl Into<EcoString>) -> Self {
        Self { is_repetition: true, ..Self::new(address, Path::default()) }
    }

    pub fn join(&self, deeper: &Path) -> Self {
        Self { path: self.path.iter().chain(deeper.iter()).cloned().collect(), ..self.clone() }
    }
}

/// How a [`Part`] gets its value.
#[derive(Debug, Clone)]
pub struct Definition {
    /// The part under its own address: `module.a.output.id` for the `id` of `module.a`.
    pub part: Part,
    pub role: Role,
    /// The module instance that holds it.
    pub module: EcoString,
    /// Without a prefix such as `var.`. For a repetition, the argument: `count`.
    pub name: EcoString,
    /// `None` if there is no such part, or it was not evaluated.
    pub value: Option<Value>,
    /// All the text that sets the whole argument or declaration.
    pub written: Vec<Span>,
    /// The least of that text that sets this part. Empty if none does.
    pub pieces: Vec<Span>,
    /// The references that count towards this part. Keys and conditions come before what they pick.
    /// Without pieces, they are what the provider derives it from.
    pub readings: Vec<Reading>,
    /// The head of the block.
    pub header: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Of a resource instance or a data source, set by an argument or by the provider.
    Attribute,
    Local,
    /// A variable of the root module.
    Variable(Given),
    /// A variable of another module, set by its caller or by its default.
    Input,
    Output,
    Repetition,
    /// An argument of a `provider` block, whose address is like `provider["aws.west"]`.
    Provider,
}

/// Where a root variable's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Given {
    InSource,
    ByOption,
    ByEnvironment,
    Not,
}

/// One reference in a [`Definition`].
#[derive(Debug, Clone)]
pub struct Reading {
    /// As the source writes it.
    pub text: EcoString,
    pub span: Span,
    pub part: Part,
    pub value: Option<Value>,
}

#[derive(Debug, Clone)]
pub struct Sample {
    pub span: Span,
    /// Each with the address of the instance that it holds for.
    pub values: Vec<(EcoString, Value)>,
    /// How many instances and turns there are in all. Turns past the first thousand may go uncounted.
    pub instances: usize,
}
