//! The assumptions form: which entries it lists, and which side each of their fields sets.

use std::collections::BTreeSet;

use planscope_protocol::{AssumedValue, Assumption, AssumptionKind, Settings};

use crate::visible::newcomers_last;

/// The keys of the assumptions that the form lists, in two groups.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AssumptionLists {
    /// Always listed: the assumptions that a change or an error rests on, and those that the user has set.
    pub leading: Vec<String>,
    /// Shown as a count until the user presses "Show all".
    pub others: Vec<String>,
}

impl AssumptionLists {
    /// `of_selection` holds the keys that the selected node rests on. They are leading too, as is every key
    /// that was leading in `earlier`.
    pub fn new(
        assumptions: &[Assumption],
        settings: &Settings,
        of_selection: &[String],
        earlier: Option<&Self>,
    ) -> Self {
        let mut given: BTreeSet<&String> = given_keys(settings).collect();
        let led: BTreeSet<&String> =
            earlier.into_iter().flat_map(|lists| &lists.leading).chain(of_selection).collect();
        let mut lists = Self::default();
        for Assumption { key, kind, is_behind_change, .. } in assumptions {
            let leads = given.remove(key)
                || *is_behind_change
                || *kind == AssumptionKind::Missing
                || led.contains(key);
            if leads { &mut lists.leading } else { &mut lists.others }.push(key.clone());
        }
        // A value that the plan no longer uses stays listed, so that it can be removed.
        lists.leading.extend(given.into_iter().cloned());
        lists
    }

    /// The keys to list. Those in `earlier` keep their order, and new ones follow.
    pub fn in_order(&self, with_others: bool, earlier: &[String]) -> Vec<String> {
        let others = self.others.iter().filter(|_| with_others);
        newcomers_last(self.leading.iter().chain(others).cloned().collect(), earlier)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssumptionField {
    /// The value for After. Before uses it too, unless Before has a field of its own.
    Main,
    Before,
}

impl AssumptionField {
    /// Whether the assumption has this field. `assumption` is `None` for a key that the plan does not use.
    pub fn is_offered(self, key: &str, assumption: Option<&Assumption>, settings: &Settings) -> bool {
        let (before, after) = (Self::Before.used(assumption), Self::Main.used(assumption));
        match (self, before, after) {
            (Self::Main, _, Some(_)) => true,
            (Self::Before, Some(_), _) => before != after || settings.before_assumptions.contains_key(key),
            // A value that is not in use keeps its field, so that it can be corrected or removed.
            _ => self.given(key, settings).is_some(),
        }
    }

    /// The value that the plan used on this field's side.
    pub fn used(self, assumption: Option<&Assumption>) -> Option<&AssumedValue> {
        match self {
            Self::Main => assumption?.after.as_ref(),
            Self::Before => assumption?.before.as_ref(),
        }
    }

    /// The text that the user typed in this field.
    pub fn given<'a>(self, key: &str, settings: &'a Settings) -> Option<&'a String> {
        match self {
            Self::Main => settings.assumptions.get(key),
            Self::Before => settings.before_assumptions.get(key)?.as_ref(),
        }
    }

    /// Stores what the user typed. Blank text brings back the stand-in.
    pub fn set(self, key: &str, text: &str, settings: &mut Settings) {
        let text = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        match (self, text) {
            (Self::Main, Some(text)) => drop(settings.assumptions.insert(key.to_owned(), text)),
            (Self::Main, None) => drop(settings.assumptions.remove(key)),
            (Self::Before, text) => drop(settings.before_assumptions.insert(key.to_owned(), text)),
        }
    }
}

/// Gives Before a field of its own, which starts with the value that both sides had.
pub fn split_sides(key: &str, settings: &mut Settings) {
    settings.before_assumptions.insert(key.to_owned(), settings.assumptions.get(key).cloned());
}

/// Undoes [`split_sides`].
pub fn join_sides(key: &str, settings: &mut Settings) {
    settings.before_assumptions.remove(key);
}

/// The keys for which the user has typed a value, on either side.
fn given_keys(settings: &Settings) -> impl Iterator<Item = &String> {
    let for_before = settings.before_assumptions.iter().filter(|(_, text)| text.is_some());
    settings.assumptions.keys().chain(for_before.map(|(key, _)| key))
}
