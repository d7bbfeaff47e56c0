//! Traces attributes that no argument sets, because the provider takes them from its own block or from other arguments.

use ecow::eco_format;
use planscope_config::{ModuleId, ProviderConfig};
use planscope_plan::{Definition, DefinitionRole, Item, TracedReference, ValueRef};
use planscope_value::{Path, PathStep};

use super::Tracer;
use super::locate::Located;
use super::readings::{DefinitionBuilder, TraceSite};
use crate::declarations::{DeclarationId, Kind};

/// Each attribute that merges two maps, the resource's argument for one map, and the path to the other in the
/// provider block.
const MERGED: [(&str, &str, &[&str]); 3] = [
    ("tags_all", "tags", &["default_tags", "tags"]),
    ("terraform_labels", "labels", &["default_labels"]),
    ("effective_labels", "labels", &["default_labels"]),
];

impl Tracer<'_> {
    /// Finds a provider block by a name such as `aws` or `aws.west`.
    pub(super) fn provider_named(&self, module: ModuleId, name: &str) -> Option<DeclarationId> {
        let is_it = |kind| matches!(kind, Kind::Provider(Some(it)) if it.address.to_string() == name);
        self.declarations.iter().find(|(_, it)| it.module == module && is_it(it.kind)).map(|(id, _)| id)
    }

    pub(super) fn provider_argument(&self, found: &Located<'_>, provider: &ProviderConfig) -> Definition {
        let mut definition = self.blank_as(found, DefinitionRole::Provider, item(provider), provider.header);
        DefinitionBuilder::new(self, TraceSite::module(found.instance), &mut definition)
            .body(&provider.body, &found.path);
        definition
    }

    /// The sources of an attribute that is not written: the provider's argument of the same name, such as
    /// `region`, or the maps that it merges.
    pub(super) fn derivation(&self, found: &Located<'_>, attribute: &Definition) -> Vec<TracedReference> {
        let (Some((first, deeper)), Some(span)) = (found.path.split_first(), attribute.header) else {
            return Vec::new();
        };
        let reading = |text, address, path: Vec<PathStep>| {
            let part = ValueRef::new(address, Path([&path, deeper].concat()));
            let value = self.locate(&part).and_then(|it| self.define(it)?.value);
            TracedReference { text, span, part, value }
        };
        let merged = MERGED.iter().find(|(name, ..)| first.name().is_some_and(|first| first == name));
        let own = merged.map(|&(_, name, _)| {
            reading(name.into(), attribute.part.address.clone(), vec![PathStep::Attribute(name.into())])
        });
        let shared = || {
            let id = self.declarations[found.id].provider()?;
            let Kind::Provider(Some(provider)) = self.declarations[id].kind else { return None };
            let mut outwards = self.values.outwards(found.instance);
            let (instance, arguments) = outwards.find_map(|it| Some((it, self.values.get(it, id)?)))?;
            let names = merged.map(|(.., names)| names.iter().map(|&name| PathStep::Attribute(name.into())));
            let mut path: Vec<PathStep> = names.map_or_else(|| vec![first.clone()], Iterator::collect);
            arguments.at(path.get(..1)?)?;
            // A nested block's value is a list of one object.
            if path.len() > 1 {
                path.insert(1, PathStep::Index(0));
            }
            let text = eco_format!("provider \"{}\"", provider.address);
            Some(reading(text, self.values[instance].plan_address.child(item(provider)), path))
        };
        own.into_iter().chain(shared()).collect()
    }
}

/// A provider block goes by its local name here, as in `provider["aws.west"]`.
fn item(provider: &ProviderConfig) -> Item {
    Item::Provider { source: eco_format!("{}", provider.address), alias: None }
}
