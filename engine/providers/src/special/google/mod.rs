mod iam_policy;
mod table_schema;

use std::net::Ipv4Addr;

use planscope_value::{Attributes, Type, Value};

use super::{Lookup, SpecialCases};
use crate::model::TypeModel;
use crate::pack::{TypeKind, Verdict};
use crate::planning::{FieldChange, Planning};
use crate::values::{get, inherit, is_zero, text, with};
use crate::{DataFiles, InstanceRequest};

const ATTRIBUTION: &str = "goog-terraform-provisioned";

pub(super) struct Google;

impl SpecialCases for Google {
    /// Plans the derived labels. `terraform_labels` is the resource's labels plus the provider's, and
    /// `effective_labels` also has those that were set outside Terraform.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        if planning.model.name == "google_service_account" && planning.prior.is_none() {
            return with_email(&planned);
        }
        let fields = ["terraform_labels", "effective_labels"].map(|name| planning.model.schema.field(name));
        let planned = with_effective_annotations(planning, planned);
        let written = planned.get("labels").or(planned.get("resource_labels"));
        let ([Some(own), Some(effective)], Some(written)) = (fields, written) else {
            return planned;
        };
        let provider = planning.request.provider_config;
        let sources = [get(provider, "default_labels"), written];
        if !sources.iter().all(|labels| labels.is_wholly_known()) {
            return with(&planned, [planning.unknown(own), planning.unknown(effective)]);
        }
        let before = |name| {
            planning.prior.and_then(|prior| get(prior, name).as_attributes()).cloned().unwrap_or_default()
        };
        let is_attributed = get(provider, "add_terraform_attribution_label").as_bool() != Some(false)
            && (planning.prior.is_none() || before("effective_labels").contains_key(ATTRIBUTION));
        let mut labels: Attributes =
            is_attributed.then(|| (ATTRIBUTION.into(), "true".into())).into_iter().collect();
        labels.extend(sources.into_iter().filter_map(Value::as_attributes).flat_map(Attributes::clone));
        let (mut all, managed) = (before("effective_labels"), before("terraform_labels"));
        all.retain(|key, _| !managed.contains_key(key));
        all.extend(labels.clone());
        let [labels, all] = [labels, all].map(|entries| Value::map(Type::String, entries));
        with(&planned, [("terraform_labels", labels), ("effective_labels", all)])
    }

    /// A subnetwork's range can grow in place, and some changes to a table's schema are made in place.
    fn verdict(&self, planning: &Planning<'_>, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
        match (planning.model.name.as_str(), change.dotted.as_str()) {
            ("google_compute_subnetwork", "ip_cidr_range") => {}
            ("google_bigquery_table", "schema") if !change.before.is_provisional() => {
                let can_drop = is_zero(get(planned, "external_data_configuration"));
                return table_schema::verdict(&change.before, &change.after, can_drop);
            }
            // Where labels cannot change, it is the merged ones that replace, and so the provider's labels do too.
            (_, "effective_labels") => {
                return Some(planning.model.schema.field("labels")?.behaviour.verdicts.raise)
                    .filter(|it| *it == Verdict::Replace);
            }
            (_, "labels")
                if change.verdict == Verdict::Replace && planned.get("effective_labels").is_some() =>
            {
                return Some(Verdict::Update);
            }
            _ => return None,
        }
        let ((old_start, old_length), (new_start, new_length)) =
            (range(&change.before)?, range(&change.after)?);
        let shared_bits = (old_start ^ new_start).leading_zeros();
        (new_length <= old_length && shared_bits >= new_length).then_some(Verdict::Update)
    }

    /// The provider hashes an object's `source` as it plans.
    fn may_read_unseen_files(&self, _: TypeKind, type_name: &str) -> bool {
        type_name == "google_storage_bucket_object"
    }

    fn read(&self, model: &TypeModel, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Lookup {
        Ok((model.name == "google_iam_policy").then(|| iam_policy::read(request.config)))
    }

    fn before_stand_ins(&self, model: &TypeModel, request: &InstanceRequest<'_>, unread: Value) -> Value {
        let project = get(request.provider_config, "project");
        if model.name == "google_project" && !get(&unread, "project_id").is_known() && !project.is_blank() {
            return with(&unread, [("project_id", project.clone())]);
        }
        inherit(&unread, request.provider_config, &["project", "region", "zone"])
    }
}

/// `effective_annotations` is the resource's annotations, and those that were set outside Terraform.
fn with_effective_annotations(planning: &Planning<'_>, planned: Value) -> Value {
    let (Some(field), Some(prior)) = (planning.model.schema.field("effective_annotations"), planning.prior)
    else {
        return planned;
    };
    let (old, new) = (get(prior, "annotations"), get(&planned, "annotations"));
    if !new.is_wholly_known() {
        return with(&planned, [planning.unknown(field)]);
    } else if old == new || is_zero(old) && is_zero(new) {
        return planned;
    }
    let mut all = get(prior, &field.name).as_attributes().cloned().unwrap_or_default();
    all.retain(|key, _| old.get(key).is_none());
    all.extend(new.as_attributes().cloned().unwrap_or_default());
    with(&planned, [(field.name.clone(), Value::map(Type::String, all))])
}

/// Fills in a service account's email address. It is known before the account exists, so a `for_each` can use it.
fn with_email(account: &Value) -> Value {
    let (Some(name), Some(project)) = (text(account, "account_id"), text(account, "project")) else {
        return account.clone();
    };
    let email = format!("{name}@{project}.iam.gserviceaccount.com");
    let marks =
        get(account, "account_id").marks().clone().union(get(account, "project").marks()).through_provider();
    let values = [("member", format!("serviceAccount:{email}")), ("email", email)];
    with(account, values.map(|(name, value)| (name, Value::from(value).with_marks(&marks))))
}

/// The first address of an IPv4 range, and the length of its prefix.
fn range(value: &Value) -> Option<(u32, u32)> {
    let (start, length) = value.as_str()?.split_once('/')?;
    Some((start.parse::<Ipv4Addr>().ok()?.into(), length.parse().ok()?))
}
