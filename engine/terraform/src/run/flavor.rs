//! Chooses between OpenTofu and Terraform when the options name neither.

use planscope_config::{FlavorClues, flavor_of_state};
use planscope_eval::Flavor;

use crate::{Inputs, Prior, Session};

/// Follows the strongest clue: syntax or an option that only one tool has, then the tool that ran last, then
/// `required_version`.
pub(super) fn choose(inputs: &Inputs<'_>, session: &mut Session<'_>) -> Flavor {
    if let Some(flavor) = inputs.options.flavor {
        return flavor;
    }
    let clues = FlavorClues::of(inputs.files);
    let excludes = (!inputs.options.excludes.is_empty()).then_some(Flavor::OpenTofu);
    let by_prior = || {
        let read = || match inputs.prior {
            Prior::Nothing => None,
            Prior::State { text, .. } => flavor_of_state(text),
            Prior::Before(files) => FlavorClues::of(files).flavor(),
        };
        match &mut session.cache {
            Some(cache) => *cache.prior_flavor.get_or_init(read),
            None => read(),
        }
    };
    let stated = clues.syntax.or(excludes).or(clues.lock_file);
    stated.or_else(by_prior).or(clues.required_version).unwrap_or_default()
}
