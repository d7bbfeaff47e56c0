//! Masks the secrets of files that do not mark them all: states, and the plans of early releases.

use std::collections::BTreeSet;

use planscope_config::address::ProviderSource;
use planscope_plan::{Caveat, Change, Plan, ProviderUse, ResourceMode};
use planscope_providers::{Catalog, TypeKind};
use planscope_secrets::{Context, conceal_copies, concealed_by_name};
use planscope_terraform::flavor_of;
use planscope_value::Value;

use crate::draft::Draft;

/// Masks by name, and lists the providers whose schemas [`mask_by_schema`] needs.
pub(crate) fn mask_by_name(draft: &mut Draft) {
    let changes = draft.entries.iter_mut().map(|entry| &mut entry.change);
    let mut sources = BTreeSet::new();
    for change in
        changes.chain(&mut draft.plan.changes).chain(&mut draft.plan.reads).chain(&mut draft.imported.drift)
    {
        // Terraform 0.12 names a provider's configuration, such as `aws.east`.
        let name = change.provider.split_once('.').filter(|_| !change.provider.contains('/'));
        let source = ProviderSource::parse(
            name.map_or(&change.provider, |(name, _)| name),
            flavor_of(draft.plan.tool),
        );
        if let Ok(source) = source {
            change.provider = source.to_string().into();
            sources.insert(change.provider.clone());
        }
        mask(change, |value| concealed_by_name(value, Context::Open));
    }
    let unknown = |source| ProviderUse { source, version: None, has_schema: false };
    draft.plan.providers = sources.into_iter().map(unknown).collect();
    let sentence = "This file may not mark all of its secrets. An attribute is also masked if its name suggests \
                    one or a provider that planscope knows calls it sensitive, but others may show.";
    draft.imported.caveats.push(Caveat::Other { name: "unmarked_secrets", sentence: sentence.into() });
}

/// Marks what the schemas of the plan's `providers` call sensitive. It lists none if the file marks it all.
pub fn mask_by_schema(plan: &mut Plan, catalog: &Catalog) {
    for used in &mut plan.providers {
        let provider = catalog.provider(&used.source);
        // The pack's version is left out, as it need not be the one that wrote the file.
        used.has_schema = provider.has_schemas();
        let drift = plan.imported.iter_mut().flat_map(|imported| &mut imported.drift);
        let changes = plan.changes.iter_mut().chain(&mut plan.reads).chain(drift);
        for change in changes.filter(|change| change.provider == used.source) {
            let is_data = change.address.mode == ResourceMode::Data;
            let kind = if is_data { TypeKind::DataSource } else { TypeKind::Resource };
            if let Some(resource_type) = provider.resource_type(kind, &change.address.type_name) {
                mask(change, |value| resource_type.mark_secrets(value));
            }
        }
    }
}

/// Conceals where a sensitive value recurs without its mark, as it does in `tags_all`.
pub fn mask_copies(plan: &mut Plan) {
    // In a file without declarations every variable is masked, which says nothing about it.
    let is_declared = plan.imported.as_ref().is_some_and(|imported| imported.declares_variables);
    let declared = plan.variables.iter().filter(|_| is_declared).map(|variable| variable.value.clone());
    let declared: Vec<Value> = declared.collect();
    let drift = plan.imported.iter_mut().flat_map(|imported| &mut imported.drift);
    let changes = plan.changes.iter_mut().chain(&mut plan.reads).chain(drift);
    let objects = changes.flat_map(|change| [&mut change.before, &mut change.after]);
    let outputs = plan.outputs.iter_mut().flat_map(|output| [&mut output.before, &mut output.after]);
    conceal_copies(&mut objects.chain(outputs).collect::<Vec<_>>(), &declared);
}

/// What is hidden becomes sensitive, so that plan JSON written from this file marks it too.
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
