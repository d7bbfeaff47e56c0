//! The exports for people: SVG, Mermaid, Markdown and HTML.
//!
//! They are drawn from the page's own [`View`], which is masked already, and never from a plan's values.

#![doc(hidden)]

mod build;
mod html;
mod markdown;
mod mermaid;
mod palette;
mod svg;
mod words;

use planscope_protocol::{Action, Category, Graph, Reason, View};

pub use build::ReportInputs;
pub use html::html;
pub use markdown::markdown;
pub use mermaid::mermaid;
pub use svg::svg;

/// What the exports say about one plan.
pub struct Report {
    /// Such as "OpenTofu plan".
    pub title: String,
    /// Without its graph. It has diffs only if there are `groups`.
    pub view: View,
    pub diagram: Diagram,
    /// The same order between the destructive changes alone, for where `diagram` is too large.
    pub destructive_diagram: Option<Graph>,
    /// Every change once, the most drastic first.
    pub groups: Vec<ChangeGroup>,
    pub link: ReportLink,
}

pub struct Diagram {
    pub graph: Graph,
    /// Such as "Apply order".
    pub title: &'static str,
    /// Whether its bands are steps in time.
    pub has_waves: bool,
    /// The categories that it is filtered to, if any.
    pub only: Vec<Category>,
    /// The card whose neighbourhood is all that it shows.
    pub near: Option<String>,
    pub emphasis: Option<planscope_protocol::Emphasis>,
}

/// One change, or many instances of a block that change alike.
pub struct ChangeGroup {
    /// Indices into the view's `changes.resources`. Never empty.
    pub members: Vec<usize>,
    /// Why the first member changes, from the edit on. Empty if that was not worked out.
    pub causes: Vec<Cause>,
    /// Whether the causes are missing only because the report has traced enough.
    pub is_untraced: bool,
    /// The keys of the stand-ins that the members rest on.
    pub assumed: Vec<String>,
}

pub struct Cause {
    pub reason: Reason,
    /// The lines at its place, unless they may hold a secret.
    pub source: Option<String>,
}

pub enum ReportLink {
    Unwanted,
    TooLarge,
    Made { url: String, note: Option<String> },
}

/// What destroys an object, or might.
const DESTRUCTIVE: [Category; 4] =
    [Category::Delete, Category::Replace, Category::MayReplace, Category::Unknown];

fn is_destructive(action: Action) -> bool {
    DESTRUCTIVE.contains(&action.category())
}
