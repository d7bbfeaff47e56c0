use std::sync::Arc;

use ecow::EcoString;
use planscope_secrets::conceal_copies_from;
use planscope_value::Value;
use serde_json::Value as Json;

use crate::pack::{Rule, TypeFacts};
use crate::schema::Schema;
use crate::values::{with, with_marks_of};

/// Everything that is known about a type that has a schema.
pub(crate) struct TypeModel {
    pub(crate) name: EcoString,
    pub(crate) schema: Arc<Schema>,
    pub(crate) legacy: bool,
    pub(crate) unsettled_by_any_update: Vec<EcoString>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) stand_ins: Vec<(EcoString, Json)>,
    pub(crate) schema_version: u32,
}

impl TypeModel {
    /// See [`crate::ResourceType::fills_predictably`].
    pub(crate) fn fills_predictably(&self, name: &str) -> bool {
        let is_fixed =
            |template: &serde_json::Value| template.as_str().is_none_or(|text| !text.contains('{'));
        self.schema.field(&format!("{name}_prefix")).is_some()
            || self.stand_ins.iter().any(|(known, template)| known == name && is_fixed(template))
    }

    pub(crate) fn new(name: &str, facts: TypeFacts) -> Option<Self> {
        let templates = facts.stand_ins.into_iter();
        Some(Self {
            name: name.into(),
            schema: Schema::from_blocks(facts.blocks)?,
            legacy: facts.legacy,
            unsettled_by_any_update: facts.unsettled_by_any_update,
            rules: facts.rules,
            stand_ins: templates
                .filter_map(|(name, json)| Some((name, serde_json::from_str(&json).ok()?)))
                .collect(),
            schema_version: facts.schema_version,
        })
    }

    /// Adds the marks of the configuration and of the schema to a value, and conceals its copies of secrets.
    pub(crate) fn marked(&self, value: &Value, config: &Value) -> Value {
        if config.deep_marks().is_empty() {
            return self.schema.mark_sensitive(value);
        }
        let kept = self.schema.fields.iter().filter(|field| field.write_only);
        let config = with(config, kept.map(|field| (field.name.clone(), Value::NULL)));
        conceal_copies_from(self.schema.mark_sensitive(&with_marks_of(value, &config)), &config)
    }
}
