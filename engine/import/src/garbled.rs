//! Warns of text that was decoded in the wrong code page before it was saved, such as `Ã©` for `é`. It cannot be
//! repaired reliably.

use planscope_syntax::Diagnostic;

use crate::InputFile;

pub(crate) fn warning(input: InputFile<'_>) -> Option<Diagnostic> {
    let text = Some(input.text).filter(|text| !text.is_ascii())?;
    let (at, found) = text.match_indices(['├', 'Ã', '\u{fffd}']).find(|&(at, found)| {
        let next = text[at + found.len()..].chars().next().unwrap_or(' ');
        match found {
            // Code pages 437 and 1252 show the first UTF-8 byte of an accented letter as `├` and `Ã`. But `├─` is
            // part of the box around an error message.
            "├" => !next.is_ascii() && next != '─',
            "Ã" => ('\u{80}'..='\u{bf}').contains(&next),
            // A replacement character matters only inside a word. Elsewhere it was an escape code or part of a box.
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
