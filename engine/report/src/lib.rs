//! Pictures and reports for people: SVG, Mermaid, Markdown and HTML.
//!
//! `build` makes a [`Report`] from the same [`View`] that the page gets, whose values are masked already. The
//! renderers read only the report, and never the plan.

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

/// Everything that the renderers say about one plan.
pub struct Report {
    /// Such as "OpenTofu plan".
    pub title: String,
    /// The view, without its graph. Only a whole report has the diffs.
    pub view: View,
    pub diagram: Diagram,
    /// The diagram filtered to the destructive changes, for when the whole one is too large for Mermaid.
    pub destructive_diagram: Option<Graph>,
    /// The sentences about each of the first modules that get another version.
    pub bumps: Vec<Vec<String>>,
    /// Every change once, the most drastic first.
    pub groups: Vec<ChangeGroup>,
    pub link: ReportLink,
}

pub struct Diagram {
    pub graph: Graph,
    /// Such as "Apply order".
    pub title: &'static str,
    /// Whether its bands are waves of an apply, and so are labelled.
    pub has_waves: bool,
    /// The categories that it is filtered to, if any.
    pub only: Vec<Category>,
    /// The name at the centre, if it shows only a neighbourhood.
    pub near: Option<String>,
    pub emphasis: Option<planscope_protocol::Emphasis>,
}

/// One change, or many instances of a block that change alike.
pub struct ChangeGroup {
    /// Indices into the view's `changes.resources`. Never empty.
    pub members: Vec<usize>,
    /// Why the first member changes, starting from the edit. Empty if it was not traced.
    pub causes: Vec<Cause>,
    /// Whether `causes` is empty only because the report ran out of its budget for tracing.
    pub is_untraced: bool,
    /// The keys of the stand-ins that the members rest on.
    pub assumed: Vec<String>,
}

pub struct Cause {
    pub reason: Reason,
    /// The lines of source that the reason points to, unless they may hold a secret.
    pub source: Option<String>,
}

pub enum ReportLink {
    Unwanted,
    TooLarge,
    Made { url: String, note: Option<String> },
}

/// The categories that destroy an object, or might.
const DESTRUCTIVE: [Category; 4] =
    [Category::Delete, Category::Replace, Category::MayReplace, Category::Unknown];

fn is_destructive(action: Action) -> bool {
    DESTRUCTIVE.contains(&action.category())
}
