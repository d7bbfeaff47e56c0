//! An entry in the index of `public/examples` or `public/lessons`.

use planscope_protocol::Side;
use serde::Deserialize;

/// The site's file with the first example's workspace and view, which `app/first-plan` writes.
pub const FIRST_PLAN: &str = "first-plan.bin";

#[derive(Clone, Deserialize)]
pub struct Example {
    pub folder: String,
    pub title: String,
    pub about: String,
    after: Vec<String>,
    #[serde(default)]
    before: Vec<String>,
}

impl Example {
    /// Each file's side, its path in the workspace, and its URL relative to the index.
    pub fn files(&self) -> impl Iterator<Item = (Side, &str, String)> {
        let sides = [(Side::After, "after", &self.after), (Side::Before, "before", &self.before)];
        sides.into_iter().flat_map(move |(side, name, paths)| {
            paths.iter().map(move |path| (side, path.as_str(), format!("{}/{name}/{path}", self.folder)))
        })
    }
}
