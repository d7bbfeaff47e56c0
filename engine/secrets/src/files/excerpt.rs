//! Makes source text safe to quote in a diagnostic.

use std::collections::BTreeSet;

use super::input::InputRole;
use super::{SecretScan, unparsed};
use crate::cause::SecretReason;
use crate::text::masked_text;

impl SecretScan<'_> {
    /// The input at index `text`, with stars in place of its secrets. Every byte keeps its offset.
    pub fn starred(&self, text: usize) -> String {
        let Some(text) = self.texts.get(text) else { return String::new() };
        let (content, role) = (text.input.content, text.input.role);
        // An excerpt exists to show a mistake in code, so only the likely secrets in code are starred, not every
        // doubtful word.
        let is_code =
            role == InputRole::Configuration || role == InputRole::Template && content.contains("Resources");
        let likely =
            text.occurrences.iter().filter(|it| !is_code || it.cause.reason != SecretReason::Unparsed);
        let holds_values = !is_code && matches!(role, InputRole::VariableFile | InputRole::Template);
        let doubtful = unparsed::values(if text.is_unparsed && holds_values { content } else { "" });
        let mut is_hidden = vec![false; content.len()];
        for range in likely.map(|it| it.range.clone()).chain(doubtful) {
            is_hidden.get_mut(range).unwrap_or_default().fill(true);
        }
        let mut starred = String::with_capacity(content.len());
        for (offset, character) in content.char_indices() {
            match is_hidden[offset] && !unparsed::is_layout(character) {
                true => starred.extend(std::iter::repeat_n('*', character.len_utf8())),
                false => starred.push(character),
            }
        }
        starred
    }

    /// Removes secrets from diagnostic messages. Each message comes with the original text of the starred span that
    /// it points at.
    ///
    /// A syntax error may quote a stray word, and that word may be a secret whose quotes are missing.
    pub fn mask_messages(&self, messages: &mut [(String, &str)]) {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        for (message, hidden) in messages.iter_mut() {
            // A shorter word reveals little, and would often match the message's own words.
            let secrets: BTreeSet<&str> =
                hidden.split(|it| !is_word(it)).filter(|word| word.len() > 3).collect();
            let pieces = message.split_inclusive(|it| !is_word(it)).map(|piece| {
                let word = piece.trim_end_matches(|it| !is_word(it));
                if secrets.contains(word) { piece.replace(word, "***") } else { piece.to_owned() }
            });
            *message = masked_text(&pieces.collect::<String>()).into_owned();
        }
        self.mask(messages.iter_mut().map(|(message, _)| message));
    }
}
