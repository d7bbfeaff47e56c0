//! What a front end keeps, so that a finished plan can be asked where its values come from.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use planscope_secrets::{NameContext, NamedValueSink, NoSchemas, SecretSchemas};
use planscope_syntax::{Files, Side};

use crate::{Change, Plan, Trace};

/// What a front end keeps of its evaluation.
pub trait Provenance: Any + fmt::Debug {
    /// Opens one side for tracing. `None` if that side was not evaluated from source, as with a state file.
    fn open<'a>(&'a self, plan: &'a Plan, side: Side, files: &'a dyn Files) -> Option<Box<dyn Trace + 'a>>;

    /// The `configuration` of plan JSON, if the front end has one. It is not redacted.
    fn configuration(&self) -> Option<serde_json::Value> {
        None
    }

    /// The providers' schemas, which say which attributes are sensitive.
    fn schemas(&self) -> &dyn SecretSchemas {
        &NoSchemas
    }

    /// The resources and module calls of either side whose `for_each` is a set of secrets. Each address maps to the
    /// kind of secret.
    fn secret_sets(&self) -> BTreeMap<String, NameContext> {
        BTreeMap::new()
    }

    /// Passes each variable and local of both sides to `add`.
    fn list_named_values(&self, _add: NamedValueSink<'_>) {}

    /// Plans again as if the root module also had these `moved` blocks. `files` are After's.
    fn try_moves(&self, _plan: &Plan, _files: &dyn Files, _blocks: &str) -> Option<MoveTrial> {
        None
    }
}

/// The result of planning again with further `moved` blocks.
#[derive(Debug)]
pub struct MoveTrial {
    pub changes: Vec<Change>,
    /// The byte offsets in the text of the blocks at which an error points.
    pub refused: BTreeSet<usize>,
}
