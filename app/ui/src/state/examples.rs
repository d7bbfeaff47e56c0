//! The examples in `public/examples`: an index, and a folder of ordinary files for each.

use planscope_page_model::example::{Example, FIRST_PLAN};
use planscope_protocol::{File, View, Workspace, decode};

use super::{DocumentOrigin, Page};
use crate::browser::{fetch_bytes, fetch_text};

pub(crate) async fn list() -> Vec<Example> {
    list_in("examples").await
}

pub(super) async fn list_in(root: &str) -> Vec<Example> {
    let index = fetch_text(&format!("{root}/index.json")).await;
    index.and_then(|index| serde_json::from_str(&index).ok()).unwrap_or_default()
}

/// The example that the page opens on, with its plan if the build has made it. A quick build has not.
pub(super) async fn first() -> Option<(Workspace, Option<View>)> {
    match fetch_bytes(FIRST_PLAN).await.and_then(|bytes| decode(&bytes)) {
        Some((workspace, view)) => Some((workspace, Some(view))),
        None => Some((fetch_in("examples", list().await.first()?).await?, None)),
    }
}

pub(crate) async fn open(page: Page, example: Example) {
    match fetch_in("examples", &example).await {
        Some(workspace) => page.open(workspace, DocumentOrigin::Example),
        None => page.notices.warn("The example could not be loaded. Check your connection and try again."),
    }
}

pub(super) async fn fetch_in(root: &str, example: &Example) -> Option<Workspace> {
    let mut workspace = Workspace::default();
    for (side, path, location) in example.files() {
        let text = fetch_text(&format!("{root}/{location}")).await?;
        workspace.files_mut(side).push(File::new(path, text));
    }
    Some(workspace)
}
