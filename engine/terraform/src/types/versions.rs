//! What a configuration and a state say about the versions of their providers.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use itertools::Itertools;
use planscope_config::address::ProviderSource;
use planscope_config::{Configuration, StateResource, VersionClause};
use planscope_providers::Provider;
use planscope_providers::manifest::{Fit, VersionRequest, major_of};
use planscope_syntax::{Diagnostic, Severity, Span};

use super::kind_of;

/// The lock and the constraints of each provider that a configuration names.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct VersionRequests(BTreeMap<ProviderSource, VersionRequest>);

impl VersionRequests {
    pub(crate) fn of(configuration: &Configuration) -> Self {
        let mut texts: BTreeMap<&ProviderSource, BTreeSet<&str>> = BTreeMap::new();
        for (source, text, _) in constraints(configuration) {
            texts.entry(source).or_default().extend(text);
        }
        let resources = configuration.modules.iter().flat_map(|node| node.module.resources.values());
        for source in resources.map(|it| &it.provider.source).chain(configuration.locked_providers.keys()) {
            texts.entry(source).or_default();
        }
        let request = |source: &ProviderSource| {
            let alike = texts.iter().filter(|(other, _)| other.is_same_provider(source));
            let clauses = alike.flat_map(|(_, texts)| texts).flat_map(|text| text.split(','));
            VersionRequest {
                locked: locked_version(configuration, source).map(EcoString::to_string),
                clauses: clauses.filter_map(VersionClause::parse).collect(),
            }
        };
        Self(texts.keys().map(|&source| (source.clone(), request(source))).collect())
    }

    pub(crate) fn get(&self, source: &ProviderSource) -> VersionRequest {
        let found = self.0.iter().find(|(own, _)| own.is_same_provider(source));
        found.map(|(_, request)| request.clone()).unwrap_or_default()
    }

    /// Rules out every major version after that of `newest`.
    pub(crate) fn limit(&mut self, source: &ProviderSource, newest: &Provider) {
        let clause = newest.major().and_then(|major| VersionClause::parse(&format!("< {}.0.0", major + 1)));
        for (_, request) in self.0.iter_mut().filter(|(own, _)| own.is_same_provider(source)) {
            request.clauses.extend(clause.clone());
        }
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &ProviderSource> {
        self.0.keys()
    }
}

/// Whether the constraints allow every later major version.
pub(crate) fn is_open_ended(request: &VersionRequest) -> bool {
    request.clauses.iter().all(|clause| clause.allows_major(u64::MAX))
}

/// Which of `candidates` wrote these resources, if that is not the first, which is the newest. It stops at one whose
/// pack is missing, so that the host supplies only those that have to be compared.
pub(crate) fn older_writer(candidates: Vec<Provider>, resources: &[&StateResource]) -> Option<Provider> {
    let mut candidates = candidates.into_iter();
    let newest = candidates.next().filter(|it| it.missing_pack().is_none() && candidates.len() > 0)?;
    let (mut least, mut best) = (misfit(&newest, resources), None);
    for older in candidates {
        if least == (0, 0) {
            break;
        } else if older.missing_pack().is_some() {
            return Some(older);
        }
        let own = misfit(&older, resources);
        if own < least {
            (least, best) = (own, Some(older));
        } else if least.0 == 0 {
            break;
        }
    }
    best
}

/// How badly the resources fit the provider: how much they have that it cannot have written, and then how many lack
/// an attribute. The second says less, since each minor version adds some.
fn misfit(provider: &Provider, resources: &[&StateResource]) -> (usize, usize) {
    let of_resource = |resource: &&StateResource| {
        let (address, object) = (&resource.address.resource, resource.objects.first()?);
        let Some(ty) = provider.resource_type(kind_of(address.mode), &address.type_name) else {
            return Some((1, 1));
        };
        let mismatch = ty.mismatch(&object.attributes);
        let is_other_schema = object.schema_version != u64::from(ty.schema_version());
        Some((
            mismatch.foreign_count + usize::from(is_other_schema),
            usize::from(!mismatch.unrecorded.is_empty()),
        ))
    };
    resources.iter().filter_map(of_resource).fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1))
}

fn locked_version<'a>(configuration: &'a Configuration, source: &ProviderSource) -> Option<&'a EcoString> {
    let mut locks = configuration.locked_providers.iter();
    locks.find(|(locked, _)| locked.is_same_provider(source)).map(|(_, version)| version)
}

/// Each constraint in `required_providers` or a `provider` block, with its provider and span. A `provider` block
/// without a constraint gives only those.
fn constraints(configuration: &Configuration) -> impl Iterator<Item = (&ProviderSource, Option<&str>, Span)> {
    let modules = || configuration.modules.iter().map(|node| &node.module);
    let required = modules().flat_map(|it| it.required_providers.values()).filter_map(|it| {
        it.version.as_ref().map(|version| (&it.source, Some(&*version.value), version.span))
    });
    let blocks = modules().flat_map(|it| it.providers.values());
    required.chain(blocks.map(|it| (&it.source, it.version.as_deref(), it.header)))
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
        let own = || constraints(configuration).filter(|(own, ..)| own.is_same_provider(source));
        let texts = own().filter_map(|(_, text, _)| text);
        let clauses: BTreeSet<_> = texts.flat_map(|text| text.split(',')).map(str::trim).collect();
        let parsed: Vec<_> = clauses.iter().copied().filter_map(VersionClause::parse).collect();
        let admits = |major: &u64| parsed.iter().all(|clause| clause.allows_major(*major));
        let span = own().map(|(.., span)| span).next();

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

/// Turns a mismatch with the schema into a warning, unless the schema has all that the provider has.
pub(crate) fn excused(error: Diagnostic, fit: Fit) -> Diagnostic {
    let provider = match fit {
        Fit::Whole => return error,
        Fit::Partial => "your edition or release of the provider, which planscope knows only in part",
        Fit::OtherMajor => {
            "the major version of the provider that you ask for, which planscope does not know"
        }
    };
    let detail = format!(
        "{} It may be right for {provider}, so it cannot tell what a change to it does.",
        error.detail
    );
    Diagnostic { severity: Severity::Warning, detail: detail.into(), ..error }.with_hint(
        "Check it against your version's documentation, or let planscope measure learn that version.",
    )
}
