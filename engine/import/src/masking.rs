//! Masks secrets in the formats that do not mark all of them: states, and plans from early releases. What counts as
//! a secret is decided by `planscope_secrets` and by the providers' schemas.

use std::collections::BTreeSet;

use planscope_config::address::ProviderSource;
use planscope_plan::{CaveatKind, Change, Plan, ProviderUse, ResourceMode};
use planscope_providers::{Catalog, TypeKind};
use planscope_secrets::{NameContext, conceal_copies, concealed_by_name};
use planscope_value::Value;

use crate::builder::PlanBuilder;

/// Masks attributes whose names suggest a secret, and lists in the plan the providers for [`mask_by_schema`].
pub(crate) fn mask_by_name(builder: &mut PlanBuilder) {
    let flavor = builder.plan.flavor();
    let changes = builder.entries.iter_mut().map(|entry| &mut entry.change);
    let mut sources = BTreeSet::new();
    for change in changes.chain(&mut builder.plan.reads).chain(&mut builder.imported.drift) {
        // Terraform 0.12 writes a provider configuration, such as `aws.east`, instead of a source address.
        let name = change.provider.split_once('.').filter(|_| !change.provider.contains('/'));
        let source = ProviderSource::parse(name.map_or(&change.provider, |(name, _)| name), flavor);
        if let Ok(source) = source {
            change.provider = source.to_string().into();
            sources.insert(change.provider.clone());
        }
        mask(change, |value| concealed_by_name(value, NameContext::Open));
    }
    let unknown = |source| ProviderUse { source, ..ProviderUse::default() };
    builder.plan.providers = sources.into_iter().map(unknown).collect();
    let sentence = "This file may not mark all of its secrets. An attribute is also masked if its name suggests \
                    one or a provider that planscope knows calls it sensitive, but others may show.";
    builder.add_caveat(CaveatKind::UnmarkedSecrets, sentence);
}

/// Masks the attributes that provider schemas call sensitive. It does nothing for a file that marks its own
/// secrets, because such a plan lists no providers.
pub fn mask_by_schema(plan: &mut Plan, catalog: &Catalog) {
    for used in &mut plan.providers {
        let provider = catalog.provider(&used.source);
        // The version stays unset, because the pack may not be of the version that wrote the file.
        used.has_schema = provider.has_schemas();
        used.missing_packs.extend(provider.missing_pack());
        let drift = plan.front_end.imported_mut().into_iter().flat_map(|imported| &mut imported.drift);
        let changes = plan.changes.iter_mut().chain(&mut plan.reads).chain(drift);
        for change in changes.filter(|change| change.provider == used.source) {
            let is_data = change.address.mode() == ResourceMode::Data;
            let kind = if is_data { TypeKind::DataSource } else { TypeKind::Resource };
            if let Some(resource_type) = provider.resource_type(kind, change.address.type_name()) {
                mask(change, |value| resource_type.mark_secrets(value));
            }
        }
    }
}

/// Hides unmarked copies of sensitive values, such as those in `tags_all`.
pub fn mask_copies(plan: &mut Plan) {
    // In a file without declarations every variable is masked as a precaution, so a mask is no evidence.
    let is_declared = plan.imported().is_some_and(|imported| imported.declares_variables);
    let declared = plan.variables.iter().filter(|_| is_declared).map(|variable| variable.value.clone());
    let declared: Vec<Value> = declared.collect();
    let drift = plan.front_end.imported_mut().into_iter().flat_map(|imported| &mut imported.drift);
    let changes = plan.changes.iter_mut().chain(&mut plan.reads).chain(drift);
    let objects = changes.flat_map(|change| [&mut change.before, &mut change.after]);
    let outputs = plan.outputs.iter_mut().flat_map(|output| [&mut output.before, &mut output.after]);
    conceal_copies(&mut objects.chain(outputs).collect::<Vec<_>>(), &declared);
}

/// Applies `hide` to both sides, and marks what it hides as sensitive so that exported plan JSON marks it too.
fn mask(change: &mut Change, hide: impl Fn(&Value) -> Value) {
    let masked = |value: &Value| {
        hide(value).transform(&mut |_, part| match part.marks().concealed {
            true => Some(part.clone().sensitive()),
            false => (!part.holds_secret()).then(|| part.clone()),
        })
    };
    let is_same = change.before == change.after && !change.before.holds_secret();
    let after = masked(&change.after);
    change.before = if is_same { after.clone() } else { masked(&change.before) };
    change.after = after;
}
