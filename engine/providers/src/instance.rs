//! What a caller passes to a resource type about one instance, and what it gets back.

use planscope_syntax::Diagnostic;
use planscope_value::{AssumptionId, Origin, Path, Value};

use crate::schema::Field;

/// One instance to plan or read, with its configuration.
#[derive(Clone, Copy)]
pub struct InstanceRequest<'a> {
    pub address: &'a str,
    /// With a schema, this has every attribute, and unset ones are null. Without one, it has only what was written.
    pub config: &'a Value,
    /// The decoded `provider` block; null if there is none.
    pub provider_config: &'a Value,
}

/// Records the assumption for an instance and returns its id. It is called only if a value has to be made up.
pub type Assume<'a> = &'a mut dyn FnMut() -> AssumptionId;

#[derive(Debug, Clone)]
pub struct Planned {
    /// The planned object. The instance is unchanged if this is wholly known and equals the prior object.
    pub value: Value,
    pub replace_paths: Vec<Path>,
    pub may_replace: Vec<(Path, Doubt)>,
    pub errors: Vec<Diagnostic>,
}

/// Why it is not known whether a change forces a replacement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    NoPack,
    NotMeasured,
    Conditional,
}

#[derive(Debug, Clone)]
pub struct ReadResult {
    pub value: Value,
    /// Whether the result was computed or stored, rather than made up.
    pub exact: bool,
}

impl InstanceRequest<'_> {
    /// The unknown for an attribute that is known only after this instance is applied.
    pub(crate) fn unknown(&self, field: &Field, root_name: &str) -> Value {
        Value::unknown(field.ty.clone(), Origin::new(self.address, root_name))
    }
}
