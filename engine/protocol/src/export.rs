use serde::{Deserialize, Serialize};

use crate::Graph;

/// Asks for the plan as a file. A picture follows the request's view state; a report has the whole plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub format: ExportFormat,
    /// Whether an SVG gets the dark colours. HTML has both.
    pub dark: bool,
    /// Where the page is served, for the link in a report. With `None` there is no link.
    pub base_url: Option<String>,
    /// The picture on show. Without one it is laid out afresh, and cards may stand elsewhere.
    pub graph: Option<Graph>,
    /// What stands out in `graph`.
    pub emphasis: Option<Emphasis>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportFormat {
    #[default]
    Svg,
    Mermaid,
    Dot,
    Markdown,
    Html,
    /// Plan JSON, which holds sensitive values, or a change set's JSON, which does not.
    Json,
}

impl ExportFormat {
    /// Whether it tells of the whole plan, and has a link.
    pub fn is_report(self) -> bool {
        matches!(self, Self::Markdown | Self::Html)
    }
}

/// Indices into a [`Graph`]. All else fades.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Emphasis {
    pub selected: Vec<u32>,
    pub nodes: Vec<u32>,
    pub edges: Vec<u32>,
}
