//! Letters that were decoded in the wrong code page before the file was saved, which nothing can undo for sure.

use planscope_syntax::Diagnostic;

use crate::Input;

pub(crate) fn warning(input: Input<'_>) -> Option<Diagnostic> {
    let text = Some(input.text).filter(|text| !text.is_ascii())?;
    let (at, found) = text.match_indices(['├', 'Ã', '\u{fffd}']).find(|&(at, found)| {
        let next = text[at + found.len()..].chars().next().unwrap_or(' ');
        match found {
            // The first byte of an accented letter, as a console and as Windows read it. An error's box has `├─`.
            "├" => !next.is_ascii() && next != '─',
            "Ã" => ('\u{80}'..='\u{bf}').contains(&next),
            // A lost escape character or edge of a box is harmless.
            _ => next.is_ascii_alphanumeric() || next == '"',
        }
    })?;
    let detail =
        "Letters outside ASCII seem to have been saved in another code page. They are shown as they are.";
    let hint =
        "In PowerShell, run `[Console]::OutputEncoding = [Text.Encoding]::UTF8` and save the output again.";
    Some(
        Diagnostic::warning("Garbled letters", detail)
            .at(input.span(&text[at..at + found.len()]))
            .with_hint(hint),
    )
}
