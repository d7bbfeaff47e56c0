//! Finds the messages of a log among whatever else was printed.

use planscope_syntax::{FileId, Span};
use planscope_workspace::detect::transcript::{Joined, Line};
use serde_json::{Deserializer, Value as Json};

const OPENING: &str = "{\"@";

pub(super) enum Found {
    Message(Json, Span),
    /// It starts as a message does, and is no JSON.
    Damaged(Span),
}

/// The lines are read as one, which mends messages that a terminal wrapped or `jq` spread out.
pub(super) fn find(lines: &[Line<'_>], file: FileId) -> Vec<Found> {
    let joined = Joined::new(lines, "");
    let span = |part| {
        let origin = joined.origin(part);
        Span::new(file, origin.start, origin.end)
    };
    let (mut found, mut read) = (Vec::new(), 0);
    for (line, &line_start) in lines.iter().zip(joined.starts()) {
        let line_end = line_start + line.text.len();
        while read < line_end {
            let rest = &joined.text[read.max(line_start)..line_end];
            let brace =
                rest.find('{').filter(|&at| rest[..at].trim_matches([' ', '\t', '[', ',']).is_empty());
            let Some(at) = brace.or_else(|| rest.find(OPENING)) else { break };
            let start = line_end - rest.len() + at;
            let mut values = Deserializer::from_str(&joined.text[start..]).into_iter::<Json>();
            let Some(Ok(message)) = values.next() else {
                found.extend(rest[at..].starts_with(OPENING).then(|| Found::Damaged(span(start..line_end))));
                break;
            };
            read = start + values.byte_offset();
            if message["type"].is_string() && message.get("@level").is_some() {
                found.push(Found::Message(message, span(start..read)));
            }
        }
    }
    found
}
