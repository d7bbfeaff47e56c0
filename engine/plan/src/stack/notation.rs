//! Values as a template would write them.

use crate::{Diff, DiffShape, KNOWN_AFTER_APPLY, NO_ECHO_MASK};

impl Diff {
    /// The value as JSON on one line, with secrets masked. For a value that changes, this is the new one.
    pub fn template_text(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match &self.shape {
            DiffShape::Null => "null".to_owned(),
            DiffShape::Literal(literal) => literal.to_string(),
            DiffShape::String(text) => quoted(text),
            DiffShape::Lines(lines) => {
                quoted(&lines.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n"))
            }
            DiffShape::Json(content) => format!("'{}'", content.template_text()),
            DiffShape::Unknown(_) => KNOWN_AFTER_APPLY.to_owned(),
            DiffShape::Masked(_) => NO_ECHO_MASK.to_owned(),
            DiffShape::Hidden(_) => "…".to_owned(),
            DiffShape::Swap { after, .. } => after.template_text(),
            DiffShape::Object(entries) | DiffShape::Map(entries) => {
                let members =
                    entries.iter().map(|it| format!("{}: {}", quoted(&it.name), it.diff.template_text()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
                format!("[{}]", parts.iter().map(Self::template_text).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
