//! Finds the JSON messages of a log among whatever else was printed.

use planscope_syntax::Span;
use planscope_workspace::detect::transcript::{Joined, Line};
use serde_json::{Deserializer, Value as Json};

use crate::InputFile;

const OPENING: &str = "{\"@";

pub(super) enum LogItem {
    Message(Json, Span),
    /// Text that starts like a message but is not valid JSON.
    Damaged(Span),
}

/// The lines are joined first, which repairs messages that a terminal wrapped or `jq` pretty-printed.
pub(super) fn find(lines: &[Line<'_>], input: InputFile<'_>) -> Vec<LogItem> {
    let joined = Joined::new(lines, "");
    let span = |part| input.joined_span(&joined, part);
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
                found
                    .extend(rest[at..].starts_with(OPENING).then(|| LogItem::Damaged(span(start..line_end))));
                break;
            };
            read = start + values.byte_offset();
            if message["type"].is_string() && message.get("@level").is_some() {
                found.push(LogItem::Message(message, span(start..read)));
            }
        }
    }
    found
}
