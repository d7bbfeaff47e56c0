//! Measures which other spellings of a string a provider ignores or normalises, such as another letter case. Only
//! the older SDK does so in a plan. The plugin framework compares spellings only after an apply.

use planscope_providers::pack::outline::{Field, Form};
use planscope_providers::pack::{PackedType, Spelling, Tidy, Verdict};
use serde_json::Value as Json;

use super::{Prober, Site, State, Step, candidates};
use crate::tree::Tree;

/// The spellings that are made from an attribute's own sample value.
const OF_SAMPLE: [Spelling; 5] =
    [Spelling::Case, Spelling::OuterSpace, Spelling::TrailingDot, Spelling::Json, Spelling::Policy];

/// The endings of the names of attributes that are often read from a file, with its last line feed.
const PASTED: [&str; 4] = ["key", "certificate", "data", "script"];

const LINK: &str = "https://www.googleapis.com/compute/v1/projects/probe-project/global/networks/probe1";
const IMAGE: &str =
    "https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-12-bookworm-v20250101";

/// For each other spelling: a value as an API stores it, the same value as a user writes it, and a different value.
const FIXED: [(Spelling, [&str; 3]); 9] = [
    (Spelling::NameOfLink, [LINK, "probe1", "probe2"]),
    (
        Spelling::RelativeLink,
        [
            LINK,
            "projects/probe-project/global/networks/probe1",
            "projects/probe-project/global/networks/probe2",
        ],
    ),
    (Spelling::LastSegment, ["probe1", LINK, "projects/probe-project/global/networks/probe2"]),
    (
        Spelling::ProjectNumber,
        [
            "projects/123456789/locations/global/keys/probe1",
            "projects/probe-project/locations/global/keys/probe1",
            "projects/probe-project/locations/global/keys/probe2",
        ],
    ),
    (Spelling::ImageFamily, [IMAGE, "debian-cloud/debian-12", "debian-cloud/debian-11"]),
    (Spelling::PortRange, ["80-80", "80", "81"]),
    (Spelling::Duration, ["60s", "1m", "2m"]),
    (Spelling::Quantity, ["500m", "0.5", "0.6"]),
    (Spelling::Location, ["uksouth", "UK South", "UK West"]),
];

/// An attribute that holds a string or a collection of strings, with two spellings of such a string.
#[derive(Clone)]
struct Pair<'a> {
    field: &'a Field,
    stored: String,
    written: String,
}

impl<'a> Prober<'a> {
    pub(super) fn measure_spellings(&mut self, site: &Site<'a>, base: &State) {
        let samples = self.samples(site);
        let pair = |field: &'a Field| {
            // An attribute that ignores a real change would seem to ignore every spelling.
            let raised = self.fields.get(&site.dotted(field))?.verdicts.get(&Step::Raise)?;
            let configured = Some(base.config.at(&site.to(field))).filter(|value| **value != Tree::Null);
            let text = string_in(configured.or(samples.get(&field.name)?.first())?)?;
            let is_worthwhile = holds_strings(field) && !raised.contains(&Verdict::Ignored);
            is_worthwhile.then(|| Pair { field, stored: text.into(), written: text.into() })
        };
        let pairs: Vec<_> = site.measurable().filter_map(pair).collect();
        self.respell_together(site, base, &pairs);
    }

    fn respell_together(&mut self, site: &Site<'a>, base: &State, samples: &[Pair<'a>]) {
        if samples.is_empty() {
            return;
        }
        let Some(start) = self.created_unless_same(base, with_written(site, &base.config, samples)) else {
            return halves(samples).for_each(|half| self.respell_together(site, base, half));
        };
        self.note_tidies(site, &start, samples, &[Tidy::Sha1]);
        for spelling in OF_SAMPLE {
            // Outer spaces and trailing dots matter in names and keys, so few nested attributes try them.
            let is_worthwhile = |pair: &&Pair<'a>| match spelling {
                Spelling::OuterSpace => {
                    site.path.is_empty() || PASTED.iter().any(|it| pair.field.name.ends_with(it))
                }
                Spelling::TrailingDot => site.path.is_empty(),
                _ => true,
            };
            let respelt =
                |pair: &Pair<'a>| Some(Pair { written: respell(&pair.stored, spelling)?, ..pair.clone() });
            let pairs: Vec<_> = samples.iter().filter(is_worthwhile).filter_map(respelt).collect();
            let ignored = self.ignored(site, &start, &pairs, false);
            self.note_spelling(site, &start, spelling, &ignored);
        }
        let seeds = self.seeds;
        for (spelling, [stored, same, other]) in FIXED.into_iter().filter(|(it, _)| seeds.tries(*it)) {
            let with = |pairs: &[Pair<'a>], written: &str| -> Vec<_> {
                let pair =
                    |it: &Pair<'a>| Pair { field: it.field, stored: stored.into(), written: written.into() };
                pairs.iter().map(pair).collect()
            };
            let mut ignored = self.ignored(site, &start, &with(samples, same), true);
            let always = self.ignored(site, &start, &with(&ignored, other), true);
            ignored.retain(|pair| always.iter().all(|it| it.field.name != pair.field.name));
            self.note_spelling(site, &start, spelling, &ignored);
        }
    }

    /// The pairs whose written spelling plans no change. With `read_back`, the stored spelling is put into the prior
    /// object, as a refresh would put it. Otherwise `start` has it already.
    fn ignored(
        &mut self,
        site: &Site<'a>,
        start: &State,
        pairs: &[Pair<'a>],
        read_back: bool,
    ) -> Vec<Pair<'a>> {
        if pairs.is_empty() {
            return Vec::new();
        }
        // One real change makes a new element of a set, which would hide the spellings that are ignored beside it.
        if site.set_depth.is_some() && pairs.len() > 1 {
            return pairs.chunks(1).flat_map(|one| self.ignored(site, start, one, read_back)).collect();
        }
        let mut from = start.clone();
        for pair in pairs.iter().filter(|_| read_back) {
            from.planned.set(&site.to(pair.field), holding(pair.field, &pair.stored));
        }
        let Ok(effect) = self.change(&from, with_written(site, &start.config, pairs)) else {
            return halves(pairs).flat_map(|half| self.ignored(site, start, half, read_back)).collect();
        };
        pairs
            .iter()
            .filter(|pair| self.in_place(site, pair.field, &effect) == Verdict::Ignored)
            .cloned()
            .collect()
    }

    fn note_spelling(&mut self, site: &Site<'a>, start: &State, spelling: Spelling, ignored: &[Pair<'a>]) {
        for pair in ignored {
            self.seen(site, pair.field).ignores.insert(spelling);
        }
        let tidies: &[Tidy] = match spelling {
            Spelling::Case => &[Tidy::Lowercase, Tidy::Uppercase],
            Spelling::OuterSpace => &[Tidy::OuterSpace],
            Spelling::TrailingDot => &[Tidy::TrailingDot],
            Spelling::Json => &[Tidy::Json, Tidy::Policy],
            Spelling::Location => &[Tidy::Location],
            _ => return,
        };
        if !ignored.is_empty()
            && let Some(created) = self.created(with_written(site, &start.config, ignored))
        {
            self.note_tidies(site, &created, ignored, tidies);
        }
    }

    /// Records which of `tidies`, if any, explains what a create planned for each written value.
    fn note_tidies(&mut self, site: &Site<'a>, created: &State, pairs: &[Pair<'a>], tidies: &[Tidy]) {
        for pair in pairs {
            let planned =
                string_in(created.planned.at(&site.to(pair.field))).filter(|it| **it != pair.written);
            let explains = |tidy: &&Tidy| planned.is_some_and(|planned| tidy.apply(&pair.written) == planned);
            self.seen(site, pair.field).tidies.extend(tidies.iter().find(explains));
        }
    }
}

fn holds_strings(field: &Field) -> bool {
    match &field.form {
        Form::Plain(PackedType::List(element) | PackedType::Set(element) | PackedType::Map(element)) => {
            **element == PackedType::String
        }
        form => matches!(form, Form::Plain(PackedType::String)),
    }
}

/// The field's value when `text` is its only string.
fn holding(field: &Field, text: &str) -> Tree {
    let Form::Plain(kind) = &field.form else { return Tree::Null };
    candidates::wrap(kind, &[text.into()]).into_iter().next().unwrap_or_default()
}

/// The string, or the first one of a collection.
fn string_in(value: &Tree) -> Option<&str> {
    match value {
        Tree::Map(entries) => entries.values().next()?.as_str(),
        _ => value.first().as_str(),
    }
}

fn with_written(site: &Site<'_>, config: &Tree, pairs: &[Pair<'_>]) -> Tree {
    let mut config = config.clone();
    pairs.iter().for_each(|pair| config.set(&site.to(pair.field), holding(pair.field, &pair.written)));
    config
}

/// The two halves in which to retry a batch that the provider refused. A batch of one has none.
fn halves<T>(batch: &[T]) -> impl Iterator<Item = &[T]> {
    batch.chunks(batch.len().div_ceil(2)).filter(|half| half.len() < batch.len())
}

fn respell(text: &str, spelling: Spelling) -> Option<String> {
    let json = serde_json::from_str::<Json>(text).ok().filter(|json| json.is_object() || json.is_array());
    let respelt = match (spelling, json) {
        (Spelling::Json, Some(json)) => format!("{json:#}"),
        (Spelling::Policy, Some(_)) => text.replace(r#"["s3:Get1"]"#, r#""s3:Get1""#),
        (Spelling::Case, None) if text.to_lowercase() == text => text.to_uppercase(),
        (Spelling::Case, None) => text.to_lowercase(),
        (Spelling::OuterSpace, None) => format!("{text}\n"),
        (Spelling::TrailingDot, None) => format!("{text}."),
        _ => return None,
    };
    (respelt != text).then_some(respelt)
}
