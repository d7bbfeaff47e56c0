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
    /// The graph that the page is showing. Without it the graph is laid out afresh, and cards may move.
    pub graph: Option<Graph>,
    /// What is highlighted in `graph`.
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

/// The highlighted parts of a [`Graph`], by index. Everything else is faded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Emphasis {
    pub selected: Vec<u32>,
    pub nodes: Vec<u32>,
    pub edges: Vec<u32>,
}
