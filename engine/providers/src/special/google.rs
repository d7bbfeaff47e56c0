use planscope_value::{Attributes, Type, Value};

use super::Special;
use crate::Request;
use crate::plan::Planning;
use crate::resource_type::Model;
use crate::values::{get, inherit, with};

const ATTRIBUTION: &str = "goog-terraform-provisioned";

pub(super) struct Google;

impl Special for Google {
    /// `terraform_labels` adds the provider's labels to the resource's, and `effective_labels` adds those
    /// that were set elsewhere.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let (Some(own), Some(effective)) = (
            planning.model.schema.field("terraform_labels"),
            planning.model.schema.field("effective_labels"),
        ) else {
            return planned;
        };
        let provider = planning.request.provider_config;
        let sources = [get(provider, "default_labels"), get(&planned, "labels")];
        if planned.get("labels").is_none() {
            return planned;
        }
        if !sources.iter().all(|labels| labels.is_wholly_known()) {
            let unknowns = [own, effective]
                .map(|field| (field.name.clone(), planning.request.unknown(field, &field.name)));
            return with(&planned, unknowns);
        }
        let before = |name| {
            planning.prior.and_then(|prior| get(prior, name).as_attributes()).cloned().unwrap_or_default()
        };
        let is_attributed = get(provider, "add_terraform_attribution_label").as_bool() != Some(false)
            && (planning.prior.is_none() || before("effective_labels").contains_key(ATTRIBUTION));
        let mut labels: Attributes =
            is_attributed.then(|| (ATTRIBUTION.into(), "true".into())).into_iter().collect();
        labels.extend(
            sources
                .iter()
                .filter_map(|labels| labels.as_attributes())
                .flatten()
                .map(|(k, v)| (k.clone(), v.clone())),
        );
        let (mut all, managed) = (before("effective_labels"), before("terraform_labels"));
        all.retain(|key, _| !managed.contains_key(key));
        all.extend(labels.clone());
        with(
            &planned,
            [
                ("terraform_labels", Value::map(Type::String, labels)),
                ("effective_labels", Value::map(Type::String, all)),
            ],
        )
    }

    fn before_stand_ins(&self, _: &Model, request: &Request<'_>, unread: Value) -> Value {
        inherit(&unread, request.provider_config, &["project", "region", "zone"])
    }
}
