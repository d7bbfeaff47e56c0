use planscope_syntax::{Diagnostic, Files};
use planscope_value::Value;

use super::{Found, Special, cannot_import};
use crate::Request;
use crate::resource_type::Model;
use crate::stand_in::dice::{DIGITS, Dice};
use crate::values::{get, text};

pub(super) struct Null;

impl Special for Null {
    /// The real `random` attribute changes on every read, so any number will do.
    fn read(&self, _: &Model, request: &Request<'_>, _: &dyn Files) -> Result<Option<Found>, Diagnostic> {
        Ok(Some(vec![
            ("id", "static".into()),
            ("outputs", get(request.config, "inputs").clone().through_provider()),
            (
                "has_computed_default",
                text(request.config, "has_computed_default").unwrap_or("default").into(),
            ),
            ("random", Value::from(format!("1{}", Dice::new(request.address).text(DIGITS, 18)))),
        ]))
    }

    fn import(&self, model: &Model, _: &str) -> Result<Option<Found>, Diagnostic> {
        Err(cannot_import(model))
    }
}
