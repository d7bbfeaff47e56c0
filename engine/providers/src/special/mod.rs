//! What providers do in code, and so no pack can record: derived values, pure data sources, imports.

pub(crate) mod builtin;

use planscope_syntax::{Diagnostic, Files};
use planscope_value::Value;

use crate::Request;
use crate::pack::Verdict;
use crate::plan::{Change, Planning};
use crate::resource_type::Model;
use crate::stand_in::StandIns;

/// Some attributes of an object.
pub(crate) type Found = Vec<(&'static str, Value)>;

/// One provider's additions to the general way of planning. By default there are none.
pub(crate) trait Special: Sync {
    fn validate(&self, _: &Planning<'_>) -> Option<Diagnostic> {
        None
    }

    /// Changes the planned object before it is compared with the prior one.
    fn adjust(&self, _: &Planning<'_>, planned: Value) -> Value {
        planned
    }

    /// Outranks the pack.
    fn verdict(&self, _: &Planning<'_>, _: &Change<'_>, _planned: &Value) -> Option<Verdict> {
        None
    }

    /// Has the last word on an object that changes.
    fn adjust_update(&self, _: &Planning<'_>, _: &[Change<'_>], planned: Value) -> Value {
        planned
    }

    /// Fills the unknowns that need more than a template.
    fn apply(&self, _: &StandIns<'_>, planned: &Value) -> Value {
        planned.clone()
    }

    /// The computed attributes of a data source that needs no cloud.
    fn read(&self, _: &Model, _: &Request<'_>, _: &dyn Files) -> Result<Option<Found>, Diagnostic> {
        Ok(None)
    }

    /// Gives a data source what the provider's configuration tells, before the rest is made up.
    fn before_stand_ins(&self, _: &Request<'_>, unread: Value) -> Value {
        unread
    }

    /// The attributes of an object that its id describes in full.
    fn import(&self, _: &Model, _id: &str) -> Result<Option<Found>, Diagnostic> {
        Ok(None)
    }

    fn move_from(&self, _: &Model, _source_type: &str, _source: &Value) -> Option<Found> {
        None
    }
}

struct Plain;

impl Special for Plain {}

pub(crate) fn of(type_name: &str) -> &'static dyn Special {
    match type_name.split('_').next() {
        Some("terraform") => &builtin::Builtin,
        _ => &Plain,
    }
}
