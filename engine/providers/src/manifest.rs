//! Which providers have packs, and which pack suits the versions that a configuration asks for. The facts are in
//! `manifest.toml`.

use planscope_workspace::Flavor;
use planscope_workspace::remote::VersionClause;

struct Entry {
    source: &'static str,
    /// Newest first.
    measured: &'static [Release],
    unmeasured: &'static [&'static str],
    borrows: Option<&'static str>,
}

/// A release of a provider that has a pack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Release {
    /// The last part of the provider's source address.
    pub name: &'static str,
    pub version: &'static str,
    /// The pack's file is `packs/PACK.pack`.
    pub pack: &'static str,
}

const ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/manifest.rs"));

/// What a configuration says about the version of one provider.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VersionRequest {
    pub locked: Option<String>,
    pub clauses: Vec<VersionClause>,
}

/// How well a pack describes the provider that would really run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// That provider has nothing which the pack lacks.
    Whole,
    /// It behaves alike but may have more, as a later minor version or a beta edition does.
    Partial,
    OtherMajor,
}

impl Release {
    pub fn major(&self) -> u64 {
        major_of(self.version).unwrap_or_default()
    }
}

/// Every release that has a pack.
pub fn releases() -> impl Iterator<Item = Release> {
    ENTRIES.iter().flat_map(|entry| entry.measured).copied()
}

/// The packs that could describe the provider, newest first. There are several only if the request leaves the major
/// version open, and none if the provider has no pack.
pub(crate) fn candidates(source: &str, request: &VersionRequest) -> Vec<(Release, Fit)> {
    let Some(own) = entry(source) else { return Vec::new() };
    let lender = own.borrows.and_then(entry).unwrap_or(own);
    let least = if own.borrows.is_some() { Fit::Partial } else { Fit::Whole };
    let known =
        lender.measured.iter().map(|release| release.version).chain(lender.unmeasured.iter().copied());
    let with_pack = |version: [u64; 3]| {
        let distance = |release: &&Release| release.major().abs_diff(version[0]);
        let release = *lender.measured.iter().min_by_key(distance)?;
        let fit = match numbers(release.version)? {
            measured if measured[0] != version[0] => Fit::OtherMajor,
            measured if measured[1] < version[1] => Fit::Partial,
            _ => least,
        };
        Some((release, fit))
    };
    let mut found: Vec<_> = request.versions(known).into_iter().filter_map(with_pack).collect();
    found.dedup_by_key(|(release, _)| release.pack);
    found
}

/// The name of the provider whose packs serve this one: its own, or that of the one it borrows from.
pub fn pack_owner(source: &str) -> Option<&'static str> {
    Some(candidates(source, &VersionRequest::default()).first()?.0.name)
}

/// Whether a pack was made from this very version of this very provider.
pub fn is_shipped(source: &str, version: &str) -> bool {
    entry(source).is_some_and(|entry| entry.measured.iter().any(|release| release.version == version))
}

/// The source address of the provider whose types start with `name`.
pub fn source_named(name: &str) -> Option<&'static str> {
    ENTRIES.iter().find(|entry| entry.measured.iter().any(|it| it.name == name)).map(|entry| entry.source)
}

/// `NAMESPACE/NAME` for a provider of a public registry, and the whole address for any other.
pub fn short_source(source: &str) -> String {
    let source = source.to_lowercase();
    let in_registry = |flavor: Flavor| source.strip_prefix(flavor.registry())?.strip_prefix('/');
    let short = in_registry(Flavor::Terraform).or(in_registry(Flavor::OpenTofu)).unwrap_or(&source);
    match short.split_once('/').unwrap_or(("-", short)) {
        ("opentofu" | "-", name) => format!("hashicorp/{name}"),
        _ => short.into(),
    }
}

fn entry(source: &str) -> Option<&'static Entry> {
    let source = short_source(source);
    ENTRIES.iter().find(|entry| entry.source == source)
}

impl VersionRequest {
    /// The locked version, unless the constraints rule it out and so `init -upgrade` is about to replace it.
    pub fn locked_in_force(&self) -> Option<&str> {
        self.locked.as_deref().filter(|locked| self.allows_release(locked))
    }

    pub(crate) fn allows_release(&self, version: &str) -> bool {
        numbers(version).is_some_and(|it| self.allows(it))
    }

    /// The versions that may run, newest first. Beside the `known` releases, those that the constraints name are
    /// taken to exist.
    fn versions<'a>(&self, known: impl Iterator<Item = &'a str>) -> Vec<[u64; 3]> {
        if let Some(locked) = self.locked_in_force().and_then(numbers) {
            return vec![locked];
        }
        let known: Vec<_> = known.filter_map(numbers).collect();
        let named = self.clauses.iter().flat_map(VersionClause::versions_at_edge);
        let mut allowed: Vec<_> = known.iter().copied().filter(|it| self.allows(*it)).collect();
        let newest = allowed.iter().max().copied();
        // An upper bound may lie within a later major version than any known release that it allows.
        let is_later_major = |it: &[u64; 3]| {
            newest.is_none_or(|newest| newest[0] < it[0] && known.iter().any(|known| known[0] == it[0]))
        };
        allowed.extend(named.filter(|it| self.allows(*it) && is_later_major(it)));
        if allowed.is_empty() {
            // The constraints contradict each other.
            allowed = known;
        }
        allowed.sort_unstable_by(|a, b| b.cmp(a));
        allowed
    }

    fn allows(&self, version: [u64; 3]) -> bool {
        self.clauses.iter().all(|clause| clause.allows(version))
    }
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    Some(VersionClause::parse(version)?.bound())
}

pub fn major_of(version: &str) -> Option<u64> {
    Some(numbers(version)?[0])
}
