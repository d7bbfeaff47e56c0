//! Which field of the assumptions form stands for which side, and what it does to the settings.

use planscope_protocol::{AssumedValue, Assumption, Settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// After's value, which serves Before too unless that has a field of its own.
    Main,
    Before,
}

impl Field {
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

    /// What the plan used on this field's side.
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

    /// Blank text brings back the stand-in.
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
pub fn given_keys(settings: &Settings) -> impl Iterator<Item = &String> {
    let for_before = settings.before_assumptions.iter().filter(|(_, text)| text.is_some());
    settings.assumptions.keys().chain(for_before.map(|(key, _)| key))
}
