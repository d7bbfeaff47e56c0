//! Whether a configuration asks for another major version of a provider than its pack was measured on.

use planscope_config::Configuration;
use planscope_config::address::ProviderSource;
use planscope_syntax::{Diagnostic, Severity};

use crate::types::Types;

/// By the lock file if there is one, and otherwise by the constraints of every module.
pub(crate) fn wants_other_major(
    configuration: &Configuration,
    types: &Types<'_>,
    source: &ProviderSource,
) -> bool {
    let Some(major) = types.provider(source).version().and_then(major_of) else { return false };
    if let Some((_, locked)) =
        configuration.locked_providers.iter().find(|(locked, _)| locked.is_same_provider(source))
    {
        return major_of(locked) != Some(major);
    }
    let required = configuration.modules.iter().flat_map(|node| node.module.required_providers.values());
    let constraints = required
        .filter(|required| required.source.is_same_provider(source))
        .flat_map(|required| &required.version);
    constraints
        .flat_map(|constraint| constraint.value.split(','))
        .any(|clause| !admits_major(clause.trim(), major))
}

/// Whether some version with this major number meets a clause such as `~> 5.0` or `< 6`.
fn admits_major(clause: &str, major: u32) -> bool {
    let version = clause.trim_start_matches(['<', '>', '=', '~', '!', ' ', 'v']);
    let Some(bound) = major_of(version) else { return true };
    match clause[..clause.len() - version.len()].trim_end_matches([' ', 'v']) {
        "!=" => true,
        ">" | ">=" => bound <= major,
        "<=" => major <= bound,
        "<" => major < bound || (major == bound && version.split('.').skip(1).any(|part| part != "0")),
        "~>" if !version.contains('.') => bound <= major,
        _ => bound == major,
    }
}

fn major_of(version: &str) -> Option<u32> {
    version.split('.').next()?.trim().parse().ok()
}

/// An error against a schema, as the warning that it is for another version of the provider.
pub(crate) fn softened(error: Diagnostic) -> Diagnostic {
    let detail = format!(
        "{} It may be right for the major version of the provider that you ask for, which planscope does not know, so it cannot tell what a change to it does.",
        error.detail
    );
    Diagnostic { severity: Severity::Warning, detail: detail.into(), ..error }
        .with_hint("Check it against the documentation of your version.")
}
