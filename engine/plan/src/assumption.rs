use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

/// Something that the real tool would know and planscope had to make up, or was told.
#[derive(Debug, Clone)]
pub struct Assumption {
    /// What stands in, and the key by which the user sets it: `var.region`,
    /// `data.aws_ami.ubuntu`, `module.vpc`.
    pub key: EcoString,
    pub kind: AssumptionKind,
    /// The value that was used. `None` if the user cannot set it.
    pub value: Option<Value>,
    pub set_by_user: bool,
    pub span: Option<Span>,
    /// The addresses of the instances, outputs and checks that rest on it.
    pub dependents: Vec<EcoString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssumptionKind {
    /// A required variable with no value.
    Variable,
    /// The result of a data source or an ephemeral resource.
    DataSource,
    /// The outputs of a module whose files are not here.
    Module,
    /// Something that is referred to but was not pasted.
    Missing,
    /// The attributes of an object that is being imported.
    Import,
    /// The ids and other computed attributes of what Before would have created.
    Existing,
    /// The result of a function that needs a provider, the clock or the user's machine.
    Function,
    /// A provider whose schemas and replacement rules are not known.
    Provider,
    Stack(crate::StackAssumption),
}
