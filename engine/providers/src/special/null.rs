use planscope_value::Value;

use super::{Lookup, SpecialCases, cannot_import};
use crate::model::TypeModel;
use crate::stand_in::rng::{DIGITS, SeededRng};
use crate::values::{get, text};
use crate::{DataFiles, InstanceRequest};

pub(super) struct Null;

impl SpecialCases for Null {
    /// The real `random` attribute changes on every read, so any number will do.
    fn read(&self, _: &TypeModel, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Lookup {
        let has_computed_default = text(request.config, "has_computed_default").unwrap_or("default");
        Ok(Some(vec![
            ("id", "static".into()),
            ("outputs", get(request.config, "inputs").clone().through_provider()),
            ("has_computed_default", has_computed_default.into()),
            ("random", Value::from(format!("1{}", SeededRng::new(request.address).text(DIGITS, 18)))),
        ]))
    }

    fn import(&self, model: &TypeModel, _: &str) -> Lookup {
        Err(cannot_import(model))
    }
}
