//! What a caller passes to a resource type about one instance, and what it gets back.

use ecow::EcoString;
use planscope_syntax::{Diagnostic, Files};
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
    /// Whether the prior object is from a state file, and so holds the provider's own defaults.
    pub is_prior_recorded: bool,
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
    /// A file that the real data source would write: its path, and the bytes that stand in for it.
    pub written: Option<(String, Vec<u8>)>,
    /// The path of files that the stored result was made from, and that may have changed since.
    pub unchecked: Option<EcoString>,
}

impl ReadResult {
    pub(crate) fn new(value: Value, exact: bool) -> Self {
        Self { value, exact, written: None, unchecked: None }
    }
}

/// The files as a data source sees them.
pub trait DataFiles: Files {
    /// A file's SHA-256 digest in hexadecimal. A link can carry that in place of the file.
    fn sha256(&self, path: &str) -> Option<EcoString>;

    /// Whether the file's bytes are not here, but are known to differ from Before's.
    fn is_edited(&self, _path: &str) -> bool {
        false
    }
}

impl InstanceRequest<'_> {
    /// The unknown for an attribute that is known only after this instance is applied.
    pub(crate) fn unknown(&self, field: &Field, root_name: &str) -> Value {
        Value::unknown(field.ty.clone(), Origin::new(self.address, root_name))
    }
}
