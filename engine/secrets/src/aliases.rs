use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use ecow::EcoString;

use crate::matcher::{SecretMatcher, in_hcl};
use crate::rules::is_distinctive;
use crate::text::replace_ranges;

/// Replaces known secrets with their aliases in any text, even where the text escapes or Base64-encodes them.
#[derive(Clone)]
pub struct Aliases {
    by_secret: BTreeMap<EcoString, String>,
    matcher: SecretMatcher,
}

impl Aliases {
    pub(crate) fn new(by_secret: BTreeMap<EcoString, String>) -> Self {
        Self { matcher: SecretMatcher::new(by_secret.keys()), by_secret }
    }

    pub fn is_empty(&self) -> bool {
        self.by_secret.is_empty()
    }

    pub fn contains(&self, secret: &str) -> bool {
        self.by_secret.contains_key(secret)
    }

    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_empty() {
            return text.into();
        }
        if let Some(alias) = self.by_secret.get(text) {
            return alias.clone().into();
        }
        let alias = |secret| self.by_secret.get(secret).map_or("", String::as_str);
        let found = self.matcher.find_encoded_too(text);
        replace_ranges(text, found.map(|(range, secret)| (range, alias(secret))), false)
    }

    pub fn apply_to(&self, text: &mut String) {
        if let Cow::Owned(changed) = self.apply(text) {
            *text = changed;
        }
    }

    /// Each secret, as it is written inside an HCL string, with its alias. The longest come first. A secret that is
    /// a common word includes its quotes, so that a search finds it only as a whole string.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let spelled = |(secret, alias): (&EcoString, &String)| {
            let quote = if is_distinctive(secret) { "" } else { "\"" };
            (format!("{quote}{}{quote}", in_hcl(secret)), format!("{quote}{alias}{quote}"))
        };
        let mut pairs: Vec<_> = self.by_secret.iter().map(spelled).collect();
        pairs.sort_by_key(|(secret, _)| Reverse(secret.len()));
        pairs
    }
}

impl fmt::Debug for Aliases {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.by_secret.values()).finish()
    }
}
