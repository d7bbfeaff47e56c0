use ecow::EcoString;
use planscope_secrets::{NameContext, masked_value};
use planscope_syntax::{Diagnostic, Side, Span};
use planscope_value::Value;

use crate::{Address, StackAssumption};

/// Something that the real tool would know and planscope had to make up, or was told.
#[derive(Debug, Clone)]
pub struct Assumption {
    /// The name of the missing value, which is also the key by which the user sets it: `var.region`,
    /// `data.aws_ami.ubuntu`, `module.vpc`.
    pub key: EcoString,
    pub kind: AssumptionKind,
    /// Whether the sender of a link had the real value and left it out.
    pub is_withheld: bool,
    /// The value that After used, or else Before. `None` if the user cannot set it.
    pub value: Option<Value>,
    /// Whether the user set it for every side that uses it.
    pub set_by_user: bool,
    /// What each side used. `None` for a side that does not need the value, and on both sides if the user cannot set
    /// it.
    pub before: Option<AssumedValue>,
    pub after: Option<AssumedValue>,
    /// Why a value that the user gave cannot be used. A diagnostic says so too.
    pub refusal: Option<EcoString>,
    pub span: Option<Span>,
    /// The addresses of the instances, outputs and checks that rest on it.
    pub dependents: Vec<Address>,
}

/// What one side used for an assumption.
#[derive(Debug, Clone)]
pub struct AssumedValue {
    pub value: Value,
    pub set_by_user: bool,
}

impl Assumption {
    pub fn new(key: EcoString, kind: AssumptionKind, span: Option<Span>) -> Self {
        Self {
            key,
            kind,
            is_withheld: false,
            value: None,
            set_by_user: false,
            before: None,
            after: None,
            refusal: None,
            span,
            dependents: Vec::new(),
        }
    }

    /// Notes what `side` used, and keeps `value` and `set_by_user` in step with it.
    pub fn record(&mut self, side: Side, used: AssumedValue) {
        match side {
            Side::Before => self.before = Some(used),
            Side::After => self.after = Some(used),
        }
        let mut sides = self.after.iter().chain(&self.before);
        self.value = sides.clone().next().map(|used| used.value.clone());
        self.set_by_user = sides.all(|used| used.set_by_user);
    }

    /// The error with which strict mode refuses the assumption. `None` if the user set it.
    pub fn strict_error(&self, summary: &str) -> Option<Diagnostic> {
        let detail = || format!("{}: {}", self.key, self.sentence());
        (!self.set_by_user).then(|| Diagnostic::error(summary, detail()).at(self.span))
    }

    /// One of this assumption's values, with its secrets masked.
    pub fn shown(&self, value: &Value) -> Value {
        masked_value(value, NameContext::of_address(&self.key))
    }

    /// Before's value, if what the user set makes it differ from After's.
    pub fn distinct_before(&self) -> Option<&AssumedValue> {
        let (before, after) = (self.before.as_ref()?, self.after.as_ref()?);
        let differs =
            before.set_by_user != after.set_by_user || before.set_by_user && before.value != after.value;
        differs.then_some(before)
    }

    /// A sentence on which values the user set, or else on why planscope had to make them up.
    pub fn explanation(&self) -> &'static str {
        let is_set = |side: &Option<AssumedValue>| side.as_ref().is_some_and(|used| used.set_by_user);
        match (is_set(&self.before), is_set(&self.after)) {
            _ if self.set_by_user => "You set this.",
            (false, true) => "You set After's value. Before's is a stand-in.",
            (true, false) => "You set Before's value. After's is a stand-in.",
            _ => self.sentence(),
        }
    }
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
    /// The attributes of an object that an `import` block adopts.
    Import,
    /// The ids and other computed attributes of what Before would have created.
    Existing,
    /// The result of a function that needs a provider, the clock or the user's machine.
    Function,
    /// A file or folder that is not in the workspace, such as a build artefact.
    File,
    /// A file that a fetched module asks for, and that is neither its own nor passed to it.
    OutsideFile,
    /// A file of a fetched package that the host left out.
    UnfetchedFile,
    /// A provider whose schemas and replacement rules are not known.
    Provider,
    Stack(StackAssumption),
}
