//! Hands the objects that one version of a provider stored to another.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_providers::Mismatch;
use planscope_providers::manifest::Fit;
use planscope_value::Value;

use super::{PriorObject, PriorState};
use crate::types::ProviderTypes;

/// What is known of an object that does not have just the attributes of its schema.
#[derive(Clone)]
pub(crate) struct OtherVersion {
    /// All that was stored, if the provider may have arguments that the schema lacks.
    pub(crate) recorded: Option<Value>,
    /// The attributes that the schema has, but the version that stored the object did not.
    pub(crate) unrecorded: Vec<EcoString>,
    /// Whether the object is from an earlier major version, so that a refresh would fill in `unrecorded`.
    pub(crate) is_upgraded: bool,
    /// Whether the version that runs may have other rules than the pack.
    pub(crate) is_in_doubt: bool,
}

impl PriorObject {
    pub(crate) fn is_of_unknown_version(&self) -> bool {
        self.other_version.as_ref().is_some_and(|it| it.is_in_doubt)
    }

    pub(crate) fn lacks(&self, attribute: &EcoString) -> bool {
        self.other_version.as_ref().is_some_and(|it| it.unrecorded.contains(attribute))
    }

    /// The attributes that a refresh would add to the object.
    pub(crate) fn added_by_upgrade(&self) -> &[EcoString] {
        self.other_version.as_ref().filter(|it| it.is_upgraded).map_or(&[], |it| &it.unrecorded)
    }
}

impl PriorState {
    /// Converts the simulated objects of each provider for which the two sides have different packs.
    pub(crate) fn upgrade(&mut self, before: &ProviderTypes, after: &ProviderTypes) {
        after.follow_stores(self.objects.iter().map(|object| (&object.address.resource, &object.value)));
        let mut bumps = BTreeMap::new();
        for object in &mut self.objects {
            let source = &object.provider.source;
            let bump = bumps.entry(source).or_insert_with(|| after.take_over(source, before));
            let Some(fit) = *bump else { continue };
            let resource_type = after.of_object(source, &object.address.resource);
            let Mismatch { unrecorded, .. } = resource_type.mismatch(&object.value);
            let recorded = (fit != Fit::Whole).then(|| object.value.clone());
            object.guessed_config = object.guessed_config.as_ref().map(|it| resource_type.read_state(it));
            object.value = resource_type.read_simulated(&object.value, object.guessed_config.as_ref());
            let other_version = OtherVersion { recorded, unrecorded, is_upgraded: true, is_in_doubt: false };
            object.other_version = Some(Box::new(other_version));
        }
    }
}
