use std::collections::BTreeSet;

use planscope_value::Needles;

const HIDDEN: &str = "(likely secret)";

/// The secrets that were found in a workspace.
pub struct Mask(pub(crate) BTreeSet<String>);

impl Mask {
    /// Hides each where it is a whole quoted string, and a distinctive one anywhere.
    pub fn apply<'a>(&self, texts: impl Iterator<Item = &'a mut String>) {
        if self.0.is_empty() {
            return;
        }
        let needles = Needles::new(self.0.iter().map(String::as_str));
        for text in texts {
            let (mut masked, mut done) = (String::new(), 0);
            for (range, _) in needles.find(text) {
                if let Some(kept) = text.get(done..range.start) {
                    masked.extend([kept, HIDDEN]);
                }
                done = done.max(range.end);
            }
            masked += text.get(done..).unwrap_or_default();
            let pieces = masked.split('"').map(|piece| if self.0.contains(piece) { HIDDEN } else { piece });
            *text = pieces.collect::<Vec<_>>().join("\"");
        }
    }
}
