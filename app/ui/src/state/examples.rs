//! The examples in `public/examples`: an index, and a folder of ordinary files for each.

use planscope_protocol::{File, ViewState, Workspace};
use serde::Deserialize;

use super::{Origin, Page};
use crate::browser::fetch_text;

#[derive(Clone, Deserialize)]
pub(crate) struct Example {
    pub(crate) folder: String,
    pub(crate) title: String,
    pub(crate) about: String,
    after: Vec<String>,
    #[serde(default)]
    before: Vec<String>,
}

/// The page opens on the first.
pub(crate) async fn list() -> Vec<Example> {
    list_in("examples").await
}

pub(super) async fn list_in(root: &str) -> Vec<Example> {
    let index = fetch_text(&format!("{root}/index.json")).await;
    index.and_then(|index| serde_json::from_str(&index).ok()).unwrap_or_default()
}

impl Example {
    pub(crate) async fn open(&self, page: Page) {
        match self.fetch().await {
            Some(workspace) => page.open(workspace, ViewState::default(), Origin::Example),
            None => {
                page.notices.warn("The example could not be loaded. Check your connection and try again.")
            }
        }
    }

    pub(super) async fn fetch(&self) -> Option<Workspace> {
        self.fetch_in("examples").await
    }

    pub(super) async fn fetch_in(&self, root: &str) -> Option<Workspace> {
        let mut workspace = Workspace::default();
        let sides =
            [("after", &self.after, &mut workspace.after), ("before", &self.before, &mut workspace.before)];
        for (side, paths, files) in sides {
            for path in paths {
                files.push(File::new(
                    path,
                    fetch_text(&format!("{root}/{}/{side}/{path}", self.folder)).await?,
                ));
            }
        }
        Some(workspace)
    }
}
