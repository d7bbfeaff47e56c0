//! Compares the provider versions that a configuration asks for with a pack's version, and with the other side's.

use std::collections::BTreeSet;

use ecow::EcoString;
use itertools::Itertools;
use planscope_config::address::ProviderSource;
use planscope_config::{Configuration, VersionClause};
use planscope_syntax::{Diagnostic, Severity, Span};

use crate::types::ProviderTypes;

/// Whether the configuration asks for another major version than the provider's pack has. The lock file
/// decides if it lists the provider, and otherwise the constraints of all modules do.
pub(crate) fn wants_other_major(
    configuration: &Configuration,
    types: &ProviderTypes<'_>,
    source: &ProviderSource,
) -> bool {
    let Some(major) = types.provider(source).version().and_then(major_of) else { return false };
    if let Some(locked) = locked_version(configuration, source) {
        return major_of(locked) != Some(major);
    }
    let mut parsed = clauses(configuration, source).into_iter().filter_map(VersionClause::parse);
    parsed.any(|it| !it.allows_major(major))
}

fn locked_version<'a>(configuration: &'a Configuration, source: &ProviderSource) -> Option<&'a EcoString> {
    let mut locks = configuration.locked_providers.iter();
    locks.find(|(locked, _)| locked.is_same_provider(source)).map(|(_, version)| version)
}

/// Each constraint on the provider, from `required_providers` or a `provider` block, with its span. A
/// `provider` block without a constraint gives only its span.
fn constraints<'a>(
    configuration: &'a Configuration,
    source: &ProviderSource,
) -> impl Iterator<Item = (Option<&'a str>, Span)> {
    let modules = || configuration.modules.iter().map(|node| &node.module);
    let required = modules()
        .flat_map(|it| it.required_providers.values())
        .filter(|it| it.source.is_same_provider(source))
        .flat_map(|it| &it.version);
    let blocks =
        modules().flat_map(|it| it.providers.values()).filter(|it| it.source.is_same_provider(source));
    required.map(|it| (Some(&*it.value), it.span)).chain(blocks.map(|it| (it.version.as_deref(), it.header)))
}

fn clauses<'a>(configuration: &'a Configuration, source: &ProviderSource) -> BTreeSet<&'a str> {
    let texts = constraints(configuration, source).filter_map(|(text, _)| text);
    texts.flat_map(|text| text.split(',')).map(str::trim).collect()
}

/// The versions of a provider that one side asks for.
pub(crate) struct WantedVersions {
    /// The locked version, or else the constraints.
    pub(crate) text: EcoString,
    pub(crate) span: Option<Span>,
    /// The lowest and highest major versions that are allowed. `None` where there is no bound.
    lowest_major: Option<u64>,
    highest_major: Option<u64>,
}

impl WantedVersions {
    pub(crate) fn of(configuration: &Configuration, source: &ProviderSource) -> Self {
        let clauses = clauses(configuration, source);
        let parsed: Vec<_> = clauses.iter().copied().filter_map(VersionClause::parse).collect();
        let admits = |major: &u64| parsed.iter().all(|clause| clause.allows_major(*major));
        let span = constraints(configuration, source).map(|(_, span)| span).next();

        // A locked version that the constraints rule out is about to be upgraded, so it is ignored.
        if let Some(version) = locked_version(configuration, source)
            && let major @ Some(_) = major_of(version).filter(admits)
        {
            return Self { text: version.clone(), span, lowest_major: major, highest_major: major };
        }
        // The lowest and highest allowed majors are each a clause's own major, or next to it.
        let named = parsed.iter().map(VersionClause::major);
        let edges =
            named.flat_map(|major| [major.saturating_sub(1), major, major.saturating_add(1)]).filter(admits);
        let text = if clauses.is_empty() { "any version".into() } else { clauses.iter().join(", ").into() };
        Self {
            text,
            span,
            lowest_major: edges.clone().min().filter(|_| !admits(&0) || !admits(&1)),
            highest_major: edges.max().filter(|_| !admits(&u64::MAX)),
        }
    }

    /// Whether going from `self` to `new` may install another major version.
    pub(crate) fn may_differ_in_major(&self, new: &Self) -> bool {
        match (self.highest_major, new.highest_major) {
            (Some(old), new) => Some(old) != new,
            (None, _) => self.lowest_major.zip(new.lowest_major).is_some_and(|(old, new)| old != new),
        }
    }
}

fn major_of(version: &str) -> Option<u64> {
    Some(VersionClause::parse(version)?.major())
}

/// Turns a mismatch with the schema into a warning, for a configuration that asks for another major version.
pub(crate) fn as_version_warning(error: Diagnostic) -> Diagnostic {
    let detail = format!(
        "{} It may be right for the major version of the provider that you ask for, which planscope does not know, so it cannot tell what a change to it does.",
        error.detail
    );
    Diagnostic { severity: Severity::Warning, detail: detail.into(), ..error }
        .with_hint("Check it against the documentation of your version.")
}
