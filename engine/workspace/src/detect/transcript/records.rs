//! Terragrunt's JSON log, in which each record holds a piece of what the tool printed.

use std::ops::Range;

use serde_json::Value as Json;

/// A part of a line that the tool printed.
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) unit: String,
    /// Its bytes within the record.
    pub(super) range: Range<usize>,
    /// Whether a line break follows it. A record may end in the middle of a line.
    pub(super) ends_line: bool,
}

/// `None` if the line holds no record. A message of Terragrunt itself gives no pieces.
pub(super) fn read(line: &str) -> Option<Vec<Piece>> {
    let start = line.find("{\"time\":").or_else(|| line.find("{\"level\":"))?;
    let record: Json = serde_json::from_str(&line[start..]).ok()?;
    let message = record["msg"].as_str()?;
    if !matches!(record["level"].as_str()?, "stdout" | "stderr") && record.get("tf-path").is_none() {
        return Some(Vec::new());
    }
    let unit = record["working-dir"].as_str().or(record["prefix"].as_str()).unwrap_or_default();
    let key = line.find("\"msg\":").unwrap_or(start);
    let mut at = key + line[key..].match_indices('"').nth(2).map_or(0, |(quote, _)| quote + 1);
    let piece = |text: &str| {
        let range = at..at + written_line(&line[at..]);
        at = range.end + if line[range.end..].starts_with("\\n") { 2 } else { 0 };
        let ends_line = text.ends_with('\n');
        Piece {
            text: text.trim_end_matches(['\r', '\n']).to_owned(),
            unit: unit.to_owned(),
            range,
            ends_line,
        }
    };
    Some(message.split_inclusive('\n').map(piece).collect())
}

/// The length of a JSON string's content up to its next `\n` or its end.
fn written_line(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while !matches!(bytes[at..], [] | [b'"', ..] | [b'\\', b'n', ..]) {
        at += if matches!(bytes[at..], [b'\\', _, ..]) { 2 } else { 1 };
    }
    at
}
