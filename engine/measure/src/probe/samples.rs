//! Finds valid values for the attributes of one block. Each call to the provider tests many attributes.

use std::collections::{BTreeMap, VecDeque};

use planscope_providers::pack::{PackedType, Presence};

use super::{Prober, Site, candidates};
use crate::objects::NestedObjects;
use crate::plugin::Complaint;
use crate::tree::Tree;
use planscope_providers::pack::outline::{Field, Form};

/// The older SDK does not validate while it plans, so an invalid value does little harm and gets few retries.
const LEGACY_GUESSES: usize = 7;
const ABOUT_COMBINATIONS: [&str; 6] = [
    "Conflicting configuration",
    "Invalid combination",
    "Missing required",
    "Invalid Attribute Combination",
    "Missing Attribute",
    "Missing Configuration",
];

/// The sample values of each attribute, by name. There are usually two.
pub(super) type Samples = BTreeMap<String, Vec<Tree>>;

struct Search<'a> {
    field: &'a Field,
    kind: &'a PackedType,
    guesses: VecDeque<Vec<Tree>>,
}

impl Prober<'_> {
    pub(super) fn samples(&mut self, site: &Site<'_>) -> Samples {
        let key = site.path.join(".");
        if let Some(known) = self.samples.get(&key) {
            return known.clone();
        }
        let mut samples = Samples::new();
        let mut searches = Vec::new();
        for field in
            site.block.0.iter().filter(|field| field.presence != Presence::Computed && !field.write_only)
        {
            let Form::Plain(kind) = &field.form else { continue };
            if let Some(seeds) = self.seeds.values(&site.dotted(field), kind) {
                samples.insert(field.name.clone(), seeds);
                continue;
            }
            let mut guesses = VecDeque::from(candidates::guesses(&field.name, kind));
            guesses.truncate(if self.session.legacy { LEGACY_GUESSES } else { usize::MAX });
            samples.extend(guesses.front().map(|guess| (field.name.clone(), candidates::wrap(kind, guess))));
            if *kind != PackedType::Bool && !guesses.is_empty() && field.is_measurable(site.path.is_empty()) {
                searches.push(Search { field, kind, guesses });
            }
        }
        // A provider does not validate an attribute that conflicts with another, so retry each of those alone.
        for search in self.search(site, searches, &mut samples) {
            self.search(site, vec![search], &mut samples);
        }
        self.samples.insert(key, samples.clone());
        samples
    }

    /// Adds the values that pass to `samples`. Returns the searches that failed only because of other attributes.
    fn search<'a>(
        &mut self,
        site: &Site<'a>,
        mut open: Vec<Search<'a>>,
        samples: &mut Samples,
    ) -> Vec<Search<'a>> {
        let mut blocked = Vec::new();
        while !open.is_empty() {
            let complaints = self.session.validate(&self.trial(site, &open));
            for mut search in std::mem::take(&mut open) {
                let about = complaints.iter().filter(|complaint| is_about(complaint, site, search.field));
                let (combination, value): (Vec<_>, Vec<_>) = about.partition(|complaint| {
                    ABOUT_COMBINATIONS.iter().any(|text| complaint.text.contains(text))
                });
                if value.is_empty() && !combination.is_empty() && self.session.legacy {
                    blocked.push(search);
                    continue;
                }
                let accepted = search.guesses.pop_front().filter(|_| value.is_empty());
                let learned =
                    || value.iter().find_map(|complaint| candidates::learn(&complaint.text, search.kind));
                match accepted.or_else(learned) {
                    Some(values) => drop(
                        samples.insert(search.field.name.clone(), candidates::wrap(search.kind, &values)),
                    ),
                    None if search.guesses.is_empty() => {}
                    None => open.push(search),
                }
            }
        }
        blocked
    }

    /// A configuration with the next guess of each search. Other attributes are unknown, which validators skip.
    fn trial(&self, site: &Site<'_>, searches: &[Search<'_>]) -> Tree {
        let mut config = Tree::empty_map();
        let mut block = &self.session.schema.block;
        for depth in 0..=site.path.len() {
            let at = |name| [&site.path[..depth], &[name]].concat();
            for field in block.0.iter().filter(|field| field.nested().is_none() && !field.write_only) {
                let innermost = depth == site.path.len() && field.presence != Presence::Computed;
                if innermost || field.presence == Presence::Required {
                    config.set(&at(field.name.as_str()), Tree::Unknown);
                }
            }
            if let Some(nested) = site.path.get(depth).and_then(|name| block.field(name)?.nested()) {
                config.set(&site.path[..=depth], nested.wrap(vec![Tree::empty_map()]));
                block = &nested.block;
            }
        }
        for search in searches {
            let mut values =
                search.guesses.front().into_iter().flat_map(|guess| candidates::wrap(search.kind, guess));
            config.set(&site.to(search.field), values.next().unwrap_or_default());
        }
        config
    }
}

/// Whether the error is about this field. The older SDK's error paths stop at a set, and then only the message
/// names the attribute.
fn is_about(complaint: &Complaint, site: &Site<'_>, field: &Field) -> bool {
    let path = site.dotted(field);
    complaint.path == path || (super::is_within(&path, &complaint.path) && complaint.mentions(&field.name))
}
