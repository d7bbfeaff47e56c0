//! The behaviour that providers implement in code and that no pack can record: derived values, data sources that
//! need no cloud, and lookups for `import` blocks.

mod aws;
mod azure;
pub(crate) mod builtin;
mod google;
mod kubernetes;
mod local;
mod null;
mod random;
mod time;
mod tls;

use itertools::Itertools;
use planscope_syntax::{Diagnostic, Files};
use planscope_value::Value;

use crate::InstanceRequest;
use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::stand_in::StandIns;

/// Values for some attributes of an object, by name.
pub(crate) type AttributeValues = Vec<(&'static str, Value)>;

/// The attributes that a provider finds without a cloud. With `None`, they are left to be made up.
pub(crate) type Lookup = Result<Option<AttributeValues>, Diagnostic>;

/// One provider's additions to the general planning steps. By default each hook does nothing.
pub(crate) trait SpecialCases: Sync {
    fn validate(&self, _: &Planning<'_>) -> Option<Diagnostic> {
        None
    }

    /// Changes the planned object before it is compared with the prior one.
    fn adjust(&self, _: &Planning<'_>, planned: Value) -> Value {
        planned
    }

    /// The verdict for a change. If there is one, it overrides the pack's.
    fn verdict(&self, _: &Planning<'_>, _: &FieldChange<'_>, _planned: &Value) -> Option<Verdict> {
        None
    }

    /// Makes the last changes to the planned object of an update.
    fn adjust_update(&self, _: &Planning<'_>, _: &[FieldChange<'_>], planned: Value) -> Value {
        planned
    }

    /// In a simulated apply, fills the unknowns that a pack's templates cannot.
    fn apply(&self, _: &StandIns<'_>, planned: &Value) -> Value {
        planned.clone()
    }

    /// Computes the attributes of a data source that needs no cloud.
    fn read(&self, _: &TypeModel, _: &InstanceRequest<'_>, _: &dyn Files) -> Lookup {
        Ok(None)
    }

    /// The name of the argument that holds the path which [`Self::read`] reads.
    fn file_argument(&self) -> Option<&'static str> {
        None
    }

    /// Fills a data source's attributes that follow from the `provider` block, before the rest are made up.
    fn before_stand_ins(&self, _: &TypeModel, _: &InstanceRequest<'_>, unread: Value) -> Value {
        unread
    }

    /// The attributes for an `import` block, if the id alone determines them.
    fn import(&self, _: &TypeModel, _id: &str) -> Lookup {
        Ok(None)
    }

    fn move_from(&self, _: &TypeModel, _source_type: &str, _source: &Value) -> Option<AttributeValues> {
        None
    }
}

pub(crate) struct NoCases;

impl SpecialCases for NoCases {}

pub(crate) fn of(type_name: &str) -> &'static dyn SpecialCases {
    match type_name.split('_').next() {
        Some("aws") => &aws::Aws,
        Some("azurerm") => &azure::Azure,
        Some("google") => &google::Google,
        Some("kubernetes") => &kubernetes::Kubernetes,
        Some("local") => &local::Local,
        Some("null") => &null::Null,
        Some("random") => &random::Random,
        Some("time") => &time::Time,
        Some("tls") => &tls::Tls,
        Some("terraform") => &builtin::Builtin,
        _ => &NoCases,
    }
}

/// The error for a malformed id. It does not quote the id, which may be a password.
fn bad_import_id(model: &TypeModel, form: &str) -> Diagnostic {
    Diagnostic::error("Invalid import id", format!("The id of a {} must be {form}.", model.name))
}

fn cannot_import(model: &TypeModel) -> Diagnostic {
    Diagnostic::error("Import is not supported", format!("The provider cannot import a {}.", model.name))
        .with_hint("Remove the import block to create the resource instead.")
}

/// Returns an error unless exactly one of the arguments is set. With `several`, more than one is allowed.
fn require_one_of(config: &Value, names: &[&str], several: bool) -> Option<Diagnostic> {
    let values: Vec<_> =
        names.iter().filter_map(|name| config.get(name)).filter(|value| !value.is_null()).collect();
    let too_many = !several && values.iter().filter(|value| value.is_known()).count() > 1;
    let names = names.iter().filter(|name| config.get(name).is_some()).join(", ");
    let detail = format!("Set {} one of {names}.", if several { "at least" } else { "exactly" });
    (values.is_empty() || too_many).then(|| Diagnostic::error("Invalid combination of arguments", detail))
}
