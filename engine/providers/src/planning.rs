//! The data that the general planning steps share with each provider's special cases.

use planscope_value::{Path, Value};

use crate::InstanceRequest;
use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::schema::Field;

/// The inputs for planning one instance, shared by the general steps and the special cases.
pub(crate) struct Planning<'a> {
    pub(crate) model: &'a TypeModel,
    pub(crate) request: &'a InstanceRequest<'a>,
    /// The prior object without its secrecy marks, since only the current configuration and the schema decide what
    /// is sensitive.
    pub(crate) prior: Option<&'a Value>,
}

impl Planning<'_> {
    /// The name of a top-level attribute with an unknown for it, in the form that `values::with` takes.
    pub(crate) fn unknown<'f>(&self, field: &'f Field) -> (&'f str, Value) {
        (&field.name, self.request.unknown(field, &field.name))
    }
}

/// An attribute that differs, or a nested block that is added or removed.
pub(crate) struct FieldChange<'a> {
    /// The path to the field. It stops at the outermost set on the way, since the elements of a set have no path.
    pub(crate) path: Path,
    /// The field's names from the root, joined by dots and without indexes, such as `spec.resources.requests`.
    pub(crate) dotted: String,
    pub(crate) field: &'a Field,
    pub(crate) before: Value,
    pub(crate) after: Value,
    pub(crate) verdict: Verdict,
}
