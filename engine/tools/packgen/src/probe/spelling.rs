//! Measures which other spellings of a string a provider ignores or normalises, such as another letter case. Only
//! the older SDK does so in a plan. The plugin framework compares spellings only after an apply.

use planscope_providers::pack::{Spelling, Tidy, Verdict};
use serde_json::Value as Json;

use super::attributes::Subject;
use super::{Prober, Site, State, Step};
use crate::schema::Field;

const SPELLINGS: [Spelling; 5] =
    [Spelling::Case, Spelling::OuterSpace, Spelling::TrailingDot, Spelling::Json, Spelling::Policy];

/// An attribute with two spellings of one value.
struct Pair<'a> {
    field: &'a Field,
    plain: String,
    respelt: String,
}

impl<'a> Prober<'a> {
    pub(super) fn measure_spellings(&mut self, site: &Site<'a>, base: &State, subjects: &[Subject<'a>]) {
        // An attribute that ignores a real change would seem to ignore every spelling.
        let noticed = |subject: &&Subject<'a>| {
            let verdicts =
                self.fields.get(&site.dotted(subject.field)).and_then(|seen| seen.verdicts.get(&Step::Raise));
            verdicts.is_some_and(|verdicts| !verdicts.contains(&Verdict::Ignored))
        };
        let strings: Vec<_> = (subjects.iter().filter(noticed))
            .filter_map(|subject| Some((subject.field, subject.values.first()?.as_str()?)))
            .collect();
        self.respell_together(site, base, &strings);
    }

    fn respell_together(&mut self, site: &Site<'a>, base: &State, strings: &[(&'a Field, &str)]) {
        if strings.is_empty() {
            return;
        }
        let mut config = base.config.clone();
        strings.iter().for_each(|(field, text)| config.set(&site.to(field), (*text).into()));
        let Some(start) = self.created_unless_same(base, config) else {
            return halves(strings).for_each(|half| self.respell_together(site, base, half));
        };
        // Outer spaces and trailing dots matter in names and keys, so only top-level attributes try them.
        let worthwhile = |spelling: &Spelling| {
            site.path.is_empty() || !matches!(spelling, Spelling::OuterSpace | Spelling::TrailingDot)
        };
        for spelling in SPELLINGS.into_iter().filter(worthwhile) {
            let pairs: Vec<_> = (strings.iter())
                .filter_map(|&(field, text)| {
                    Some(Pair { field, plain: text.into(), respelt: respell(text, spelling)? })
                })
                .collect();
            self.compare_spellings(site, &start, spelling, &pairs);
        }
    }

    fn compare_spellings(&mut self, site: &Site<'a>, start: &State, spelling: Spelling, pairs: &[Pair<'a>]) {
        let mut config = start.config.clone();
        pairs.iter().for_each(|pair| config.set(&site.to(pair.field), pair.respelt.as_str().into()));
        if pairs.is_empty() {
            return;
        }
        let Ok(effect) = self.change(start, config.clone()) else {
            return halves(pairs).for_each(|half| self.compare_spellings(site, start, spelling, half));
        };
        let ignored = |pair: &&Pair<'a>| self.in_place(site, pair.field, &effect) == Verdict::Ignored;
        let ignored: Vec<_> = pairs.iter().filter(ignored).collect();
        let created = if ignored.is_empty() { None } else { self.created(config) };
        for pair in ignored {
            let path = site.to(pair.field);
            let planned = created.as_ref().and_then(|created| created.planned.at(&path).as_str());
            let seen = self.seen(site, pair.field);
            seen.ignores.insert(spelling);
            seen.tidies.extend(planned.and_then(|planned| tidy(spelling, pair, planned)));
        }
    }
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

/// Which normalisation, if any, explains why the provider planned `planned` for the respelt value.
fn tidy(spelling: Spelling, pair: &Pair<'_>, planned: &str) -> Option<Tidy> {
    match spelling {
        _ if planned == pair.respelt => None,
        Spelling::Case if planned == pair.plain.to_lowercase() => Some(Tidy::Lowercase),
        Spelling::Case if planned == pair.plain.to_uppercase() => Some(Tidy::Uppercase),
        Spelling::OuterSpace if planned == pair.plain => Some(Tidy::OuterSpace),
        Spelling::TrailingDot if planned == pair.plain => Some(Tidy::TrailingDot),
        Spelling::Json if planned == pair.plain => Some(Tidy::Json),
        Spelling::Json if planned.starts_with(r#"{"Version""#) => Some(Tidy::Policy),
        _ => None,
    }
}
