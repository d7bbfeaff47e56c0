//! The behaviour that providers implement in code and that no pack can record: derived values, data sources that
//! need no cloud, and lookups for `import` blocks.

mod archive;
mod aws;
mod azure;
pub(crate) mod builtin;
mod cloudinit;
mod google;
mod kubectl;
mod kubernetes;
mod local;
mod null;
mod random;
mod sdk_set;
mod store;
mod time;
mod tls;

use ecow::EcoString;
use itertools::Itertools;
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use crate::manifest::Release;
use crate::model::TypeModel;
use crate::pack::{TypeKind, Verdict};
use crate::planning::{FieldChange, Planning};
use crate::stand_in::StandIns;
use crate::{DataFiles, InstanceRequest};

/// Values for some attributes of an object, by name.
pub(crate) type AttributeValues = Vec<(&'static str, Value)>;

/// The attributes that a provider finds without a cloud. With `None`, they are left to be made up.
pub(crate) type Lookup = Result<Option<AttributeValues>, Diagnostic>;

/// A data source's result that follows from its inputs as the real one does, but is not the same.
pub(crate) struct Approximation {
    pub(crate) values: AttributeValues,
    /// As [`crate::ReadResult::written`].
    pub(crate) written: Option<(String, Vec<u8>)>,
}

/// Whether a result in the state, which was read with the same arguments, is what a read would give now.
pub(crate) enum StoredResult {
    Holds,
    Outdated,
    /// That depends on whether the files at this path have changed, which cannot be told.
    Unchecked(EcoString),
}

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
    fn read(&self, _: &TypeModel, _: &InstanceRequest<'_>, _: &dyn DataFiles) -> Lookup {
        Ok(None)
    }

    fn check_stored(&self, _: &InstanceRequest<'_>, _: &dyn DataFiles, _stored: &Value) -> StoredResult {
        StoredResult::Holds
    }

    /// The result of a data source for which [`Self::read`] and the state have none.
    fn approximate(&self, _: &InstanceRequest<'_>, _: &dyn DataFiles) -> Option<Approximation> {
        None
    }

    fn may_read_unseen_files(&self, _: TypeKind, _type_name: &str) -> bool {
        false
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

impl SpecialCases for NoCases {
    fn may_read_unseen_files(&self, _: TypeKind, _type_name: &str) -> bool {
        true
    }
}

pub(crate) fn of(type_name: &str) -> &'static dyn SpecialCases {
    match type_name.split('_').next() {
        _ if type_name.ends_with("cloudinit_config") => &cloudinit::CloudInit,
        _ if type_name == "kubectl_manifest" => &kubectl::Manifest,
        _ if type_name == "kubectl_file_documents" => &kubectl::FileDocuments,
        _ if type_name == "archive_file" => &archive::Archive,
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

/// Whether the effect on resources of changing this argument of the `provider` block is planned.
pub(crate) fn plans_argument(release: Release, name: &str) -> bool {
    match release.name {
        // Only from version 6 does each object record its region.
        "aws" => name == "default_tags" || name == "region" && release.major() >= 6,
        "google" => matches!(name, "default_labels" | "project" | "region" | "zone"),
        _ => false,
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
