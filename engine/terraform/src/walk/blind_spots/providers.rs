//! Finds edits to providers whose effect no pack knows: another major version, other arguments, or another
//! provider configuration.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_address::ResourceMode;
use planscope_config::address::{AbsProvider, ProviderSource};
use planscope_plan::{Address, BlindSpot, BlindSpotKind, Plan};
use planscope_value::Value;

use super::{BeforeSide, Comparison};
use crate::guesses::have_other_stand_ins;
use crate::types::versions::WantedVersions;

impl Comparison<'_> {
    pub(super) fn of_providers(&self, before: &BeforeSide<'_>, plan: &Plan) -> Vec<BlindSpot> {
        let lasting =
            plan.changes.iter().chain(&plan.reads).filter(|it| !it.before.is_null() && !it.after.is_null());
        let in_use: BTreeSet<&str> = lasting.map(|change| change.provider.as_str()).collect();
        // A closed module may use any provider.
        let has_closed = self.keeps_closed_module();
        let manages = |source: &ProviderSource| has_closed || in_use.contains(source.to_string().as_str());

        let configuration = self.declarations.configuration;
        let required = configuration.modules.iter().flat_map(|node| node.module.required_providers.values());
        let used = self.declarations.resources().map(|(_, resource)| &resource.provider.source);
        let configured = self.values.providers.keys().map(|it| &it.source);
        let sources: BTreeSet<_> = required.map(|it| &it.source).chain(used).chain(configured).collect();
        let locked = configuration.locked_providers.keys();
        let locked = locked.filter(|it| !sources.iter().any(|source| source.is_same_provider(it)));
        let sources = sources.iter().copied().chain(locked).filter(|source| manages(source));
        let mut spots: Vec<_> =
            sources.filter_map(|source| self.of_version(before, source, has_closed)).collect();

        let (old, new) = (&before.evaluated.values.providers, &self.values.providers);
        let addresses: BTreeSet<&AbsProvider> = old.keys().chain(new.keys()).collect();
        // Only a default configuration can exist without a block. A partial plan may have left a block unevaluated.
        let is_on_both_sides = |address: &AbsProvider| {
            let mut blocks = configuration.root().module.providers.values().filter(|it| !it.is_empty());
            let is_default = address.alias.is_none() && address.module.is_root();
            match (old.contains_key(address), new.contains_key(address)) {
                (true, true) => true,
                (false, _) => is_default && before.evaluated.uses(&address.source),
                (true, false) => {
                    is_default && !blocks.any(|it| it.source == address.source && it.address.alias.is_none())
                }
            }
        };
        for address in addresses.into_iter().filter(|it| manages(&it.source) && is_on_both_sides(it)) {
            let arguments = self.unplanned_arguments(before, address, address, has_closed);
            let header = new.get(address).or(old.get(address)).map(|(_, header)| *header);
            let kind = (!arguments.is_empty()).then_some(BlindSpotKind::ProviderConfiguration { arguments });
            spots.extend(kind.map(|kind| BlindSpot::new(address.into(), kind, header)));
        }
        spots.extend(self.of_switches(before));
        spots
    }

    fn of_version(
        &self,
        before: &BeforeSide<'_>,
        source: &ProviderSource,
        has_closed: bool,
    ) -> Option<BlindSpot> {
        let sides = [&before.evaluated.configuration, self.declarations.configuration];
        let [old, new] = sides.map(|side| WantedVersions::of(side, source));
        if !old.may_differ_in_major(&new) {
            return None;
        }
        let is_known =
            [&before.evaluated.types, self.types].iter().all(|it| it.provider(source).is_measured());
        let kind = BlindSpotKind::ProviderVersion { from: old.text, to: new.text };
        let address = Address::label(eco_format!("{}/{}", source.namespace, source.name));
        (!is_known || has_closed).then(|| BlindSpot::new(address, kind, new.span.or(old.span)))
    }

    /// Finds the existing resources that use another provider configuration than they did in Before.
    fn of_switches(&self, before: &BeforeSide<'_>) -> Vec<BlindSpot> {
        let (old_side, new_side) = (&before.evaluated.configuration, self.declarations.configuration);
        let mut verdicts = BTreeMap::new();
        let switch = |(id, resource): (_, &planscope_config::Resource)| {
            let declaration = &self.declarations[id];
            let old_node = old_side.find(&new_side[declaration.module].path)?;
            let old = old_node.module.resources.get(&resource.address);
            let old = old.filter(|it| it.address.mode != ResourceMode::Ephemeral)?;
            let from = old_side.resolve_provider(old_node.id, &old.provider)?.address;
            let to = new_side.resolve_provider(declaration.module, &resource.provider)?.address;
            let has_instances = |it| self.values.expansion(it, id).is_some_and(|it| !it.repeats.is_empty());
            if to == from || !self.values.instances_of(declaration.module).into_iter().any(has_instances) {
                return None;
            }
            let may_differ = *verdicts.entry((from.clone(), to.clone())).or_insert_with(|| {
                !from.source.is_same_provider(&to.source)
                    || !self.unplanned_arguments(before, &from, &to, false).is_empty()
            });
            let kind =
                BlindSpotKind::ProviderSwitched { from: eco_format!("{from}"), to: eco_format!("{to}") };
            let span = resource.provider.span.unwrap_or(resource.header);
            may_differ.then(|| BlindSpot::new(declaration.address.clone(), kind, Some(span)))
        };
        self.declarations.resources().filter_map(switch).collect()
    }

    /// The names of the arguments that differ and whose effect is not planned. The values are left out, as
    /// they may be credentials.
    fn unplanned_arguments(
        &self,
        before: &BeforeSide<'_>,
        from: &AbsProvider,
        to: &AbsProvider,
        has_closed: bool,
    ) -> Vec<EcoString> {
        let [old, new] = [(&before.evaluated.values, from), (self.values, to)].map(|(values, address)| {
            values.providers.get(address).map_or(Value::NULL, |(value, _)| value.clone())
        });
        if old == new && !have_other_stand_ins(&old, &new) {
            return Vec::new();
        }
        let providers = [before.evaluated.types.provider(&from.source), self.types.provider(&to.source)];
        let is_planned = |name: &str| !has_closed && providers.iter().all(|it| it.plans_argument(name));
        let names: BTreeSet<&EcoString> =
            [&old, &new].into_iter().flat_map(|it| it.as_attributes()).flat_map(|it| it.keys()).collect();
        let differs = |name: &str| {
            let [old, new] =
                [&old, &new].map(|it| it.get(name).filter(|it| !it.is_null() && it.size() != Some(0)));
            // An unknown argument is skipped: it waits for a change that the plan shows.
            let is_chance = old.zip(new).is_some_and(|(old, new)| have_other_stand_ins(old, new));
            let is_reshaped = providers[0].version() != providers[1].version()
                && old.map(as_written) == new.map(as_written);
            (old != new && !is_reshaped || is_chance) && new.is_none_or(Value::is_wholly_known)
        };
        let matters = |name: &str| !(is_harmless(name) || is_planned(name));
        names.into_iter().filter(|name| matters(name) && differs(name)).cloned().collect()
    }
}

impl crate::walk::Evaluated {
    /// Whether this side declares a resource of the provider, or a closed module that may hold one.
    fn uses(&self, source: &ProviderSource) -> bool {
        let mut resources = self.configuration.modules.iter().flat_map(|node| node.module.resources.values());
        self.values.calls.values().any(|call| call.is_closed)
            || resources.any(|it| it.provider.source == *source)
    }
}

/// What the user wrote of a value, whichever version's schema filled it out. A block written once equals an object.
fn as_written(value: &Value) -> Value {
    let set = || value.children().filter(|(_, part)| !part.is_null() && part.size() != Some(0));
    match (value.as_elements(), value.as_attributes()) {
        (Some([only]), _) => as_written(only),
        (Some(elements), _) => Value::tuple(elements.iter().map(as_written)),
        (_, Some(_)) => {
            Value::object(set().filter_map(|(step, part)| Some((step.name()?.clone(), as_written(part)))))
        }
        _ => value.clone(),
    }
}

/// Whether an argument affects only how the provider makes its requests.
fn is_harmless(name: &str) -> bool {
    name == "features"
        || name.starts_with("skip_")
        || ["retry", "retries", "timeout"].iter().any(|word| name.contains(word))
}
