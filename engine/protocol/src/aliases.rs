use serde::{Deserialize, Serialize};

use crate::ViewState;

/// Pairs of a secret text and the alias that replaces it. They are applied in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aliases(pub Vec<(String, String)>);

impl Aliases {
    pub fn apply(&self, text: &str) -> String {
        let replace = |text: String, (old, new): &(String, String)| match old.trim_matches('"') == text {
            true => new.trim_matches('"').to_owned(),
            false if text.contains(old) => text.replace(old, new),
            false => text,
        };
        self.0.iter().fold(text.to_owned(), replace)
    }

    /// Applies the aliases to every address in a view state.
    pub fn apply_to_view(&self, view: &mut ViewState) {
        let centre = view.neighbourhood.iter_mut().map(|around| &mut around.of);
        self.apply_to_each(view.selection.iter_mut().chain(centre).chain(&mut view.spotlight));
        view.folds = view.folds.iter().map(|(key, is_folded)| (self.apply(key), *is_folded)).collect();
        if let Some(play) = &mut view.play {
            play.failing = play.failing.iter().map(|(name, fault)| (self.apply(name), *fault)).collect();
        }
    }

    pub fn apply_to_each<'a>(&self, texts: impl Iterator<Item = &'a mut String>) {
        texts.for_each(|text| *text = self.apply(text));
    }
}
