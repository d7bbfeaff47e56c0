//! Builds the first version of the planned object: the configuration with defaults filled in, and with prior values
//! wherever the provider computes the field or sees no change.

use planscope_value::{Type, Value, View};

use super::spelling;
use crate::Nesting;
use crate::pack::{Fallback, Verdict};
use crate::planning::Planning;
use crate::schema::{Field, NestedBlock, Schema};
use crate::values::{get, is_zero};

impl Planning<'_> {
    /// Merges one object. `root_name` is the top-level field that holds it, and `None` for the root itself.
    pub(super) fn merge(
        &self,
        schema: &Schema,
        prior: Option<&Value>,
        config: &Value,
        root_name: Option<&str>,
    ) -> Value {
        if config.as_attributes().is_none() {
            return config.clone();
        }
        let prior = prior.filter(|prior| prior.as_attributes().is_some());
        let merged = schema.object(|field| {
            let (prior, config) = (prior.map(|prior| get(prior, &field.name)), get(config, &field.name));
            let root_name = root_name.unwrap_or(&field.name);
            match &field.nested {
                _ if field.write_only => field.absent(),
                _ if field.is_unset(config) => self.unset(field, prior, root_name),
                Some(nested) => self.merge_nested(nested, prior, config, root_name),
                None => self.written(field, prior, config),
            }
        });
        merged.with_marks(config.marks())
    }

    fn unset(&self, field: &Field, prior: Option<&Value>, root_name: &str) -> Value {
        let behaviour = &field.behaviour;
        if let Fallback::Provider(argument) = &behaviour.fallback {
            let inherited = get(self.request.provider_config, argument);
            if !is_zero(inherited) {
                return inherited.clone();
            }
        }
        let is_kept = match &field.default {
            None if field.is_computed() => true,
            // The stored value may be a default as well as an argument that was removed.
            None if behaviour.fallback == Fallback::NotMeasured => {
                self.request.is_prior_recorded && !field.is_block
            }
            _ => behaviour.verdicts.unset == Verdict::Ignored,
        };
        match (prior, &field.default) {
            (Some(prior), _) if is_kept => prior.clone(),
            // The provider left the default out when it created this object, so the default does not apply to this
            // kind of object.
            (Some(prior), Some(_)) if self.model.legacy && prior.is_null() => prior.clone(),
            (_, Some(default)) => self.written(field, prior, default),
            (Some(prior), None) if self.model.legacy && is_zero(prior) && field.nested.is_none() => {
                prior.clone()
            }
            (None, None) if field.is_computed() && behaviour.fallback != Fallback::Null => {
                self.request.unknown(field, root_name)
            }
            _ => field.absent(),
        }
    }

    fn written(&self, field: &Field, prior: Option<&Value>, config: &Value) -> Value {
        // The older SDK cannot hold a set or map that is only partly known.
        if self.model.legacy
            && matches!(field.ty, Type::Set(_) | Type::Map(_))
            && let Some(origin) = config.first_origin()
        {
            return Value::unknown(field.ty.clone(), origin.clone()).with_marks(&config.deep_marks());
        }
        // The older SDK treats an empty string in a computed field as not set.
        let is_blank = self.model.legacy && field.is_computed() && config.as_str() == Some("");
        let tidied = spelling::tidy(&field.behaviour.tidies, config);
        match prior {
            Some(prior) if is_blank => prior.clone(),
            Some(prior) => {
                spelling::as_stored(&field.behaviour.ignores, prior, &tidied, self.request.is_prior_recorded)
            }
            None if is_blank => self.request.unknown(field, &field.name),
            None => tidied,
        }
    }

    /// Fills in `""` and `[]` for the strings, lists and sets that an element of a set leaves out, as the older SDK
    /// does.
    fn with_blanks(&self, schema: &Schema, element: &Value) -> Value {
        if !self.model.legacy || element.as_attributes().is_none() {
            return element.clone();
        }
        let filled = schema.object(|field| {
            let value = get(element, &field.name);
            let blank = match (&field.ty, &field.nested) {
                (_, Some(nested)) if !value.is_null() => {
                    return nested.map_objects(value, |inner| self.with_blanks(&nested.schema, inner));
                }
                _ if !value.is_null() || field.write_only || field.is_computed() => return value.clone(),
                (Type::String, _) => "".into(),
                (Type::List(element), _) => Value::list((**element).clone(), []),
                (Type::Set(element), _) => Value::set((**element).clone(), []),
                _ => return value.clone(),
            };
            blank.with_marks(value.marks())
        });
        filled.with_marks(element.marks())
    }

    /// In a block that an update adds to a list, the older SDK plans null for each plain value that it will compute.
    fn without_own_unknowns(&self, block: &Value) -> Value {
        block.transform(&mut |_, part| match part.as_unknown() {
            Some(unknown) if unknown.origin.address == self.request.address && unknown.ty.is_primitive() => {
                Some(Value::null(unknown.ty.clone()))
            }
            _ => (part.is_wholly_known() || matches!(part.view(), View::Set(_))).then(|| part.clone()),
        })
    }

    fn merge_nested(
        &self,
        nested: &NestedBlock,
        prior: Option<&Value>,
        config: &Value,
        root_name: &str,
    ) -> Value {
        let merge = |prior: Option<&Value>, config: &Value| {
            self.merge(&nested.schema, prior, config, Some(root_name))
        };
        match nested.nesting {
            Nesting::Single | Nesting::Group => merge(prior, config),
            Nesting::List | Nesting::Map => {
                config.map_children(&mut |step, config| match prior.map(|prior| prior.at(&[step])) {
                    Some(None) if self.model.legacy => self.without_own_unknowns(&merge(None, config)),
                    prior => merge(prior.flatten(), config),
                })
            }
            // An element of a set has no identity, so it either matches a prior element exactly or is new.
            Nesting::Set => {
                let mut unmatched: Vec<_> =
                    prior.and_then(Value::as_elements).unwrap_or_default().iter().collect();
                config.map_children(&mut |_, config| {
                    let is_as_it_was =
                        |prior: &&Value| self.is_same(&nested.schema, prior, &merge(Some(*prior), config));
                    match unmatched.iter().position(is_as_it_was) {
                        Some(place) => unmatched.remove(place).clone(),
                        None => self.with_blanks(&nested.schema, &merge(None, config)),
                    }
                })
            }
        }
    }
}
