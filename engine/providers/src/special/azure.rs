use planscope_value::Value;

use super::SpecialCases;
use crate::planning::Planning;
use crate::values::{get, with};

pub(super) struct Azure;

impl SpecialCases for Azure {
    /// The provider stores `"West Europe"` as `"westeurope"`, so the two are one location.
    fn adjust(&self, _: &Planning<'_>, planned: Value) -> Value {
        let location = get(&planned, "location");
        let Some(name) = location.as_str().filter(|_| !location.is_provisional()) else { return planned };
        let stored = Value::string(name.to_lowercase().replace(' ', "")).with_marks(location.marks());
        with(&planned, [("location", stored)])
    }
}
